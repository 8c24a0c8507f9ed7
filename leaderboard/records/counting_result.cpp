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

using SharedSpeeds = std::map<std::pair<std::string_view, Setup>, TimedCopy>;

/// It concerns its own student alone, so it neither gives a speed nor takes one.
bool is_regrade_after(const Decision* freeze, const ResultSummary& result) {
    return freeze != nullptr && result.is_regrade && result.id > freeze->field.last_result;
}

/// Void submissions take part too: voiding one must not change a classmate's speed.
SharedSpeeds speeds_up_to(ResultId last, const History& history) {
    const Decision* freeze = history.freeze();
    SharedSpeeds speeds;
    for (const SubmissionHistory& submission : history.submissions) {
        for (const ResultSummary& result : submission.results) {
            if (!result.measurement || submission.code.empty() ||
                is_regrade_after(freeze, result) ||
                counting_result(submission, result.setup, last).result != &result) {
                continue;
            }
            const TimedCopy copy{*result.measurement, result.is_regrade};
            TimedCopy& kept =
                speeds.try_emplace({submission.code, result.setup}, copy).first->second;
            kept = copy.precedence() > kept.precedence() ? copy : kept;
        }
    }
    return speeds;
}

/// Format 1 gave each copy its own speed and everyone the same yardstick, and its freezes stand.
void keep_format_1_points(const FrozenField& field, ResultSummary& result) {
    if (result.measurement && field.yardstick_speeds.contains(result.setup)) {
        result.measurement->yardstick_speed = 0;
    }
}

} // namespace

CountingResult counting_result(const SubmissionHistory& submission, const Setup& setup,
                               ResultId last) {
    const auto is_final = [&](const ResultSummary& result) {
        return result.verdict == Verdict::missing ||
               (result.setup == setup && result.target != Target::emulated &&
                judges_student(result.verdict) && !result.is_unranked &&
                result.waivers == submission.waivers);
    };
    const auto precedence = [&](const ResultSummary& result) {
        return std::tuple(is_final(result), judges_student(result.verdict),
                          result.waivers == submission.waivers, result.target != Target::emulated,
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
    // The emulator's results are never final, but it adds nothing to a run under the same rules.
    const auto leaves_nothing_to_emulate = [&](const ResultSummary& result) {
        return result.setup.settings == setup.settings && result.waivers == submission.waivers &&
               result.verdict != Verdict::machine_error;
    };
    return !submission.is_void && !counting_result(submission, setup).is_final &&
           (target != Target::emulated ||
            std::ranges::none_of(submission.results, leaves_nothing_to_emulate));
}

void share_speeds(History& history) {
    const Decision* freeze = history.freeze();
    const ResultId last_frozen = freeze != nullptr ? freeze->field.last_result : 0;
    const SharedSpeeds frozen = speeds_up_to(last_frozen, history);
    const SharedSpeeds latest = speeds_up_to(std::numeric_limits<ResultId>::max(), history);
    for (SubmissionHistory& submission : history.submissions) {
        for (ResultSummary& result : submission.results) {
            if (freeze != nullptr && !freeze->field.rules &&
                submission.id <= freeze->field.last_submission) {
                keep_format_1_points(freeze->field, result);
                continue;
            }
            const SharedSpeeds::key_type key(submission.code, result.setup);
            const SharedSpeeds& speeds = frozen.contains(key) ? frozen : latest;
            if (result.verdict == Verdict::accepted && speeds.contains(key) &&
                !is_regrade_after(freeze, result) &&
                counting_result(submission, result.setup).result == &result) {
                result.measurement = speeds.at(key).measurement;
            }
        }
    }
}

} // namespace espgrade
