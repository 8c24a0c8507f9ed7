// A student's list of assignments, and their points in one. Staff see the same two pages.
#include "harness/grading/student_page.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/pages/decision_forms.hpp"
#include "harness/server/pages/decision_pages.hpp"
#include "harness/server/pages/receipt_pages.hpp"
#include "harness/server/pages/request_pages.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* home_template = R"html(<main><h1>{{title}}</h1>
{{#warning}}<p class="notice">{{.}}</p>{{/warning}}
{{{decide}}}
<div id="course" data-refresh="{{refresh}}">
{{^assignments}}<p>No assignment is open yet.</p>{{/assignments}}
<ul class="assignments">{{#assignments}}<li class="card">
<div><h2><a href="{{address}}">{{name}}</a></h2>
<p class="aside">{{deadline}}</p>
<p>{{{badge}}} {{rank}} <a href="{{points_address}}">Points</a> · <a href="{{history_address}}">History</a></p></div>
<p class="so-far"><b>{{points}}</b> of {{most_points}} points{{#is_provisional}}<br>so far{{/is_provisional}}</p>
</li>{{/assignments}}</ul>
{{{summary}}}
{{{receipts}}}
</div>
{{{decisions}}}
{{#may_make_token}}<form method="post" action="token"><input type="hidden" name="key" value="{{key}}">
<button class="link">Get a token for the terminal</button></form>{{/may_make_token}}
</main>
)html";

constexpr const char* points_template = R"html({{{header}}}
<main>
{{#warning}}<p class="notice">{{.}}</p>{{/warning}}
{{{decide}}}
<div id="points" data-refresh="{{refresh}}">
{{{figures}}}
{{{details}}}{{^details}}<p>Nothing has been handed in yet. Start with <a href="{{workplace}}">the task</a>.</p>{{/details}}
{{{receipts}}}
</div>
{{{decisions}}}
{{{requests}}}
</main>
)html";

/// What both pages have. `own` is null for the course as a whole.
Json common_values(const std::string& student, const AssignmentState* own,
                   const Exchange& exchange) {
    const std::vector<Receipt> receipts = exchange.receipts_of(student, own);
    const bool awaits_result = std::ranges::any_of(receipts, [&](const Receipt& receipt) {
        return brief_view_of(receipt, exchange).receipt.is_open();
    });
    Json values{{"warning", printable(exchange.snapshot.warning_for(student))},
                {"receipts", latest_receipts_html(receipts, exchange)},
                {"refresh", awaits_result ? "2" : "10"}};
    if (exchange.reader() == Reader::staff) {
        values["decide"] = decision_links_html(student, own);
        values["decisions"] = own_decisions_html(student, own, exchange);
    }
    return values;
}

ResultPage page_for(const Standing& row, const AssignmentState& own, const Exchange& exchange) {
    const Site& site = exchange.snapshot.site_of(own);
    ResultPage page = page_of(row, own, exchange.results(own));
    if (exchange.reader() == Reader::student) {
        page.remark = fmt::format("{} {} {}", private_page_remark,
                                  own.assignment.is_timed() ? public_name_remark(row, site) : "",
                                  page.remark);
        return page;
    }
    page.history.decisions.clear(); // Staff get a table of their own, with more in it.
    if (site.shows(row)) {
        page.remark =
            fmt::format("In the public ranking: {}. {}", site.public_name(row), page.remark);
    }
    const std::shared_ptr<const AllClassPages> whole_class =
        exchange.server.snapshots.class_pages();
    if (const auto pages = whole_class->find(own.assignment.name); pages != whole_class->end()) {
        add_flags(pages->second.flags, row.student(), page);
    }
    return page;
}

HttpResponse points_page(const std::string& student, const AssignmentState& own,
                         const Exchange& exchange) {
    Json values = common_values(student, &own, exchange);
    values.update(
        {{"header", assignment_header(student, own, exchange, "Points")},
         {"figures", figures_html(point_figures(own.row_or_blank(student), own.assignment))},
         {"workplace", AssignmentLinks(student, own, exchange).workplace},
         {"requests", own_requests_html(student, own, exchange)}});
    const bool is_staff = exchange.reader() == Reader::staff;
    if (const Standing* row = own.row_of(student)) {
        const ResultPage page = page_for(*row, own, exchange);
        const bool is_marked = std::ranges::any_of(
            row->parts, [](const PartStanding& part) { return part.mark.has_value(); });
        if (is_staff || is_marked || !own.submissions_of(student).empty() ||
            row->points_so_far() > 0 || !page.comments.empty() || !page.history.decisions.empty()) {
            values["details"] = result_html(page);
        }
    }
    const std::string title = is_staff ? title_of(own.history.roster.person(student))
                                       : own.course.title_for(own.assignment);
    return exchange.page({printable(title), render_html(points_template, values)},
                         is_staff ? "students" : "-");
}

Json assignment_card(const std::string& student, const AssignmentState& own,
                     const Exchange& exchange) {
    const Assignment& assignment = own.assignment;
    const AssignmentLinks links(student, own, exchange);
    const Standing row = own.row_or_blank(student);

    std::string deadline = next_deadline_text(row, exchange);
    if (!own.is_visible_to(Reader::student)) {
        deadline =
            fmt::format("It opens on {}.", exchange.calendar().text(assignment.rubric.opens));
    } else if (deadline.empty()) {
        deadline =
            assignment.rubric.has_deadlines() ? "The deadline has passed." : "It has no deadline.";
    }
    return {{"name", printable(own.course.has_several() ? assignment.name + ": " + assignment.title
                                                        : assignment.title)},
            {"address", exchange.reader() == Reader::staff ? links.points : links.workplace},
            {"points_address", links.points},
            {"history_address", links.history},
            {"deadline", deadline},
            {"badge",
             row.best ? badge_html(*row.best) : badge_html(Verdict::needs_gpu, "not handed in")},
            {"rank", row.rank ? fmt::format("Rank {} ·", *row.rank) : ""},
            {"points", points_text(row.points_so_far())},
            {"most_points", fmt::format("{:g}", assignment.rubric.most_points())},
            {"is_provisional", row.provisional}};
}

HttpResponse assignments_page(const std::string& student, const Exchange& exchange) {
    const CourseState& state = exchange.snapshot.state;
    const bool is_staff = exchange.reader() == Reader::staff;
    const std::string title = printable(
        is_staff ? title_of(state.any().history.roster.person(student)) : state.course.title);
    Json values = common_values(student, nullptr, exchange);
    values.update(
        {{"title", title},
         {"assignments", Json::array()},
         {"key", exchange.known_visitor().form_key},
         {"may_make_token", !is_staff && exchange.known_visitor().proof == Proof::proxy}});
    for (const AssignmentState& own : state.assignments) {
        if (own.is_visible_to(exchange.reader())) {
            values["assignments"].push_back(assignment_card(student, own, exchange));
        }
    }
    if (const CourseRow* row = state.row_of(student)) {
        CourseSummary summary = summary_of(*row, state, exchange.reader());
        // The summary starts with a line for each assignment, which the cards replace. A single
        // assignment has the total and the grade on its own page.
        summary.points.erase(summary.points.begin(),
                             state.course.has_several()
                                 ? summary.points.begin() + std::ssize(values["assignments"])
                                 : summary.points.end());
        values["summary"] = summary_html(summary);
    }
    return exchange.page({title, render_html(home_template, values)}, is_staff ? "students" : "./");
}

} // namespace

HttpResponse home_page(const Exchange& exchange) {
    if (!exchange.visitor) {
        return login_page(exchange, "");
    }
    if (exchange.known_visitor().is_staff()) {
        return redirect_to("queue");
    }
    return exchange.assignment_name.empty()
               ? assignments_page(exchange.student(), exchange)
               : points_page(exchange.student(), exchange.one_assignment(), exchange);
}

HttpResponse student_page(const Exchange& exchange) {
    const AssignmentState* own = exchange.named_assignment();
    return own != nullptr ? points_page(exchange.student(), *own, exchange)
                          : assignments_page(exchange.student(), exchange);
}

} // namespace espgrade
