#include "leaderboard/views/result_view.hpp"

#include "leaderboard/records/record_json.hpp"
#include "leaderboard/rubric/part_points.hpp"
#include "leaderboard/views/cases_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/profile_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr std::array note_labels{"fault", "cause",       "advice", "speed",
                                 "hint",  "not checked", "flag"};

std::string clock_text(const Timing& timing) {
    if (timing.empty()) {
        return "";
    }
    const int calls = std::ranges::max(timing, {}, &Sample::calls).calls;
    return fmt::format("; timed by the {}'s clock{}", owner_of(clock_of(timing)),
                       calls > 1 ? fmt::format(", with up to {} calls timed together", calls) : "");
}

/// The first lines of a log, marked off so that they cannot pass for the harness's own words.
std::string quoted_lines(std::string_view title, std::string_view log, int most_lines) {
    if (log.empty()) {
        return "";
    }
    constexpr std::size_t most_bytes = 200;
    std::string text = fmt::format("\n  {}:\n", title);
    for (int shown = 0; shown < most_lines && !log.empty(); ++shown) {
        const std::string_view line = log.substr(0, log.find('\n'));
        text += fmt::format("  | {}{}\n", printable_lines(line.substr(0, most_bytes)),
                            line.size() > most_bytes ? "…" : "");
        log.remove_prefix(std::min(line.size() + 1, log.size()));
    }
    const auto lines_left = std::ranges::count(log, '\n') + (log.ends_with('\n') ? 0 : 1);
    return log.empty() ? text
                       : text + fmt::format("  {} more; --html FILE shows them.\n", lines_left);
}

Json outlook_json(const ExpectedPoints& outlook) {
    const EfficiencyScale scale = outlook.rated.scale;
    const double yardstick = outlook.rated.yardstick;
    Json parts = Json::object();
    double all_points = 0;
    for (const Part& part : outlook.rubric.parts) {
        if (part.kind == PartKind::speed) {
            const double points =
                round_points(part.most_points * speed_share(part, {&outlook.rated, 1}));
            parts[part.name] = points;
            all_points += points;
        }
    }
    return {{"share", outlook.rated.speed.value / yardstick},
            {"efficient", round_points(all_points)},
            {"parts", parts},
            {"estimate", outlook.is_estimate},
            {"yardstick_speed", yardstick},
            {"full_speed", scale.full},
            {"unit", outlook.rubric.unit}};
}

} // namespace

std::string label_of(const Note& note) {
    return note_labels.at(static_cast<std::size_t>(note.kind));
}

std::vector<Note> most_important_first(std::vector<Note> notes) {
    std::ranges::stable_sort(notes, {}, &Note::kind);
    return notes;
}

std::vector<Note> notes_to_list(const Result& result) {
    std::vector<Note> notes = most_important_first(result.feedback.notes);
    std::erase_if(notes,
                  [&](const Note& note) { return result.profile && note.kind == NoteKind::hint; });
    return notes;
}

std::string machine_line(const Result& result) {
    const Machine& machine = result.machine;
    if (machine.compiler.empty()) {
        return "";
    }
    return printable(fmt::format("{}{}; {}{}{}", machine.setup.device,
                                 machine.driver.empty() ? "" : ", driver " + machine.driver,
                                 machine.compiler, machine.flags.empty() ? "" : ' ' + machine.flags,
                                 clock_text(result.timing)));
}

std::string result_text(const Result& result, Colour colour) {
    const std::string_view verdict = name_of(result.verdict);
    const int tint = result.verdict == Verdict::accepted ? 32
                     : judges_student(result.verdict)    ? 31
                                                         : 33;
    std::string text = colour == Colour::on ? fmt::format("\x1b[1;{}m{}\x1b[0m", tint, verdict)
                                            : std::string(verdict);
    text += fmt::format(": {}\n", wrapped(printable(result.message), verdict.size() + 2));

    const Feedback& feedback = result.feedback;
    text += feedback.notes.empty() ? "" : "\n";
    for (const Note& note : notes_to_list(result)) {
        text +=
            fmt::format("  {:<12}{}\n", label_of(note), wrapped(printable_lines(note.text), 14));
    }
    text += cases_text(result);
    if (feedback.slice) {
        text += '\n' + slice_for_terminal(*feedback.slice, colour);
    }
    text += quoted_lines("compiler", feedback.compiler_log, 14);
    text += quoted_lines("the program's output", feedback.program_output, 60);
    text += result.profile ? profile_text(*result.profile) : "";
    return fmt::format("{}\n  {}\n", text, wrapped(machine_line(result), 2));
}

std::string result_json(Result result, std::string_view unit,
                        const std::optional<ExpectedPoints>& outlook) {
    result.feedback.notes = most_important_first(result.feedback.notes);
    if (result.profile) {
        result.profile->report.clear();
    }
    Json json = result_to_json(result);
    json.emplace("profile", nullptr);
    json["speed"] = json["uncertainty"] = json["clock"] = nullptr;
    if (!result.timing.empty()) {
        const Speed speed = speed_of(result.timing);
        json["speed"] = speed.value;
        json["uncertainty"] = speed.uncertainty;
        json["clock"] = owner_of(clock_of(result.timing));
    }
    json["outlook"] = outlook ? outlook_json(*outlook) : Json(nullptr);
    json["unit"] = unit;
    return json_text(json) + '\n';
}

Result without_flags(Result result) {
    std::erase_if(result.feedback.notes,
                  [](const Note& note) { return note.kind == NoteKind::flag; });
    return result;
}

} // namespace espgrade
