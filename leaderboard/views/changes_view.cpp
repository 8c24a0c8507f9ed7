#include "leaderboard/views/changes_view.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <dtl/dtl.hpp>
#include <fmt/core.h>

#include <map>
#include <sstream>

namespace espgrade {
namespace {

constexpr const char* too_long_to_compare = "It has changed, but is too long to compare.";

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

std::vector<ChangedLine> edits_between(const std::vector<std::string>& before,
                                       const std::vector<std::string>& after) {
    dtl::Diff<std::string> diff(before, after);
    diff.compose();
    std::vector<ChangedLine> edits;
    std::size_t old_lines = 0;
    std::size_t new_lines = 0;
    for (const auto& [text, edit] : diff.getSes().getSequence()) {
        const char sign = edit.type == dtl::SES_ADD      ? '+'
                          : edit.type == dtl::SES_DELETE ? '-'
                                                         : ' ';
        edits.push_back({sign, old_lines, new_lines, text});
        old_lines += sign != '+' ? 1 : 0;
        new_lines += sign != '-' ? 1 : 0;
    }
    return edits;
}

std::vector<std::vector<ChangedLine>> hunks_of(const std::vector<ChangedLine>& edits) {
    constexpr std::size_t context = 3;
    std::vector<std::vector<ChangedLine>> hunks;
    std::size_t taken = 0;
    for (std::size_t i = 0; i < edits.size(); ++i) {
        if (edits[i].sign == ' ') {
            continue;
        }
        if (hunks.empty() || i > taken + context) {
            hunks.emplace_back();
            taken = i - std::min(i, context);
        }
        for (; taken < std::min(i + context + 1, edits.size()); ++taken) {
            hunks.back().push_back(edits[taken]);
        }
    }
    return hunks;
}

std::string range_text(const std::vector<ChangedLine>& hunk, std::size_t above, char absent) {
    const auto count = std::ssize(hunk) - std::ranges::count(hunk, absent, &ChangedLine::sign);
    return fmt::format("{},{}", above + (count > 0 ? 1 : 0), count);
}

std::string changed_line_html(const ChangedLine& line) {
    const auto& [sign, before, after, text] = line;
    return fmt::format(R"(<code class="{}" data-line="{}">{}</code>)",
                       sign == '+'   ? "added"
                       : sign == '-' ? "removed"
                                     : "kept",
                       sign == '-' ? "−" : fmt::format("{}{}", sign == '+' ? "+" : "", after + 1),
                       escaped(printable_lines(text)));
}

} // namespace

std::vector<ChangedFile> changes_between(const Sources& before, const Sources& after,
                                         std::size_t most_lines) {
    // The solution goes by an empty name, and so comes first.
    std::map<std::string, std::array<std::string, 2>> texts;
    for (const auto& [sources, side] : {std::pair(&before, 0), {&after, 1}}) {
        for (const SourceFile& file : *sources) {
            texts[&file == sources->data() ? "" : file.name].at(side) = file.text;
        }
    }
    std::vector<ChangedFile> changes;
    for (const auto& [name, both] : texts) {
        const std::vector<std::string> old_lines = lines_of(both[0]);
        const std::vector<std::string> new_lines = lines_of(both[1]);
        if (old_lines == new_lines) {
            continue;
        }
        // The limit is for all files together, as is the one on bytes that follows from it.
        constexpr std::size_t bytes_a_line = 100;
        const std::size_t length =
            std::max({old_lines.size(), new_lines.size(),
                      (both[0].size() + both[1].size()) / (2 * bytes_a_line)});
        ChangedFile& file =
            changes.emplace_back(ChangedFile{name.empty() ? after.front().name : name});
        if (length <= most_lines) {
            most_lines -= length;
            file.hunks = hunks_of(edits_between(old_lines, new_lines));
        }
    }
    return changes;
}

std::string diff_text(const std::vector<ChangedFile>& changes, Colour colour) {
    std::string text;
    for (const ChangedFile& file : changes) {
        text += fmt::format("--- a/{0}\n+++ b/{0}\n", printable(file.name));
        text += file.hunks.empty() ? fmt::format("{}\n", too_long_to_compare) : "";
        for (const std::vector<ChangedLine>& hunk : file.hunks) {
            text += fmt::format("@@ -{} +{} @@\n", range_text(hunk, hunk.front().before, '+'),
                                range_text(hunk, hunk.front().after, '-'));
            for (const ChangedLine& line : hunk) {
                const std::string plain = line.sign + printable_lines(line.text);
                text += colour == Colour::on && line.sign != ' '
                            ? fmt::format("\x1b[{}m{}\x1b[0m\n", line.sign == '+' ? 32 : 31, plain)
                            : plain + '\n';
            }
        }
    }
    return text;
}

std::string diff_html(const std::vector<ChangedFile>& changes) {
    std::string html;
    for (const ChangedFile& file : changes) {
        html += fmt::format(R"(<figure class="code"><figcaption>{}</figcaption>)",
                            escaped(printable(file.name)));
        html += file.hunks.empty()
                    ? fmt::format(R"(<p class="finding">{}</p>)", too_long_to_compare)
                    : "";
        for (const std::vector<ChangedLine>& hunk : file.hunks) {
            html += &hunk == file.hunks.data() ? "" : "<hr>";
            for (const ChangedLine& line : hunk) {
                html += changed_line_html(line);
            }
        }
        html += "</figure>\n";
    }
    return html;
}

} // namespace espgrade
