// Marking one student or team: their report beside their code, and the form for the mark.
#include "harness/grading/decisions.hpp"
#include "harness/grading/source_listing.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/intake/tables/csv.hpp"
#include "harness/server/marking_list.hpp"
#include "harness/server/pages/assets.hpp"
#include "harness/server/pages/assignment_parts.hpp"
#include "harness/server/pages/receipt_pages.hpp"
#include "harness/server/pages/report_view.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/store/mark_store.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* mark_template =
    R"html(<form id="mark" class="wide" method="post" action="mark{{query}}" enctype="multipart/form-data"{{#problem}} data-unsaved{{/problem}}>
<input type="hidden" name="key" value="{{key}}"><input type="hidden" name="id" value="{{student}}"><input type="hidden" name="part" value="{{part}}">
<input type="hidden" name="submission" value="{{submission}}"><input type="hidden" name="seen" value="{{seen}}">
<header class="assignment-head"><div><h1>{{title}}</h1>
<p class="aside">{{members}}{{place}} of {{count}} · <a href="marking{{query}}">{{marked}} marked</a> · <a href="{{points_address}}">Their points</a></p></div>
<nav class="tabs" aria-label="Other students">{{#previous}}<a id="previous" href="{{.}}" aria-keyshortcuts="b">← Back</a>{{/previous}}{{#next}}<a id="next" href="{{.}}" aria-keyshortcuts="n">Next →</a>{{/next}}</nav></header>
{{#problem}}<p class="notice" role="alert">{{.}}</p>{{/problem}}
{{#notices}}<p class="notice">{{.}}</p>{{/notices}}
<div class="mark-bar">
<label>{{part}}, of {{most_points}} <input id="mark-points" name="points" value="{{points}}" inputmode="decimal" autocomplete="off" required></label>
<label>Comment for the student <input id="mark-comment" name="comment" value="{{comment}}" maxlength="1000" autocomplete="off"></label>
<button id="save">Save and go on</button>
</div>
<p class="aside">{{state}} {{#withdrawal}}<a href="{{.}}">Withdraw it</a>{{/withdrawal}}
<span id="keys" hidden>Keys: type the points and <kbd>↵</kbd> · <kbd>m</kbd> comment · <kbd>j</kbd> <kbd>k</kbd> pick a line · <kbd>c</kbd> comment on it · <kbd>r</kbd> scroll the report · <kbd>n</kbd> next · <kbd>b</kbd> back · <kbd>Esc</kbd> leave a field · <kbd>Ctrl ↵</kbd> save from anywhere</span></p>
<main class="marking">
<section id="reports" tabindex="0" aria-label="The report">{{{reports}}}
{{^reports}}<p>No report is stored. From a course system's download, espgrade keeps those that the assignment asks for, up to 4 MiB each.</p>{{/reports}}</section>
<section id="code" tabindex="0" aria-label="The code">
{{^listing}}<p>No code was handed in.</p>{{/listing}}
{{#listing}}<p>{{{badge}}} Submission {{submission}}{{#team}}, of team {{.}}{{/team}}. {{#others}}<a href="{{address}}">{{label}}</a> {{/others}}</p>{{{listing}}}{{/listing}}
{{#line_comments}}<label class="line-comment" data-file="{{file}}" data-line="{{line}}"><span>Comment on line {{line}}</span><textarea name="line:{{file}}:{{line}}" rows="2" maxlength="3000">
{{text}}</textarea></label>{{/line_comments}}
</section>
</main>
</form>
{{{script}}}
)html";

/// What the form shows: a stored mark, or what was typed and could not be stored.
struct MarkForm {
    std::string points;
    std::string comment;
    SubmissionId submission = 0;
    std::vector<LineComment> line_comments;
    std::string problem{};
};

/// Null unless it is among them.
const Score* hand_in_among(const std::vector<const Score*>& hand_ins, SubmissionId submission) {
    const auto found = std::ranges::find(hand_ins, submission, &Score::submission);
    return found != hand_ins.end() ? *found : nullptr;
}

/// The fastest that is accepted, or else the latest. 0 if there are none.
SubmissionId best_hand_in(const std::vector<const Score*>& hand_ins) {
    const auto merit = [](const Score* score) {
        return std::tuple(score->has_verdict(Verdict::accepted), score->speed(), score->submission);
    };
    return hand_ins.empty() ? 0 : std::ranges::max(hand_ins, {}, merit)->submission;
}

/// It shows the code that the query names, that the mark is about, or else the best.
MarkForm stored_form(const MarkingEntry& entry, const AssignmentState& own,
                     const Exchange& exchange) {
    const Mark mark = entry.mark.value_or(Mark{});
    const std::vector<const Score*> hand_ins = entry.hand_ins(own.history);
    SubmissionId shown = best_hand_in(hand_ins);
    for (const SubmissionId preferred : {mark.submission, exchange.number("submission")}) {
        shown = hand_in_among(hand_ins, preferred) != nullptr ? preferred : shown;
    }
    return {entry.mark ? fmt::format("{:g}", mark.points) : "", mark.comment, shown,
            shown == mark.submission ? mark.line_comments : std::vector<LineComment>()};
}

/// The comment on line 12 of the first file is in the field "line:0:12".
MarkForm posted_form(const MarkingEntry& entry, const AssignmentState& own,
                     const Exchange& exchange) {
    const Score* score = hand_in_among(entry.hand_ins(own.history), exchange.number("submission"));
    MarkForm form{exchange.field("points"), exchange.field("comment"),
                  score != nullptr ? score->submission : 0};
    const Sources sources = exchange.store(&own).sources(form.submission);
    for (const FormPart& field : exchange.parts) {
        const auto place = search_lines(field.name, R"(^line:(\d{1,4}):(\d{1,7})$)");
        if (place && std::stoul(place->at(1)) < sources.size() && !trimmed(field.content).empty()) {
            form.line_comments.push_back({sources[std::stoul(place->at(1))].name,
                                          std::stoi(place->at(2)), exchange.field(field.name)});
        }
    }
    return form;
}

void add_marked_code(const MarkingEntry& entry, const MarkForm& form, const MarkingList& list,
                     const Exchange& exchange, Json& values) {
    const std::vector<const Score*> hand_ins = entry.hand_ins(list.own.history);
    const Score* score = hand_in_among(hand_ins, form.submission);
    if (score == nullptr) {
        return;
    }
    const ShownResult shown =
        shown_result(*score, exchange.results(list.own), most_lines_on_a_page);
    values["listing"] = listing_html(shown.source, "line");
    values["badge"] = badge_html(*score);
    values["team"] = printable(score->team);
    for (const auto& [name, line, text] : form.line_comments) {
        const auto file =
            std::ranges::find(shown.source, name, &ListedFile::name) - shown.source.begin();
        values["line_comments"].push_back({{"file", file}, {"line", line}, {"text", text}});
    }
    std::map<SubmissionId, std::string_view> others{{hand_ins.back()->submission, "the latest"}};
    others[best_hand_in(hand_ins)] = "the best";
    for (const auto& [submission, which] : others) {
        if (submission != form.submission) {
            values["others"].push_back(
                {{"address", fmt::format("{}&submission={}", list.address_of(entry), submission)},
                 {"label", fmt::format("Show {}, submission {}.", which, submission)}});
        }
    }
}

Words marking_notices(const MarkingEntry& entry, const MarkForm& form, const Part& part) {
    Words notices;
    if (!entry.open_for.empty()) {
        notices.push_back(entry.open_for + " has this open too.");
    }
    if (entry.members_differ) {
        notices.emplace_back(
            "The team's members have different marks. Saving gives all of them this one.");
    }
    if (entry.mark && !entry.mark->line_comments.empty() &&
        entry.mark->submission != form.submission) {
        notices.push_back(fmt::format("Saving drops the comments on the lines of submission {}.",
                                      entry.mark->submission));
    }
    for (const Standing* member : entry.members) {
        if (const std::optional<Decision>& ruling =
                std::ranges::find(member->parts, part.name, &Part::name)->ruling) {
            notices.push_back(
                fmt::format("Decision {} sets these points to {:g} for {}, whatever the mark.",
                            ruling->id, ruling->points, member->student()));
        }
    }
    return mapped(notices, printable);
}

std::string mark_state_text(const std::optional<Mark>& mark) {
    if (!mark) {
        return "Students see a mark only once the marks are released.";
    }
    return printable(
        fmt::format("Marked{}, and {}.", mark->made_by.empty() ? "" : " by " + mark->made_by,
                    mark->is_held ? "not yet released"
                                  : "released. A change is held back until the next release"));
}

HttpResponse mark_response(const MarkingList& list, const MarkingEntry& entry, const MarkForm& form,
                           const Exchange& exchange) {
    list.claim(entry);
    const Words names =
        mapped(entry.members, [](const Standing* member) { return member->person.name_or_id(); });
    const DecisionId seen = entry.mark ? entry.mark->import : 0;
    Json values{{"key", exchange.known_visitor().form_key},
                {"query", list.query()},
                {"student", entry.student()},
                {"part", list.part.name},
                {"most_points", fmt::format("{:g}", list.part.most_points)},
                {"title", printable(entry.title)},
                {"members", entry.members.front()->person.team_name().empty()
                                ? ""
                                : printable(join(names, ", ") + " · ")},
                {"place", &entry - list.entries.data() + 1},
                {"count", list.entries.size()},
                {"marked", list.count_marked()},
                {"points_address", AssignmentLinks(entry.student(), list.own, exchange).points},
                {"previous", &entry != &list.entries.front() ? list.address_of(*(&entry - 1)) : ""},
                {"next", &entry != &list.entries.back() ? list.address_of(*(&entry + 1)) : ""},
                {"points", form.points},
                {"comment", form.comment},
                {"submission", form.submission},
                {"seen", seen},
                {"problem", printable(form.problem)},
                {"notices", marking_notices(entry, form, list.part)},
                {"state", mark_state_text(entry.mark)},
                {"withdrawal", entry.may_withdraw_alone
                                   ? fmt::format("decision?kind=withdraw&number={}&id={}", seen,
                                                 percent_encoded(entry.student()))
                                   : ""},
                {"reports",
                 reports_html(latest_reports(mapped<SubmissionId>(entry.hand_ins(list.own.history),
                                                                  &Score::submission),
                                             list.own, exchange),
                              exchange)},
                {"script", script_tag("marking.js", exchange.root())}};
    add_marked_code(entry, form, list, exchange, values);
    return exchange.page({printable("Mark " + entry.title), render_html(mark_template, values)},
                         "marking");
}

MarkingList list_named(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    const Part* part = own.assignment.rubric.part_named(exchange.field("part"));
    if (part == nullptr || part->kind != PartKind::manual) {
        throw Refusal(HttpStatus::not_found, "The assignment has no such part for staff to mark.");
    }
    return {own, *part, exchange};
}

HttpResponse go_to_next(const MarkingList& list, const MarkingEntry* start) {
    const MarkingEntry* next = list.claim_next(start);
    return redirect_to(next != nullptr ? list.address_of(*next) : "marking" + list.query());
}

/// Returns false if someone has marked the entry since the form was shown. Throws an InputError.
bool store_mark(const MarkingList& list, const MarkingEntry& entry, const MarkForm& form,
                const Exchange& exchange) {
    Mark mark{.part = list.part.name,
              .points = typed_points(std::string(trimmed(form.points)), list.part),
              .comment = mark_comment(form.comment),
              .is_held = true,
              .submission = form.submission,
              .line_comments = form.line_comments};
    for (LineComment& comment : mark.line_comments) {
        comment.text = remark_text(comment.text);
    }
    const std::vector<Mark> marks = mapped<Mark>(entry.members, [&](const Standing* member) {
        mark.student = member->student();
        return mark;
    });
    const auto has_unseen_mark = [&](const std::vector<Mark>& stored) {
        const Mark* latest = latest_mark_among(stored, entry, list.part);
        return latest != nullptr && latest->import > exchange.number("seen");
    };
    Store store = exchange.writing_store(list.own);
    return MarkStore(store)
        .add_unless(has_unseen_mark, marks,
                    fmt::format("the site: {:g} for {} of {}", mark.points, mark.part, entry.title),
                    unix_now(), list.own.history.roster)
        .has_value();
}

/// Going past a released mark again must not hold it back.
bool is_as_stored(const MarkForm& form, const MarkingEntry& entry) {
    return entry.is_marked && !entry.members_differ && entry.mark &&
           parse_number(form.points) == entry.mark->points && form.comment == entry.mark->comment &&
           form.line_comments == entry.mark->line_comments;
}

} // namespace

HttpResponse mark_page(const Exchange& exchange) {
    const MarkingList list = list_named(exchange);
    if (exchange.field("id").empty()) {
        return go_to_next(list, nullptr);
    }
    const MarkingEntry& entry = list.entry_of(exchange.field("id"));
    return mark_response(list, entry, stored_form(entry, list.own, exchange), exchange);
}

HttpResponse post_mark(const Exchange& exchange) {
    const MarkingList list = list_named(exchange);
    const MarkingEntry& entry = list.entry_of(exchange.field("id"));
    MarkForm form = posted_form(entry, list.own, exchange);
    try {
        if (is_as_stored(form, entry) || store_mark(list, entry, form, exchange)) {
            return go_to_next(list, &entry);
        }
    } catch (const InputError& error) {
        form.problem = fmt::format("Nothing was stored: {}.", error.what());
    }
    // Any mark that the marker has not seen is named, as the form will count it as seen.
    const MarkingList fresh = list_named(exchange);
    const MarkingEntry& same = fresh.entry_of(entry.student());
    const bool has_rival = same.mark && same.mark->import > exchange.number("seen");
    if (has_rival) {
        const Mark& theirs = *same.mark;
        form.problem += fmt::format(
            " While you were reading, {} gave {:g} points{}. Yours are not stored. Save again to "
            "replace theirs, or go on to keep them.",
            theirs.made_by.empty() ? "someone" : theirs.made_by, theirs.points,
            theirs.comment.empty() ? "" : ", with the comment “" + theirs.comment + "”");
    }
    HttpResponse response = mark_response(fresh, same, form, exchange);
    response.status = has_rival ? HttpStatus::conflict : HttpStatus::bad_request;
    return response;
}

} // namespace espgrade
