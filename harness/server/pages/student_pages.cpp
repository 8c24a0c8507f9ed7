#include "harness/grading/source_listing.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/server/receipt_view.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* home_template = R"html(<h1>{{title}}</h1>
<div id="points" data-refresh="{{refresh}}">
{{#is_stalled}}<p class="notice">Judging is paused. You can still hand in, and the time of receipt counts.</p>{{/is_stalled}}
{{#warning}}<p class="notice">{{text}}</p>{{/warning}}
<ul class="figures">{{#figures}}<li><b>{{text}}</b> {{label}}</li>{{/figures}}</ul>
</div>
{{#form}}<form class="card" method="post" action="hand-in" enctype="multipart/form-data">
<input type="hidden" name="key" value="{{key}}">
<label>{{solution}} with any headers, or a zip <input type="file" name="file" multiple required></label>
<div class="buttons"><button id="hand-in">Hand in</button>
<button id="trial" class="other" formaction="trial">Try on the grading machine</button></div>
<p class="aside" id="quota" data-refresh="{{refresh}}">A trial uses the public inputs, and earns nothing. Left today: {{left}}. {{deadline}}</p>
</form>
{{#may_make_token}}<form method="post" action="token"><input type="hidden" name="key" value="{{key}}">
<button class="link">Get a token for the terminal</button></form>{{/may_make_token}}{{/form}}
<div id="work" data-refresh="{{refresh}}">
{{#has_receipts}}<h2>Latest hand-ins and trials</h2>
<div class="scrolls"><table>
<thead><tr><th scope="col">Receipt</th><th scope="col" class="left">Received</th><th scope="col" class="left">Result</th><th scope="col">Speed</th></tr></thead>
<tbody>{{#receipts}}<tr><td><a href="receipt?id={{id}}">{{name}}</a> <small>{{stored_as}}</small></td><td class="left"><time>{{time}}</time></td>
<td class="left"><span class="badge {{tone}}">{{state}}</span></td><td>{{speed}}</td></tr>
{{/receipts}}</tbody></table></div>{{/has_receipts}}
</div>
<div id="details" data-refresh="{{refresh}}">{{{details}}}</div>
)html";

constexpr const char* receipt_template = R"html(<h1>{{name}}</h1>
{{#is_open}}<noscript><meta http-equiv="refresh" content="3"></noscript>{{/is_open}}
<dl><dt>From</dt><dd>{{#is_staff}}<a href="student?id={{student_query}}">{{student}}</a>{{/is_staff}}{{^is_staff}}{{student}}{{/is_staff}}</dd>
<dt>Received</dt><dd><time>{{time}}</time></dd>
<dt>SHA-256</dt><dd><code>{{sha256}}</code></dd>
{{#is_hand_in}}<dt>Stored as</dt><dd>{{stored_as}}</dd>{{/is_hand_in}}
{{#has_files}}<dt>Files</dt><dd>{{#files}}<a href="file?receipt={{id}}&amp;name={{query}}">{{file_name}}</a><br>{{/files}}</dd>{{/has_files}}</dl>
<div id="outcome" data-refresh="{{refresh}}">
<p class="state" role="status"><span class="badge {{tone}}">{{state}}</span> <b>{{speed}}</b></p>
{{#is_open}}<p class="aside">{{#is_hand_in}}The time of receipt counts for deadlines. {{/is_hand_in}}You need not wait here.</p>
{{#is_stalled}}<p class="notice">Judging is paused until the staff have seen to the grading machine.</p>{{/is_stalled}}{{/is_open}}
<div class="result">{{{details}}}</div>
</div>
)html";

std::string_view tone_of(const ReceiptView& view) {
    if (view.result) {
        return espgrade::tone_of(view.result->verdict);
    }
    return view.receipt.is_open() ? "" : "neither";
}

Json receipt_values(const ReceiptView& view, const Exchange& exchange) {
    const Receipt& receipt = view.receipt;
    return {{"id", std::to_string(receipt.id)},
            {"name", fmt::format("{} {}", receipt.kind == ReceiptKind::trial ? "Trial" : "Hand-in",
                                 receipt.id)},
            {"time", exchange.calendar().text(receipt.submitted_at)},
            {"stored_as",
             receipt.submission != 0 ? fmt::format("submission {}", receipt.submission) : ""},
            {"tone", tone_of(view)},
            {"state", state_text(view)},
            {"speed", speed_text(view, exchange.snapshot.course.assignment.rubric)}};
}

Json point_figures(const Standing& row) {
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
    figures.push_back(
        {{"text", row.rank ? std::to_string(*row.rank) : "–"}, {"label", "in the ranking"}});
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

Json form_values(const Standing* row, const Exchange& exchange) {
    const Course& course = exchange.snapshot.course;
    const auto left = [&](ReceiptKind kind) {
        return counted(static_cast<std::size_t>(exchange.quota_left(kind)), noun_of(kind));
    };
    return {{"key", exchange.known_visitor().form_key},
            {"solution", solution_names(course.assignment.track)},
            {"left", left(ReceiptKind::hand_in) + " and " + left(ReceiptKind::trial)},
            {"deadline", row != nullptr ? next_deadline_text(*row, exchange)
                                        : next_deadline_text(
                                              blank_row(course.assignment.rubric.parts), exchange)},
            {"may_make_token", exchange.known_visitor().proof == Proof::proxy}};
}

ResultPage page_for(const Standing& row, const Exchange& exchange) {
    const Snapshot& snapshot = exchange.snapshot;
    ResultPage page = page_of(row, snapshot.standings(), snapshot.submissions_of(row.student()),
                              exchange.results());
    if (!exchange.known_visitor().is_staff()) {
        page.remark = public_name_remark(row, snapshot.site) + ' ' + page.remark;
        return page;
    }
    if (snapshot.site.shows(row)) {
        page.remark = fmt::format("In the public ranking: {}. {}", snapshot.site.public_name(row),
                                  page.remark);
    }
    const std::shared_ptr<const ClassPages> whole_class = exchange.server.snapshots.class_pages();
    if (const auto flags = whole_class->flags.find(row.student());
        flags != whole_class->flags.end()) {
        add_flags(flags->second, page);
    }
    return page;
}

/// What a student and the staff both see, with the student for a title.
Json work_values(const std::string& student, const Exchange& exchange) {
    const Snapshot& snapshot = exchange.snapshot;
    const Standing* row = snapshot.row_of(student);
    Json values{{"title", printable(student)},
                {"refresh", "10"},
                {"figures", row != nullptr ? point_figures(*row)
                                           : point_figures(blank_row(snapshot.standings().parts))}};
    for (const Receipt& receipt : exchange.receipts_of(student)) {
        const ReceiptView view = view_of(receipt, exchange);
        values["has_receipts"] = true;
        values["receipts"].push_back(receipt_values(view, exchange));
        values["refresh"] = view.receipt.is_open() ? Json("2") : values["refresh"];
    }
    if (const std::string warning = snapshot.warning_for(student); !warning.empty()) {
        values["warning"] = {{"text", printable(warning)}};
    }
    if (row != nullptr) {
        const ResultPage page = page_for(*row, exchange);
        values["title"] = printable(page.title);
        if (!snapshot.submissions_of(student).empty() || row->total() > 0 ||
            !page.comments.empty() || exchange.known_visitor().is_staff()) {
            values["details"] = result_html(page);
        }
    }
    return values;
}

/// A trial's files are not kept.
ShownResult shown_for(const Result& result, const Receipt& receipt, const Exchange& exchange) {
    return {result, "",
            listing_of(exchange.server.reading.sources(receipt.submission), result,
                       most_lines_on_a_page)};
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
    const std::string& student = exchange.known_visitor().account.name;
    const std::string title = printable(exchange.snapshot.course.title);
    Json values = work_values(student, exchange);
    values["title"] = title;
    values["is_stalled"] = exchange.server.queue.status().is_stalled;
    values["form"] = form_values(exchange.snapshot.row_of(student), exchange);
    return exchange.page({title, render_html(home_template, values)}, "./");
}

HttpResponse student_page(const Exchange& exchange) {
    const std::string student = exchange.field("id");
    if (exchange.snapshot.row_of(student) == nullptr && exchange.receipts_of(student).empty()) {
        throw Refusal(HttpStatus::not_found, "There is no such student.");
    }
    const Json values = work_values(student, exchange);
    return exchange.page({values.at("title"), render_html(home_template, values)}, "students");
}

HttpResponse hand_in_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::hand_in, exchange);
}

HttpResponse try_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::trial, exchange);
}

HttpResponse receipt_page(const Exchange& exchange) {
    const ReceiptView view = view_of(exchange.own_receipt(exchange.field("id")), exchange);
    const Receipt& receipt = view.receipt;
    const std::string student = exchange.owner_of(receipt);
    Json values = receipt_values(view, exchange);
    values.update(
        {{"student", printable(student)},
         {"student_query", percent_encoded(student)},
         {"is_staff", exchange.known_visitor().is_staff()},
         {"sha256", receipt.sha256},
         {"is_hand_in", receipt.kind == ReceiptKind::hand_in},
         {"is_open", receipt.is_open()},
         {"is_stalled", exchange.server.queue.status().is_stalled},
         {"refresh", !receipt.is_open()      ? "60"
                     : receipt.position > 10 ? "5"
                                             : "1"},
         {"details",
          view.result ? result_html({"", {shown_for(*view.result, receipt, exchange)}}) : ""}});
    for (const std::string& name : receipt.file_names) {
        values["has_files"] = true;
        values["files"].push_back(
            {{"file_name", printable(name)}, {"query", percent_encoded(name)}});
    }
    return exchange.page({values["name"], render_html(receipt_template, values)});
}

HttpResponse sent_file(const Exchange& exchange) {
    const Receipt receipt = exchange.own_receipt(exchange.field("receipt"));
    for (SentFile& file : exchange.receipts().sent_files(receipt.id)) {
        if (file.name == exchange.field("name")) {
            // Only ever a download, so that a student's HTML cannot run as a page of this site.
            HttpResponse response =
                response_with("application/octet-stream", std::move(file.content));
            response.headers["content-disposition"] =
                "attachment; filename*=UTF-8''" +
                percent_encoded(fs::path(file.name).filename().string());
            return response;
        }
    }
    throw Refusal(HttpStatus::not_found, "That hand-in has no such file.");
}

} // namespace espgrade
