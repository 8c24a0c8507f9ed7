#include "harness/grading/public_runs.hpp"

#include "harness/grading/secret_inputs.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>

namespace espgrade {

void PublicRuns::add_if_needed(ResultId id, const Result& graded, const Candidate& candidate) {
    if (!needs_public_run(graded)) {
        return;
    }
    const std::vector<Case> small = small_cases(assignment_);
    const bool failed_on_small_case =
        std::ranges::count(small, graded.feedback.failing_case, &Case::name) > 0;
    // The emulator's hints come in place of the large cases.
    const bool needs_large_cases = graded.machine.target == Target::emulated ||
                                   (graded.verdict != Verdict::accepted && !failed_on_small_case);
    waiting_.push_back(
        {id, {candidate.sources, candidate.waivers, "", candidate.module}, needs_large_cases});
}

void PublicRuns::add_missing(const Rubric& rubric) {
    const History history = store_.history();
    std::set<ResultId> seen;
    for (const Standing& row : standings_in(platform_.machine.setup, history, rubric).rows) {
        for (const Score* score : {row.best ? &*row.best : nullptr, later_failure_of(row)}) {
            if (score == nullptr || !score->result ||
                score->result->setup != platform_.machine.setup ||
                !seen.insert(score->result->id).second || store_.public_result(score->result->id)) {
                continue;
            }
            add_if_needed(score->result->id, store_.result(score->result->id),
                          {store_.sources(score->submission), score->result->waivers});
        }
    }
}

void PublicRuns::run_group(std::span<Waiting> group, bool with_large_cases, int jobs) {
    std::vector<Candidate> candidates;
    for (Waiting& waiting : group) {
        candidates.push_back(std::move(waiting.candidate));
    }
    if (!grader_) {
        grader_.emplace(platform_, assignment_, Seeds{}, Purpose::self_check,
                        [](std::string_view) {});
    }
    grader_->grade(candidates, {small_cases(assignment_), with_large_cases, jobs},
                   [&](std::size_t i, const Result& result) {
                       if (result.verdict != Verdict::machine_error) {
                           store_.add_public_result(group[i].id, result);
                       }
                   });
}

void PublicRuns::run(int jobs) {
    std::vector<Waiting> all = std::exchange(waiting_, {});
    if (all.empty()) {
        return;
    }
    notify_(fmt::format("running {} on the public inputs, for the students' pages",
                        counted(all.size(), "submission")));
    const auto large = std::ranges::partition(all, std::not_fn(&Waiting::needs_large_cases));
    for (const std::span<Waiting> alike :
         {std::span(all.begin(), large.begin()), std::span(large)}) {
        for (const auto group : chunks_of(alike, std::size_t{8} * jobs)) {
            run_group(group, group.front().needs_large_cases, jobs);
        }
    }
}

} // namespace espgrade
