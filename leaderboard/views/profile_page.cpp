#include "leaderboard/views/profile_page.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/profile_charts.hpp"
#include "leaderboard/views/profile_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* profile_template = R"html(<section class="profile">
<h2>What to try next</h2>
{{#has_advice}}<ol class="advice">{{#advice}}<li><h3>{{title}}{{#place}} <a href="#{{anchor}}">{{text}}</a>{{/place}}</h3>
<p class="evidence">{{evidence}}</p><p><b>Try this.</b> {{action}}</p></li>
{{/advice}}</ol>{{/has_advice}}
{{^has_advice}}<p>There is no advice this time.</p>{{/has_advice}}
{{#has_changes}}<h2>Since your last profile</h2><ul>{{#changes}}<li>{{.}}</li>{{/changes}}</ul>{{/has_changes}}
<h2>{{#has_timeline}}Where a call's time goes{{/has_timeline}}{{^has_timeline}}One call{{/has_timeline}}</h2>
<p>{{heading}}</p>
{{{timeline}}}
{{#remarks}}<p class="aside">{{.}}</p>{{/remarks}}
{{#has_limits}}<h2>What limits each kernel</h2>{{/has_limits}}
<div class="pair">{{#kernels}}<figure><figcaption><code>{{name}}</code> {{#limit}}<span class="badge">limited by {{.}}</span>{{/limit}}</figcaption>
<p>{{limit_text}}</p>{{{loads}}}<p class="aside">{{facts}}</p></figure>
{{/kernels}}{{#roofline}}<figure><figcaption>The roofline</figcaption>{{{.}}}
<p class="aside">No code gets above the slope, which is what the card's memory can deliver. Moving less data takes you to the right.
The dashed line is where your instructions would fill the card, and only fewer or cheaper ones raise it.
The yardstick is drawn at the least traffic that the task needs.</p></figure>{{/roofline}}</div>
{{#has_lines}}<h2>Lines to look at</h2>
<table class="costly"><thead><tr><th scope="col">Line</th>{{#has_shares}}<th scope="col">Time</th>{{/has_shares}}<th scope="col" class="left">Why</th></tr></thead>
<tbody>{{#lines}}<tr><td>{{#place}}<a href="#{{anchor}}">{{text}}</a>{{/place}}</td>{{#has_shares}}<td><b>{{share}}</b></td>{{/has_shares}}<td class="left">{{why}}<br><code>{{source}}</code></td></tr>
{{/lines}}</tbody></table>{{/has_lines}}
<h2>The code</h2>
<p class="aside">{{#has_shares}}The stronger a line's shade, the more of a call it takes. {{/has_shares}}{{#has_code}}Choose a line to see what the compiler has made of it. {{/has_code}}{{#report}}<a href="{{.}}">Download the report</a> for Nsight Compute's own viewer.{{/report}}</p>
{{{source}}}</section>
)html";

/// A link to a line of the listing, as a list of one. The list is empty if there is no such line.
Json link_to_line(const std::string& file, int line, const Listing& source,
                  const std::string& anchor) {
    const auto found = std::ranges::find(source, file, &ListedFile::name);
    if (found == source.end() || line < 1) {
        return Json::array();
    }
    return Json::array(
        {Json{{"anchor", line_anchor(anchor, found - source.begin(), line - 1)},
              {"text", source.size() == 1 ? fmt::format("line {}", line)
                                          : printable(fmt::format("{}:{}", file, line))}}});
}

/// A template shows a section once for each item, so this makes one that an empty text leaves out.
Json unless_empty(const std::string& text) {
    return text.empty() ? Json::array() : Json::array({text});
}

Json printable_list(const std::vector<std::string>& texts) {
    Json list = Json::array();
    std::ranges::transform(texts, std::back_inserter(list), printable);
    return list;
}

} // namespace

std::string profile_html(const Profile& profile, const Listing& source, const std::string& anchor,
                         const std::string& report_address) {
    Json values{
        {"heading", profile_heading(profile)},
        {"has_advice", !profile.advice.empty()},
        {"has_changes", !profile.changes.empty()},
        {"changes", printable_list(profile.changes)},
        {"has_timeline", !profile.timeline.empty()},
        {"timeline", timeline_chart(profile)},
        {"remarks", printable_list(profile.remarks)},
        {"has_limits",
         std::ranges::any_of(profile.kernels,
                             [](const ProfiledKernel& kernel) { return !kernel.units.empty(); })},
        {"roofline",
         unless_empty(profile.roofline ? roofline_chart(*profile.roofline, profile.unit) : "")},
        {"has_shares", !profile.lines.empty() && profile.lines.front().share.has_value()},
        {"has_code", !profile.code.empty()},
        {"report", unless_empty(report_address)},
        {"source", listing_html(source, anchor)}};
    for (const Advice& step : profile.advice) {
        values["advice"].push_back(
            {{"title", printable(step.title)},
             {"place", link_to_line(step.file.value_or(""), step.line.value_or(0), source, anchor)},
             {"evidence", printable_lines(step.evidence)},
             {"action", printable(step.action)}});
    }
    for (const ProfiledKernel& kernel : profile.kernels) {
        values["kernels"].push_back({{"name", printable(kernel.name)},
                                     {"limit", unless_empty(words_for(kernel.limit))},
                                     {"limit_text", printable(kernel.limit_text)},
                                     {"loads", load_chart(kernel.units)},
                                     {"facts", printable(kernel_facts(kernel))}});
    }
    for (const ProfiledLine& line : listed_lines(profile)) {
        values["has_lines"] = true;
        values["lines"].push_back({{"place", link_to_line(line.file, line.line, source, anchor)},
                                   {"share", line.share ? percent_text(*line.share) : ""},
                                   {"why", printable(line.why)},
                                   {"source", source_text(profile, line)}});
    }
    return render_html(profile_template, values);
}

} // namespace espgrade
