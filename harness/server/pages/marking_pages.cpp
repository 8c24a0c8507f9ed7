// How far the marking of each manual part has come.
#include "harness/server/marking_list.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* marking_template = R"html(<main><h1>Marking</h1>
{{^parts}}<p>No assignment has a part for staff to mark. Such a part has <code>kind = "manual"</code>.</p>{{/parts}}
{{#parts}}<section class="card marking-part">
<h2><a href="marking{{query}}">{{name}}</a></h2>
<p><progress value="{{marked}}" max="{{count}}" aria-label="Marked"></progress> {{marked}} of {{count}} marked. {{#held}}Held back from the students: {{.}}.{{/held}}</p>
<div class="buttons">{{#has_next}}<a class="button" id="start" href="mark{{query}}">Mark the next</a>{{/has_next}}
{{#held}}<a class="button other" id="release" href="decision{{query}}&amp;kind=release">Release {{.}}</a>{{/held}}</div>
</section>{{/parts}}
{{#rows}}<div class="scrolls"><table>
<thead><tr><th scope="col">Student</th><th scope="col">Points</th><th scope="col" class="left">Mark</th><th scope="col" class="left optional">By</th></tr></thead>
<tbody>{{{.}}}</tbody></table></div>{{/rows}}
</main>
)html";

std::string marking_state(const MarkingEntry& entry) {
    if (entry.is_marked && entry.mark) {
        return entry.mark->is_held ? R"(<span class="badge">held back</span>)"
                                   : R"(<span class="badge good">released</span>)";
    }
    if (!entry.open_for.empty()) {
        return escaped(printable(entry.open_for)) + " is reading it";
    }
    return entry.members.front()->scores.empty() ? "nothing handed in" : "to do";
}

/// A class has thousands of these, which the templates are too slow for.
std::string marking_rows(const MarkingList& list) {
    std::string html;
    for (const MarkingEntry& entry : list.entries) {
        html += fmt::format(
            R"(<tr><td><a href="{}">{}</a></td><td>{}</td><td class="left">{}</td><td class="left optional">{}</td></tr>)",
            escaped(list.address_of(entry)), escaped(printable(entry.title)),
            entry.mark ? points_text(entry.mark->points) : "", marking_state(entry),
            entry.mark ? escaped(printable(entry.mark->made_by)) : "");
    }
    return html;
}

Json marking_progress(const MarkingList& list) {
    const auto held = static_cast<std::size_t>(std::ranges::count_if(
        list.entries, [](const MarkingEntry& entry) { return entry.mark && entry.mark->is_held; }));
    return {{"name", list.own.course.has_several()
                         ? list.own.assignment.name + ": " + list.part.name
                         : list.part.name},
            {"query", list.query()},
            {"marked", list.count_marked()},
            {"count", list.entries.size()},
            {"held", held > 0 ? counted(held, "mark") : ""},
            {"has_next", list.count_marked() < list.entries.size()}};
}

} // namespace

HttpResponse marking_page(const Exchange& exchange) {
    const AssignmentState* named = exchange.named_assignment();
    const std::string part_name = exchange.field("part");
    std::vector<MarkingList> lists;
    for (const AssignmentState& own : exchange.snapshot.state.assignments) {
        for (const Part& part : own.assignment.rubric.parts) {
            if (part.kind == PartKind::manual && (named == nullptr || named == &own) &&
                (part_name.empty() || part_name == part.name)) {
                lists.emplace_back(own, part, exchange);
            }
        }
    }
    return exchange.page(
        {"Marking", render_html(marking_template,
                                {{"parts", mapped<Json>(lists, marking_progress)},
                                 {"rows", lists.size() == 1 ? marking_rows(lists.front()) : ""}})},
        "marking");
}

} // namespace espgrade
