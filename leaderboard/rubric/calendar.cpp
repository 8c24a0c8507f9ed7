#include "leaderboard/rubric/calendar.hpp"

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

} // namespace espgrade
