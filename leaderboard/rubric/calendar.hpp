#pragma once

#include "leaderboard/records/result.hpp"

#include <absl/time/time.h>

namespace espgrade {

/// The course's time zone; UTC by default.
class Calendar {
public:
    Calendar() = default;
    /// Empty if the system has no such zone.
    static std::optional<Calendar> of_zone(const std::string& name);

    /// A time that the clocks show twice is taken as the first.
    [[nodiscard]] UnixTime time_of(absl::CivilSecond local) const;
    [[nodiscard]] absl::CivilSecond local(UnixTime time) const;
    /// "2027-03-28 23:59:59 CEST"
    [[nodiscard]] std::string text(UnixTime time) const;

    /// Started days. Each ends when the clocks show the deadline's time again, after 23 to 25
    /// hours.
    [[nodiscard]] int days_late(UnixTime deadline, UnixTime time) const;

private:
    absl::TimeZone zone_;
};

} // namespace espgrade
