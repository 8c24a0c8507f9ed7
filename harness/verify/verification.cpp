#include "harness/verify/verification.hpp"

#include "harness/compile/forbidden_code.hpp"
#include "harness/grading/job_pool.hpp"
#include "harness/intake/sources.hpp"
#include "harness/judge/explain.hpp"
#include "harness/judge/result_of.hpp"
#include "harness/task/opencl_interface.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A solution whose verdict is known beforehand.
struct Trial {
    std::string name;
    Sources sources;
    std::string verdict;
    Words codes{}; ///< Of notes that its result has to have.
    bool is_skeleton = false;
};

std::string stated(const Sources& sources, std::string_view key) {
    const std::string text = join(mapped(sources, &SourceFile::text), "\n");
    return std::string(trimmed(first_group(text, fmt::format("^(?://|#) *{}:(.*)", key).c_str())));
}

Trial sample_trial(const fs::path& path, const Task& task, Target target) {
    // The files that lie directly in `samples` have nothing to do with each other.
    const fs::path folder = path.parent_path().filename();
    const bool is_alone = folder == "samples";
    Trial trial{"samples" / (is_alone ? path.filename() : folder),
                read_sources(path, is_alone ? nullptr : &task), ""};
    trial.verdict = stated(trial.sources, "verdict");
    if (const std::string emulated = stated(trial.sources, "emulated");
        target == Target::emulated && !emulated.empty()) {
        trial.verdict = emulated;
        return trial;
    }
    for (const std::string codes = stated(trial.sources, "says");
         const auto code : split(codes, ' ')) {
        trial.codes.emplace_back(code);
    }
    return trial;
}

std::string reasons_of(const Result& result) {
    std::string text = result.message;
    for (const Note& note : result.feedback.notes) {
        if ((note.kind == NoteKind::fault || note.kind == NoteKind::cause) &&
            note.code != "repeat") {
            text += '\n' + note.text;
        }
    }
    if (result.feedback.failing_case.starts_with("added-")) {
        text += "\nespgrade has added this case. If students need not handle its size, rule that "
                "out in the task's promises.";
    }
    const std::string_view log = trimmed(result.feedback.compiler_log).substr(0, 600);
    return log.empty() ? text : fmt::format("{}\n{}", text, log);
}

TaskFinding weigh_trial(const Trial& trial, const Result& result) {
    const std::string verdict(name_of(result.verdict));
    const auto fault = [&](std::string text) {
        return TaskFinding{Soundness::fault, trial.name, std::move(text)};
    };
    for (const char* code : {failed_cause_code, unenforced_forbid_code}) {
        if (const Note* failure = result.feedback.find(code)) {
            return fault(failure->text);
        }
    }
    if (trial.is_skeleton) {
        return result.verdict == Verdict::accepted || result.verdict == Verdict::compile_error ||
                       result.verdict == Verdict::machine_error
                   ? fault(fmt::format("The skeleton has to compile and then fail, but gets {}: {}",
                                       verdict, reasons_of(result)))
                   : TaskFinding{Soundness::ok, trial.name, verdict};
    }
    if (trial.verdict.empty()) {
        return fault(fmt::format("The sample states no verdict. Add a line such as: {} verdict: {}",
                                 is_python(trial.sources) ? "#" : "//", verdict));
    }
    if (!enum_named<Verdict>(trial.verdict)) {
        return fault(fmt::format("The sample states {}, which is not a verdict. It gets {}.",
                                 trial.verdict, verdict));
    }
    if (result.verdict == Verdict::needs_gpu && trial.verdict != verdict) {
        return {Soundness::unchecked, trial.name, result.message};
    }
    if (verdict != trial.verdict) {
        return fault(fmt::format("It has to get {}, but gets {}: {}", trial.verdict, verdict,
                                 reasons_of(result)));
    }
    for (const std::string& code : trial.codes) {
        if (!result.feedback.has(code)) {
            return fault(fmt::format("Its result lacks the note {}: {}", code, reasons_of(result)));
        }
    }
    if (const Note* near = result.feedback.find(near_tolerance_code);
        near != nullptr && result.verdict == Verdict::accepted) {
        return fault(fmt::format("It is right, but nearly fails: {}. Other right code will fail.",
                                 near->text));
    }
    return {Soundness::ok, trial.name, verdict};
}

