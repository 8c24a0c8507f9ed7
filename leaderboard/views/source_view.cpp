#include "leaderboard/views/source_view.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <fmt/ranges.h>
#include <sstream>

namespace espgrade {
namespace {

/// From "kernel.cu:12", or from nvcc's "kernel.cu(12)".
std::set<std::size_t> lines_named(std::string_view text, const std::string& file) {
    std::set<std::size_t> lines;
    for (std::size_t at = text.find(file); !file.empty() && at != std::string_view::npos;
         at = text.find(file, at + 1)) {
        const std::string_view rest = text.substr(at + file.size());
        const bool starts_name =
            at == 0 || std::string_view(" \n/('\"").find(text[at - 1]) != std::string_view::npos;
        if (std::size_t line = 0;
            starts_name && (rest.starts_with(':') || rest.starts_with('(')) &&
            std::from_chars(rest.begin() + 1, rest.end(), line).ec == std::errc{}) {
            lines.insert(line);
        }
    }
    return lines;
}

void add_finding(const Note& note, Listing& listing) {
    constexpr std::size_t most_at_a_line = 3;
    for (ListedFile& file : listing) {
        const std::filesystem::path name = file.name;
        std::set<std::size_t> lines = lines_named(note.text, name.filename());
        // The solution is compiled under the track's own name.
        for (const char* compiled : {"kernel.cu", "kernel.cpp", "kernel.cl"}) {
            if (&file == listing.data() &&
                std::ranges::count(listing, compiled, &ListedFile::name) == 0) {
                lines.merge(lines_named(note.text, compiled));
            }
        }
        for (const std::size_t line : lines) {
            if (line >= 1 && line <= file.lines.size() &&
                file.lines[line - 1].findings.size() < most_at_a_line) {
                file.lines[line - 1].findings.push_back(note);
            }
        }
    }
}

void add_profile(const Profile& profile, Listing& listing) {
    const auto change = [&](const std::string& file, int line, const auto& edit) {
        const auto own = std::ranges::find(listing, file, &ListedFile::name);
        if (own != listing.end() && line >= 1 && line <= std::ssize(own->lines)) {
            edit(own->lines[line - 1]);
        }
    };
    for (const ProfiledLine& cost : profile.lines) {
        change(cost.file, cost.line,
               [&](ListedLine& line) { line.cost = line.cost.value_or(cost); });
    }
    for (const CompiledLine& code : profile.code) {
        change(code.file, code.line, [&](ListedLine& line) { line.compiled = code; });
    }
    for (const Advice& step : profile.advice) {
        change(step.file.value_or(""), step.line.value_or(0), [&](ListedLine& line) {
            line.findings.push_back(
                {NoteKind::hint, step.code, fmt::format("{}. {}", step.title, step.action)});
        });
    }
}

std::string line_text(const ListedLine& line, Colour colour) {
    constexpr std::array<int, enum_names<Syntax>.size()> tints{0, 34, 2, 32, 36, 35};
    std::string text;
    for (const auto& [syntax, piece] : line.pieces) {
        text += colour == Colour::on && syntax != Syntax::plain
                    ? fmt::format("\x1b[{}m{}\x1b[0m", tints.at(static_cast<std::size_t>(syntax)),
                                  printable_lines(piece))
                    : printable_lines(piece);
    }
    return text;
}

std::string line_html(const ListedLine& line) {
    std::string html;
    for (const auto& [syntax, piece] : line.pieces) {
        const std::string text = escaped(printable_lines(piece));
        html += syntax == Syntax::plain
                    ? text
                    : fmt::format(R"(<span class="{}">{}</span>)", name_of(syntax), text);
    }
    return html;
}

/// The attributes that shade a line by its share of the time, and write that beside it.
std::string cost_attributes(const ListedLine& line) {
    if (!line.cost || !line.cost->share) {
        return "";
    }
    constexpr std::array shade_steps{0.03, 0.1, 0.25, 0.5};
    const double share = *line.cost->share;
    return fmt::format(R"( class="heat-{}" data-share="{}")",
                       std::ranges::upper_bound(shade_steps, share) - shade_steps.begin(),
                       percent_text(share));
}

/// Makes the line open to its PTX and machine code.
std::string with_compiled_code(const std::string& html, const ListedLine& line,
                               const CompiledLine& compiled) {
    std::string columns;
    for (const auto& [title, code] :
         {std::pair("PTX", &compiled.ptx), {"Machine code", &compiled.machine_code}}) {
        if (!code->empty()) {
            columns +=
                fmt::format(R"(<div><b>{}</b><pre tabindex="0">{}</pre></div>)", title,
                            escaped(printable_lines(fmt::format("{}", fmt::join(*code, "\n")))));
        }
    }
    return fmt::format(
        R"(<details><summary>{}</summary><div class="compiled">{}{}</div></details>)", html,
        line.cost ? "<p>" + escaped(printable(line.cost->why)) + ".</p>" : "", columns);
}

} // namespace

void add_findings(const Result& result, Listing& listing) {
    add_finding({NoteKind::fault, "", result.message}, listing);
    for (const Note& note : notes_to_list(without_flags(result))) {
        add_finding(note, listing);
    }
    if (result.profile) {
        add_profile(*result.profile, listing);
    }
    std::istringstream log(result.feedback.compiler_log);
    for (std::string line; std::getline(log, line);) {
        const bool is_error = line.find("error") != std::string::npos;
        if (is_error || line.find("warning") != std::string::npos) {
            constexpr std::size_t most_bytes = 300;
            add_finding(
                {is_error ? NoteKind::fault : NoteKind::advice, "", line.substr(0, most_bytes)},
                listing);
        }
    }
}

std::string listing_text(const Listing& listing, Colour colour) {
    std::string text;
    for (const ListedFile& file : listing) {
        text += fmt::format("\n{}\n", printable(file.name));
        for (std::size_t i = 0; i < file.lines.size(); ++i) {
            text += fmt::format("{:>5} | {}\n", i + 1, line_text(file.lines[i], colour));
            for (const Note& note : file.lines[i].findings) {
                const std::string words =
                    wrapped(label_of(note) + ": " + printable_lines(note.text), 8);
                text += colour == Colour::on ? fmt::format("      \x1b[1;33m^ {}\x1b[0m\n", words)
                                             : fmt::format("      ^ {}\n", words);
            }
        }
    }
    return text;
}

std::string line_anchor(std::string_view prefix, std::size_t file, std::size_t line) {
    return fmt::format("{}-{}-{}", prefix, file + 1, line + 1);
}

std::string listing_html(const Listing& listing, std::string_view prefix) {
    std::string html;
    for (const ListedFile& file : listing) {
        html += fmt::format(R"(<figure class="code"><figcaption>{}</figcaption>)",
                            escaped(printable(file.name)));
        for (std::size_t i = 0; i < file.lines.size(); ++i) {
            const ListedLine& line = file.lines[i];
            const std::string id =
                line.findings.empty() && !line.cost
                    ? ""
                    : fmt::format(R"( id="{}")", line_anchor(prefix, &file - listing.data(), i));
            const std::string code = fmt::format(R"(<code data-line="{}"{}{}>{}</code>)", i + 1, id,
                                                 cost_attributes(line), line_html(line));
            html += line.compiled ? with_compiled_code(code, line, *line.compiled) : code;
            for (const Note& note : line.findings) {
                html += fmt::format(R"(<p class="finding {}"><b>{}</b> {}</p>)", name_of(note.kind),
                                    label_of(note), escaped(printable_lines(note.text)));
            }
            if (!line.staff_comment.empty()) {
                html +=
                    fmt::format(R"(<p class="finding comment"><b>from your teachers</b> {}</p>)",
                                escaped(printable_lines(line.staff_comment)));
            }
        }
        html +=
            file.is_cut_short ? R"(<p class="finding">The rest is too long to show here.</p>)" : "";
        html += "</figure>\n";
    }
    return html;
}

} // namespace espgrade
