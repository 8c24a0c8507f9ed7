#include "leaderboard/rubric/score.hpp"

#include "leaderboard/records/counting_result.hpp"

namespace espgrade {
namespace {

/// With several machines, the score's speed is the sum of theirs.
void add_speed(const Measurement& measurement, const GradingMachine& grading_machine,
               const Rubric& rubric, Score& score) {
    const Speed speed = measurement.speed;
    score.speeds.push_back(rate(speed,
                                measurement.yardstick_speed > 0
                                    ? measurement.yardstick_speed
                                    : grading_machine.yardstick_speed.value_or(0),
                                threshold_on(grading_machine.setup.device, rubric)));
    score.speeds.back().cases = measurement.cases;
    score.clocks.push_back(measurement.clock);
    const Measurement before = score.measurement.value_or(Measurement{.interleaved = true});
    const double total = before.speed.value + speed.value;
    const double spread =
        before.speed.value * before.speed.uncertainty + speed.value * speed.uncertainty;
    Measurement& sum = score.measurement.emplace(measurement);
    sum.speed = {total, spread / total};
    sum.interleaved &= before.interleaved;
}

void add_results(const SubmissionHistory& submission, std::span<const GradingMachine> machines,
                 const Rubric& rubric, Score& score) {
    score.awaits_judgement = false;
    for (const GradingMachine& grading_machine : machines) {
        const auto [result, is_final] = counting_result(submission, grading_machine.setup);
        score.newest_result = std::max(score.newest_result, result->id);
        score.is_regraded |= result->is_regrade;
        if (is_final && result->verdict != Verdict::accepted) {
            score.result = *result;
            score.awaits_judgement = false;
            break;
        }
        if (!score.result || is_final) {
            score.result = *result;
        }
        score.awaits_judgement |= !is_final;
        if (is_final && result->measurement && grading_machine.yardstick_speed) {
            add_speed(*result->measurement, grading_machine, rubric, score);
        }
    }
    if (score.speeds.size() < machines.size()) {
        score.speeds.clear();
        score.clocks.clear();
        score.measurement.reset();
    }
}

} // namespace

std::optional<UnixTime> hand_in_time(std::span<const HandInTime> times, const Rubric& rubric) {
    std::optional<UnixTime> earliest;
    for (const HandInTime& time : times) {
        for (const std::optional<UnixTime> bound :
             {time.at, rubric.deadline_of(time.on_time_for)}) {
            earliest = bound && (!earliest || *bound < *earliest) ? bound : earliest;
        }
    }
    return earliest;
}

double Score::sum_of(double RatedSpeed::* field) const {
    double sum = 0;
    for (const RatedSpeed& rated : speeds) {
        sum += rated.*field;
    }
    return sum;
}

Score score_of(const SubmissionHistory& submission, std::span<const GradingMachine> machines,
               const Rubric& rubric) {
    Score score{.submission = submission.id,
                .counted_time = hand_in_time(submission.times, rubric),
                .team = submission.team,
                .entrant = submission.entrant()};
    score.handed_in_at = score.counted_time.value_or(submission.received_at);
    if (!submission.results.empty()) {
        add_results(submission, machines, rubric, score);
    }
    return score;
}

int days_late(const Score& score, const Part& part, const Rubric& rubric) {
    const std::optional<UnixTime> end = rubric.end_of(part);
    return end && score.counted_time ? rubric.calendar.days_late(*end, *score.counted_time) : 0;
}

} // namespace espgrade
