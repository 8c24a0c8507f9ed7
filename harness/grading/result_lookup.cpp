#include "harness/grading/result_lookup.hpp"

#include "harness/grading/secret_inputs.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/timing/speed_notes.hpp"

#include <fmt/core.h>

namespace espgrade {

Result ResultLookup::of(const Standing& row) const {
    return row.best ? of(*row.best)
                    : Result{Verdict::missing, "Nothing that counts was handed in."};
}

Result ResultLookup::of(const Score& score) const {
    const SubmissionHistory& submission = *history.submission(score.submission);
    if (!submission.problem.empty()) {
        return {Verdict::missing, fmt::format("No solution was found: {}.", submission.problem)};
    }
    if (!score.result) {
        return {Verdict::machine_error, "Not yet judged."};
    }
    Result result = store.result(score.result->id);
    // What is stored with the result is of its first timing. A later one may count, or a copy's.
    const std::optional<Measurement>& measurement = score.result->measurement;
    if (measurement && measurement->result != score.result->id) {
        result.timing = store.result(measurement->result).timing;
    }
    set_case_seconds(result.cases, result.timing);
    for (const CaseTime& time :
         measurement && measurement->cases ? *measurement->cases : std::vector<CaseTime>()) {
        const auto row = std::ranges::find(result.cases, time.name, &CaseResult::name);
        if (row != result.cases.end() && time.yardstick_seconds > 0) {
            row->yardstick_seconds = time.yardstick_seconds;
        }
    }
    for (Note& note : result.feedback.notes) {
        if (note.code == "lecture" && measurement) {
            note = lecture_note(*assignment.task, measurement->speed.value).value_or(note);
        }
    }
    if (reader == Reader::student) {
        return without_secret_inputs(std::move(result), store.public_result(score.result->id),
                                     assignment.rubric);
    }
    return result;
}

} // namespace espgrade
