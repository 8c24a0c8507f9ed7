#include "harness/grading/result_lookup.hpp"

#include "harness/grading/secret_inputs.hpp"
#include "harness/timing/hints.hpp"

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
    // The stored note speaks of the first timing, and a later one may count.
    const std::optional<Measurement>& measurement = score.result->measurement;
    for (Note& note : result.feedback.notes) {
        if (note.code == "lecture" && measurement) {
            note = lecture_note(*assignment.task, measurement->speed.value).value_or(note);
        }
    }
    if (reader == Reader::student) {
        return without_secret_inputs(std::move(result), store.public_result(score.result->id));
    }
    return result;
}

} // namespace espgrade
