#include "leaderboard/site/overview.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* class_template = R"html(<section>
<p hidden class="search"><label>Find a name <input type="search"></label>
{{#filters}}<label>{{label}} <select name="{{label}}"><option value="">any</option>{{#choices}}<option value="{{.}}">{{.}}</option>{{/choices}}</select></label>
{{/filters}}<output></output></p>
<div class="scrolls"><table class="sorts stacked" id="rows">
<thead><tr><th scope="col" aria-sort="ascending">Rank</th><th scope="col" class="words">Student</th>
{{#has_seminars}}<th scope="col" class="left optional">Seminar</th>{{/has_seminars}}<th scope="col" class="left">Verdict</th>
{{#is_timed}}<th scope="col">{{unit}}</th>{{/is_timed}}<th scope="col" class="optional">Sub&shy;missions</th><th scope="col">Total</th></tr></thead>
<tbody>{{#rows}}<tr data-tags="{{tags}}"><td data-key="{{order}}">{{rank}}</td>
<th scope="row" class="words"><a href="{{address}}">{{name}}</a> <small>{{id}}</small></th>
{{#has_seminars}}<td class="left optional">{{seminar}}</td>{{/has_seminars}}
<td class="left"><span class="badge {{tone}}">{{verdict}}</span> <small>{{remarks}}</small></td>
{{#is_timed}}<td data-key="{{key}}">{{speed}}</td>{{/is_timed}}<td class="optional" data-key="{{count}}">{{count}}</td><td data-key="{{points}}">{{total}}</td></tr>
{{/rows}}</tbody></table></div>
<p class="aside">* marks provisional points. {{caveat}}{{#has_rounds}} A hand-in belongs to the round of the first deadline that it met. With a round chosen, the verdict is that of the student's best hand-in in it.{{/has_rounds}}</p>
</section>
)html";

constexpr const char* after_all_rounds = "after the last";

std::string_view verdict_words(const Standing& row) {
    const std::optional<Verdict> verdict = row.verdict();
    return verdict ? words_for(*verdict) : row.verdict_name();
}

/// Each of the class's deadlines ends a round. Parts with the same deadline share one.
std::map<UnixTime, std::string> rounds_of(const Rubric& rubric) {
    std::map<UnixTime, std::string> rounds;
    for (const Part& part : rubric.parts) {
        if (const std::optional<UnixTime> end = rubric.end_of(part)) {
            std::string& name = rounds[*end];
            name.append(name.empty() ? "" : " and ").append(part.name);
        }
    }
    if (!rounds.empty()) {
        rounds[INT64_MAX] = after_all_rounds;
    }
    return rounds;
}

std::map<std::string, std::set<std::string>> flag_names(const Site& site,
                                                        const ClassFindings& findings) {
    std::map<std::string, std::set<std::string>> names;
    for (const auto& [student, notes] : findings.flags) {
        for (const Note& note : notes) {
            names[student].insert(as_words(note.code));
        }
    }
    for (const ClosePair& pair : findings.copies.value_or(CopySearch{}).pairs) {
        for (const ComparedWork& side : pair.sides) {
            const SubmissionHistory* work = site.history.submission(side.submission);
            for (const std::string& student :
                 work != nullptr ? work->students() : std::set<std::string>()) {
                names[student].insert("close pair");
            }
        }
    }
    for (const Decision& decision : site.history.decisions) {
        if (decision.kind == DecisionKind::note && !decision.is_withdrawn) {
            names[decision.student].insert("note");
        }
    }
    return names;
}

/// Gives each row the tags that the table's script filters by, and gathers the filters' choices.
class ClassFilters {
public:
    explicit ClassFilters(const Rubric& rubric) : rounds_(rounds_of(rubric)) {}

    /// A tag is a filter's label and a choice. A verdict's also has the round, which may be empty.
    Json tags_of(const Standing& row, const std::set<std::string>& flags) {
        Json tags = Json::array();
        const auto add = [&](const std::string& filter, std::string_view choice,
                             const std::string& round = "") {
            choices_[filter].emplace(choice);
            tags.push_back(fmt::format("{}/{}/{}", filter, round, choice));
        };
        add("Verdict", verdict_words(row));
        std::map<std::string, std::string_view> verdicts = verdicts_by_round(row);
        for (const auto& [end, round] : rounds_) {
            if (verdicts.contains(round)) {
                add("Round", round);
            }
            add("Verdict", verdicts.try_emplace(round, "missing").first->second, round);
        }
        for (const std::string& flag : flags) {
            add("Flag", flag);
        }
        for (const Doubt doubt : row.all_doubts()) {
            add("Flag", as_words(name_of(doubt)));
        }
        if (!row.person.seminar.empty()) {
            add("Seminar", printable(row.person.seminar));
        }
        return tags;
    }

    [[nodiscard]] bool has(const std::string& filter) const { return choices_.contains(filter); }

    [[nodiscard]] Json values() const {
        Json filters = Json::array();
        if (!rounds_.empty()) {
            Json& filter = filters.emplace_back(Json{{"label", "Round"}});
            for (const auto& [end, round] : rounds_) {
                filter["choices"].push_back(round);
            }
        }
        for (const char* label : {"Verdict", "Flag", "Seminar"}) {
            if (has(label)) {
                filters.push_back({{"label", label}, {"choices", choices_.at(label)}});
            }
        }
        return filters;
    }

private:
    /// Accepted if any of the round's hand-ins is, or else the last one's.
    [[nodiscard]] std::map<std::string, std::string_view>
    verdicts_by_round(const Standing& row) const {
        std::map<std::string, std::string_view> verdicts;
        for (const Score& score : row.scores) {
            if (const auto round = rounds_.lower_bound(score.handed_in_at);
                round != rounds_.end() && verdicts[round->second] != words_for(Verdict::accepted)) {
                verdicts[round->second] =
                    score.result ? words_for(score.result->verdict) : "not judged";
            }
        }
        return verdicts;
    }

    std::map<UnixTime, std::string> rounds_;
    std::map<std::string, std::set<std::string>> choices_;
};

Json student_row(const Standing& row, const Standings& standings) {
    const Person& person = row.person;
    const std::optional<Speed> speed = row.speed();
    std::vector<std::string> identity{person.name_or_id() != person.student ? person.student : "",
                                      person.team_name()};
    std::erase(identity, "");
    return {{"order", std::to_string(&row - standings.rows.data() + 1)},
            {"rank", row.rank ? std::to_string(*row.rank) : ""},
            {"name", printable(person.name_or_id())},
            {"id", printable(fmt::format("{}", fmt::join(identity, " · ")))},
            {"seminar", printable(person.seminar)},
            {"verdict", verdict_words(row)},
            {"tone", tone_of(row.verdict().value_or(Verdict::machine_error))},
            {"key", fmt::format("{:.6g}", speed.value_or(Speed{}).value)},
            {"speed", speed ? speed_text(speed->value) : ""},
            {"count", std::to_string(row.scores.size())},
            {"points", points_text(row.total().value_or(0))},
            {"total", points_text(row.total()) + (row.provisional ? "*" : "")}};
}

} // namespace

std::string class_table(const Site& site, const ClassFindings& findings, const StaffLinks& links) {
    const Standings& standings = site.standings;
    auto flags = flag_names(site, findings);
    ClassFilters filters(site.rubric);
    Json rows = Json::array();
    for (const Standing& row : standings.rows) {
        const std::set<std::string>& own = flags[row.student()];
        rows.emplace_back(student_row(row, standings))
            .update({{"address", links.to_student(row.student())},
                     {"remarks", fmt::format("{}", fmt::join(own, ", "))},
                     {"tags", json_text(filters.tags_of(row, own))}});
    }
    return render_html(class_template, {{"unit", printable(standings.unit)},
                                        {"caveat", bonus_caveat(standings.parts)},
                                        {"filters", filters.values()},
                                        {"is_timed", standings.yardstick_speed().has_value()},
                                        {"has_rounds", site.rubric.has_deadlines()},
                                        {"has_seminars", filters.has("Seminar")},
                                        {"rows", std::move(rows)}});
}

} // namespace espgrade
