#include "harness/course/time_text.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/roster.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

struct Date {
    int year = 0;
    int month = 0;
    int day = 0;
    std::string rest;
};

/// 0 if it is none in English or, as dates decline it, in Czech.
int month_number(const std::string& word) {
    constexpr std::array names{
        "january",   "february", "march",    "april",    "may",   "june",  "july",      "august",
        "september", "october",  "november", "december", "ledna", "unora", "brezna",    "dubna",
        "kvetna",    "cervna",   "cervence", "srpna",    "zari",  "rijna", "listopadu", "prosince"};
    const std::string key = folded(word);
    const auto* found = std::ranges::find_if(
        names, [&](std::string_view name) { return key.size() >= 3 && name.starts_with(key); });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) % 12 + 1;
}

Date read_date(std::string_view text) {
    if (const auto iso = search_lines(text, R"(^(\d{4})[-/](\d\d?)[-/](\d\d?)(.*)$)")) {
        return {std::stoi(iso->at(1)), std::stoi(iso->at(2)), std::stoi(iso->at(3)), iso->at(4)};
    }
    if (const auto dots = search_lines(text, R"(^(\d\d?)\. ?(\d\d?)\. ?(\d{4})(.*)$)")) {
        return {std::stoi(dots->at(3)), std::stoi(dots->at(2)), std::stoi(dots->at(1)),
                dots->at(4)};
    }
    if (const auto words =
            search_lines(text, R"(^(?:[^,\d]+,? )?(\d\d?)\.? ([^\d ,]+) (\d{4})(.*)$)")) {
        return {std::stoi(words->at(3)), month_number(words->at(2)), std::stoi(words->at(1)),
                words->at(4)};
    }
    if (const auto american =
            search_lines(text, R"(^(?:[^,\d]+, )?([^\d ,]+) (\d\d?), (\d{4})(.*)$)")) {
        return {std::stoi(american->at(3)), month_number(american->at(1)),
                std::stoi(american->at(2)), american->at(4)};
    }
    return {};
}

std::optional<UnixTime> read_time(std::string_view text, const Calendar& calendar) {
    const Date date = read_date(text);
    const auto clock = search_lines(
        date.rest.empty() ? " 23:59:59" : ascii_lower(date.rest),
        R"(^[t, ]+(\d\d?)[:.](\d\d)(?::(\d\d)(?:\.\d+)?)? ?(am|pm)? ?(z|utc|([-+]\d\d):?(\d\d)?)?$)");
    if (!clock) {
        return std::nullopt;
    }
    const auto number = [&](std::size_t group) {
        return clock->at(group).empty() ? 0 : std::stoi(clock->at(group));
    };
    const std::string& half = clock->at(4);
    const int hour = half.empty() ? number(1) : number(1) % 12 + (half == "pm" ? 12 : 0);
    const absl::CivilSecond local(date.year, date.month, date.day, hour, number(2), number(3));
    // The library carries a 30 February over into March.
    if (local.month() != date.month || local.day() != date.day || local.minute() != number(2) ||
        local.hour() != hour || date.year < 1970) {
        return std::nullopt;
    }
    if (clock->at(5).empty()) {
        return calendar.time_of(local);
    }
    const int minutes = 60 * number(6) + (clock->at(6).starts_with('-') ? -number(7) : number(7));
    return Calendar().time_of(local) - UnixTime{60} * minutes;
}

} // namespace

UnixTime parse_time(std::string_view text, const Calendar& calendar) {
    // Newer systems put a narrow no-break space before AM and PM.
    if (const auto time =
            read_time(trimmed(replace_all(std::string(text), "\u202f", " ")), calendar)) {
        return *time;
    }
    throw InputError(
        fmt::format("'{:.60}' is not a time such as 2027-03-21 or 2027-03-21 18:00", text));
}

} // namespace espgrade
