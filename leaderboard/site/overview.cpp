#include "leaderboard/site/site.hpp"

#include "leaderboard/site/charts.hpp"
#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* overview_template = R"html(
<h1>{{title}}</h1>
<p><strong class="badge">For the instructor</strong> {{students}} students, {{provisional}} with provisional points.</p>
<div class="pair">{{#charts}}<figure><figcaption>{{label}}</figcaption>{{{svg}}}</figure>{{/charts}}</div>
<h2>To review</h2>
{{^flags}}<p>Nothing is flagged.</p>{{/flags}}
<dl>{{#flags}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/flags}}</dl>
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

} // namespace

void Overview::count(const Result& result) {
    const std::vector<Note>& notes = result.feedback.notes;
    if (result.verdict != Verdict::accepted) {
        const auto cause = std::ranges::find(notes, NoteKind::cause, &Note::kind);
        ++faults_[std::string(name_of(result.verdict)) +
                  (cause != notes.end() ? ": " + cause->code : "")];
    }
    for (const Note& note : notes) {
        if (note.kind == NoteKind::hint) {
            ++hints_[note.code];
        }
    }
}

Page Overview::page(const std::map<std::string, std::vector<Note>>& flags) const {
    const Standings& standings = site_.rankings.front();
    Json json{{"title", printable(site_.title)},
              {"students", std::to_string(standings.rows.size())},
              {"provisional",
               std::to_string(std::ranges::count_if(standings.rows, &Standing::provisional))},
              {"charts", Json::array()},
              {"flags", Json::array()}};
    for (const auto& [label, bars] :
         {std::pair("Students by total points", totals_by_tens(standings)),
          {"The commonest faults", commonest(faults_)},
          {"The commonest reasons for slow code", commonest(hints_)}}) {
        if (!bars.empty()) {
            json["charts"].push_back({{"label", label}, {"svg", bar_chart(label, bars)}});
        }
    }
    for (const auto& [student, notes] : flags) {
        for (const Note& note : notes) {
            json["flags"].push_back(
                {{"label", printable(student)}, {"text", printable(note.text)}});
        }
    }
    for (const std::string& warning : stale_record_warnings(standings, site_.rubric)) {
        json["flags"].push_back({{"label", "warning"}, {"text", printable(warning)}});
    }
    return {printable(site_.title), render_html(overview_template, json)};
}

} // namespace espgrade
