#include "harness/server/pages/report_view.hpp"

#include "harness/server/pages/assets.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/routes.hpp"
#include "harness/support/encoding.hpp"
#include "leaderboard/store/mark_store.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* reports_template = R"html({{#reports}}<figure class="report">
<figcaption>{{name}} <small>of {{time}} · <a href="{{address}}" download>Download</a></small></figcaption>
{{#is_pdf}}<div class="pdf" data-address="{{address}}" data-worker="assets/pdf.worker.js{{version}}"><noscript><p>Showing a PDF needs JavaScript.</p></noscript></div>{{/is_pdf}}
{{#text}}<pre>{{.}}</pre>{{/text}}
{{#picture}}<img src="{{.}}" alt="{{name}}">{{/picture}}
{{#only_download}}<p>This file cannot be shown here. Download it to read it.</p>{{/only_download}}
</figure>
{{/reports}}{{{script}}})html";

/// Empty unless it is text, and short enough for a page.
std::string report_text(const SentFile& file, const std::string& suffix) {
    constexpr std::size_t most_bytes = 200'000;
    if (!contains(" .md .txt .csv .tex .rst ", ' ' + suffix + ' ') ||
        file.content.size() > most_bytes) {
        return "";
    }
    try {
        return printable_lines(decode_source(file.content, file.name));
    } catch (const InputError&) {
        return "";
    }
}

} // namespace

std::string reports_html(const std::vector<Attachment>& reports, const Exchange& exchange) {
    Json values{{"version", assets_version()}};
    for (const auto& [address, sent_at, file] : reports) {
        const std::string suffix = ascii_lower(fs::path(file.name).extension().string());
        const bool is_pdf = suffix == ".pdf";
        const bool is_picture = suffix == ".png" || suffix == ".jpg" || suffix == ".jpeg";
        const std::string text = report_text(file, suffix);
        values["reports"].push_back(
            {{"name", printable(file.name)},
             {"time", short_time(sent_at, exchange)},
             {"address", address},
             {"is_pdf", is_pdf},
             {"text", text},
             {"picture",
              is_picture ? fmt::format("data:image/{};base64,{}", suffix == ".png" ? "png" : "jpeg",
                                       to_base64(file.content))
                         : ""},
             {"only_download", !is_pdf && !is_picture && text.empty()}});
        if (is_pdf) {
            values["script"] = script_tag("report.js", exchange.root());
        }
    }
    return render_html(reports_template, values);
}

HttpResponse stored_report(const Exchange& exchange) {
    if (std::optional<SourceFile> report =
            MarkStore(exchange.server.reading).report(exchange.number("id"))) {
        return download_of(report->name, std::move(report->text));
    }
    throw Refusal(HttpStatus::not_found, "There is no such report.");
}

} // namespace espgrade
