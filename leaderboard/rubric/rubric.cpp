#include "leaderboard/rubric/rubric.hpp"
#include <cmath>

namespace espgrade {

std::optional<Calendar> Calendar::of_zone(const std::string& name) {
    Calendar calendar;
    // The library would also take a path, or the zone of whichever machine this is.
    const bool is_a_name = name.find_first_of(".:") == std::string::npos &&
                           !name.starts_with('/') && name != "localtime";
    return is_a_name && absl::LoadTimeZone(name, &calendar.zone_) ? std::optional(calendar)
                                                                  : std::nullopt;
}

UnixTime Calendar::time_of(absl::CivilSecond local) const {
    return absl::ToUnixSeconds(zone_.At(local).pre);
}

std::optional<UnixTime> Calendar::parse(const std::string& format, const std::string& text) const {
    absl::Time time;
    return absl::ParseTime(format, text, zone_, &time, nullptr)
               ? std::optional(absl::ToUnixSeconds(time))
               : std::nullopt;
}

absl::CivilSecond Calendar::local(UnixTime time) const {
    return zone_.At(absl::FromUnixSeconds(time)).cs;
}

std::string Calendar::text(UnixTime time) const {
    return absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixSeconds(time), zone_);
}

int Calendar::days_late(UnixTime deadline, UnixTime time) const {
    constexpr UnixTime day = UnixTime{24} * 3600;
    return time <= deadline
               ? 0
               : std::max(1, static_cast<int>((local(time) - local(deadline) + day - 1) / day));
}

std::vector<Part> default_parts() {
    return {{"working", PartKind::correct, 25},
            {"efficient", PartKind::speed, 25},
            {"bonus", PartKind::contest, 20}};
}

std::optional<UnixTime> Rubric::deadline_of(std::string_view part) const {
    const auto found = std::ranges::find(parts, part, &Part::name);
    return found != parts.end() ? found->deadline : std::nullopt;
}

std::optional<UnixTime> Rubric::end_of(const Part& part) const {
    return part.deadline ? std::optional(*part.deadline + UnixTime{60} * grace_minutes)
                         : std::nullopt;
}

bool Rubric::has_deadlines() const {
    return std::ranges::any_of(parts, [](const Part& part) { return part.deadline.has_value(); });
}

double Rubric::most_points(PartKind kind) const {
    double sum = 0;
    for (const Part& part : parts) {
        sum += part.kind == kind ? part.most_points : 0;
    }
    return sum;
}

bool names_device(std::string_view part, std::string_view device) {
    const auto lower = [](unsigned char character) { return std::tolower(character); };
    return part.empty() || !std::ranges::search(device, part, {}, lower, lower).empty();
}

const Threshold& threshold_on(std::string_view device, const Rubric& rubric) {
    const auto machine = std::ranges::find_if(
        rubric.machines, [&](const NamedMachine& one) { return names_device(one.device, device); });
    return machine != rubric.machines.end() ? machine->threshold : rubric.threshold;
}

EfficiencyScale efficiency_scale(const Threshold& threshold, double yardstick_speed) {
    if (threshold.full_speed) {
        return {*threshold.full_speed * 2 / 3, *threshold.full_speed};
    }
    return {threshold.zero_share * yardstick_speed, threshold.full_share * yardstick_speed};
}

RatedSpeed rate(Speed speed, double yardstick_speed, const Threshold& threshold) {
    return {speed, yardstick_speed, efficiency_scale(threshold, yardstick_speed),
            threshold.full_speed ? *threshold.full_speed / Threshold{}.full_share : yardstick_speed,
            threshold.full_speed.value_or(yardstick_speed)};
}

double round_points(double points) {
    // Binary fractions can leave a half just short of 0.5, and it must still round up.
    constexpr double hair = 1e-9;
    return std::floor(points * 10 + 0.5 + hair) / 10;
}

std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const Rubric& rubric) {
    const bool is_colloquium = completion == Completion::colloquium;
    if (!is_colloquium && !exam && rubric.exam_points > 0) {
        return std::nullopt;
    }
    const auto whole = [](double points) { return std::floor(round_points(points) + 0.5); };
    const double base = project + (is_colloquium ? 0 : exam.value_or(0));
    if (whole(base) < (is_colloquium ? rubric.colloquium_points : rubric.bands.back())) {
        return FinalGrade{is_colloquium ? "fail" : "F", false, round_points(base)};
    }
    const auto better_bands = std::ranges::count_if(
        rubric.bands, [&](double least) { return whole(base + bonus) < least; });
    return FinalGrade{is_colloquium ? "pass" : band_names.at(better_bands), true,
                      round_points(base + bonus)};
}

} // namespace espgrade
