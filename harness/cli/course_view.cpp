#include "harness/cli/course_view.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/timing/hints.hpp"
#include "leaderboard/rubric/counting_setup.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::set<std::string> devices_in(const History& history) {
    std::set<std::string> devices;
    for (const auto& [setup, speeds] : history.yardstick_speeds) {
        devices.insert(setup.device);
    }
    return devices;
}

} // namespace

Standings current_standings(const History& history, const Course& course,
                            const std::string& device) {
    Scope scope{{}, settings_digest(course)};
    const auto on = [&](const std::string& part) {
        return counting_setup(history, scope.settings, part);
    };
    const std::vector<NamedMachine>& machines = course.rubric.machines;
    if (!device.empty()) {
        const auto named = std::ranges::find(machines, device, &NamedMachine::name);
        const std::optional<Setup> setup = on(named != machines.end() ? named->device : device);
        if (!setup) {
            throw InputError(fmt::format(
                "--device {}: nothing was graded on such a device. There are timings from: {}",
                device, fmt::join(devices_in(history), "; ")));
        }
        scope.setups = {*setup};
    } else if (const Decision* freeze = history.freeze()) {
        for (const auto& [setup, speed] : freeze->field.yardstick_speeds) {
            scope.setups.push_back(setup);
        }
    } else if (machines.empty()) {
        const std::string& wanted = course.timing.grading_device;
        scope.setups = {on(wanted).value_or(Setup{wanted, scope.settings})};
    } else {
        for (const NamedMachine& machine : machines) {
            scope.setups.push_back(
                on(machine.device).value_or(Setup{machine.device, scope.settings}));
        }
    }
    return standings_in(scope, history, course.rubric);
}

void tell_of_other_devices(const History& history, const Standings& standings) {
    std::set<std::string> others = devices_in(history);
    for (const GradingMachine& grading_machine : standings.machines) {
        others.erase(grading_machine.setup.device);
    }
    if (!others.empty()) {
        tell(fmt::format("These points go by {}. There are also timings from: {}. --device shows "
                         "them, and `device` under [timing] makes them count.",
                         standings.devices(), fmt::join(others, "; ")));
    }
}

void tell_of_first_device(const History& before, const History& after, const Course& course) {
    const auto has_real_verdict = [](const SubmissionHistory& submission) {
        return std::ranges::any_of(submission.results, [](const ResultSummary& result) {
            return result.target != Target::emulated && judges_student(result.verdict) &&
                   result.verdict != Verdict::missing;
        });
    };
    if (course.timing.grading_device.empty() && course.rubric.machines.empty() &&
        std::ranges::none_of(before.submissions, has_real_verdict) &&
        std::ranges::any_of(after.submissions, has_real_verdict)) {
        tell(fmt::format("From now on, points go by results on {}, as it graded first. To have "
                         "another machine count, set `device` under [timing] in course.toml.",
                         current_standings(after, course, "").devices()));
    }
}

CourseView::CourseView(const ViewOptions& options, CourseUse use)
    : folder(options.course),
      lock(use == CourseUse::writing ? std::optional(lock_course(folder, tell)) : std::nullopt),
      course(read_course(folder)), store(open_store(folder, tell)), history(store.history()),
      standings(current_standings(history, course, options.device)) {
    if (lock) {
        keep_task(course, store, tell);
    }
    throw_if_interrupted();
}

const Standing& CourseView::row_of(const std::string& student) const {
    const std::string text = decode_name(student);
    const std::set<std::string> found = known_students(history).matches(text);
    const auto row = std::ranges::find(standings.rows, found.size() == 1 ? *found.begin() : text,
                                       &Standing::student);
    if (row == standings.rows.end()) {
        throw InputError(
            found.empty()
                ? fmt::format("there is no student '{}'; `espgrade leaderboard` lists them", text)
                : fmt::format("'{}' could be any of {}", text, fmt::join(found, ", ")));
    }
    return *row;
}

Result CourseView::result_of(const Standing& row) {
    return row.best ? result_of(*row.best)
                    : Result{Verdict::missing, "Nothing that counts was handed in."};
}

std::optional<LaterFailure> CourseView::later_failure_of(const Standing& row) {
    const auto order = [](const Score& score) {
        return std::pair(score.handed_in_at, score.submission);
    };
    const auto latest = std::ranges::max_element(row.scores, {}, order);
    if (!row.best || latest == row.scores.end() || latest->submission == row.best->submission ||
        !latest->result || latest->result->verdict == Verdict::accepted) {
        return std::nullopt;
    }
    return LaterFailure{fmt::format("The latest hand-in, submission {}", latest->submission),
                        result_of(*latest)};
}

Result CourseView::result_of(const Score& score) {
    if (const std::string& problem = history.submission(score.submission)->problem;
        !problem.empty()) {
        return {Verdict::missing, fmt::format("No solution was found: {}.", problem)};
    }
    if (!score.result) {
        return {Verdict::machine_error, "Not yet judged."};
    }
    Result result = store.result(score.result->id);
    // The stored note speaks of the first timing, and a later one may count.
    const std::optional<Measurement>& measurement = score.result->measurement;
    for (Note& note : result.feedback.notes) {
        if (note.code == "lecture" && measurement) {
            note = lecture_note(*course.task, measurement->speed.gevals_per_second).value_or(note);
        }
    }
    return result;
}

void CourseView::require_unrelated(const fs::path& output) const {
    for (const char* name : {course_file_name, database_file_name}) {
        require_distinct(output, folder / name);
    }
}

void CourseView::warn() const {
    if (std::ranges::any_of(standings.rows, &Standing::is_outdated)) {
        tell(fmt::format("The task, cases, flags or limits have changed since these results; {}run "
                         "`espgrade grade`.",
                         standings.frozen_at ? "withdraw the freeze and " : ""));
    }
    tell_of_other_devices(history, standings);
    for (const std::string& warning : stale_record_warnings(standings, course.rubric)) {
        tell("warning: " + warning);
    }
}

} // namespace espgrade
