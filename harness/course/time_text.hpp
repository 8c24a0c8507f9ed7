#pragma once

#include "leaderboard/rubric/calendar.hpp"

namespace espgrade {

/// Reads 2027-03-21T18:00:00+01:00 and its shorter forms, 21. 3. 2027 18:00, and Moodle's "Sunday,
/// 21 March 2027, 6:00 PM". A date alone is the end of that day. Throws an InputError.
UnixTime parse_time(std::string_view text, const Calendar& calendar);

} // namespace espgrade
