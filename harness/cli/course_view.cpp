#include "harness/cli/course_view.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/tables/imports.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

/// Current settings come first, unless nothing but the emulator has judged under them.
std::vector<Setup> candidate_setups(const History& history, const std::string& settings) {
    std::set<Setup> real;
    for (const SubmissionHistory& submission : history.submissions) {
        for (const ResultSummary& result : submission.results) {
            if (result.target != Target::emulated && judges_student(result.verdict) &&
                result.verdict != Verdict::missing) {
                real.insert(result.setup);
            }
        }
    }
    std::vector<Setup> setups = setups_by_precedence(history);
    std::ranges::stable_sort(setups, {}, [&](const Setup& setup) {
        return std::pair(!real.contains(setup), setup.settings != settings);
    });
    return setups;
}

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
    const std::vector<Setup> setups = candidate_setups(history, scope.settings);
    const auto on = [&](const std::string& part) {
        const auto found = std::ranges::find_if(
            setups, [&](const Setup& setup) { return names_device(part, setup.device); });
        return found != setups.end() ? std::optional(*found) : std::nullopt;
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
        scope.setups = {on(course.timing.grading_device).value_or(on("").value_or(Setup{}))};
    } else {
        for (const NamedMachine& machine : machines) {
            scope.setups.push_back(
                on(machine.device).value_or(Setup{machine.device, scope.settings}));
        }
    }
    return standings_in(scope, history, course.rubric);
}

CourseView::CourseView(const ViewOptions& options)
    : folder(options.course), course(read_course(folder)), store(folder / database_file_name),
      history(store.history()), standings(current_standings(history, course, options.device)) {}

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
    if (!row.best) {
        return {Verdict::missing, "Nothing that counts was handed in."};
    }
    return row.best->result ? store.result(row.best->result->id)
                            : Result{Verdict::machine_error, "Not yet judged."};
}

void CourseView::require_unrelated(const fs::path& output) const {
    for (const char* name : {course_file_name, database_file_name}) {
        require_distinct(output, folder / name);
    }
}

void CourseView::warn() const {
    if (std::ranges::any_of(standings.rows, &Standing::is_outdated)) {
        tell(fmt::format(
            "The cases, flags or limits have changed since these results; {}run `espgrade grade`.",
            standings.frozen_at ? "withdraw the freeze and " : ""));
    }
    if (const std::set<std::string> devices = devices_in(history);
        devices.size() > standings.venues.size()) {
        tell(fmt::format("--device chooses among the results from: {}", fmt::join(devices, "; ")));
    }
    for (const std::string& warning : outgrown_overrides(standings)) {
        tell("warning: " + warning);
    }
}

} // namespace espgrade
