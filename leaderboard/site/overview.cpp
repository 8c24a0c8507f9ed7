#include "leaderboard/site/overview.hpp"

#include "leaderboard/site/charts.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* overview_template = R"html(
<h1>{{title}}</h1>
<p><strong class="badge">For the instructor</strong> {{students}} students, {{provisional}} with provisional points.</p>
<h2>To review</h2>
{{^has_flags}}<p>Nothing is flagged.</p>{{/has_flags}}
<dl class="review">{{#flags}}<dt>{{#link}}<a href="{{address}}">{{/link}}{{label}}{{#link}}</a>{{/link}}</dt><dd>{{text}}</dd>{{/flags}}</dl>
<h2>The closest pairs</h2>
<p class="aside">{{copies}}</p>
{{#has_pairs}}<div class="scrolls"><table id="pairs">
<thead><tr><th scope="col">One</th><th scope="col" class="left">The other</th><th scope="col">Code in common</th></tr></thead>
<tbody>{{#pairs}}<tr>{{#sides}}<td class="left">{{#link}}<a href="{{address}}">{{/link}}{{label}}{{#link}}</a>{{/link}}</td>{{/sides}}
<td><a href="{{page}}">{{shares}}, side by side</a></td></tr>
{{/pairs}}</tbody></table></div>{{/has_pairs}}
<h2>Students</h2>
{{{table}}}
<div class="pair">{{#charts}}<figure><figcaption>{{label}}</figcaption>{{{svg}}}</figure>{{/charts}}</div>
)html";

std::vector<Bar> commonest(const std::map<std::string, int>& counts) {
    std::vector<Bar> bars;
    bars.reserve(counts.size());
    for (const auto& [label, count] : counts) {
        bars.push_back({label, 1.0 * count, std::to_string(count)});
    }
    std::ranges::stable_sort(bars, std::greater{}, &Bar::value);
    bars.resize(std::min<std::size_t>(bars.size(), 12));
    return bars;
}

std::vector<Bar> totals_by_tens(const Standings& standings) {
    std::map<int, int> counts;
    for (const Standing& row : standings.rows) {
        if (const std::optional<double> total = row.total()) {
            ++counts[static_cast<int>(*total / 10)];
        }
    }
    std::vector<Bar> bars;
    for (int tens = counts.empty() ? -1 : counts.rbegin()->first; tens >= 0; --tens) {
        bars.push_back({fmt::format("{} to {}.9", 10 * tens, 10 * tens + 9), 1.0 * counts[tens],
                        std::to_string(counts[tens])});
    }
    return bars;
}

/// Someone who was dropped has no page.
Json linked(const std::string& label, const std::string& student, const Site& site,
            const StaffLinks& links) {
    Json json{{"label", printable(label)}, {"link", false}};
    if (site.aliases.contains(student) && site.history.drop_of(student) == nullptr) {
        json["link"] = {{"address", links.to_student(student)}};
    }
    return json;
}

Json review_values(const Site& site, const ReviewFlags& flags, const StaffLinks& links) {
    Json list = Json::array();
    for (const std::string& warning : stale_record_warnings(site.standings, site.rubric)) {
        list.push_back({{"label", "warning"}, {"link", false}, {"text", printable(warning)}});
    }
    const auto add = [&](const std::string& student, const std::string& text) {
        list.emplace_back(linked(title_of(site.history.roster.person(student)), student, site,
                                 links))["text"] = printable_lines(text);
    };
    for (const auto& [student, notes] : flags) {
        for (const Note& note : notes) {
            add(student, note.text);
        }
    }
    for (const Decision& decision : site.history.decisions) {
        if (decision.kind == DecisionKind::note && !decision.is_withdrawn) {
            add(decision.student, fmt::format("Note {}: {}", decision.id, decision.text));
        }
    }
    return list;
}

void add_pairs(const CopySearch& search, const Site& site, const StaffLinks& links, Json& json) {
    json["copies"] = fmt::format(
        "compare50 found {} on {}.{} Short solutions of one task are often alike by nature, so "
        "read a pair before you judge it. No points follow from this.",
        search.pairs.empty() ? "none" : "these", site.rubric.calendar.text(search.made_at),
        site.history.last_submission() > search.last_submission
            ? " More was handed in since; run espgrade copies again."
            : "");
    json["has_pairs"] = !search.pairs.empty();
    for (const ClosePair& pair : search.pairs) {
        Json& row = json["pairs"].emplace_back(Json{
            {"page", links.copies_folder + pair.page},
            {"shares", fmt::format("{}% and {}%", pair.sides[0].percent, pair.sides[1].percent)}});
        for (const ComparedWork& side : pair.sides) {
            const SubmissionHistory* work = site.history.submission(side.submission);
            row["sides"].push_back(
                linked(side.label, work != nullptr ? work->student : "", site, links));
        }
    }
}

} // namespace

void ClassFindings::count(const Result& result) {
    const std::vector<Note>& notes = result.feedback.notes;
    if (result.verdict != Verdict::accepted) {
        const auto cause = std::ranges::find(notes, NoteKind::cause, &Note::kind);
        ++faults[std::string(words_for(result.verdict)) +
                 (cause != notes.end() ? ": " + as_words(cause->code) : "")];
    }
    for (const Note& note : notes) {
        if (note.kind == NoteKind::hint) {
            ++hints[as_words(note.code)];
        }
    }
}

Page overview_page(const Site& site, const ClassFindings& findings, const StaffLinks& links,
                   const std::string& table) {
    const Standings& standings = site.standings;
    Json json{{"title", printable(site.title)},
              {"students", std::to_string(standings.rows.size())},
              {"provisional",
               std::to_string(std::ranges::count_if(standings.rows, &Standing::provisional))},
              {"charts", Json::array()},
              {"flags", review_values(site, findings.flags, links)},
              {"copies", "None yet; the command espgrade copies looks for copied code."},
              {"table", table}};
    json["has_flags"] = !json["flags"].empty();
    for (const auto& [label, bars] :
         {std::pair("Students by total points", totals_by_tens(standings)),
          {"The commonest faults", commonest(findings.faults)},
          {"The commonest reasons for slow code", commonest(findings.hints)}}) {
        if (!bars.empty()) {
            json["charts"].push_back({{"label", label}, {"svg", bar_chart(label, bars)}});
        }
    }
    if (findings.copies) {
        add_pairs(*findings.copies, site, links, json);
    }
    return {printable(site.title), render_html(overview_template, json)};
}

} // namespace espgrade
