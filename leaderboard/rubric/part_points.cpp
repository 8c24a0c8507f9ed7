#include "leaderboard/rubric/part_points.hpp"

#include <algorithm>

namespace espgrade {
namespace {

/// Where the cases' times are not known, as for an outdated result, the whole speed stands in.
RatedSpeed speed_over(std::span<const std::string> names, const RatedSpeed& whole,
                      const Threshold& threshold) {
    CaseTime sum;
    std::size_t found = 0;
    for (const CaseTime& time :
         whole.cases ? std::span(*whole.cases) : std::span<const CaseTime>()) {
        if (time.yardstick_seconds > 0 && std::ranges::count(names, time.name) > 0) {
            sum.work += time.work;
            sum.seconds += time.seconds;
            sum.yardstick_seconds += time.yardstick_seconds;
            ++found;
        }
    }
    if (found == 0 || found < names.size()) {
        return rate(whole.speed, whole.yardstick, threshold);
    }
    return rate({sum.work / sum.seconds, whole.speed.uncertainty}, sum.work / sum.yardstick_seconds,
                threshold);
}

} // namespace

CaseTally tally_of(const Part& part, Verdict verdict, std::span<const CaseResult> cases,
                   const Waivers& waivers) {
    if (verdict == Verdict::accepted) {
        return {.right = part.cases, .share = 1};
    }
    const bool has_run =
        std::ranges::any_of(cases, [](const CaseResult& one) { return one.verdict.has_value(); });
    if (part.cases.empty() || verdict == Verdict::missing || verdict == Verdict::not_parallel ||
        (verdict == Verdict::compile_error && !has_run) ||
        std::ranges::count(cases, std::optional(Verdict::not_parallel), &CaseResult::verdict) > 0) {
        return {.fails_as_a_whole = true};
    }
    CaseTally tally;
    for (const std::string& name : part.cases) {
        const auto row = std::ranges::find(cases, name, &CaseResult::name);
        const Verdict own =
            row != cases.end() ? row->verdict.value_or(Verdict::needs_gpu) : Verdict::needs_gpu;
        if (own == Verdict::accepted || waivers.contains(name)) {
            tally.right.push_back(name);
        } else {
            (judges_student(own) ? tally.wrong : tally.not_run).push_back(name);
        }
    }
    tally.fails_elsewhere = part.is_for_all_cases && tally.right.size() == part.cases.size();
    const std::size_t count = part.cases.size() + (tally.fails_elsewhere ? 1 : 0);
    if (part.is_partial || tally.right.size() == count) {
        tally.share = static_cast<double>(tally.right.size()) / static_cast<double>(count);
    }
    tally.may_rise = !tally.not_run.empty() && (part.is_partial || tally.wrong.empty());
    return tally;
}

CaseTally tally_of(const Part& part, const ResultSummary& result) {
    return tally_of(part, result.verdict,
                    result.cases ? std::span(*result.cases) : std::span<const CaseResult>(),
                    result.waivers);
}

std::vector<RatedSpeed> speeds_for(const Part& part, const RatedSpeed& whole) {
    const Threshold& threshold = part.threshold ? *part.threshold : whole.threshold;
    if (!part.is_partial) {
        return {speed_over(part.cases, whole, threshold)};
    }
    std::vector<RatedSpeed> speeds;
    speeds.reserve(part.cases.size());
    for (const std::string& name : part.cases) {
        speeds.push_back(speed_over({&name, 1}, whole, threshold));
    }
    return speeds;
}

double efficiency_share(std::span<const RatedSpeed> speeds, double factor) {
    double share = speeds.empty() ? 0 : 1;
    for (const RatedSpeed& rated : speeds) {
        share = std::min(share, rated.scale.share_at(rated.speed.value * factor));
    }
    return share;
}

double speed_share(const Part& part, std::span<const RatedSpeed> speeds, double factor) {
    if (speeds.empty() || (part.cases.empty() && !part.threshold)) {
        return efficiency_share(speeds, factor);
    }
    double share = 1;
    for (const RatedSpeed& whole : speeds) {
        const std::vector<RatedSpeed> own = speeds_for(part, whole);
        double sum = 0;
        for (const RatedSpeed& rated : own) {
            sum += rated.scale.share_at(rated.speed.value * factor);
        }
        share = std::min(share, sum / static_cast<double>(own.size()));
    }
    return share;
}

double after_penalty(double points, int days_late, int slip_days, const LatePolicy& late) {
    if (late.last_day && days_late > *late.last_day) {
        return 0;
    }
    const double per_day =
        late.percent_per_day ? points * *late.percent_per_day / 100 : late.points_per_day;
    return round_points(std::max(points - per_day * std::max(days_late - slip_days, 0), 0.0));
}

std::optional<double> share_in(const Part& part, const Score& score) {
    if (part.kind == PartKind::correct && score.result && judges_student(score.result->verdict)) {
        return score.has_verdict(Verdict::accepted) ? 1 : tally_of(part, *score.result).share;
    }
    if (part.kind == PartKind::speed && !score.awaits_judgement) {
        return speed_share(part, score.speeds);
    }
    return std::nullopt;
}

std::optional<double> points_in(const Part& part, const Score& score, int slip_days,
                                const Rubric& rubric) {
    const std::optional<double> share = share_in(part, score);
    if (!share) {
        return std::nullopt;
    }
    return after_penalty(part.most_points * *share, days_late(score, part, rubric), slip_days,
                         rubric.late);
}

} // namespace espgrade
