#include "leaderboard/rubric/score.hpp"

#include <tuple>

namespace espgrade {
namespace {

bool is_final_in(const Setup& setup, const ResultSummary& result, const Waivers& waivers) {
    return result.verdict == Verdict::missing ||
           (result.setup == setup && result.target != Target::emulated &&
            judges_student(result.verdict) && result.waivers == waivers);
}

/// The submission has a result.
const ResultSummary& counting_result(const Setup& setup, const SubmissionHistory& submission) {
    return *std::ranges::max_element(submission.results, {}, [&](const ResultSummary& result) {
        return std::tuple(is_final_in(setup, result, submission.waivers),
                          judges_student(result.verdict), result.waivers == submission.waivers,
                          result.target != Target::emulated, result.id);
    });
}

void add_results(const SubmissionHistory& submission, std::span<const Venue> venues, Score& score) {
    score.awaits_judgement = false;
    Measurement sum;
    for (const Venue& venue : venues) {
        const ResultSummary& result = counting_result(venue.setup, submission);
        const bool is_final = is_final_in(venue.setup, result, submission.waivers);
        if (is_final && result.verdict != Verdict::accepted) {
            score.result = result;
            score.awaits_judgement = false;
            score.speeds.clear();
            return;
        }
        score.result = score.result && !is_final ? score.result : result;
        score.awaits_judgement |= !is_final;
        if (is_final && result.measurement && venue.yardstick_speed) {
            const Speed speed = score.speeds.emplace_back(result.measurement->speed);
            const double before = sum.speed.gevals_per_second;
            const double spread =
                before * sum.speed.uncertainty + speed.gevals_per_second * speed.uncertainty;
            sum = *result.measurement;
            sum.speed = {before + speed.gevals_per_second,
                         spread / (before + speed.gevals_per_second)};
        }
    }
    if (score.speeds.size() == venues.size()) {
        score.measurement = sum;
    } else {
        score.speeds.clear();
    }
}

void add_lateness(const SubmissionHistory& submission, const Deadlines& deadlines,
                  const Rubric& rubric, Score& score) {
    const std::optional<UnixTime> time = hand_in_time(submission.times, rubric);
    for (const Part part : all_parts) {
        if (const std::optional<UnixTime> deadline = deadlines[part]) {
            const UnixTime end = *deadline + UnixTime{60} * rubric.grace_minutes;
            score.days_late[part] = time ? rubric.calendar.days_late(end, *time) : 0;
            score.lacks_time |= !time && submission.received_at > end;
        }
    }
    score.lacks_time &= score.has_verdict(Verdict::accepted);
}

} // namespace

std::optional<UnixTime> hand_in_time(std::span<const HandInTime> times, const Rubric& rubric) {
    const Deadlines& deadlines = rubric.deadlines;
    std::optional<UnixTime> earliest;
    for (const HandInTime& time : times) {
        for (const std::optional<UnixTime> bound :
             {time.at, time.on_time_for ? deadlines[*time.on_time_for] : std::nullopt}) {
            earliest = bound && (!earliest || *bound < *earliest) ? bound : earliest;
        }
    }
    return earliest;
}

double efficiency_share(std::span<const Speed> speeds, std::span<const Venue> venues,
                        double factor) {
    double share = speeds.empty() ? 0 : 1;
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        share = std::min(share, venues[i].scale.share_at(speeds[i].gevals_per_second * factor));
    }
    return share;
}

Score score_of(const SubmissionHistory& submission, std::span<const Venue> venues,
               const Deadlines& deadlines, const Rubric& rubric) {
    Score score{submission.id};
    if (submission.results.empty()) {
        return score;
    }
    add_results(submission, venues, score);
    add_lateness(submission, deadlines, rubric, score);
    const auto after_penalty = [&](Part part, double points) {
        return round_points(
            std::max(points - rubric.late_points_per_day * score.days_late[part], 0.0));
    };
    if (score.result && judges_student(score.result->verdict)) {
        score.working = after_penalty(
            Part::working, score.has_verdict(Verdict::accepted) ? rubric.working_points : 0);
    }
    if (!score.awaits_judgement) {
        score.efficient = after_penalty(
            Part::efficient, rubric.efficient_points * efficiency_share(score.speeds, venues));
    }
    return score;
}

} // namespace espgrade
