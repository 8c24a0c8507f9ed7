#include "harness/server/pages/assignment_parts.hpp"

#include "harness/grading/course_site.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* header_template = R"html(<header class="assignment-head">
<div><h1>{{title}}</h1>{{#subtitle}}<p class="aside">{{.}}</p>{{/subtitle}}</div>
<nav class="tabs" aria-label="This assignment">{{#tabs}}<a href="{{root}}{{address}}"{{#is_current}} aria-current="page"{{/is_current}}>{{label}}</a>{{/tabs}}</nav>
</header>
)html";

std::string time_left_text(UnixTime seconds) {
    const auto minutes = static_cast<std::size_t>(seconds / 60);
    const std::size_t hours = minutes / 60;
    return hours >= 48  ? counted(hours / 24, "day")
           : hours >= 2 ? counted(hours, "hour")
                        : counted(minutes, "minute");
}

} // namespace

AssignmentLinks::AssignmentLinks(const std::string& student, const AssignmentState& own,
                                 const Exchange& exchange)
    : query("?assignment=" + own.assignment.name), workplace("assignments/" + own.assignment.name) {
    const bool is_staff = exchange.reader() == Reader::staff;
    query += is_staff ? "&id=" + percent_encoded(student) : "";
    points = (is_staff ? "student" : "./") + query;
    history = "history" + query;
}

std::string assignment_header(const std::string& student, const AssignmentState& own,
                              const Exchange& exchange, std::string_view current) {
    const Assignment& assignment = own.assignment;
    const AssignmentLinks links(student, own, exchange);
    const Standing row = own.row_or_blank(student);
    const bool has_several = exchange.snapshot.course.has_several();
    const std::string name =
        has_several ? assignment.name + ": " + assignment.title : assignment.title;
    const bool is_about_student = exchange.reader() == Reader::staff && !student.empty();

    Json values{
        {"title",
         printable(is_about_student ? title_of(own.history.roster.person(student)) : name)},
        {"subtitle", printable(is_about_student ? name : next_deadline_text(row, exchange))},
        {"root", exchange.root()}};
    const auto add_tab = [&](std::string_view label, const std::string& address) {
        values["tabs"].push_back(
            {{"label", label}, {"address", address}, {"is_current", label == current}});
    };
    add_tab("Task", links.workplace);
    if (!student.empty()) {
        add_tab("Points", links.points);
        add_tab("History", links.history);
    }
    if (has_public_ranking(own)) {
        add_tab("Ranking", "ranking" + exchange.snapshot.query_for(assignment));
    }
    if (is_about_student && has_several) {
        add_tab("All assignments", "student?id=" + percent_encoded(student));
    }
    return render_html(header_template, values);
}

std::string figures_html(const std::vector<Figure>& figures) {
    std::string html;
    for (const auto& [number, label] : figures) {
        html += fmt::format("<li><b>{}</b> {}</li>", escaped(number), escaped(label));
    }
    return html.empty() ? "" : R"(<ul class="figures">)" + html + "</ul>";
}

std::vector<Figure> point_figures(const Standing& row, const Assignment& assignment) {
    std::vector<Figure> figures;
    for (const PartStanding& part : row.parts) {
        if (part.is_shown()) {
            const bool is_provisional = part.points() && !part.doubts.empty();
            figures.push_back({part.points() ? points_text(part.points()) : "–",
                               fmt::format("of {:g} {}{}", part.most_points, part.name,
                                           is_provisional ? ", provisional" : "")});
        }
    }
    if (assignment.is_timed()) {
        figures.push_back({row.rank ? std::to_string(*row.rank) : "–", "in the ranking"});
    }
    return figures;
}

std::string next_deadline_text(const Standing& row, const Exchange& exchange) {
    const UnixTime now = exchange.request.received_at;
    std::map<UnixTime, Words> coming;
    for (const PartStanding& part : row.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline;
            deadline && *deadline >= now && part.is_shown()) {
            coming[*deadline].push_back(part.name);
        }
    }
    if (coming.empty()) {
        return "";
    }
    const auto& [time, parts] = *coming.begin();
    const bool is_for_all =
        std::ssize(parts) == std::ranges::count_if(row.parts, &PartStanding::is_shown);
    return fmt::format("The {}deadline is {}, in {}.", is_for_all ? "" : join(parts, " and ") + ' ',
                       exchange.calendar().text(time), time_left_text(time - now));
}

std::string short_time(UnixTime time, const Exchange& exchange) {
    const absl::TimeZone utc = absl::UTCTimeZone();
    return absl::FormatTime("%e %b %H:%M", absl::FromCivil(exchange.calendar().local(time), utc),
                            utc);
}

} // namespace espgrade
