#include "harness/server/pages/request_pages.hpp"

#include "harness/grading/decisions.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/store/request_store.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* request_template = R"html(<article class="card request">
<h3>{{#student}}<a href="{{address}}">{{.}}</a>, {{/student}}{{subject}} <small><time>{{time}}</time></small></h3>
<p class="quoted">{{text}}</p>
{{#answer}}<p class="notice comment"><b>The answer</b>{{#answered_by}} of {{.}}{{/answered_by}}, {{answered_at}}: {{answer}}</p>{{/answer}}
{{^answer}}{{^is_staff}}<p><span class="badge">waiting for an answer</span></p>{{/is_staff}}
{{#is_staff}}<form method="post" action="answer"><input type="hidden" name="key" value="{{key}}"><input type="hidden" name="id" value="{{id}}">
<label>Your answer, which the student reads <textarea name="text" rows="2" maxlength="3000" required></textarea></label>
<div class="buttons"><button>Answer and close</button>{{#change}}<a class="button other" href="{{.}}">Change the points</a>{{/change}}</div></form>{{/is_staff}}{{/answer}}
</article>
)html";

constexpr const char* own_requests_template =
    R"html(<section id="regrade"><h2>Requests for a regrade</h2>
{{{requests}}}
{{#may_ask}}<details><summary>Ask for a regrade</summary>
<form class="card" method="post" action="request{{query}}"><input type="hidden" name="key" value="{{key}}">
<label>Which part? <select name="part">{{#parts}}<option value="{{.}}">{{.}}</option>{{/parts}}</select></label>
<label>What should your teachers look at again, and why? <textarea name="text" rows="4" maxlength="3000" required></textarea></label>
<button>Send the request</button></form></details>{{/may_ask}}</section>
)html";

constexpr const char* open_requests_template = R"html(<main><h1>Requests for a regrade</h1>
{{{requests}}}{{^requests}}<p>No request is open.</p>{{/requests}}
{{#more}}<p class="aside">And {{.}} more, which follow as you answer these.</p>{{/more}}
</main>
)html";

std::string change_address(const RegradeRequest& request, const std::string& student,
                           const Assignment& assignment) {
    const Part* part = assignment.rubric.part_named(request.part);
    return part == nullptr
               ? ""
               : fmt::format("{}assignment={}&id={}&part={}",
                             part->kind == PartKind::manual ? "mark?" : "decision?kind=override&",
                             assignment.name, percent_encoded(student),
                             percent_encoded(part->name));
}

std::string request_html(const RegradeRequest& request, const Exchange& exchange) {
    const std::string student = exchange.owner_of(request);
    const AssignmentState* own = exchange.snapshot.state.numbered(request.assignment);
    const bool is_staff = exchange.reader() == Reader::staff;
    Json values{{"id", request.id},
                {"key", exchange.known_visitor().form_key},
                {"is_staff", is_staff},
                {"subject", own == nullptr ? "a removed assignment"
                            : exchange.snapshot.course.has_several()
                                ? own->assignment.name + ": " + request.part
                                : request.part},
                {"time", short_time(request.made_at, exchange)},
                {"text", printable_lines(request.text)},
                {"answer", printable_lines(request.answer)},
                {"answered_at", short_time(request.answered_at.value_or(0), exchange)}};
    if (is_staff) {
        values.update(
            {{"student", printable(title_of(exchange.snapshot.history.roster.person(student)))},
             {"address", own != nullptr ? AssignmentLinks(student, *own, exchange).points
                                        : "student?id=" + percent_encoded(student)},
             {"change", own != nullptr ? change_address(request, student, own->assignment) : ""},
             {"answered_by", printable(request.answered_by)}});
    }
    return render_html(request_template, values);
}

std::vector<RegradeRequest> requests_of(const std::string& student, const AssignmentState& own,
                                        const Exchange& exchange) {
    Store store = exchange.store(&own);
    std::vector<RegradeRequest> requests =
        RequestStore(store).of_student(exchange.snapshot.names_of(student));
    std::erase_if(requests, [&](const RegradeRequest& request) {
        return exchange.owner_of(request) != student;
    });
    return requests;
}

} // namespace

std::string own_requests_html(const std::string& student, const AssignmentState& own,
                              const Exchange& exchange) {
    const std::vector<RegradeRequest> requests = requests_of(student, own, exchange);
    Json values{{"query", "?assignment=" + own.assignment.name},
                {"key", exchange.known_visitor().form_key},
                {"requests", join(mapped(requests,
                                         [&](const RegradeRequest& request) {
                                             return request_html(request, exchange);
                                         }),
                                  "")}};
    for (const PartStanding& part : own.row_or_blank(student).parts) {
        const auto is_open = [&](const RegradeRequest& request) {
            return request.part == part.name && !request.answered_at;
        };
        if (exchange.reader() == Reader::student && part.is_shown() &&
            std::ranges::none_of(requests, is_open)) {
            values["may_ask"] = true;
            values["parts"].push_back(part.name);
        }
    }
    return requests.empty() && !values.contains("may_ask")
               ? ""
               : render_html(own_requests_template, values);
}

HttpResponse ask_for_regrade(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    const Visitor& visitor = exchange.known_visitor();
    const std::string& part = part_named(exchange.field("part"), own.assignment.rubric).name;
    Store store = exchange.writing_store(own);
    if (!RequestStore(store).add({0, store.assignment(), visitor.own_id, visitor.known_as, part,
                                  remark_text(exchange.field("text")), unix_now()})) {
        throw Refusal(
            HttpStatus::conflict,
            fmt::format("Your last request about {} is still open, so this one was not stored.",
                        part));
    }
    return redirect_to(AssignmentLinks(exchange.student(), own, exchange).points + "#regrade");
}

HttpResponse requests_page(const Exchange& exchange) {
    constexpr std::size_t most_listed = 50;
    const std::vector<RegradeRequest> open = RequestStore(exchange.server.reading).open();
    const std::span listed = std::span(open).first(std::min(open.size(), most_listed));
    return exchange.page(
        {"Requests", render_html(open_requests_template,
                                 {{"requests", join(mapped(listed,
                                                           [&](const RegradeRequest& request) {
                                                               return request_html(request,
                                                                                   exchange);
                                                           }),
                                                    "")},
                                  {"more", open.size() > listed.size()
                                               ? std::to_string(open.size() - listed.size())
                                               : ""}})},
        "requests");
}

HttpResponse answer_request(const Exchange& exchange) {
    Store store = exchange.writing_store(exchange.snapshot.state.any());
    const std::string text = remark_text(exchange.field("text"));
    if (!RequestStore(store).answer(exchange.number("id"), text, unix_now())) {
        throw Refusal(HttpStatus::conflict, "That request is not open; someone may have just "
                                            "answered it. Your answer was not stored: " +
                                                text);
    }
    return redirect_to("requests");
}

} // namespace espgrade
