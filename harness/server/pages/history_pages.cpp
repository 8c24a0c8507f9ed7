// A student's speed over time, and the versions of their code.
#include "harness/grading/student_page.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/pages/receipt_pages.hpp"
#include "harness/server/routes.hpp"
#include "harness/server/versions.hpp"
#include "leaderboard/site/charts.hpp"
#include "leaderboard/views/changes_view.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <ranges>

namespace espgrade {
namespace {

constexpr const char* versions_template = R"html({{{header}}}
<main>
{{#chart}}<figure><figcaption>Speed over time, in {{unit}}</figcaption>{{{.}}}</figure>{{/chart}}
<h2>Every version of the code</h2>
{{{comparison_form}}}
<div class="scrolls"><table class="versions">
<thead><tr><th scope="col">Version</th><th scope="col" class="left">Result</th><th scope="col">Speed</th><th scope="col">Code</th></tr></thead>
<tbody>{{#versions}}<tr><td>{{#receipt}}<a href="receipt?id={{.}}">{{title}}</a>{{/receipt}}{{^receipt}}{{title}}{{/receipt}} <small><time>{{time}}</time></small></td>
<td class="left">{{{badge}}}</td><td>{{speed}}</td>
<td class="actions">{{#changes}}<a href="{{.}}">Changes</a>{{/changes}} {{#restore}}<a href="{{.}}">Restore</a>{{/restore}}</td></tr>
{{/versions}}</tbody></table></div>
{{#is_student}}<p class="aside">Restoring opens a version in the editor, and what you had there stays in this list. Kept are all hand-ins, the last {{most_trials}} trials, and the last draft from each of {{most_drafts}} visits to the editor.</p>{{/is_student}}
</main>
)html";

constexpr const char* comparison_form_template = R"html(<form class="inline" action="compare">
<input type="hidden" name="assignment" value="{{assignment}}">{{#student}}<input type="hidden" name="id" value="{{.}}">{{/student}}
<label>Compare <select name="from">{{{from}}}</select></label>
<label>with <select name="to">{{{to}}}</select></label>
<button class="other">Compare</button></form>
)html";

constexpr const char* comparison_template = R"html({{{header}}}
<main><h2>What changed from {{from}} to {{to}}</h2>
{{{comparison_form}}}
{{{changes}}}{{^changes}}<p>No line differs.</p>{{/changes}}
<div class="buttons">{{#restores}}<a class="button other" href="{{address}}">Restore {{name}}</a>{{/restores}}</div></main>
)html";

std::string dated_title(const CodeVersion& version, const Exchange& exchange) {
    return version.time == 0
               ? version.title
               : fmt::format("{} ({})", version.title, trimmed(short_time(version.time, exchange)));
}

std::string version_options(const std::vector<CodeVersion>& versions, const CodeVersion& chosen,
                            const Exchange& exchange) {
    std::string html;
    for (const CodeVersion& version : versions) {
        if (version.has_code) {
            html += fmt::format(R"(<option value="{}"{}>{}</option>)", version.key(),
                                &version == &chosen ? " selected" : "",
                                escaped(dated_title(version, exchange)));
        }
    }
    return html;
}

std::string comparison_form(const std::vector<CodeVersion>& versions, const CodeVersion& from,
                            const CodeVersion& to, const Exchange& exchange) {
    return render_html(comparison_form_template,
                       {{"assignment", exchange.one_assignment().assignment.name},
                        {"student", exchange.reader() == Reader::staff ? exchange.student() : ""},
                        {"from", version_options(versions, from, exchange)},
                        {"to", version_options(versions, to, exchange)}});
}

/// The next older version that still has its code. For the skeleton, it is the skeleton again.
const CodeVersion& version_before(const CodeVersion& version,
                                  const std::vector<CodeVersion>& versions) {
    return version.kind == CodeVersion::Kind::skeleton
               ? version
               : *std::ranges::find(&version + 1, &versions.back(), true, &CodeVersion::has_code);
}

std::string speeds_chart(const std::vector<CodeVersion>& versions, const AssignmentState& own,
                         const Exchange& exchange) {
    std::vector<TimedUpload> uploads;
    for (const CodeVersion& version : std::views::reverse(versions)) {
        if (version.speed > 0) {
            uploads.push_back({short_time(version.time, exchange), version.speed,
                               version.kind == CodeVersion::Kind::submission});
        }
    }
    const std::vector<GradingMachine>& machines = own.standings.machines;
    return uploads.empty()
               ? ""
               : own_speeds_chart(uploads, machines.size() == 1 ? machines.front().scale.full : 0);
}

/// Empty for staff.
std::string restoring_address(const CodeVersion& version, const AssignmentLinks& links,
                              const Exchange& exchange) {
    return version.has_code && exchange.reader() == Reader::student
               ? links.workplace + "?from=" + version.key()
               : "";
}

} // namespace

HttpResponse history_page(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    const std::string student = exchange.student();
    const AssignmentLinks links(student, own, exchange);
    const std::vector<CodeVersion> versions = versions_of(student, own, exchange);
    const CodeVersion& latest = *std::ranges::find(versions, true, &CodeVersion::has_code);

    Json values{{"header", assignment_header(student, own, exchange, "History")},
                {"chart", speeds_chart(versions, own, exchange)},
                {"unit", printable(own.assignment.rubric.unit)},
                {"comparison_form",
                 versions.front().kind != CodeVersion::Kind::skeleton
                     ? comparison_form(versions, version_before(latest, versions), latest, exchange)
                     : ""},
                {"is_student", exchange.reader() == Reader::student},
                {"most_trials", most_kept_trials},
                {"most_drafts", most_drafts}};
    for (const CodeVersion& version : versions) {
        const bool has_changes = version.has_code && version.kind != CodeVersion::Kind::skeleton;
        values["versions"].push_back(
            {{"title", version.title},
             {"receipt", version.receipt != 0 ? std::to_string(version.receipt) : ""},
             {"time", version.time != 0 ? short_time(version.time, exchange) : ""},
             {"badge", version.state.empty() ? "" : badge_html(version.verdict, version.state)},
             {"speed", speed_text(version.speed, own.assignment.rubric)},
             {"changes", has_changes
                             ? fmt::format("compare{}&from={}&to={}", links.query,
                                           version_before(version, versions).key(), version.key())
                             : ""},
             {"restore", restoring_address(version, links, exchange)}});
    }
    return exchange.page({"History", render_html(versions_template, values)});
}

HttpResponse comparison_page(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    const std::string student = exchange.student();
    const std::vector<CodeVersion> versions = versions_of(student, own, exchange);
    const CodeVersion& from = version_with_key(versions, exchange.field("from"));
    const CodeVersion& to = version_with_key(versions, exchange.field("to"));

    Json values{
        {"header", assignment_header(student, own, exchange, "History")},
        {"from", from.title},
        {"to", to.title},
        {"comparison_form", comparison_form(versions, from, to, exchange)},
        {"changes", diff_html(changes_between(code_of(from, own, exchange),
                                              code_of(to, own, exchange), most_lines_on_a_page))}};
    for (const CodeVersion* version : {&from, &to}) {
        if (const std::string address =
                restoring_address(*version, {student, own, exchange}, exchange);
            !address.empty()) {
            values["restores"].push_back(
                {{"address", address}, {"name", dated_title(*version, exchange)}});
        }
    }
    return exchange.page({"Changes", render_html(comparison_template, values)});
}

} // namespace espgrade
