#include "harness/server/pages/receipt_pages.hpp"

#include "harness/grading/source_listing.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* receipt_template = R"html(<h1>{{name}}</h1>
{{#is_open}}<noscript><meta http-equiv="refresh" content="3"></noscript>{{/is_open}}
<dl><dt>From</dt><dd>{{#is_staff}}<a href="student?id={{student_query}}">{{student}}</a>{{/is_staff}}{{^is_staff}}{{student}}{{/is_staff}}</dd>
{{#has_several}}<dt>For</dt><dd><a href="{{#is_staff}}overview{{/is_staff}}{{^is_staff}}./{{/is_staff}}?assignment={{assignment}}">{{assignment}}</a></dd>{{/has_several}}
<dt>Received</dt><dd><time>{{time}}</time></dd>
<dt>SHA-256</dt><dd><code>{{sha256}}</code></dd>
{{#is_hand_in}}<dt>Stored as</dt><dd>{{stored_as}}</dd>{{/is_hand_in}}
{{#has_files}}<dt>Files</dt><dd>{{#files}}<a href="file?receipt={{id}}&amp;name={{query}}">{{file_name}}</a><br>{{/files}}</dd>{{/has_files}}</dl>
{{#missing}}<p class="notice">{{.}}</p>{{/missing}}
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

/// A trial's files are kept only in its profile, if it has one.
std::string details_of(const Result& result, const Receipt& receipt, const Exchange& exchange) {
    ResultPage page{
        "",
        {{result, "",
          result.profile ? profiled_listing(result, most_lines_on_a_page)
                         : listing_of(exchange.server.reading.sources(receipt.submission), result,
                                      most_lines_on_a_page)}}};
    if (result.profile && exchange.receipts().has_ncu_report(receipt.id)) {
        page.report_address = fmt::format("ncu-reports/{}", receipt.id);
    }
    return result_html(page);
}

/// Only ever a download, so that a student's HTML cannot run as a page of this site.
HttpResponse download_of(const std::string& name, std::string content) {
    HttpResponse response = response_with("application/octet-stream", std::move(content));
    response.headers["content-disposition"] =
        "attachment; filename*=UTF-8''" + percent_encoded(name);
    return response;
}

} // namespace

Json receipt_values(const ReceiptView& view, const Exchange& exchange) {
    constexpr std::array titles{"Hand-in", "Trial", "Profile"};
    const Receipt& receipt = view.receipt;
    return {{"id", std::to_string(receipt.id)},
            {"name",
             fmt::format("{} {}", titles.at(static_cast<std::size_t>(receipt.kind)), receipt.id)},
            {"time", exchange.calendar().text(receipt.submitted_at)},
            {"stored_as",
             receipt.submission != 0 ? fmt::format("submission {}", receipt.submission) : ""},
            {"tone", tone_of(view)},
            {"state", state_text(view)},
            {"assignment", exchange.snapshot.course.has_several()
                               ? exchange.assignment_of(receipt).assignment.name
                               : ""},
            {"speed", speed_text(view, exchange)}};
}

HttpResponse receipt_page(const Exchange& exchange) {
    const ReceiptView view = view_of(exchange.own_receipt(exchange.field("id")), exchange);
    const Receipt& receipt = view.receipt;
    const std::string student = exchange.owner_of(receipt);
    const AssignmentState& own = exchange.assignment_of(receipt);
    Json values = receipt_values(view, exchange);
    if (const Words missing = exchange.missing_files(student, own, &receipt);
        !missing.empty() && receipt.kind == ReceiptKind::hand_in) {
        values["missing"].push_back(missing_files_text(missing));
    }
    values.update({{"student", printable(student)},
                   {"student_query", percent_encoded(student)},
                   {"is_staff", exchange.known_visitor().is_staff()},
                   {"sha256", receipt.sha256},
                   {"is_hand_in", receipt.kind == ReceiptKind::hand_in},
                   {"is_open", receipt.is_open()},
                   {"is_stalled", exchange.is_stalled(own)},
                   {"has_several", exchange.snapshot.course.has_several()},
                   {"refresh", !receipt.is_open()      ? "60"
                               : receipt.position > 10 ? "5"
                                                       : "1"},
                   {"details", view.result ? details_of(*view.result, receipt, exchange) : ""}});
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
            return download_of(fs::path(file.name).filename(), std::move(file.content));
        }
    }
    throw Refusal(HttpStatus::not_found, "That hand-in has no such file.");
}

HttpResponse ncu_report(const Exchange& exchange) {
    const Receipt receipt = exchange.own_receipt(exchange.path_end);
    if (std::optional<std::string> report = exchange.receipts().ncu_report(receipt.id)) {
        return download_of(fmt::format("profile-{}.ncu-rep", receipt.id), std::move(*report));
    }
    throw Refusal(
        HttpStatus::not_found,
        "That receipt has no report of Nsight Compute's. Only the latest profile's is kept.");
}

} // namespace espgrade
