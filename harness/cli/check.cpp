#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/grader.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Course course_for(const CheckOptions& options, Track track) {
    if (!options.task.empty()) {
        if (!options.course.empty()) {
            throw InputError("give --task or --course, but not both: a course has its own task");
        }
        return default_course(track, find_task(options.task));
    }
    if (!options.course.empty()) {
        Course course = read_course(options.course);
        if (course.track != track) {
            throw InputError(fmt::format("{} is not like {}, which this course takes",
                                         options.file.string(), solution_name(course.track)));
        }
        return course;
    }
    for (const fs::path& folder : {fs::path("."), options.file.parent_path()}) {
        if (std::error_code ignored; fs::exists(folder / course_file_name, ignored)) {
            Course course = read_course(folder);
            const bool applies = course.track == track;
            // Checking it against another task than the folder's would only confuse.
            Course chosen = applies ? std::move(course) : default_course(track, course.task);
            tell(
                fmt::format(fmt::runtime(applies ? "Applying the rules in {}."
                                                 : "Leaving out {}, which is for the other track."),
                            (folder / course_file_name).string()));
            return chosen;
        }
    }
    return default_course(track);
}

Case case_named(const Course& course, const std::string& name) {
    std::vector<std::string> names;
    for (const Case& recipe : all_cases(course)) {
        if (recipe.name == name) {
            return recipe;
        }
        names.push_back(recipe.name);
    }
    throw InputError(fmt::format("there is no case '{}'. There are: {}", name, join(names, ", ")));
}

Result check_one_case(Grader& grader, const Sources& sources, const Case& recipe) {
    if (!recipe.is_small && !grader.context().platform.backend->is_timed()) {
        return grader.result_of(
            {Fault{Verdict::needs_gpu,
                   fmt::format("Case {} is too large for the emulator.", recipe.name)}});
    }
    Result result = grader.grade({sources}, {{recipe}, false});
    if (result.verdict == Verdict::accepted && !result.feedback.has("too_slow")) {
        result.message = fmt::format("Right on case {} ({}).", recipe.name, recipe.description);
    }
    result.feedback.add(NoteKind::unchecked, "other_cases", "All other cases, and speed.");
    return result;
}

ExpectedPoints add_outlook(Result& result, const Course& course, double yardstick_speed) {
    const Speed speed = speed_of(result.timing);
    const std::string& grading_device = course.timing.grading_device;
    const Setup& setup = result.machine.setup;
    const ExpectedPoints outlook{
        rate(speed, yardstick_speed, threshold_on(setup.device, course.rubric)), course.rubric,
        grading_device.empty() || !names_device(grading_device, setup.device) ||
            course.rubric.machines.size() > 1};
    std::vector<Note>& notes = result.feedback.notes;
    notes.insert(notes.begin(),
                 {NoteKind::speed, "efficiency", explain_efficiency(outlook.rated, course.rubric)});
    if (outlook.is_estimate) {
        result.feedback.add(
            NoteKind::speed, "estimate",
            fmt::format("The points are an estimate: what counts is the speed on {}.",
                        grading_device.empty() ? "the grading machine" : grading_device));
    }
    return outlook;
}

} // namespace

Exit run_check(const CheckOptions& options) {
    Sources sources = read_sources(options.file);
    // So that messages name the file as it was typed.
    sources.front().name = options.file;
    const std::optional<Track> track = track_of(options.file);
    if (!track) {
        throw InputError(
            fmt::format("{} has to end in .cu (CUDA) or .cpp (CPU)", options.file.string()));
    }
    require_distinct(options.html, options.file);
    const Course course = course_for(options, *track);
    const std::optional<Case> only_case =
        options.only_case.empty() ? std::nullopt
                                  : std::optional(case_named(course, options.only_case));

    Result result;
    std::optional<ExpectedPoints> outlook;
    try {
        const Platform platform(course, options.platform);
        if (platform.sandbox.protection() == Protection::none) {
            tell("Running without a sandbox, which is fine for your own file.");
        }
        tell(fmt::format("Checking {} on: {}", options.file.string(),
                         platform.machine.setup.device));
        Grader grader(platform, course, Seeds{}, Purpose::self_check, tell);
        result = only_case ? check_one_case(grader, sources, *only_case)
                           : grader.grade({sources}, {small_cases(course)});
        if (const auto yardstick = grader.timer().yardstick_speed();
            yardstick && !result.timing.empty()) {
            outlook = add_outlook(result, course, *yardstick);
        } else if (!result.timing.empty()) {
            result.feedback.add(
                NoteKind::speed, "no_yardstick",
                fmt::format("{} {}. Points go by the course's yardstick, which is not here.",
                            speed_text(speed_of(result.timing).gevals_per_second),
                            course.task->unit));
        }
    } catch (const MachineError& error) {
        result = {Verdict::machine_error,
                  fmt::format("Not judged: {}.", error.what()),
                  {*track == Track::cpu ? Target::cpu : Target::gpu}};
    }

    print_result(options.json ? result_json(result, course.task->unit, outlook)
                              : result_text(result, stdout_colour()));
    if (!options.html.empty()) {
        write_output(options.html, result_page(result, {sources.front().name}));
    }
    if (result.verdict == Verdict::accepted) {
        return Exit::done;
    }
    return judges_student(result.verdict) ? Exit::fault : Exit::machine;
}

} // namespace espgrade
