#include "leaderboard/records/counting_result.hpp"

#include <tuple>

namespace espgrade {
namespace {

struct TimedCopy {
    Measurement measurement;
    bool is_regrade = false;

    [[nodiscard]] auto precedence() const {
        return std::tuple(is_regrade ? measurement.result : 0, measurement.interleaved,
                          -measurement.result);
    }
};

/// By code, device and settings.
using CopyKey = std::array<std::string_view, 3>;
using SharedSpeeds = std::map<CopyKey, TimedCopy>;

CopyKey key_of(const SubmissionHistory& submission, const ResultSummary& result) {
    return {submission.code, result.setup.device, result.setup.settings};
}

/// A regrade after a freeze does not share its speed with identical code, nor take theirs.
bool is_regrade_after(const Decision* freeze, const ResultSummary& result) {
    return freeze != nullptr && result.is_regrade && result.id > freeze->field.last_result;
}

/// The submissions whose code has several results. Most code has one, and needs no further work.
/// Void submissions take part too: voiding one must not change a classmate's speed.
std::vector<SubmissionHistory*> submissions_with_copies(History& history) {
    std::unordered_map<std::string_view, std::size_t> results(history.submissions.size());
    for (const SubmissionHistory& submission : history.submissions) {
        results[submission.code] += submission.results.size();
    }
    std::vector<SubmissionHistory*> copies;
    for (SubmissionHistory& submission : history.submissions) {
        if (!submission.code.empty() && results[submission.code] > 1) {
            copies.push_back(&submission);
        }
    }
    return copies;
}

SharedSpeeds speeds_up_to(ResultId last, const std::vector<SubmissionHistory*>& copies,
                          const Decision* freeze) {
    SharedSpeeds speeds;
    for (const SubmissionHistory* submission : copies) {
        for (const ResultSummary& result : submission->results) {
            if (result.measurement && !is_regrade_after(freeze, result) &&
                counting_result(*submission, result.setup, last).result == &result) {
                const TimedCopy copy{*result.measurement, result.is_regrade};
                TimedCopy& kept =
                    speeds.try_emplace(key_of(*submission, result), copy).first->second;
                kept = copy.precedence() > kept.precedence() ? copy : kept;
            }
        }
    }
    return speeds;
}

/// See FrozenField::shares_speeds. Gives the last submission that keeps its own speed.
SubmissionId keep_own_speeds(const FrozenField& field, History& history) {
    for (SubmissionHistory& submission : history.submissions) {
        for (ResultSummary& result : submission.results) {
            if (submission.id <= field.last_submission && result.measurement &&
                field.machines.contains(result.setup)) {
                result.measurement->yardstick_speed = 0;
            }
        }
    }
    return field.last_submission;
}

} // namespace

CountingResult counting_result(const SubmissionHistory& submission, const Setup& setup,
                               ResultId last) {
    const auto is_final = [&](const ResultSummary& result) {
        const bool is_from_there = result.is_trusted
                                       ? result.setup.settings == setup.settings
                                       : result.setup == setup && is_real_device(result.target);
        return result.verdict == Verdict::missing ||
               (is_from_there && judges_student(result.verdict) && !result.is_unranked &&
                result.waivers == submission.waivers);
    };
    const auto precedence = [&](const ResultSummary& result) {
        return std::tuple(is_final(result), judges_student(result.verdict),
                          result.waivers == submission.waivers, is_real_device(result.target),
                          result.id);
    };
    const ResultSummary* counting = nullptr;
    for (const ResultSummary& result : submission.results) {
        if (result.id <= last &&
            (counting == nullptr || precedence(result) > precedence(*counting))) {
            counting = &result;
        }
    }
    return {counting, counting != nullptr && is_final(*counting)};
}

bool needs_run(const SubmissionHistory& submission, Target target, const Setup& setup) {
    // Even where its results are not final, the emulator adds nothing to a run under the same
    // rules.
    const auto leaves_nothing_to_emulate = [&](const ResultSummary& result) {
        return result.setup.settings == setup.settings && result.waivers == submission.waivers &&
               result.verdict != Verdict::machine_error;
    };
    return !submission.is_void && !counting_result(submission, setup).is_final &&
           (is_real_device(target) ||
            std::ranges::none_of(submission.results, leaves_nothing_to_emulate));
}

void share_speeds(History& history) {
    const Decision* freeze = history.freeze();
    const std::vector<SubmissionHistory*> copies = submissions_with_copies(history);
    const SharedSpeeds frozen = speeds_up_to(history.last_frozen_result(), copies, freeze);
    const SharedSpeeds latest = speeds_up_to(std::numeric_limits<ResultId>::max(), copies, freeze);
    const SubmissionId last_unshared = freeze != nullptr && !freeze->field.shares_speeds
                                           ? keep_own_speeds(freeze->field, history)
                                           : 0;
    for (SubmissionHistory* submission : copies) {
        for (ResultSummary& result : submission->results) {
            const CopyKey key = key_of(*submission, result);
            const SharedSpeeds& speeds = frozen.contains(key) ? frozen : latest;
            if (submission->id > last_unshared && result.verdict == Verdict::accepted &&
                speeds.contains(key) && !is_regrade_after(freeze, result) &&
                counting_result(*submission, result.setup).result == &result) {
                result.measurement = speeds.at(key).measurement;
            }
        }
    }
}

} // namespace espgrade
