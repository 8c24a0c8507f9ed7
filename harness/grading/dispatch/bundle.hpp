// Work for a machine that does not see the database: a bundle goes out, and its results come back.
// Both are one JSON file. A bundle holds the course's secret seed.
#pragma once

#include "harness/course/course.hpp"
#include "harness/grading/batch.hpp"
#include "leaderboard/store/store.hpp"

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
    /// course.toml with the files that it names: molecules, or an instructor's task.
    std::map<std::string, std::string> course_files;
    /// Whether to time the submissions in rounds, or only once.
    SeriesOrder order = SeriesOrder::one_by_one;
    std::vector<BundledSubmission> submissions{};
    std::set<std::string> devices_without_keeper{}; ///< As the course's freeze demands.
    bool digest_has_includes = true;                ///< See Task.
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
RunResults carry_out(const Bundle& bundle, const Platform& platform, const Course& course, int jobs,
                     Batch::Listeners listeners);

void write_run_results(const fs::path& path, const RunResults& run_results, const Bundle& bundle);
/// Throws an InputError unless it answers a bundle of this course. Speeds from a machine whose
/// yardstick disagrees with the course's are turned into machine errors.
RunResults read_run_results(const fs::path& path, const CourseFolder& folder,
                            const History& history);

/// For a bundle whose results are not for the database, and so are held to nothing in it.
RunResults read_run_results(const fs::path& path);

/// A bundle judges everything in it anew, also what was sent only to be timed with the others. This
/// turns the run of a submission that already has its verdict into a retiming, which cannot change
/// that verdict, and drops it if the ranking is final. For those in `judged_now`, which the same
/// command has judged for the first time, a fault is still a verdict.
RunResults with_retimings_apart(RunResults run_results, const History& history,
                                const std::set<SubmissionId>& judged_now = {});

} // namespace espgrade
