#include "harness/server/pages/receipt_pages.hpp"

#include "harness/grading/source_listing.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/server/attachments.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/routes.hpp"
#include "harness/server/versions.hpp"
#include "leaderboard/rubric/part_points.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* receipt_template = R"html({{#missing}}<p class="notice">{{.}}</p>{{/missing}}
{{^result}}<section class="outcome{{#is_open}} is-open{{/is_open}}">
<h2>{{{badge}}} <small>{{title}}</small></h2>
{{#is_open}}<p>{{#is_hand_in}}The time of receipt counts for deadlines. {{/is_hand_in}}You need not wait here.</p>{{/is_open}}
{{#is_stalled}}<p class="notice">Judging is paused until the staff have seen to the grading machine.</p>{{/is_stalled}}
</section>{{/result}}
{{{result}}}
<h2>The receipt</h2>
<dl class="receipt"><dt>Received</dt><dd><time>{{time}}</time>, from {{student}}</dd>
{{#submission}}<dt>The code</dt><dd>It is that of submission {{.}}.</dd>{{/submission}}
{{#has_files}}<dt>Files</dt><dd>{{#files}}<a href="{{root}}file?receipt={{id}}&amp;name={{query}}">{{file_name}}</a><br>{{/files}}</dd>{{/has_files}}
<dt>SHA-256</dt><dd><code>{{sha256}}</code></dd></dl>
)html";

constexpr const char* receipt_page_template = R"html({{{header}}}
{{#is_open}}<noscript><meta http-equiv="refresh" content="3"></noscript>{{/is_open}}
<main><div id="outcome" data-refresh="{{refresh}}">{{{receipt}}}</div>
{{#editor}}<p><a class="button other" href="{{.}}">Open this code in the editor</a></p>{{/editor}}</main>
)html";

constexpr const char* latest_receipts_template = R"html(<h2>Latest hand-ins and trials</h2>
<div class="scrolls"><table>
<thead><tr><th scope="col">Upload</th><th scope="col" class="left">Received</th><th scope="col" class="left">Result</th><th scope="col">Speed</th></tr></thead>
<tbody>{{#receipts}}<tr><td><a href="{{root}}receipt?id={{id}}">{{title}}</a> <small>{{assignment}}</small></td><td class="left"><time>{{time}}</time></td>
<td class="left">{{{badge}}}</td><td>{{speed}}</td></tr>
{{/receipts}}</tbody></table></div>
)html";

/// It leaves out the parts that a trial says nothing about.
std::vector<Figure> trial_figures(const Result& result,
                                  const std::optional<ExpectedPoints>& outlook,
                                  const Rubric& rubric) {
    std::vector<Figure> figures;
    for (const Part& part : rubric.parts) {
        const bool awaits_speed =
            part.kind == PartKind::speed && !outlook && result.verdict == Verdict::accepted;
        if (!part.is_automatic() || part.most_points == 0 || awaits_speed) {
            continue;
        }
        const double share =
            part.kind == PartKind::correct
                ? tally_of(part, result.verdict, result.cases, result.waivers).share
            : outlook ? speed_share(part, {&outlook->rated, 1})
                      : 0;
        figures.push_back({points_text(round_points(part.most_points * share)),
                           fmt::format("of {:g} {}", part.most_points, part.name)});
    }
    return figures;
}

std::string short_points_html(const ReceiptView& view, const Result& result,
                              const Exchange& exchange) {
    const AssignmentState& own = exchange.assignment_of(view.receipt);
    if (view.receipt.kind == ReceiptKind::hand_in) {
        return R"(<p class="lead-in">The points so far, from the best hand-ins:</p>)" +
               figures_html(point_figures(own.row_or_blank(exchange.owner_of(view.receipt)),
                                          own.assignment));
    }
    const std::string figures =
        judges_student(result.verdict)
            ? figures_html(trial_figures(result, view.outlook, own.assignment.rubric))
            : "";
    return figures.empty()
               ? ""
               : R"(<p class="lead-in">A trial earns nothing. Handed in on time, this would earn about:</p>)" +
                     figures;
}

std::string result_of_receipt(const ReceiptView& view, const Result& result, const Listing& listing,
                              CodeIs code, const Exchange& exchange) {
    const Receipt& receipt = view.receipt;
    const std::string speed =
        speed_text(view.speed, exchange.assignment_of(receipt).assignment.rubric);
    ResultPage page{
        .results = {{result, title_of(receipt) + (speed.empty() ? "" : " · " + speed), listing}},
        .short_points = short_points_html(view, result, exchange),
        .folds_code = code == CodeIs::in_an_editor};
    if (result.profile && exchange.receipts().has_ncu_report(receipt.id)) {
        page.report_address = fmt::format("{}ncu-reports/{}", exchange.root(), receipt.id);
    }
    return result_html(page);
}

} // namespace

std::string badge_html(std::optional<Verdict> verdict, const std::string& state) {
    return fmt::format(R"(<span class="badge {}">{}</span>)", verdict ? tone_of(*verdict) : "",
                       escaped(state));
}

std::string badge_html(const Score& score) {
    return score.result
               ? badge_html(score.result->verdict, std::string(words_for(score.result->verdict)))
               : badge_html(std::nullopt, "not yet judged");
}

Listing listing_of(const ReceiptView& view, const Sources& sources) {
    if (!view.result) {
        return {};
    }
    return view.result->profile ? profiled_listing(*view.result, most_lines_on_a_page)
                                : listing_of(sources, *view.result, most_lines_on_a_page);
}

Sources sources_of(const Receipt& receipt, const Exchange& exchange) {
    return receipt.kind == ReceiptKind::hand_in
               ? exchange.server.reading.sources(receipt.submission)
               : exchange.receipts().trial_sources(receipt.id);
}

std::string receipt_html(const ReceiptView& view, const Listing& listing, CodeIs code,
                         const Exchange& exchange) {
    const Receipt& receipt = view.receipt;
    const std::string student = exchange.owner_of(receipt);
    const AssignmentState& own = exchange.assignment_of(receipt);
    const bool is_hand_in = receipt.kind == ReceiptKind::hand_in;
    Json values{
        {"id", receipt.id},
        {"root", exchange.root()},
        {"title", title_of(receipt)},
        {"badge", badge_html(view.verdict, state_text(view))},
        {"result",
         view.result ? result_of_receipt(view, *view.result, listing, code, exchange) : ""},
        {"missing",
         is_hand_in ? missing_files_text(exchange.missing_files(student, own, &receipt)) : ""},
        {"is_hand_in", is_hand_in},
        {"is_open", receipt.is_open()},
        {"is_stalled", receipt.is_open() && exchange.is_stalled(own)},
        {"time", exchange.calendar().text(receipt.submitted_at)},
        {"student", printable(student)},
        {"submission",
         is_hand_in && receipt.submission != receipt.id ? std::to_string(receipt.submission) : ""},
        {"has_files", !receipt.file_names.empty()},
        {"sha256", receipt.sha256}};
    for (const std::string& name : receipt.file_names) {
        values["files"].push_back(
            {{"file_name", printable(name)}, {"query", percent_encoded(name)}});
    }
    return render_html(receipt_template, values);
}

std::string refresh_seconds(const Receipt& receipt) {
    return !receipt.is_open()      ? "60"
           : receipt.position > 10 ? "5"
           : receipt.position > 1  ? "1"
                                   : "0.3";
}

std::string latest_receipts_html(const std::vector<Receipt>& receipts, const Exchange& exchange) {
    Json values{{"root", exchange.root()}};
    for (const Receipt& receipt : receipts) {
        const ReceiptView view = brief_view_of(receipt, exchange);
        const Assignment& assignment = exchange.assignment_of(receipt).assignment;
        values["receipts"].push_back(
            {{"id", receipt.id},
             {"title", title_of(receipt)},
             {"assignment", exchange.snapshot.course.has_several() ? assignment.name : ""},
             {"time", short_time(receipt.submitted_at, exchange)},
             {"badge", badge_html(view.verdict, state_text(view))},
             {"speed", speed_text(view.speed, assignment.rubric)}});
    }
    return receipts.empty() ? "" : render_html(latest_receipts_template, values);
}

HttpResponse receipt_page(const Exchange& exchange) {
    const ReceiptView view = view_of(exchange.own_receipt(exchange.field("id")), exchange);
    const Receipt& receipt = view.receipt;
    const std::string student = exchange.owner_of(receipt);
    const AssignmentState& own = exchange.assignment_of(receipt);
    const Sources sources = sources_of(receipt, exchange);
    const CodeVersion version = version_of(view);
    const bool may_edit = exchange.reader() == Reader::student && !sources.empty();
    return exchange.page(
        {title_of(receipt),
         render_html(
             receipt_page_template,
             {{"header", assignment_header(student, own, exchange, "")},
              {"is_open", receipt.is_open()},
              {"refresh", refresh_seconds(receipt)},
              {"receipt", receipt_html(view, listing_of(view, sources), CodeIs::listed, exchange)},
              {"editor", may_edit ? AssignmentLinks(student, own, exchange).workplace +
                                        "?from=" + version.key()
                                  : ""}})});
}

HttpResponse sent_file(const Exchange& exchange) {
    const Receipt receipt = exchange.own_receipt(exchange.field("receipt"));
    if (std::optional<SentFile> file =
            sent_file_named(exchange.field("name"), receipt.id, exchange)) {
        return download_of(fs::path(file->name).filename(), std::move(file->content));
    }
    throw Refusal(HttpStatus::not_found, "That hand-in has no such file.");
}

HttpResponse ncu_report(const Exchange& exchange) {
    const Receipt receipt = exchange.own_receipt(exchange.path_end);
    if (std::optional<std::string> report = exchange.receipts().ncu_report(receipt.id)) {
        return download_of(fmt::format("profile-{}.ncu-rep", receipt.id), std::move(*report));
    }
    throw Refusal(HttpStatus::not_found, "That receipt has no Nsight Compute report. Only the "
                                         "report of the latest profile is kept.");
}

} // namespace espgrade
