#include "harness/course/course_file.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/roster.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace espgrade {
namespace {

/// As folded() gives them: English, Czech as dates decline it and as it is, Slovak likewise,
/// German, French and Spanish.
constexpr std::array<std::string_view, 12> month_names{
    "january ledna leden januara janvier enero",
    "february unora unor februara fevrier febrero",
    "march brezna brezen marca marec marz mars marzo",
    "april dubna duben aprila avril abril",
    "may kvetna kveten maja mai mayo",
    "june cervna cerven cvn juna juni juin junio",
    "july cervence cervenec cvc jula juli juillet julio",
    "august srpna srpen augusta aout agosto",
    "september zari septembra septembre septiembre",
    "october rijna rijen oktobra oktober octobre octubre",
    "november listopadu novembra novembre noviembre",
    "december prosince prosinec decembra dezember decembre diciembre"};

/// 0 if it is no month. Throws an InputError if it is short for two.
int month_number(const std::string& word) {
    const std::string key = folded(word);
    std::set<int> begun;
    for (int month = 1; month <= 12 && key.size() >= 3; ++month) {
        for (const std::string_view name : split(month_names.at(month - 1), ' ')) {
            if (name == key) {
                return month;
            }
            if (name.starts_with(key)) {
                begun.insert(month);
            }
        }
    }
    if (begun.size() > 1) {
        throw InputError(fmt::format("the month '{}' could be either of two; spell it out", word));
    }
    return begun.empty() ? 0 : *begun.begin();
}

/// Abseil knows only English months and weekdays, so "Sunday, 21 March" becomes "21 #3".
std::string with_numbered_month(std::string_view text) {
    if (const auto day_first = search_lines(
            text, R"(^(?:[^,\d]+,? )?(\d\d?)\.? (?:de )?([^\d ,]+) (?:de )?(\d{4}.*)$)")) {
        return fmt::format("{} #{} {}", day_first->at(1), month_number(day_first->at(2)),
                           day_first->at(3));
    }
    if (const auto american =
            search_lines(text, R"(^(?:[^,\d]+, )?([^\d ,]+) (\d\d?), (\d{4}.*)$)")) {
        return fmt::format("{} #{} {}", american->at(2), month_number(american->at(1)),
                           american->at(3));
    }
    return std::string(text);
}

std::optional<UnixTime> read_time(std::string_view text, const Calendar& calendar,
                                  DateMeans date_alone) {
    const char* time_of_day = date_alone == DateMeans::end_of_day ? "|23:59:59" : "|00:00:00";
    std::string plain = absl::AsciiStrToUpper(with_numbered_month(text));
    plain = replace_all(replace_all(std::move(plain), "UTC", "Z"), ",", " ");
    for (const char* date : {"%Y-%m-%d", "%Y/%m/%d", "%d. %m. %Y", "%d #%m %Y"}) {
        for (const char* clock : {"T%H:%M:%E*S", "T%H:%M", " %H:%M:%E*S", " %H:%M", " %H.%M",
                                  " %I:%M:%S %p", " %I:%M %p", " %I.%M %p", ""}) {
            for (const char* offset : {"", " %Ez"}) {
                const bool is_day = *clock == '\0';
                const std::optional<UnixTime> time =
                    calendar.parse(fmt::format("{}{}{}", date, is_day ? "|%T" : clock, offset),
                                   is_day ? plain + time_of_day : plain);
                if (time && calendar.local(*time).year() >= 1970 &&
                    calendar.local(*time).year() <= 9999) {
                    return time;
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace

UnixTime parse_time(std::string_view text, const Calendar& calendar, DateMeans date_alone) {
    // Newer systems put a narrow no-break space before AM and PM.
    if (const auto time = read_time(trimmed(replace_all(std::string(text), "\u202f", " ")),
                                    calendar, date_alone)) {
        return *time;
    }
    throw InputError(
        fmt::format("'{:.60}' is not a time such as 2027-03-21 or 2027-03-21 18:00", text));
}

} // namespace espgrade
