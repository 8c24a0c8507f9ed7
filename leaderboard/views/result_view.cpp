#include "leaderboard/views/result_view.hpp"

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr std::array note_labels{"fault", "cause",       "advice", "speed",
                                 "hint",  "not checked", "flag"};

std::string label_of(const Note& note) {
    return note_labels.at(static_cast<std::size_t>(note.kind));
}

std::vector<Note> most_important_first(std::vector<Note> notes) {
    std::ranges::stable_sort(notes, {}, &Note::kind);
    return notes;
}

std::string machine_line(const Machine& machine) {
    return printable(fmt::format("{}{}; {} {}", machine.setup.device,
                                 machine.driver.empty() ? "" : ", driver " + machine.driver,
                                 machine.compiler, machine.flags));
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
    return log.empty() ? text : text + "  | …\n";
}

Json outlook_json(const Outlook& outlook) {
    const EfficiencyScale scale = efficiency_scale(outlook.rubric, outlook.yardstick_speed);
    const double speed = outlook.speed.gevals_per_second;
    return {{"yardstick_gevals_per_second", outlook.yardstick_speed},
            {"share", speed / outlook.yardstick_speed},
            {"efficient", round_points(outlook.rubric.efficient_points * scale.share_at(speed))},
            {"full_gevals_per_second", scale.full},
            {"estimate", outlook.is_estimate}};
}

constexpr const char* page_template = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{{title}}: {{verdict}}</title>
<style>
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .5rem 1rem }
dt { font-weight: 600 }
dd { margin: 0; white-space: pre-wrap }
pre { overflow-x: auto; padding: .75rem; background: #8882; font-size: .85rem }
.panels { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }
figure { margin: 0; text-align: center }
svg { outline: 1px solid #888 }
footer { margin-top: 2rem; font-size: .85rem }
</style>
<h1>{{title}}: {{verdict}}</h1>
<p>{{message}}</p>
{{#has_preface}}<pre>{{preface}}</pre>{{/has_preface}}
<dl>{{#notes}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/notes}}</dl>
{{#slice}}<h2>{{slice_title}}</h2>{{{pictures}}}{{/slice}}
{{#logs}}<h2>{{label}}</h2><pre>{{text}}</pre>{{/logs}}
<footer>{{machine}}</footer>
</html>
)html";

} // namespace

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
    for (const Note& note : most_important_first(feedback.notes)) {
        text +=
            fmt::format("  {:<12}{}\n", label_of(note), wrapped(printable_lines(note.text), 14));
    }
    if (feedback.slice) {
        text += '\n' + slice_for_terminal(*feedback.slice, colour);
    }
    text += quoted_lines("compiler", feedback.compiler_log, 14);
    text += quoted_lines("the program's output", feedback.program_output, 6);
    return fmt::format("{}\n  {}\n", text, wrapped(machine_line(result.machine), 2));
}

std::string result_json(const Result& result, const std::optional<Outlook>& outlook) {
    const Machine& machine = result.machine;
    Json json{{"verdict", name_of(result.verdict)},
              {"target", name_of(machine.target)},
              {"message", result.message},
              {"gevals_per_second", nullptr},
              {"uncertainty", nullptr},
              {"outlook", outlook ? outlook_json(*outlook) : Json(nullptr)},
              {"device", machine.setup.device},
              {"driver", machine.driver},
              {"compiler", machine.compiler},
              {"flags", machine.flags},
              {"samples", Json::array()}};
    if (!result.timing.empty()) {
        const Speed speed = speed_of(result.timing);
        json["gevals_per_second"] = speed.gevals_per_second;
        json["uncertainty"] = speed.uncertainty;
    }
    for (const Sample& sample : result.timing) {
        json["samples"].push_back({{"case", sample.case_name},
                                   {"evaluations", sample.evaluations},
                                   {"process", sample.process},
                                   {"seconds", sample.seconds}});
    }
    Feedback feedback = result.feedback;
    feedback.notes = most_important_first(feedback.notes);
    json.update(feedback_to_json(feedback));
    return json_text(json) + '\n';
}

std::string result_page(const Result& result, std::string_view title, std::string_view preface) {
    using kainjow::mustache::data;
    using kainjow::mustache::list;
    using kainjow::mustache::object;
    const auto labelled = [](const std::string& label, std::string_view text) {
        return object{{"label", label}, {"text", printable_lines(text)}};
    };
    const Feedback& feedback = result.feedback;
    list notes;
    for (const Note& note : most_important_first(feedback.notes)) {
        notes.emplace_back(labelled(label_of(note), note.text));
    }
    list logs;
    if (!feedback.compiler_log.empty()) {
        logs.emplace_back(labelled("Compiler", feedback.compiler_log));
    }
    if (!feedback.program_output.empty()) {
        logs.emplace_back(labelled("The program's output", feedback.program_output));
    }
    data page = object{{"title", printable(title)},
                       {"verdict", std::string(name_of(result.verdict))},
                       {"message", printable(result.message)},
                       {"has_preface", data(!preface.empty())},
                       {"preface", printable_lines(preface)},
                       {"notes", notes},
                       {"logs", logs},
                       {"machine", machine_line(result.machine)}};
    if (feedback.slice) {
        page.set("slice", object{{"slice_title", printable(feedback.slice->title)},
                                 {"pictures", slice_for_page(*feedback.slice)}});
    }
    return kainjow::mustache::mustache(page_template).render(page);
}

} // namespace espgrade
