#include "harness/server/pages/class_list.hpp"

#include "harness/server/forms.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* students_template = R"html(<h1>Students</h1>
<section id="students" data-refresh="15">
<p hidden class="search"><label>Find a name <input type="search"></label> <output></output></p>
<div class="scrolls"><table class="sorts" id="rows">
<thead><tr><th scope="col" aria-sort="ascending">Rank</th><th scope="col" class="words">Student</th><th scope="col" class="left">Verdict</th>
<th scope="col">{{unit}}</th><th scope="col" class="optional">Sub&shy;missions</th><th scope="col">Total</th></tr></thead>
<tbody>{{#rows}}<tr><td data-key="{{order}}">{{rank}}</td>
<th scope="row" class="words"><a href="student?id={{query}}">{{name}}</a> <small>{{id}}</small></th><td class="left">{{verdict}}</td>
<td data-key="{{key}}">{{speed}}</td><td class="optional" data-key="{{count}}">{{count}}</td><td data-key="{{points}}">{{total}}</td></tr>
{{/rows}}</tbody></table></div>
<p class="aside">* marks provisional points. {{caveat}}</p>
</section>
)html";

Json student_row(const Standing& row, const Standings& standings) {
    const std::optional<Verdict> verdict = row.verdict();
    const std::optional<Speed> speed = row.speed();
    const bool has_name = !row.person.name.empty() && row.person.name != row.student();
    return {{"order", std::to_string(&row - standings.rows.data() + 1)},
            {"rank", row.rank ? std::to_string(*row.rank) : ""},
            {"query", percent_encoded(row.student())},
            {"name", printable(has_name ? row.person.name : row.student())},
            {"id", has_name ? printable(row.student()) : ""},
            {"verdict", verdict ? name_of(*verdict) : "not judged"},
            {"key", fmt::format("{:.6g}", speed.value_or(Speed{}).gevals_per_second)},
            {"speed", speed ? speed_text(speed->gevals_per_second) : ""},
            {"count", std::to_string(row.scores.size())},
            {"points", points_text(row.total().value_or(0))},
            {"total", points_text(row.total()) + (row.provisional ? "*" : "")}};
}

} // namespace

Page class_list(const Standings& standings) {
    Json rows = Json::array();
    for (const Standing& row : standings.rows) {
        rows.push_back(student_row(row, standings));
    }
    return {"Students", render_html(students_template, {{"unit", printable(standings.unit)},
                                                        {"caveat", bonus_caveat},
                                                        {"rows", std::move(rows)}})};
}

} // namespace espgrade
