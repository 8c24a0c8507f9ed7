#include "harness/grading/copies.hpp"
#include "harness/server/health.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* queue_template = R"html(<h1>{{title}}</h1>
<div id="queue" data-refresh="2">
{{#troubles}}<p class="notice" role="alert">{{.}}</p>{{/troubles}}
{{^troubles}}<p><strong class="badge good">All is well</strong></p>{{/troubles}}
<ul class="figures">{{#figures}}<li><b>{{text}}</b> {{label}}</li>{{/figures}}</ul>
<dl>{{#facts}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/facts}}</dl>
<h2>The queue</h2>
{{^has_receipts}}<p>Nothing is waiting.</p>{{/has_receipts}}
{{#has_receipts}}<div class="scrolls"><table>
<thead><tr><th scope="col">Place</th><th scope="col" class="left">Student</th><th scope="col" class="left">Receipt</th><th scope="col">Received</th></tr></thead>
<tbody>{{#receipts}}<tr><td>{{place}}</td><td class="left"><a href="student?id={{query}}">{{student}}</a></td>
<td class="left"><a href="receipt?id={{id}}">{{kind}} {{id}}</a> <small>{{assignment}} {{tries}}</small></td><td><time>{{time}}</time></td></tr>
{{/receipts}}</tbody></table></div><p class="aside">{{more}}</p>{{/has_receipts}}
</div>
)html";

Json labelled_text(std::string_view label, const std::string& text) {
    return {{"label", label}, {"text", printable(text)}};
}

Json health_facts(const ServerHealth& health, const Calendar& calendar) {
    const QueueStatus& status = health.status;
    Json facts{labelled_text("Machine", status.machine.empty() ? "not known yet" : status.machine),
               labelled_text("Doing", status.activity)};
    if (!status.trouble.empty()) {
        facts.push_back(labelled_text("Last trouble",
                                      calendar.text(status.trouble_at) + ": " + status.trouble));
    }
    if (health.crashes > 0) {
        facts.push_back(
            labelled_text("Crashes", fmt::format("{} since the server started", health.crashes)));
    }
    return facts;
}

Json waiting_row(const Receipt& receipt, const Exchange& exchange) {
    const std::string student = exchange.owner_of(receipt);
    const AssignmentState* own = exchange.snapshot.state.numbered(receipt.assignment);
    return {{"place", receipt.position > 0 ? std::to_string(receipt.position) : "running"},
            {"student", printable(student)},
            {"query", percent_encoded(student)},
            {"id", std::to_string(receipt.id)},
            {"kind", noun_of(receipt.kind)},
            {"assignment", own == nullptr                           ? "of a removed assignment"
                           : exchange.snapshot.course.has_several() ? own->assignment.name
                                                                    : ""},
            {"tries", receipt.failures > 0 ? fmt::format("try {}", receipt.failures + 1) : ""},
            {"time", exchange.calendar().text(receipt.submitted_at)}};
}

/// Of the assignment that the request names, or else of the course.
Page class_page(const Exchange& exchange, Page ClassPages::* page) {
    const std::shared_ptr<const AllClassPages> all = exchange.server.snapshots.class_pages();
    const AssignmentState* own = exchange.named_assignment();
    const auto found = all->find(own != nullptr ? own->assignment.name : "");
    if (found == all->end()) {
        throw Refusal(HttpStatus::unavailable, "This page is being made; try again in a moment.",
                      2);
    }
    return found->second.*page;
}

} // namespace

HttpResponse queue_page(const Exchange& exchange) {
    constexpr std::size_t most_listed = 100;
    const ServerHealth health(exchange);
    const std::size_t listed = std::min(health.open.size(), most_listed);
    Json values{
        {"title", printable(exchange.snapshot.course.title)},
        {"figures",
         {labelled_text("waiting", std::to_string(health.waiting)),
          labelled_text("being judged", std::to_string(health.open.size() - health.waiting)),
          labelled_text("the longest wait", fmt::format("{}:{:02} min", health.longest_wait / 60,
                                                        health.longest_wait % 60)),
          labelled_text(
              "free on the disk",
              fmt::format("{:.1f} GiB", static_cast<double>(health.free_bytes) / (1 << 30)))}},
        {"facts", health_facts(health, exchange.calendar())},
        {"has_receipts", listed > 0},
        {"more", listed < health.open.size()
                     ? fmt::format("And {} more.", health.open.size() - listed)
                     : ""}};
    for (const std::string& trouble : health.troubles) {
        values["troubles"].push_back(printable(trouble));
    }
    for (const Receipt& receipt : std::span(health.open).first(listed)) {
        values["receipts"].push_back(waiting_row(receipt, exchange));
    }
    return exchange.page({"Queue", render_html(queue_template, values)}, "queue");
}

HttpResponse overview_page(const Exchange& exchange) {
    return exchange.page({"Overview", R"(<div id="overview" data-refresh="15">)" +
                                          class_page(exchange, &ClassPages::overview).body +
                                          "</div>"},
                         "overview");
}

HttpResponse students_page(const Exchange& exchange) {
    return exchange.page(class_page(exchange, &ClassPages::students), "students");
}

HttpResponse copies_page(const Exchange& exchange) {
    // With several assignments, the path is NAME/PAGE. compare50's own links would lose a query.
    const fs::path path = exchange.path_end;
    const Course& course = exchange.snapshot.course;
    const Assignment* assignment =
        course.has_several() ? course.find(path.parent_path().string()) : course.assignments.data();
    const fs::path folder =
        exchange.server.folder / (assignment != nullptr ? copies_folder_of(*assignment) : "");
    const std::vector<ClosePair> pairs = last_copy_search(folder).value_or(CopySearch{}).pairs;
    const auto pair = std::ranges::find(
        pairs, (course.has_several() ? path.filename() : path).string(), &ClosePair::page);
    if (assignment == nullptr || pair == pairs.end()) {
        return redirect_to(course.has_several() && path.has_parent_path() ? "../../overview"
                                                                          : "../overview");
    }
    HttpResponse response =
        response_with("text/html; charset=utf-8", read_file(folder / pair->page, 1024 * mebibyte));
    // Another program has made it of students' code, so its scripts get nothing of this site's.
    response.headers["content-security-policy"] =
        "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; script-src "
        "'unsafe-inline'; font-src data:; img-src data:; frame-ancestors 'none'";
    return response;
}

} // namespace espgrade