/// Lets the task's author see what the thresholds give to a plain and to a good solution.
std::string points_for_speed(const Result& result, double yardstick_speed, const Rubric& rubric) {
    const RatedSpeed rated = rate(speed_of(result.timing), yardstick_speed, rubric.threshold);
    const double speed = rated.speed.value;
    return fmt::format(
        ", at {:.1f}% of the yardstick's speed, which earns {:.1f} of {:g} points",
        100 * speed / yardstick_speed,
        round_points(rubric.most_points(PartKind::speed) * rated.scale.share_at(speed)),
        rubric.most_points(PartKind::speed));
}

/// An OpenCL sample's host code is none of the CPU track's.
bool is_sample_for(const Assignment& assignment, const fs::path& path,
                   std::span<const fs::path> samples) {
    // The yardstick is C++ in any case, and so samples in C++ test the task in any case.
    return (track_of(path) == assignment.track || assignment.form().takes(path)) &&
           std::ranges::none_of(samples, [&](const fs::path& other) {
               return track_of(other) == Track::opencl &&
                      (path.filename() == own_host_file(other) ||
                       path.filename() == opencl_host_name);
           });
}

std::vector<Trial> trials_of(const Platform& platform, const Assignment& assignment,
                             std::span<const fs::path> samples) {
    const Task& task = *assignment.task;
    std::vector<Trial> trials;
    if (const std::string file = yardstick_file(assignment.track); task.files.contains(file)) {
        trials.push_back({file, with_task_headers(task, file), "accepted"});
    }
    trials.push_back({"skeleton", skeleton_sources(task, assignment.track), "", {}, true});
    if (assignment.form().takes(Language::python)) {
        trials.push_back({"skeleton.py",
                          skeleton_sources(task, assignment.track, Language::python),
                          "",
                          {},
                          true});
    }
    for (const fs::path& path : samples) {
        if (is_sample_for(assignment, path, samples)) {
            trials.push_back(sample_trial(path, task, platform.target()));
        }
    }
    return trials;
}

std::vector<Sources> right_solutions(std::span<const Trial> trials) {
    std::vector<Sources> solutions;
    for (const Trial& trial : trials) {
        if (trial.verdict == name_of(Verdict::accepted) && !is_python(trial.sources)) {
            solutions.push_back(trial.sources);
        }
    }
    return solutions;
}

/// False if nothing can be timed with it.
bool verify_yardstick(Grader& grader, const OnFinding& on_finding) {
    const Platform& platform = grader.context().platform;
    const Assignment& assignment = grader.context().assignment;
    const std::string file = yardstick_file(assignment.track);
    if (!assignment.task->is_built_in && !assignment.task->files.contains(file)) {
        on_finding(
            {Soundness::fault, file,
             "The file is missing. The points for speed are measured against this solution."});
        return false;
    }
    if (!platform.backend->is_timed()) {
        if (!assignment.task->files.contains(file)) {
            on_finding({Soundness::unchecked, file,
                        "The yardstick is compiled for a GPU, and this machine has none."});
        }
        return false;
    }
    try {
        Module module = platform.reference(platform.backend->yardstick);
        const DeviceLock turn(platform, LockMode::shared, [](std::string_view) {});
        // The reference is not built for the added cases. Its source gets them in its trial.
        module.waivers.insert(added_cases_waiver);
        const Outcome outcome = explain(grader.context(), module,
                                        check(grader.context(), module, all_cases(assignment)));
        const bool is_right = !outcome.fault && !outcome.too_slow_on;
        if (!assignment.task->files.contains(file) || !is_right) {
            on_finding(
                outcome.too_slow_on
                    ? TaskFinding{Soundness::fault, file,
                                  "It is too slow on case " + *outcome.too_slow_on}
                    : weigh_trial({file, {}, "accepted"}, result_of(grader.context(), outcome)));
        }
        return is_right;
    } catch (const TaskFailure& failure) {
        on_finding({Soundness::fault, file, failure.what()});
        return false;
    }
}

