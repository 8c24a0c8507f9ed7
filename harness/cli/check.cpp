#include "harness/cli/last_profile.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/grader.hpp"
#include "harness/grading/outlook.hpp"
#include "harness/grading/source_listing.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/intake/sources.hpp"
#include "harness/judge/affordable_cases.hpp"
#include "harness/judge/large_launches.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Result emulate_large_case(const JudgeContext& context, const Sources& sources,
                          const Case& test_case) {

    Build build = context.platform.compile(context.assignment, sources);
    if (auto* fault = std::get_if<Fault>(&build)) {
        return result_of(context, {std::move(*fault)}, {}, language_of(sources));
    }
    Outcome outcome;
    if (!is_python(sources)) {
        check_large_launches(context, std::get<Module>(build), {&test_case, 1}, outcome);
    }
    outcome.fault = outcome.fault.value_or(Fault{
        Verdict::needs_gpu, fmt::format("Case {} is too large for the emulator.", test_case.name)});
    return result_of(context, std::move(outcome), {}, language_of(sources));
}

Result check_one_case(Grader& grader, const Sources& sources, const Case& test_case) {
    const JudgeContext& context = grader.context();
    if (const Backend& backend = *context.platform.backend;
        !test_case.is_small && !backend.is_timed()) {
        if (!backend.tries_large_cases) {
            return emulate_large_case(context, sources, test_case);
        }
        if (!is_affordable(test_case)) {
            return result_of(context, {Fault{Verdict::needs_gpu,
                                             fmt::format("Case {} is too large for the processor.",
                                                         test_case.name)}});
        }
    }
    if (test_case.is_added) {
        // A whole check passes over an added case that the task cannot make, but this must say so.
        context.problems.solved(test_case);
    }
    Result result = grader.run({.sources = sources, .only_cases = {test_case}}).result;
    if (const Note* excuse = result.feedback.find("added_cases_left_out");
        excuse != nullptr && test_case.is_added) {
        throw TaskFailure(excuse->text.substr(0, excuse->text.size() - 1));
    }
    if (result.verdict == Verdict::accepted && !result.feedback.has("too_slow")) {
        result.message =
            fmt::format("Right on case {} ({}).", test_case.name, test_case.description);
    }
    result.feedback.add(NoteKind::unchecked, "other_cases", "All other cases, and speed.");
    return result;
}

/// The command that repeats a case has to choose the same task and device as this one.
void add_options_to_repeat_command(const CheckOptions& options, Feedback& feedback) {
    std::string words = options.platform.emulate ? " --emulate" : "";
    if (!options.task.empty()) {
        words += " --task=" + shell_word(options.task);
    }
    if (!options.course.empty()) {
        words += " --course=" + shell_word(options.course.string());
    }
    if (!options.assignment.empty()) {
        words += " --assignment=" + shell_word(options.assignment);
    }
    if (options.platform.protection) {
        words += fmt::format(" --sandbox={}", name_of(*options.platform.protection));
    }
    for (Note& note : feedback.notes) {
        // Both of these notes end with the command.
        if (note.kind == NoteKind::fault && (note.code == "case" || note.code == "repeat")) {
            note.text += words;
        }
    }
}

} // namespace

Exit run_check(const CheckOptions& options) {
    open_file(options.file, most_source_bytes); // It says why the file cannot be had.
    const Track track = track_of_solution(options.file);
    require_distinct(options.html, options.file);
    require_distinct(options.ncu_report, options.file);
    const Assignment assignment = assignment_for(options, track);
    Sources sources = read_sources(options.file, assignment.task.get());
    // So that messages name the file as it was typed.
    sources.front().name = options.file.parent_path() / sources.front().name;
    const std::optional<Case> only_case =
        options.only_case.empty() ? std::nullopt
                                  : std::optional(case_named(assignment, options.only_case));

    Result result;
    std::optional<ExpectedPoints> outlook;
    try {
        const Platform platform(assignment, options.platform);
        if (platform.sandbox.protection() == Protection::none) {
            tell("Running without a sandbox, which is fine for your own file.");
        }
        tell(fmt::format("Checking {} on: {}", options.file.string(),
                         platform.machine.setup.device));
        Grader grader(platform, assignment, {.notify = tell});
        const Facts facts =
            only_case ? Facts{check_one_case(grader, sources, *only_case)}
                      : grader.run({.sources = sources, .wants_profile = options.profile});
        result = facts.result;
        if (!only_case) {
            add_points_for_cases(result, assignment.rubric);
        }
        if (facts.yardstick_speed > 0) {
            outlook = add_outlook(result, assignment.rubric, facts.yardstick_speed,
                                  assignment.timing.grading_device);
        } else if (!result.timing.empty()) {
            result.feedback.add(
                NoteKind::speed, "no_yardstick",
                fmt::format("{} {}. No points can be estimated, as the yardstick (the course's own "
                            "tuned solution) is not available here.",
                            speed_text(speed_of(result.timing).value), assignment.task->unit));
        }
    } catch (const MachineError& error) {
        result = {Verdict::machine_error,
                  fmt::format("Not judged: {}.", error.what()),
                  {info_of(track).target}};
    }

    add_options_to_repeat_command(options, result.feedback);
    if (result.profile) {
        compare_with_last_profile(options.file, assignment.task->name, *result.profile);
    }
    return show_result(result, result_json(result, assignment.task->unit, outlook), options);
}

Exit show_result(const Result& result, const std::string& json, const CheckOptions& options) {
    print_result(options.json ? json : result_text(result, stdout_colour()));
    if (!options.html.empty()) {
        write_output(options.html,
                     result_page({options.file,
                                  {{result, "", profiled_listing(result, most_lines_on_a_page)}}}));
    } else if (result.profile && !options.json) {
        tell("With --html FILE, the profile is also a page, with its charts and your code.");
    }
    if (!options.ncu_report.empty()) {
        if (result.profile && !result.profile->report.empty()) {
            write_output(options.ncu_report, result.profile->report);
        } else {
            tell(fmt::format("{} was not written, as Nsight Compute has made no report.",
                             options.ncu_report.string()));
        }
    }
    if (result.verdict == Verdict::accepted) {
        return Exit::done;
    }
    return judges_student(result.verdict) ? Exit::fault : Exit::machine;
}

} // namespace espgrade
