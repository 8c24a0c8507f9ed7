// Jobs for a machine that does not see the database: a bundle goes out, and its results come back.
// Both are JSON files. A bundle holds the course's secret seed.
#pragma once

#include "harness/grading/dispatch/pending.hpp"
#include "harness/grading/job.hpp"
#include "harness/judge/problem_cache.hpp"

namespace espgrade {

struct Bundle {
    std::string name;
    Seeds seeds;
    /// course.toml with the files that it names: molecules, or an instructor's task.
    std::map<std::string, std::string> course_files;
    /// Whether to time the jobs in rounds, or only once.
    SeriesOrder order = SeriesOrder::one_by_one;
    std::map<SubmissionId, Job> jobs{};
    FrozenMethods frozen_methods{};
    bool digest_has_includes = true; ///< See Task.
    /// A cluster's task writes each result as soon as it has it, so that no job waits for the rest.
    bool has_file_for_each_job = false;
};

/// The seeds depend only on what is stored, so a run that is repeated or resumed gets the same.
Seeds seeds_of(const std::string& secret, const History& history);

/// The assignment, set to time by the method that this machine's ranking was frozen with, if any.
Assignment as_timed_on(const Machine& machine, Assignment assignment, const FrozenMethods& frozen);

void add_facts(SubmissionId submission, Facts facts, RunResults& run_results);

Bundle make_bundle(const CourseFolder& folder, const History& history,
                   std::span<const SubmissionHistory> submissions, SeriesOrder order);
void write_bundle(const fs::path& path, const Bundle& bundle);
/// Throws an InputError.
Bundle read_bundle(const fs::path& path);
Assignment assignment_of(const Bundle& bundle);

void write_run_results(const fs::path& path, const RunResults& run_results, const Bundle& bundle);
/// Throws an InputError unless it answers a bundle of this course. Speeds from a machine whose
/// yardstick disagrees with the course's are turned into machine errors.
RunResults read_run_results(const fs::path& path, const CourseFolder& folder);
/// For a bundle of trials, whose results are held to nothing in the database.
RunResults read_trial_results(const fs::path& path);

/// One of the submissions that a result file speaks of, or 0. Throws an InputError.
SubmissionId some_submission_in(const fs::path& path);

} // namespace espgrade
