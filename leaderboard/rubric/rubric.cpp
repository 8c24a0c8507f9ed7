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
    if (time <= deadline) {
        return 0;
    }
    // Looking up the zone is slow, and a change of the clocks matters only near the end of a day.
    constexpr UnixTime largest_change = UnixTime{2} * 3600;
    const UnixTime into_day = (time - deadline) % day;
    const bool is_near_end = into_day <= largest_change || into_day >= day - largest_change;
    const UnixTime seconds = is_near_end ? local(time) - local(deadline) : time - deadline;
    return std::max(1, static_cast<int>((seconds + day - 1) / day));
}

std::vector<Part> default_parts() {
    return {{"working", PartKind::correct, 25},
            {"efficient", PartKind::speed, 25},
            {"bonus", PartKind::contest, 20}};
}

bool is_default_part(std::string_view name) {
    static const std::vector<Part> defaults = default_parts();
    return std::ranges::count(defaults, name, &Part::name) > 0;
}

const Part* contest_among(std::span<const Part> parts) {
    const auto found = std::ranges::find(parts, PartKind::contest, &Part::kind);
    return found != parts.end() && found->most_points > 0 ? &*found : nullptr;
}

bool Rubric::goes_by_case(PartKind kind) const {
    return std::ranges::any_of(
        parts, [&](const Part& part) { return part.kind == kind && !part.cases.empty(); });
}

const Part* Rubric::part_named(std::string_view name) const {
    const auto found = std::ranges::find(parts, name, &Part::name);
    return found != parts.end() ? &*found : nullptr;
}

std::optional<UnixTime> Rubric::deadline_of(std::string_view part) const {
    const Part* found = part_named(part);
    return found != nullptr ? found->deadline : std::nullopt;
}

std::optional<UnixTime> Rubric::end_of(const Part& part) const {
    return part.deadline ? std::optional(*part.deadline + UnixTime{60} * late.grace_minutes)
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

double Rubric::most_points() const {
    double sum = 0;
    for (const Part& part : parts) {
        sum += part.most_points;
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
    return {speed,
            yardstick_speed,
            efficiency_scale(threshold, yardstick_speed),
            threshold.full_speed ? *threshold.full_speed / Threshold{}.full_share : yardstick_speed,
            threshold.full_speed.value_or(yardstick_speed),
            threshold};
}

} // namespace espgrade
