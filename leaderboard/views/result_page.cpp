#include "leaderboard/views/result_page.hpp"

#include "leaderboard/views/cases_view.hpp"
#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/profile_page.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* outcome_template = R"html(<section class="outcome {{tone}}">
<h2><span class="badge {{tone}}">{{verdict}}</span> <small>{{heading}}</small></h2>
<p class="message">{{message}}</p>
{{#has_facts}}<dl>{{#causes}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/causes}}
{{#has_places}}<dt>in the code</dt><dd>{{#places}}<a href="#{{anchor}}">{{place}}</a> {{/places}}</dd>{{/has_places}}
{{#next_step}}<dt>what to do</dt><dd><b>{{text}}</b></dd>{{/next_step}}</dl>{{/has_facts}}
</section>
)html";

constexpr const char* details_template = R"html(
<dl>{{#notes}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/notes}}</dl>
{{#slice}}<h2>{{label}}</h2>{{{pictures}}}{{/slice}}
{{#logs}}<h2>{{label}}</h2><pre tabindex="0">{{text}}</pre>{{/logs}}
)html";

constexpr const char* result_template = R"html(
<p class="aside">{{remark}}</p>
{{#for_staff}}<p class="notice"><b>For staff only.</b> {{.}}</p>{{/for_staff}}
{{#missing_files}}<p class="notice">{{.}}</p>{{/missing_files}}
{{{outcome}}}
{{#comments}}<p class="notice comment"><b>From your teachers</b>, {{.}}</p>{{/comments}}
{{{cases}}}{{{short_points}}}
{{#has_points}}<h2>Points</h2>
<dl>{{#points}}<dt>{{label}}</dt><dd><b>{{points}}</b>&ensp;{{text}}</dd>{{/points}}</dl>
<p class="aside">{{terms}}</p>{{/has_points}}
{{#commented}}<h2>{{heading}}</h2>{{{html}}}{{/commented}}
{{{profile}}}{{{details}}}
{{#source}}{{^folds_code}}<h2>The code</h2>{{{html}}}{{/folds_code}}
{{#folds_code}}<details><summary>The code that was judged</summary>{{{html}}}</details>{{/folds_code}}{{/source}}
{{#changes}}<h2>{{heading}}</h2>{{{html}}}{{#is_empty}}<p>No line differs.</p>{{/is_empty}}{{/changes}}
{{#earlier}}<h2>The hand-in that counts</h2>{{{own_outcome}}}{{{own_cases}}}{{{own_details}}}
<details><summary>Its code</summary>{{{own_source}}}</details>{{/earlier}}
{{{history}}}
<footer>{{machine}}</footer>
)html";

Json labelled(const std::string& label, std::string_view text) {
    return {{"label", label}, {"text", printable_lines(text)}};
}

std::string outcome_html(const ShownResult& shown, const std::string& step,
                         std::string_view prefix) {
    constexpr std::size_t most_places = 8;
    const Result& result = shown.result;
    Json values{{"heading", shown.heading},
                {"verdict", words_for(result.verdict)},
                {"tone", tone_of(result.verdict)},
                {"message", printable(result.message)},
                {"places", Json::array()}};
    for (const Note& note : result.feedback.notes) {
        if (note.kind == NoteKind::cause) {
            values["causes"].push_back(labelled(label_of(note), note.text));
        }
    }
    for (const ListedFile& file : shown.source) {
        for (std::size_t i = 0; i < file.lines.size() && values["places"].size() < most_places;
             ++i) {
            if (!file.lines[i].findings.empty() && !result.profile) {
                values["has_places"] = true;
                values["places"].push_back(
                    {{"anchor", line_anchor(prefix, &file - shown.source.data(), i)},
                     {"place", fmt::format("{}:{}", printable(file.name), i + 1)}});
            }
        }
    }
    if (!step.empty()) {
        values["next_step"] = {{"text", step}};
    }
    values["has_facts"] =
        !step.empty() || values.contains("causes") || values.contains("has_places");
    return render_html(outcome_template, values);
}

std::string details_html(const Result& result) {
    const Feedback& feedback = result.feedback;
    Json values = Json::object();
    for (const Note& note : notes_to_list(without_flags(result))) {
        if (note.kind != NoteKind::cause) {
            values["notes"].push_back(labelled(label_of(note), note.text));
        }
    }
    for (const auto& [label, text] : {std::pair("Compiler", feedback.compiler_log),
                                      {"The program's output", feedback.program_output}}) {
        if (!text.empty()) {
            values["logs"].push_back(labelled(label, text));
        }
    }
    if (feedback.slice) {
        values["slice"] = {{"label", printable(feedback.slice->title)},
                           {"pictures", slice_for_page(*feedback.slice)}};
    }
    return render_html(details_template, values);
}

/// For a verdict that costs points.
std::string_view way_to_mend(Verdict verdict) {
    switch (verdict) {
    case Verdict::compile_error:
        return "Fix the compiler's first error; the later ones often follow from it.";
    case Verdict::wrong_answer:
        return "Repeat the failing case, and compare what it gives with what is expected.";
    case Verdict::memory_error:
        return "Check each index of that access against the size of its array.";
    case Verdict::data_race:
        return "Put a barrier between the write and the access of another thread.";
    case Verdict::time_limit:
        return "Look for a loop that never ends, or a barrier that not all threads reach.";
    case Verdict::not_parallel:
        return "Share the work out among many blocks of many threads.";
    case Verdict::missing:
        return "Hand in your solution, with its files named as in the starter kit.";
    default:
        return "Repeat the failing case, and find what ends the program.";
    }
}

} // namespace

std::string title_of(const Person& person) {
    return person.name_or_id() == person.student
               ? person.student
               : fmt::format("{} ({})", person.name, person.student);
}

std::string team_remark(const Person& person, const History& history) {
    std::vector<std::string> others;
    for (const std::string& member : history.roster.members_of(person.team_name())) {
        if (member != person.student && history.drop_of(member) == nullptr) {
            others.push_back(history.roster.person(member).name_or_id());
        }
    }
    return person.team_name().empty()
               ? ""
               : fmt::format("Team: {}{}{}.", person.team_name(), others.empty() ? "" : ", with ",
                             fmt::join(others, ", "));
}

std::string next_step(const Result& latest, const Standing& row, const Standings& standings,
                      const Rubric& rubric) {
    if (!judges_student(latest.verdict)) {
        return "Nothing for now. Your code will be judged on the grading machine, and waiting "
               "costs no points.";
    }
    if (latest.verdict != Verdict::accepted) {
        return fmt::format("{} When espgrade check accepts your code, hand it in{}.",
                           way_to_mend(latest.verdict),
                           row.scores.empty() ? "" : " again, which never costs points");
    }
    if (!row.best || row.best->awaits_judgement) {
        return "Nothing for now. Your code has yet to run on the grading machine.";
    }
    for (const PartStanding& part : row.parts) {
        if (part.kind == PartKind::speed && speed_share(part, row.best->speeds) < 1 &&
            part.points() < part.most_points) {
            return fmt::format("Make your code faster, to earn the rest of the {} points. Any "
                               "hints below say where to start.",
                               part.name);
        }
    }
    const std::string done =
        rubric.most_points(PartKind::speed) > 0 ? "works, and is fast enough" : "works";
    const Part* contest = contest_among(rubric.parts);
    if (contest == nullptr || standings.frozen_at ||
        (contest->deadline && !standings.open_parts.contains(contest->name))) {
        return fmt::format("Nothing: your code {}.", done);
    }
    return fmt::format("Your code {}. A faster solution could only add to the {} points.", done,
                       contest->name);
}

std::string result_html(const ResultPage& page) {
    const ShownResult& first = page.results.front();
    Json values{{"remark", printable(page.remark)},
                {"for_staff", page.for_staff},
                {"outcome", outcome_html(first, page.next_step, page.anchor + "line")},
                {"comments", page.comments},
                {"cases", cases_html(first.result)},
                {"short_points", page.short_points},
                {"folds_code", page.folds_code},
                {"details", details_html(first.result)},
                {"has_points", !page.points.empty()},
                {"terms", page.results.back().result.timing.empty() ? "" : speed_terms},
                {"history", history_html(page.history)},
                {"machine", machine_line(page.results.back().result)}};
    if (!page.missing_files.empty()) {
        values["missing_files"].push_back(page.missing_files);
    }
    for (const auto& [label, points, reason] : page.points) {
        values["points"].push_back({{"label", label}, {"points", points}, {"text", reason}});
    }
    if (first.result.profile) {
        values["profile"] = profile_html(*first.result.profile, first.source, page.anchor + "line",
                                         page.report_address);
    } else if (!first.source.empty()) {
        values["source"] = {{"html", listing_html(first.source, page.anchor + "line")}};
    }
    for (const auto& [heading, source] : page.commented) {
        values["commented"].push_back(
            {{"heading", heading}, {"html", listing_html(source, page.anchor + "commented")}});
    }
    if (page.changes) {
        values["changes"] = {{"heading", page.changes->heading},
                             {"html", diff_html(page.changes->files)},
                             {"is_empty", page.changes->files.empty()}};
    }
    if (const ShownResult& counting = page.results.back(); &counting != &first) {
        values["earlier"] = {
            {"own_outcome", outcome_html(counting, "", page.anchor + "counting")},
            {"own_cases", cases_html(counting.result)},
            {"own_details", details_html(counting.result)},
            {"own_source", listing_html(counting.source, page.anchor + "counting")}};
    }
    return render_html(result_template, values);
}

std::string result_page(const ResultPage& page) {
    const std::string title = printable(page.title);
    return standalone_page({title, "\n<h1>" + escaped(title) + "</h1>" + result_html(page)},
                           Audience::one_reader);
}

} // namespace espgrade
