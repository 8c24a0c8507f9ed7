#include "leaderboard/views/profile_view.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/profile_charts.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace espgrade {
namespace {

std::string indented_paragraph(std::string_view text, std::size_t indent) {
    return std::string(indent, ' ') + wrapped(printable_lines(text), indent) + '\n';
}

std::string time_split_text(const Profile& profile) {
    constexpr double bar_width = 40;
    std::string text;
    for (const auto& [activity, seconds] : profile.totals) {
        const double share = std::clamp(seconds / profile.call_seconds.value_or(seconds), 0.0, 1.0);
        text +=
            fmt::format("    {:<12}{:>10}{:>6}  {}\n", label_of(activity), duration_text(seconds),
                        percent_text(share),
                        std::string(static_cast<std::size_t>(std::lround(bar_width * share)), '#'));
    }
    return text;
}

std::string kernels_text(const Profile& profile) {
    std::string text;
    for (const ProfiledKernel& kernel : profile.kernels) {
        text += indented_paragraph(fmt::format("{}: {}", kernel.name, kernel_facts(kernel)), 4);
        if (kernel.limit != Bottleneck::unknown) {
            text += indented_paragraph(
                fmt::format("Limited by {}. {}", words_for(kernel.limit), kernel.limit_text), 6);
        }
    }
    return text;
}

std::string lines_text(const Profile& profile) {
    std::string text;
    for (const ProfiledLine& line : listed_lines(profile)) {
        text += fmt::format(
            "    {:>4}  {}\n          | {:.86}\n", line.share ? percent_text(*line.share) : "",
            wrapped(printable(fmt::format("{}:{}  {}", line.file, line.line, line.why)), 10),
            source_text(profile, line));
    }
    return text;
}

std::string advice_text(const Profile& profile) {
    std::string text = profile.advice.empty() ? "    There is no advice this time.\n" : "";
    for (const Advice& step : profile.advice) {
        const std::string place =
            step.file && step.line ? fmt::format(", at {}:{}", *step.file, *step.line) : "";
        text += fmt::format("    {}. {}\n", &step - profile.advice.data() + 1,
                            wrapped(printable(step.title + place), 7)) +
                indented_paragraph(step.evidence, 7) + indented_paragraph(step.action, 7);
    }
    return text;
}

std::string sentences_text(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences) {
        text += indented_paragraph(sentence, 4);
    }
    return text;
}

} // namespace

std::string words_for(Bottleneck limit) {
    constexpr std::array words{"",           "memory",
                               "arithmetic", "the special-function units",
                               "latency",    "too little parallel work"};
    return words.at(static_cast<std::size_t>(limit));
}

std::string profile_heading(const Profile& profile) {
    return printable(
        fmt::format("Case {}: {}.{}", profile.case_name, profile.case_description,
                    profile.call_seconds
                        ? fmt::format(" One call took {}.", duration_text(profile.call_seconds))
                        : ""));
}

std::string kernel_facts(const ProfiledKernel& kernel) {
    std::vector<std::string> facts;
    if (kernel.seconds) {
        facts.push_back(duration_text(kernel.seconds));
    }
    if (!kernel.launch.empty()) {
        facts.push_back(fmt::format(
            fmt::runtime(kernel.launches == 1 ? "{} launch with {}" : "{} launches with up to {}"),
            kernel.launches, kernel.launch));
    }
    if (kernel.registers) {
        facts.push_back(fmt::format("{} registers a thread", *kernel.registers));
    }
    if (const int bytes = kernel.spilled_bytes.value_or(0); bytes > 0) {
        facts.push_back(fmt::format("{} bytes of spills", bytes));
    }
    if (const int bytes = kernel.shared_bytes.value_or(0); bytes > 0) {
        facts.push_back(fmt::format("{} bytes of shared memory", bytes));
    }
    if (kernel.occupancy) {
        facts.push_back(fmt::format("an occupancy of up to {}", percent_text(*kernel.occupancy)));
    }
    return facts.empty() ? "not timed." : fmt::format("{}.", fmt::join(facts, ", "));
}

std::string source_text(const Profile& profile, const ProfiledLine& line) {
    const auto file = std::ranges::find(profile.files, line.file, &ProfiledFile::name);
    if (file == profile.files.end()) {
        return "";
    }
    const std::vector<absl::string_view> lines = absl::StrSplit(file->text, '\n');
    return line.line < 1 || line.line > std::ssize(lines)
               ? ""
               : printable(
                     std::string(absl::StripAsciiWhitespace(lines[line.line - 1]).substr(0, 200)));
}

std::vector<ProfiledLine> listed_lines(const Profile& profile) {
    constexpr std::size_t most_lines = 6;
    std::vector<ProfiledLine> lines = profile.lines;
    std::erase_if(lines, [](const ProfiledLine& line) { return line.share.value_or(1) < 0.03; });
    lines.resize(std::min(lines.size(), most_lines));
    return lines;
}

std::string profile_text(const Profile& profile) {
    std::string text = '\n' + indented_paragraph("Profile. " + profile_heading(profile), 2);
    for (const auto& [title, section] :
         {std::pair("Where the time goes", time_split_text(profile)),
          {"Kernels", kernels_text(profile)},
          {"Lines to look at", lines_text(profile)},
          {"What to try next", advice_text(profile)},
          {"Since your last profile", sentences_text(profile.changes)},
          {"Good to know", sentences_text(profile.remarks)}}) {
        text += section.empty() ? "" : fmt::format("\n  {}\n{}", title, section);
    }
    return text;
}

} // namespace espgrade
