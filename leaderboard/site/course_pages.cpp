#include "leaderboard/site/course_pages.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* totals_template = R"html(<section>
<p hidden class="search"><label>Find a name <input type="search"></label> <output></output></p>
<div class="scrolls"><table class="sorts stacked many-columns" id="rows">
<thead><tr><th scope="col" aria-sort="ascending">No.</th><th scope="col" class="words">Student</th>
{{#columns}}<th scope="col">{{.}}</th>{{/columns}}{{#has_grades}}<th scope="col">Grade</th>{{/has_grades}}{{#has_slip_days}}<th scope="col" class="left">Slip days used</th>{{/has_slip_days}}</tr></thead>
<tbody>{{#rows}}<tr><td data-key="{{order}}">{{order}}</td><th scope="row" class="words"><a href="{{address}}">{{name}}</a> <small>{{id}}</small></th>
{{{cells}}}{{#has_grades}}<td>{{grade}}</td>{{/has_grades}}{{#has_slip_days}}<td class="left">{{slip_days}}</td>{{/has_slip_days}}</tr>
{{/rows}}</tbody></table></div>
<p class="aside">* marks provisional points, and ? those that are not yet known.</p>
</section>
)html";

constexpr const char* course_overview_template = R"html(
<h1>{{title}}</h1>
<p><strong class="badge">For the instructor</strong> {{students}} students, {{provisional}} with provisional points.</p>
<h2>Assignments</h2>
<div class="scrolls"><table>
<thead><tr><th scope="col">Assignment</th><th scope="col">Handed in</th><th scope="col">Accepted</th><th scope="col">To mark</th><th scope="col">Flagged</th><th scope="col">Mean points</th></tr></thead>
<tbody>{{#assignments}}<tr><th scope="row" class="words"><a href="{{address}}">{{name}}</a> <small>{{heading}}</small></th>
<td>{{handed_in}}</td><td>{{accepted}}</td><td>{{unmarked}}</td><td>{{flagged}}</td><td>{{mean}}</td></tr>
{{/assignments}}</tbody></table></div>
<h2>Students</h2>
{{{table}}}
)html";

constexpr const char* summary_template = R"html(
<p class="aside">{{remark}}</p>
{{#for_staff}}<p class="notice"><b>For staff only.</b> {{.}}</p>{{/for_staff}}
{{#comments}}<p class="notice comment"><b>From your teachers</b>, {{.}}</p>{{/comments}}
{{#has_lines}}<h2>Points</h2>{{/has_lines}}
<dl>{{#lines}}<dt>{{#link}}<a href="{{address}}">{{/link}}{{label}}{{#link}}</a>{{/link}}</dt><dd><b>{{points}}</b>&ensp;{{text}}</dd>{{/lines}}</dl>
)html";

/// A class has thousands of these, which the templates are too slow for. `text` is a number.
std::string points_cell_html(std::optional<double> points, const std::string& text) {
    return fmt::format(R"(<td data-key="{:g}">{}</td>)", points.value_or(-1), text);
}

Json assignment_figures(const CountedAssignment& assignment, UnixTime now) {
    const std::vector<Standing>& rows = assignment.standings->rows;
    const auto count = [&](auto holds) {
        return std::to_string(std::ranges::count_if(rows, holds));
    };
    double sum = 0;
    for (const Standing& row : rows) {
        for (const PartStanding& part : row.parts) {
            sum += part.points().value_or(0);
        }
    }
    const Rubric& rubric = *assignment.rubric;
    return {
        {"name", assignment.name},
        {"heading",
         printable(assignment.title) +
             (rubric.is_open_at(now) ? "" : "; opens on " + rubric.calendar.text(rubric.opens))},
        {"handed_in", count([](const Standing& row) { return !row.scores.empty(); })},
        {"accepted", count([](const Standing& row) { return row.verdict() == Verdict::accepted; })},
        {"unmarked",
         count([](const Standing& row) { return row.all_doubts().contains(Doubt::unmarked); })},
        {"mean",
         out_of(sum / std::max(static_cast<double>(rows.size()), 1.0), rubric.most_points())}};
}

} // namespace

std::string totals_html(const CourseTotals& totals, const AddressOf& to_student) {
    const bool has_exam = totals.grades.exam_points > 0;
    Json values{{"has_grades", !totals.grades.bands.empty()},
                {"has_slip_days", totals.slip_days() > 0}};
    for (const CountedAssignment& assignment : totals.assignments) {
        values["columns"].push_back(assignment.name);
    }
    if (has_exam) {
        values["columns"].push_back("Exam");
    }
    values["columns"].push_back("Total");
    for (const CourseRow& row : totals.rows) {
        std::string cells;
        for (std::size_t i = 0; i < row.work.size(); ++i) {
            cells += points_cell_html(row.work[i]->sum_of_parts(), points_cell(row, i, totals));
        }
        cells += has_exam ? points_cell_html(row.exam, points_text(row.exam)) : "";
        cells += points_cell_html(row.total, points_text(row.total));
        values["rows"].push_back({{"order", std::to_string(&row - totals.rows.data() + 1)},
                                  {"address", to_student(row.student())},
                                  {"name", printable(row.person.name_or_id())},
                                  {"id", row.person.name.empty() ? "" : printable(row.student())},
                                  {"cells", std::move(cells)},
                                  {"grade", row.grade_word()},
                                  {"slip_days", slip_days_text(row, totals)}});
    }
    return render_html(totals_template, values);
}

Page course_overview(const std::string& title, const CourseTotals& totals,
                     std::span<const ClassFindings> findings, const AddressOf& to_assignment,
                     const std::string& table) {
    Json values{{"title", printable(title)},
                {"students", std::to_string(totals.rows.size())},
                {"provisional",
                 std::to_string(std::ranges::count_if(totals.rows, &CourseRow::provisional))},
                {"table", table}};
    for (std::size_t i = 0; i < totals.assignments.size(); ++i) {
        const CountedAssignment& assignment = totals.assignments[i];
        values["assignments"]
            .emplace_back(assignment_figures(assignment, totals.made_at))
            .update({{"address", to_assignment(assignment.name)},
                     {"flagged", std::to_string(findings[i].flags.size())}});
    }
    return {printable(title), render_html(course_overview_template, values)};
}

std::string summary_html(const CourseSummary& summary) {
    Json values{{"remark", printable(summary.remark)},
                {"for_staff", summary.for_staff},
                {"comments", summary.comments},
                {"has_lines", !summary.points.empty()}};
    for (const auto& [label, points, reason] : summary.points) {
        const auto address = summary.addresses.find(label);
        values["lines"].push_back(
            {{"label", label},
             {"points", points},
             {"text", reason},
             {"link", address != summary.addresses.end() ? Json{{"address", address->second}}
                                                         : Json(false)}});
    }
    return render_html(summary_template, values);
}

std::string section_html(const std::string& heading, const ResultPage& page) {
    return fmt::format(R"(<section class="assignment" id="{}"><h2>{}</h2>{}</section>)",
                       escaped(page.anchor), escaped(printable(heading)), result_html(page));
}

} // namespace espgrade
