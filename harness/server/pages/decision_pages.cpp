// Staff fill in a decision's form, see its effect on the points, and then confirm it.
#include "harness/server/pages/decision_pages.hpp"

#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/effects.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/intake/sent_files.hpp"
#include "harness/intake/sources.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/pages/decision_forms.hpp"
#include "harness/server/routes.hpp"
#include "harness/server/upload.hpp"
#include "harness/support/digest.hpp"
#include "leaderboard/records/record_json.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <ranges>

namespace espgrade {
namespace {

constexpr const char* decision_template = R"html(<main class="narrow"><h1>{{title}}</h1>
<p class="aside">{{subject}}</p>
{{#problem}}<p class="notice" role="alert">{{.}}</p>{{/problem}}
{{#effect}}<section id="effect" class="outcome"><h2>The effect</h2>
<p class="message">If you confirm: {{description}}.</p>
{{#remarks}}<p class="notice">{{.}}</p>{{/remarks}}
{{#changes}}<pre tabindex="0">{{.}}</pre>{{/changes}}
<form method="post" action="decision{{query}}" enctype="multipart/form-data">{{{fields}}}<input type="hidden" name="confirmed" value="{{preview}}">
<p class="buttons"><button id="confirm">Confirm</button><a class="button other" href="{{back}}">Cancel</a></p></form>
</section>
{{#form}}<h2>Or change it first</h2>{{/form}}{{/effect}}
{{{form}}}
{{^effect}}<p><a href="{{back}}">Cancel</a></p>{{/effect}}
</main>
)html";

constexpr const char* decisions_table_template =
    R"html(<div class="scrolls"><table class="history decisions">
<thead><tr><th scope="col">Decision</th><th scope="col">Effect</th><th scope="col">Made by</th></tr></thead>
<tbody>{{#rows}}<tr><th scope="row">{{name}} <small>{{time}}</small></th>
<td>{{#student}}<a href="student?id={{.}}">{{effect}}</a>{{/student}}{{^student}}{{effect}}{{/student}} <small>{{reason}}</small></td>
<td>{{made_by}} {{#withdrawal}}<small><a href="{{.}}">Withdraw</a></small>{{/withdrawal}}</td></tr>
{{/rows}}</tbody></table></div>
)html";

constexpr const char* decisions_template = R"html(<main><h1>Decisions</h1>
<p>To decide about a student, open their page from the list of <a href="students">students</a>.</p>
{{#has_freezes}}<nav class="chips" aria-label="Decide about a ranking">{{#freezes}}<a href="decision?kind=freeze&amp;assignment={{.}}">Make the ranking of {{.}} final</a>{{/freezes}}</nav>{{/has_freezes}}
{{{table}}}{{^table}}<p>No decision has been made.</p>{{/table}}
{{#older}}<p><a href="decisions?skip={{.}}">Older decisions</a></p>{{/older}}
</main>
)html";

/// Whether the import's marks are those of one student or team, and not a file's.
bool is_single_mark(const Import& import, const CourseState& state) {
    const AssignmentState* own = state.numbered(import.assignment);
    if (import.kind != ImportKind::marks || own == nullptr) {
        return false;
    }
    std::set<std::string> marked;
    for (const Mark& mark :
         std::ranges::equal_range(own->history.marks, import.id, {}, &Mark::import)) {
        const std::string team = own->history.roster.person(mark.student).team_name();
        marked.insert(team.empty() ? mark.student : team_key(team));
    }
    return marked.size() <= 1;
}

/// Whether it makes or withdraws a freeze, or withdraws a file that the instructor has imported.
bool is_for_instructor(DecisionKind kind, DecisionId number, const CourseState& state) {
    if (kind != DecisionKind::withdraw) {
        return kind == DecisionKind::freeze;
    }
    const std::vector<Import>& imports = state.any().history.imports;
    if (const auto import = std::ranges::find(imports, number, &Import::id);
        import != imports.end()) {
        return !is_single_mark(*import, state);
    }
    return std::ranges::any_of(state.assignments, [&](const AssignmentState& own) {
        return own.history.freeze() != nullptr && own.history.freeze()->id == number;
    });
}

void require_role_for(const DecisionRequest& request, const CourseState& state,
                      const Exchange& exchange) {
    if (exchange.known_visitor().is_assistant() &&
        is_for_instructor(request.kind, request.number, state)) {
        throw Refusal(HttpStatus::forbidden,
                      "Only an instructor can do that, as it concerns the whole class.");
    }
}

/// `decisions` are oldest first. `student` is the one whose page the table is on, if any.
std::string decisions_table(std::span<const DecisionWords> decisions, const std::string& student,
                            const Exchange& exchange) {
    Json rows = Json::array();
    for (const DecisionWords& words : std::views::reverse(decisions)) {
        const bool may_withdraw = words.withdrawable != 0 &&
                                  !(exchange.known_visitor().is_assistant() &&
                                    is_for_instructor(DecisionKind::withdraw, words.withdrawable,
                                                      exchange.snapshot.state));
        rows.push_back(
            {{"name", words.name.substr(words.name.find(' ') + 1)},
             {"time", words.time},
             {"effect", words.effect},
             {"student", student.empty() ? percent_encoded(words.student) : ""},
             {"reason", words.reason},
             {"made_by", words.made_by},
             {"withdrawal", may_withdraw ? fmt::format("decision?kind=withdraw&number={}&id={}",
                                                       words.withdrawable, percent_encoded(student))
                                         : ""}});
    }
    return rows.empty() ? "" : render_html(decisions_table_template, {{"rows", std::move(rows)}});
}

/// The page that the decision was started from.
std::string origin_of(const DecisionRequest& request, const CourseState& state) {
    if (request.kind == DecisionKind::release) {
        return "marking?assignment=" + percent_encoded(request.assignment);
    }
    return state.row_of(request.student) == nullptr
               ? "decisions"
               : fmt::format("student?id={}&assignment={}", percent_encoded(request.student),
                             percent_encoded(request.assignment));
}

std::string subject_text(const DecisionRequest& request, const CourseState& state) {
    if (request.kind == DecisionKind::withdraw) {
        const std::vector<DecisionWords> all = listed_decisions(state, "");
        const auto found = std::ranges::find(all, request.number, &DecisionWords::withdrawable);
        return found != all.end() ? fmt::format("Decision {}: {}", request.number, found->effect)
                                  : "";
    }
    Words subject{request.student.empty()
                      ? request.part
                      : title_of(state.any().history.roster.person(request.student)),
                  state.course.has_several() ? request.assignment : ""};
    std::erase(subject, "");
    return printable(join(subject, ", in "));
}

/// `values` may hold a `problem` or an `effect`.
HttpResponse decision_response(const DecisionRequest& request, Json values,
                               const Exchange& exchange) {
    const CourseState& state = exchange.snapshot.state;
    const std::string title(decision_title(request.kind));
    const bool has_nothing_to_change =
        request.kind == DecisionKind::release && values.contains("effect");
    values.update({{"title", title},
                   {"subject", subject_text(request, state)},
                   {"form", has_nothing_to_change ? "" : decision_form_html(request, exchange)},
                   {"query", "?assignment=" + percent_encoded(request.assignment)},
                   {"back", origin_of(request, state)}});
    return exchange.page({title, render_html(decision_template, values)}, "decisions");
}

/// The files that staff have chosen, or that the preview has handed on. Throws an InputError.
Submission mailed_work(const std::string& student, const AssignmentState& own,
                       const Exchange& exchange) {
    Upload upload;
    Sources reports;
    if (const std::string handed_on = exchange.field("work"); handed_on.empty()) {
        upload = upload_in(exchange.parts, own.assignment, own.course.encoding);
        reports = reports_in(opened_tree_of(upload.files, own.course.encoding),
                             own.assignment.further_files);
    } else {
        // It goes through the checks of an upload again, as it has been in the browser's hands.
        try {
            const Json work = Json::parse(handed_on);
            const Sources sources = sources_from_json(work.at("sources"));
            upload = upload_in(mapped<FormPart>(sources,
                                                [](const SourceFile& file) {
                                                    return FormPart{"file", file.name, file.text};
                                                }),
                               own.assignment);
            upload.file_names = work.at("file_names");
            for (const auto& [name, encoded] : sources_from_json(work.at("reports"))) {
                reports.push_back({name, from_base64(encoded)});
            }
        } catch (const Json::exception&) {
            throw InputError("the form is damaged; choose the files again");
        }
    }
    Submission work =
        make_submission(id_named(student, own.history), std::move(upload.sources), unix_now());
    work.file_names = std::move(upload.file_names);
    work.reports = std::move(reports);
    work.known_as = own.history.roster.known_as(work.student, student);
    compare_with_earlier(own.row_named(student).student(), own, work);
    return work;
}

/// Stores the decision in a private copy of the decisions, and compares the points.
Json effect_of(const CheckedDecision& checked, const CourseState& before, Words remarks,
               const Exchange& exchange) {
    const DecisionKind kind = checked.decision.kind;
    std::string changes;
    if (checked.new_work || kind == DecisionKind::waive) {
        remarks.emplace_back("The server will judge this hand-in once its queue is idle. Its "
                             "points are not known before then.");
    } else if (is_remark(kind)) {
        changes = or_no_change("");
    } else {
        const Store tentative = open_tentative_store(exchange.server.folder);
        store_decision(checked, tentative, "");
        const CourseState after(before.course, tentative);
        changes = or_no_change(point_changes(before, after));
        remarks.push_back(kind == DecisionKind::withdraw ? ended_access_text(before, after) : "");
    }
    std::erase(remarks, "");
    return {{"description", checked.description},
            {"changes", changes},
            {"remarks", mapped(remarks, printable)}};
}

HttpResponse confirm_decision(const DecisionRequest& request, const CheckedDecision& checked,
                              const Exchange& exchange) {
    ServerParts& server = exchange.server;
    store_decision(checked, server.writing, exchange.known_visitor().account.name);
    server.confirmed_previews.insert(digest_of({exchange.field("confirmed")}));
    server.snapshots.wait_for(server.reading.revision());
    return redirect_to(origin_of(request, server.snapshots.latest()->state));
}

/// Throws an InputError.
HttpResponse preview_or_confirm(DecisionRequest request, const Exchange& exchange) {
    ServerParts& server = exchange.server;
    const bool is_confirmed = !exchange.field("confirmed").empty();
    // This also keeps several previews from each holding a whole course in memory.
    const std::scoped_lock one_at_a_time(server.deciding);

    if (is_confirmed &&
        server.confirmed_previews.contains(digest_of({exchange.field("confirmed")}))) {
        return redirect_to(origin_of(request, server.snapshots.latest()->state));
    }

    // A decision about one student is one more fact, whatever else is going on. But the class's
    // ranking or roster must not change under a command that is judging.
    std::optional<FileLock> course_lock;
    if (is_confirmed && is_for_instructor(request.kind, request.number, exchange.snapshot.state)) {
        course_lock = FileLock::if_free(server.folder / lock_file_name);
        if (!course_lock) {
            throw InputError("hand-ins are being judged, or a command is working on the course; "
                             "try again when that has ended");
        }
    }
    const std::shared_ptr<const Snapshot> latest = server.snapshots.latest();
    std::optional<CourseState> newer;
    const CourseState& state =
        server.reading.revision() == latest->revision
            ? latest->state
            : newer.emplace(latest->course, open_tentative_store(server.folder));

    require_role_for(request, state, exchange);
    if (request.kind == DecisionKind::receive && request.number == 0) {
        request.work = mailed_work(request.student, state.chosen(request.assignment), exchange);
    }
    Words warnings;
    const CheckedDecision checked = check_decision(
        request, state, [&](std::string_view warning) { warnings.emplace_back(warning); });
    if (is_confirmed) {
        return confirm_decision(request, checked, exchange);
    }
    Json effect = effect_of(checked, state, std::move(warnings), exchange);
    effect["preview"] = fresh_secret();
    effect["fields"] = hidden_decision_fields(request, exchange);
    return decision_response(request, {{"effect", std::move(effect)}}, exchange);
}

} // namespace

std::string own_decisions_html(const std::string& student, const AssignmentState* own,
                               const Exchange& exchange) {
    std::vector<DecisionWords> decisions = listed_decisions(
        exchange.snapshot.state, own != nullptr ? own->assignment.name : "", student);
    return decisions.empty() ? ""
                             : "<h2>Decisions about this student</h2>" +
                                   decisions_table(decisions, student, exchange);
}

HttpResponse decisions_page(const Exchange& exchange) {
    constexpr std::size_t most_listed = 200;
    const CourseState& state = exchange.snapshot.state;
    const std::vector<DecisionWords> all = listed_decisions(state, "");
    const std::size_t skipped =
        std::min(static_cast<std::size_t>(exchange.number("skip")), all.size());
    const std::span older = std::span(all).first(all.size() - skipped);

    Json values{
        {"table", decisions_table(older.last(std::min(older.size(), most_listed)), "", exchange)},
        {"older", older.size() > most_listed ? std::to_string(skipped + most_listed) : ""}};
    for (const AssignmentState& own : state.assignments) {
        if (!exchange.known_visitor().is_assistant() && own.standings.yardstick_speed() &&
            !own.standings.frozen_at) {
            values["has_freezes"] = true;
            values["freezes"].push_back(own.assignment.name);
        }
    }
    return exchange.page({"Decisions", render_html(decisions_template, values)}, "decisions");
}

HttpResponse decision_page(const Exchange& exchange) {
    const DecisionRequest request = decision_request_in(exchange);
    require_role_for(request, exchange.snapshot.state, exchange);
    return decision_response(request, Json::object(), exchange);
}

HttpResponse post_decision(const Exchange& exchange) {
    const DecisionRequest request = decision_request_in(exchange);
    try {
        return preview_or_confirm(request, exchange);
    } catch (const InputError& error) {
        HttpResponse response = decision_response(
            request, {{"problem", printable(fmt::format("Nothing was stored: {}.", error.what()))}},
            exchange);
        response.status = HttpStatus::bad_request;
        return response;
    }
}

} // namespace espgrade
