// Work for a machine that does not see the database: a bundle goes out, and a harvest comes back.
// Both are one JSON file. A bundle holds the course's secret seed.
#pragma once

#include "harness/grading/batch.hpp"

namespace espgrade {

struct BundledSubmission {
    SubmissionId id = 0;
    std::string student;
    Sources sources;
    Waivers waivers;
};

struct Bundle {
    std::string name;
    Seeds seeds;
    /// course.toml and the molecules that it lists.
    std::map<std::string, std::string> course_files;
    /// Whether to time the submissions in rounds, or only once.
    SeriesOrder order = SeriesOrder::one_by_one;
    std::vector<BundledSubmission> submissions{};
};

/// An open course folder.
struct CourseFolder {
    const fs::path& path;
    const Course& course;
    Store& store;
};

Bundle make_bundle(const CourseFolder& folder, std::span<const SubmissionHistory> submissions,
                   SeriesOrder order);
void write_bundle(const fs::path& path, const Bundle& bundle);
/// Throws an InputError.
Bundle read_bundle(const fs::path& path);
Course course_of(const Bundle& bundle);

/// Grades it as `grade` would, in a database of its own.
Harvest carry_out(const Bundle& bundle, const Platform& platform, const Course& course, int jobs,
                  Batch::Listeners listeners);

void write_harvest(const fs::path& path, const Harvest& harvest, const Bundle& bundle);
/// Throws an InputError unless it answers a bundle of this course. Speeds from a machine whose
/// yardstick disagrees with the course's are turned into machine errors.
Harvest read_harvest(const fs::path& path, const CourseFolder& folder, const History& history);

} // namespace espgrade
