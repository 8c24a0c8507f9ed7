// An assignment's statement, beside an editor and the latest result.
#include "harness/server/pages/assets.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/pages/markdown.hpp"
#include "harness/server/pages/receipt_pages.hpp"
#include "harness/server/routes.hpp"
#include "harness/server/versions.hpp"
#include "harness/support/digest.hpp"
#include "harness/task/generated_code.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

// A browser drops the line end after <textarea>, so code that starts with an empty line keeps it.
constexpr const char* workplace_template = R"html({{{header}}}
<main class="workplace wide">
<a class="skip" href="#editor">Go to the editor</a>
<article id="statement" class="statement" tabindex="0" aria-label="The task">
{{{statement}}}
<h2>On your own machine</h2>
<p>You need nothing but this page. To work offline, download <a href="{{name}}/kit" download>the starter kit</a>, and run <code>espgrade check {{solution}}</code> in its folder.</p>
</article>
<div class="desk">
{{#warning}}<p class="notice">{{.}}</p>{{/warning}}
<form id="editor" method="post" action="../trial{{query}}" enctype="multipart/form-data" tabindex="-1"{{#is_student}} data-drafts="../draft{{query}}" data-visit="{{visit}}" data-opened="{{opened_at}}"{{/is_student}} data-judged="{{judged}}"{{#is_restored}} data-restored{{/is_restored}}>
<input type="hidden" name="key" value="{{key}}">
<div class="editor">
<div class="editor-bar"><span id="file-tabs"></span>{{#other_language}}<a id="other-language" href="?from={{key}}">Switch to {{name}}</a>{{/other_language}}<span id="saved">{{origin}}</span></div>
{{#files}}<label class="source"><span>{{label}}</span><textarea name="{{field}}" rows="22" wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off">
{{text}}</textarea></label>
{{/files}}</div>
{{#is_student}}<div class="buttons">
<button id="trial" class="other" aria-keyshortcuts="Control+Enter Meta+Enter">Run a trial <kbd hidden>Ctrl ↵</kbd></button>
<button id="profile" class="other" formaction="../profile{{query}}">Profile</button>
<button id="hand-in" formaction="../hand-in{{query}}">Hand in</button>
</div>
{{#further_files}}<label class="attach">With a hand-in, also send {{.}} <input type="file" name="file" multiple></label>{{/further_files}}{{/is_student}}
</form>
<p id="problem" class="notice" role="alert" hidden></p>
<p id="draft-problem" class="notice" role="alert" hidden></p>
<p id="other-tab" class="notice" role="status" hidden>You have also changed this code in another tab. Both versions are kept in your <a href="../history{{query}}">history</a>.</p>
<p id="announcement" class="unseen" role="status"></p>
{{#is_student}}<details class="upload"><summary>Upload files instead</summary>
<form class="card" method="post" action="../hand-in{{query}}" enctype="multipart/form-data">
<input type="hidden" name="key" value="{{key}}">
<label>{{solutions}} with any headers{{#further_files}} and {{.}}{{/further_files}}, or a zip <input id="upload" type="file" name="file" multiple required></label>
<div class="buttons"><button id="upload-hand-in">Hand in</button>
<button id="upload-trial" class="other" formaction="../trial{{query}}">Run a trial</button>
<button id="upload-profile" class="other" formaction="../profile{{query}}">Profile</button></div>
</form></details>
<div id="outcome" data-refresh="{{refresh}}">
{{#is_stalled}}<p class="notice">Judging is paused. You can still hand in, and the time of receipt counts.</p>{{/is_stalled}}
<p class="aside">Left today: {{left}}.</p>
{{^result}}<p>A <b>trial</b> checks and times your code on public inputs, and earns nothing. A <b>profile</b> also shows why the code is not faster. Only a <b>hand-in</b> earns points, and handing in again never costs any.</p>{{/result}}
{{#result}}<div id="result" data-receipt="{{receipt}}" data-findings="{{findings}}">{{{html}}}</div>{{/result}}
</div>
<p id="keys" class="aside" hidden>In the editor, <kbd>Ctrl ↵</kbd> runs a trial, <kbd>Ctrl /</kbd> comments lines out, and <kbd>Esc</kbd> leaves it. On a Mac, use <kbd>⌘</kbd> for <kbd>Ctrl</kbd>.</p>{{/is_student}}
</div>
</main>
{{{scripts}}}
)html";

/// For results.js, which marks them in the editor.
Json findings_json(const Listing& listing) {
    Json findings = Json::array();
    for (const ListedFile& file : listing) {
        for (std::size_t i = 0; i < file.lines.size(); ++i) {
            for (const Note& note : file.lines[i].findings) {
                const auto file_index = static_cast<std::size_t>(&file - listing.data());
                findings.push_back({{"file", file.name},
                                    {"line", i},
                                    {"kind", name_of(note.kind)},
                                    {"text", printable_lines(note.text)},
                                    {"anchor", line_anchor("line", file_index, i)}});
            }
        }
    }
    return findings;
}

std::string quotas_text(const AssignmentState& own, const Exchange& exchange) {
    const auto left = [&](ReceiptKind kind) {
        return counted(static_cast<std::size_t>(exchange.quota_left(kind, own)), noun_of(kind));
    };
    return fmt::format("{}, {} and {}", left(ReceiptKind::trial), left(ReceiptKind::profile),
                       left(ReceiptKind::hand_in));
}

/// Adds the result of the latest upload. Its findings are marked only if the editor starts with its
/// `code`.
void add_latest_result(const Receipt& latest, const Sources& code, const Exchange& exchange,
                       Json& values) {
    const ReceiptView view = view_of(latest, exchange);
    const Sources judged = sources_of(latest, exchange);
    const Listing listing = listing_of(view, judged);
    values["refresh"] = refresh_seconds(view.receipt);
    values["judged"] = judged == code ? std::to_string(latest.id) : "";
    values["result"] = {{"receipt", latest.id},
                        {"findings", json_text(findings_json(listing))},
                        {"html", receipt_html(view, listing, CodeIs::in_an_editor, exchange)}};
}

/// A teammate's hand-in must not push the student's own draft out of the editor. But it is a better
/// start than the skeleton.
const CodeVersion& last_own_version(const std::vector<CodeVersion>& versions) {
    const CodeVersion& own = *std::ranges::find_if(versions, [](const CodeVersion& version) {
        return version.has_code && !version.is_teammates;
    });
    return own.kind != CodeVersion::Kind::skeleton
               ? own
               : *std::ranges::find(versions, true, &CodeVersion::has_code);
}

/// Offers the student's latest work in the assignment's other language, or else its skeleton.
void add_other_language(const Sources& code, const std::vector<CodeVersion>& versions,
                        const AssignmentState& own, const Exchange& exchange, Json& values) {
    if (own.assignment.languages.size() < 2) {
        return;
    }
    for (const CodeVersion& version : versions) {
        const Sources other = version.has_code ? code_of(version, own, exchange) : code;
        if (const Language language = language_of(other); language != language_of(code)) {
            values["other_language"] = {
                {"key", version.key()},
                {"name", language == Language::python ? "Python" : "CUDA C++"}};
            return;
        }
    }
}

/// Returns the code that the editor starts with: the version that the query names, or the latest.
Sources add_own_work(const std::string& student, const AssignmentState& own,
                     const Exchange& exchange, Json& values) {
    const std::string from = exchange.field("from");
    constexpr int enough_for_the_latest = 20;
    const std::vector<CodeVersion> versions =
        from.empty() ? versions_of(student, own, exchange, enough_for_the_latest)
                     : versions_of(student, own, exchange);
    const CodeVersion& start =
        from.empty() ? last_own_version(versions) : version_with_key(versions, from);
    const Sources code = code_of(start, own, exchange);
    add_other_language(code, versions, own, exchange, values);

    values.update({{"is_student", true},
                   {"key", exchange.known_visitor().form_key},
                   {"visit", fresh_secret()},
                   {"opened_at", unix_milliseconds()},
                   {"is_restored", !from.empty()},
                   {"origin", start.time == 0 ? start.title
                                              : fmt::format("{} of {}", start.title,
                                                            short_time(start.time, exchange))},
                   {"warning", printable(exchange.snapshot.warning_for(student))},
                   {"is_stalled", exchange.is_stalled(own)},
                   {"left", quotas_text(own, exchange)},
                   {"refresh", "60"}});
    if (const std::vector<Receipt> latest = exchange.receipts_of(student, &own, 1);
        !latest.empty()) {
        add_latest_result(latest.front(), code, exchange, values);
    }
    return code;
}

} // namespace

HttpResponse workplace_page(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    const Assignment& assignment = own.assignment;
    const std::string student = exchange.reader() == Reader::student ? exchange.student() : "";
    const std::string statement = markdown_html(assignment_statement(assignment));
    Json values{{"header", assignment_header(student, own, exchange, "Task")},
                {"statement", statement},
                {"name", assignment.name},
                {"query", "?assignment=" + assignment.name},
                {"solution", assignment.form().names().front()},
                {"solutions", assignment.form().files_text()},
                {"further_files", printable(join(assignment.further_files, " and "))},
                {"origin", "The skeleton, as students get it"},
                {"scripts",
                 script_tag("editor.js", exchange.root()) +
                     (has_formulas(statement) ? script_tag("formulas.js", exchange.root()) : "")}};
    for (const auto& [name, text] : student.empty()
                                        ? all_skeletons(*assignment.task, assignment.form())
                                        : add_own_work(student, own, exchange, values)) {
        values["files"].push_back({{"label", printable(name)},
                                   {"field", "code:" + percent_encoded(name)},
                                   {"text", text}});
    }
    return exchange.page({printable(exchange.snapshot.course.title_for(assignment)),
                          render_html(workplace_template, values)});
}

} // namespace espgrade
