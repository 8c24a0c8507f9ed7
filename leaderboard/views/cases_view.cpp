#include "leaderboard/views/cases_view.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* cases_template = R"html(<div class="scrolls"><table class="cases">
<thead><tr><th scope="col">Case</th><th scope="col" class="left">Result</th>{{#is_timed}}<th scope="col">One call</th>{{/is_timed}}{{#has_yardstick}}<th scope="col">The yardstick</th>{{/has_yardstick}}</tr></thead>
<tbody>{{#cases}}<tr><td>{{name}}</td><td class="left"><span class="badge {{tone}}">{{outcome}}</span></td>{{#is_timed}}<td>{{time}}</td>{{/is_timed}}{{#has_yardstick}}<td>{{yardstick}}</td>{{/has_yardstick}}</tr>
{{/cases}}</tbody></table></div>
)html";

/// A whole line of names would push the other columns out of sight.
std::string some_names(const std::vector<std::string>& names) {
    constexpr std::size_t most_named = 3;
    return names.size() <= most_named
               ? fmt::format("{}", fmt::join(names, ", "))
               : fmt::format("{} and {} more", names.front(), names.size() - 1);
}

} // namespace

CaseLine line_of(const CaseResult& row) {
    const std::string outcome =
        !row.verdict ? "no result"
        : row.verdict == Verdict::accepted
            ? "passed"
            : fmt::format("{}{}", judges_student(*row.verdict) ? "failed: " : "",
                          words_for(*row.verdict));
    return {printable(row.name), row.verdict, outcome, duration_text(row.seconds),
            row.seconds ? duration_text(row.yardstick_seconds) : ""};
}

std::vector<CaseLine> case_lines(const Result& result) {
    std::vector<CaseLine> lines;
    std::map<Verdict, std::vector<std::string>> added;
    std::vector<std::string> without_verdict;
    for (const CaseResult& row : result.cases) {
        if (!row.verdict) {
            without_verdict.push_back(row.name);
        } else if (!row.seconds && row.name.starts_with(added_case_prefix)) {
            added[*row.verdict].push_back(row.name);
        } else {
            lines.push_back(line_of(row));
        }
    }
    for (const auto& [verdict, names] : added) {
        const bool needs_names = verdict != Verdict::accepted || names.size() == 1;
        lines.push_back(
            line_of({needs_names ? some_names(names) : fmt::format("{} added cases", names.size()),
                     verdict}));
    }
    if (!lines.empty() && !without_verdict.empty()) {
        lines.push_back(line_of({some_names(without_verdict)}));
    }
    return lines;
}

std::string cases_text(const Result& result) {
    std::vector<Cells> cells{{"  case", "result", "one call", "the yardstick"}};
    for (const CaseLine& line : case_lines(result)) {
        cells.push_back({"  " + line.name, line.outcome, line.time, line.yardstick_time});
    }
    return cells.size() > 1 ? '\n' + text_table(cells, "llrr") : "";
}

std::string cases_html(const Result& result) {
    const std::vector<CaseLine> lines = case_lines(result);
    const auto has_any = [&](std::string CaseLine::* field) {
        return std::ranges::count(lines, "", field) < std::ssize(lines);
    };
    Json values{{"is_timed", has_any(&CaseLine::time)},
                {"has_yardstick", has_any(&CaseLine::yardstick_time)}};
    for (const CaseLine& line : lines) {
        values["cases"].push_back({{"name", line.name},
                                   {"tone", tone_of(line.verdict.value_or(Verdict::needs_gpu))},
                                   {"outcome", line.verdict && line.verdict != Verdict::accepted
                                                   ? std::string(words_for(*line.verdict))
                                                   : line.outcome},
                                   {"time", line.time},
                                   {"yardstick", line.yardstick_time}});
    }
    return values.contains("cases") ? render_html(cases_template, values) : "";
}

} // namespace espgrade
