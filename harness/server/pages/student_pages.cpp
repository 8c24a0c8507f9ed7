#include "harness/grading/course_site.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/server/pages/receipt_pages.hpp"
#include "harness/server/receipt_view.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* home_template = R"html(<h1>{{title}}</h1>
{{#links}}<p class="aside"><a href="{{course}}">All assignments</a>{{#ranking}} · <a href="{{.}}">Its ranking</a>{{/ranking}}</p>{{/links}}
<div id="points" data-refresh="{{refresh}}">
{{#is_stalled}}<p class="notice">Judging is paused. You can still hand in, and the time of receipt counts.</p>{{/is_stalled}}
{{#warning}}<p class="notice">{{text}}</p>{{/warning}}
<ul class="figures">{{#figures}}<li><b>{{text}}</b> {{label}}</li>{{/figures}}</ul>
{{{summary}}}
</div>
{{#form}}<form class="card" method="post" action="hand-in{{query}}" enctype="multipart/form-data">
<input type="hidden" name="key" value="{{key}}">
<label>{{solution}} with any headers{{further_files}}, or a zip <input type="file" name="file" multiple required></label>
<div class="buttons"><button id="hand-in">Hand in</button>
<button id="trial" class="other" formaction="trial{{query}}">Try on the grading machine</button>
<button id="profile" class="other" formaction="profile{{query}}">Profile</button></div>
<p class="aside" id="quota" data-refresh="{{refresh}}">A trial uses the public inputs, and earns nothing. A profile is a trial that also shows why your code is not faster. Left today: {{left}}. {{deadline}}</p>
</form>
{{#may_make_token}}<form method="post" action="token"><input type="hidden" name="key" value="{{key}}">
<button class="link">Get a token for the terminal</button></form>{{/may_make_token}}{{/form}}
<div id="work" data-refresh="{{refresh}}">
{{#has_receipts}}<h2>Latest hand-ins and trials</h2>
<div class="scrolls"><table>
<thead><tr><th scope="col">Receipt</th><th scope="col" class="left">Received</th><th scope="col" class="left">Result</th><th scope="col">Speed</th></tr></thead>
<tbody>{{#receipts}}<tr><td><a href="receipt?id={{id}}">{{name}}</a> <small>{{assignment}} {{stored_as}}</small></td><td class="left"><time>{{time}}</time></td>
<td class="left"><span class="badge {{tone}}">{{state}}</span></td><td>{{speed}}</td></tr>
{{/receipts}}</tbody></table></div>{{/has_receipts}}
</div>
<div id="details" data-refresh="{{refresh}}">{{{details}}}</div>
)html";

Json point_figures(const Standing& row, const Assignment& assignment) {
    Json figures = Json::array();
    for (const PartStanding& part : row.parts) {
        if (!part.is_shown()) {
            continue;
        }
        const std::optional<double> points = part.points();
        figures.push_back({{"text", points ? points_text(points) : "–"},
                           {"label", fmt::format("of {:g} {}{}", part.most_points, part.name,
                                                 part.doubts.empty() ? "" : ", provisional")}});
    }
    if (assignment.is_timed()) {
        figures.push_back(
            {{"text", row.rank ? std::to_string(*row.rank) : "–"}, {"label", "in the ranking"}});
    }
    return figures;
}

std::string next_deadline_text(const Standing& row, const Exchange& exchange) {
    std::map<UnixTime, std::string> coming;
    for (const Part& part : row.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline;
            deadline && *deadline >= exchange.request.received_at) {
            coming.try_emplace(*deadline, part.name);
        }
    }
    return coming.empty() ? ""
                          : fmt::format("The {} deadline is {}.", coming.begin()->second,
                                        exchange.calendar().text(coming.begin()->first));
}

Json form_values(const Standing& row, const AssignmentState& own, const Exchange& exchange) {
    const Assignment& assignment = own.assignment;
    const auto left = [&](ReceiptKind kind) {
        return counted(static_cast<std::size_t>(exchange.quota_left(kind, own)), noun_of(kind));
    };
    return {{"key", exchange.known_visitor().form_key},
            {"query", exchange.snapshot.query_for(assignment)},
            {"solution", solution_names(assignment.track)},
            {"further_files", assignment.further_files.empty()
                                  ? ""
                                  : printable(" and " + join(assignment.further_files, " and "))},
            {"left", fmt::format("{}, {} and {}", left(ReceiptKind::hand_in),
                                 left(ReceiptKind::trial), left(ReceiptKind::profile))},
            {"deadline", next_deadline_text(row, exchange)},
            {"may_make_token", exchange.known_visitor().proof == Proof::proxy}};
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

/// The student's page for the course, or with a query for one assignment.
std::string address_of(const std::string& student, const Assignment* assignment,
                       const Exchange& exchange) {
    const bool is_staff = exchange.reader() == Reader::staff;
    return (is_staff ? "student?id=" + percent_encoded(student) : "./") +
           (assignment != nullptr ? exchange.snapshot.query_for(*assignment, is_staff ? '&' : '?')
                                  : "");
}

void add_assignment(const std::string& student, const AssignmentState& own,
                    const Exchange& exchange, Json& values) {
    const Assignment& assignment = own.assignment;
    const Standing* row = own.row_of(student);
    const Standing blank = blank_row(assignment.rubric.parts);
    values["figures"] = point_figures(row != nullptr ? *row : blank, assignment);
    if (exchange.snapshot.course.has_several()) {
        values["links"] = {
            {"course", address_of(student, nullptr, exchange)},
            {"ranking", has_public_ranking(own)
                            ? Json::array({"ranking" + exchange.snapshot.query_for(assignment)})
                            : Json(false)}};
    }
    if (exchange.reader() == Reader::student) {
        values["is_stalled"] = exchange.is_stalled(own);
        values["form"] = form_values(row != nullptr ? *row : blank, own, exchange);
    }
    if (row != nullptr) {
        const ResultPage page = page_for(*row, own, exchange);
        if (!own.submissions_of(student).empty() || row->total() > 0 || !page.comments.empty() ||
            exchange.reader() == Reader::staff) {
            values["details"] = result_html(page);
        }
    }
}

/// Lists the assignments that the visitor may see, each with its next deadline.
void add_course(const std::string& student, const Exchange& exchange, Json& values) {
    const CourseState& state = exchange.snapshot.state;
    const CourseRow* row = state.row_of(student);
    CourseSummary summary =
        row != nullptr ? summary_of(*row, state, exchange.reader()) : CourseSummary();
    std::size_t line = 0;
    for (const AssignmentState& own : state.assignments) {
        const Assignment& assignment = own.assignment;
        if (!own.is_visible_to(exchange.reader())) {
            continue;
        }
        // Without a roster, a student has no points until their first hand-in.
        if (row == nullptr) {
            summary.points.push_back({assignment.name, "", printable(assignment.title) + '.'});
        }
        summary.points.at(line++).reason +=
            ' ' + next_deadline_text(row != nullptr ? *row->work[state.index_of(own)]
                                                    : blank_row(assignment.rubric.parts),
                                     exchange);
        summary.addresses[assignment.name] = address_of(student, &assignment, exchange);
    }
    summary.remark = line == 0 ? "No assignment is open yet."
                     : exchange.reader() == Reader::student
                         ? "Choose an assignment to hand in, or to see its results."
                         : "";
    values["summary"] = summary_html(summary);
}

/// What a student and the staff both see. `own` is null for the course as a whole.
HttpResponse work_page(const std::string& title, const std::string& student,
                       const AssignmentState* own, const Exchange& exchange) {
    Json values{{"title", printable(title)}, {"refresh", "10"}};
    for (const Receipt& receipt : exchange.receipts_of(student, own)) {
        const ReceiptView view = view_of(receipt, exchange);
        values["has_receipts"] = true;
        values["receipts"].push_back(receipt_values(view, exchange));
        values["refresh"] = view.receipt.is_open() ? Json("2") : values["refresh"];
    }
    if (const std::string warning = exchange.snapshot.warning_for(student); !warning.empty()) {
        values["warning"] = {{"text", printable(warning)}};
    }
    if (own != nullptr) {
        add_assignment(student, *own, exchange, values);
    } else {
        add_course(student, exchange, values);
    }
    return exchange.page({printable(title), render_html(home_template, values)},
                         exchange.reader() == Reader::staff ? "students" : "./");
}

HttpResponse receive_form(ReceiptKind kind, const Exchange& exchange) {
    return redirect_to(fmt::format("receipt?id={}", exchange.receive(kind).id));
}

} // namespace

HttpResponse home_page(const Exchange& exchange) {
    if (!exchange.visitor) {
        return login_page(exchange, "");
    }
    if (exchange.known_visitor().is_staff()) {
        return redirect_to("queue");
    }
    const Course& course = exchange.snapshot.course;
    const AssignmentState* own = exchange.named_assignment();
    return work_page(own != nullptr ? course.title_for(own->assignment) : course.title,
                     exchange.known_visitor().account.name, own, exchange);
}

HttpResponse student_page(const Exchange& exchange) {
    const std::string student = exchange.field("id");
    const CourseRow* row = exchange.snapshot.state.row_of(student);
    if (row == nullptr && exchange.receipts_of(student, nullptr).empty()) {
        throw Refusal(HttpStatus::not_found, "There is no such student.");
    }
    const AssignmentState* own = exchange.named_assignment();
    const std::string title = row != nullptr ? title_of(row->person) : student;
    return work_page(own != nullptr && exchange.snapshot.course.has_several()
                         ? title + " in " + own->assignment.name
                         : title,
                     student, own, exchange);
}

HttpResponse hand_in_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::hand_in, exchange);
}

HttpResponse try_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::trial, exchange);
}

HttpResponse profile_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::profile, exchange);
}

} // namespace espgrade