TaskFinding verify_timed_cases(const Assignment& assignment, const Timing& yardstick) {
    // Less than this ends before a launch has arrived, on any device.
    constexpr double least_work = 1e5;
    // Of a call: starting it takes a few microseconds, whatever it does.
    constexpr double least_seconds = 15e-6;
    const auto too_short = [](const std::string& reason) {
        return TaskFinding{Soundness::fault, "timed cases",
                           reason + ", which is too short to rank. Time a larger case."};
    };
    for (const Case& test_case : assignment.cases.timed) {
        if (test_case.work < least_work) {
            return too_short(
                fmt::format("Case {} has a work of {:g}", test_case.name, test_case.work));
        }
    }
    if (yardstick.empty()) {
        return {Soundness::unchecked, "timed cases", "Their time, as the yardstick was not timed."};
    }
    const double speed = speed_of(yardstick).value;
    double total = 0;
    for (const Case& test_case : assignment.cases.timed) {
        total += test_case.work / assignment.task->unit_size / speed;
    }
    const std::string text =
        fmt::format("The yardstick takes {:.3g} ms for one call of each, at {} {}", 1e3 * total,
                    speed_text(speed), assignment.task->unit);
    return total < least_seconds ? too_short(text)
                                 : TaskFinding{Soundness::ok, "timed cases", text + '.'};
}

} // namespace

void verify_task(const Platform& platform, const Assignment& assignment,
                 std::span<const fs::path> samples, int jobs, const OnFinding& on_finding,
                 ToleranceFindings& known) {
    Timing yardstick;

    const auto grader = std::make_shared<Grader>(
        platform, assignment,
        GraderOptions{.on_yardstick = [&](const Timing& timing) { yardstick = timing; },
                      .watches_margins = true});
    try {
        on_finding(verify_generator(grader->context()));
        const DeviceLock turn(platform, LockMode::shared, [](std::string_view) {});
        std::ranges::for_each(verify_tolerance(grader->context(), known), on_finding);
    } catch (const TaskFailure& failure) {
        return on_finding({Soundness::fault, "code", failure.what()});
    }
    const bool is_timed = verify_yardstick(*grader, on_finding);
    std::vector<Trial> trials = trials_of(platform, assignment, samples);
    if (platform.backend->is_timed() && !is_timed) {
        // Its fault has been told.
        std::erase_if(trials, [&](const Trial& trial) {
            return trial.name == yardstick_file(assignment.track);
        });
    }
    try {
        const DeviceLock turn(platform, LockMode::shared, [](std::string_view) {});
        std::ranges::for_each(verify_checker(grader->context(), right_solutions(trials)),
                              on_finding);
    } catch (const TaskFailure& failure) {
        on_finding({Soundness::fault, "checker", failure.what()});
    }
    std::vector<Job> work;
    work.reserve(trials.size());
    for (const Trial& trial : trials) {
        work.push_back({.sources = trial.sources,
                        .only_cases = is_timed || !platform.backend->is_timed()
                                          ? std::vector<Case>()
                                          : small_cases(assignment)});
    }
    run_jobs(grader, work, jobs, [&](std::size_t i, const Facts& facts) {
        TaskFinding finding = weigh_trial(trials[i], facts.result);
        if (finding.soundness == Soundness::ok && facts.yardstick_speed > 0) {
            finding.text +=
                points_for_speed(facts.result, facts.yardstick_speed, assignment.rubric);
        }
        on_finding(finding);
    });
    if (is_timed && yardstick.empty()) {
        grader->schedule().borrow_timer()->timer.time_once({});
    }
    on_finding(verify_timed_cases(assignment, yardstick));
    if (std::ranges::none_of(samples, [&](const fs::path& path) {
            return is_sample_for(assignment, path, samples);
        })) {
        on_finding({Soundness::unchecked, "samples",
                    assignment.task->is_built_in
                        ? "The samples of a built-in task are not included in espgrade."
                        : "There are none for this track."});
    }
}

} // namespace espgrade
