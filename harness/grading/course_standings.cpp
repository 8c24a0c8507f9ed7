#include "harness/grading/course_standings.hpp"

#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/rubric/counting_setup.hpp"

#include <fmt/format.h>

namespace espgrade {

std::set<std::string> devices_in(const History& history) {
    std::set<std::string> devices;
    for (const auto& [setup, speeds] : history.yardstick_speeds) {
        devices.insert(setup.device);
    }
    return devices;
}

Standings current_standings(const History& history, const Assignment& assignment,
                            const std::string& device, const SlipLedger& earlier) {
    Scope scope{{}, settings_digest(assignment)};
    const auto on = [&](const std::string& part) {
        return counting_setup(history, scope.settings, part);
    };
    const std::vector<NamedMachine>& machines = assignment.rubric.machines;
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
        for (const auto& [setup, machine] : freeze->field.machines) {
            scope.setups.push_back(setup);
        }
    } else if (machines.empty()) {
        const std::string& wanted = assignment.timing.grading_device;
        scope.setups = {on(wanted).value_or(Setup{wanted, scope.settings})};
    } else {
        for (const NamedMachine& machine : machines) {
            scope.setups.push_back(
                on(machine.device).value_or(Setup{machine.device, scope.settings}));
        }
    }
    return standings_in(scope, history, assignment.rubric, earlier);
}

std::string why_results_do_not_count(const std::string& device, const History& history,
                                     const Standings& standings, const Assignment& assignment) {

    const std::string settings = settings_digest(assignment);
    // Until a device has judged under today's settings, the next one to do so takes its place.
    const auto has_judged = [&](const Setup& setup) {
        return setup.settings == settings &&
               std::ranges::any_of(history.submissions, [&](const SubmissionHistory& submission) {
                   const auto [result, is_final] = counting_result(submission, setup);
                   return is_final && result->verdict != Verdict::missing;
               });
    };
    for (std::size_t i = 0; i < standings.machines.size(); ++i) {
        const Setup& setup = standings.machines[i].setup;
        const std::vector<NamedMachine>& named = assignment.rubric.machines;
        if (setup.device == device ||
            (!standings.frozen_at &&
             names_device(named.empty() ? assignment.timing.grading_device : named[i].device,
                          device) &&
             !has_judged(setup))) {
            return "";
        }
    }
    return fmt::format("The server's results count for nobody: it judges on '{}', while only "
                       "results from '{}' earn points. Run it on that device{}.",
                       device, standings.devices(),
                       standings.frozen_at ? ""
                                           : ", or name its own with `device` under [timing] in " +
                                                 assignment.file);
}

std::string id_named(const std::string& typed, const History& history) {
    std::string text = typed_text(typed);
    if (history.roster.people().contains(text)) {
        return text; // This spares going through all submissions.
    }
    const std::set<std::string> found = known_students(history).matches(text);
    if (found.size() > 1) {
        throw InputError(fmt::format("'{}' could be any of {}", text, fmt::join(found, ", ")));
    }
    return found.empty() ? text : *found.begin();
}

std::string student_named(const std::string& typed, const History& history) {
    return history.roster.after_merges(id_named(typed, history));
}

const Standing& row_named(const std::string& typed, const History& history,
                          const Standings& standings) {
    const std::string student = student_named(typed, history);
    if (const Decision* drop = history.drop_of(student)) {
        throw InputError(
            fmt::format("{} was dropped from the course; to bring them back, withdraw decision {}",
                        student, drop->id));
    }
    const auto row = std::ranges::find(standings.rows, student, &Standing::student);
    if (row == standings.rows.end()) {
        throw InputError(
            fmt::format("there is no student '{}'; `espgrade leaderboard` lists them", student));
    }
    return *row;
}

std::string student_to_leave_out(const std::string& typed, const History& history,
                                 const Standings& standings) {
    const std::string student = student_named(typed, history);
    return history.drop_of(student) != nullptr ? student
                                               : row_named(typed, history, standings).student();
}

void tell_of_other_devices(const History& history, const Standings& standings,
                           const Notify& notify) {
    std::set<std::string> others = devices_in(history);
    for (const GradingMachine& grading_machine : standings.machines) {
        others.erase(grading_machine.setup.device);
    }
    if (!others.empty()) {
        notify(
            fmt::format("These points are based on results from {}. There are also timings from: "
                        "{}. --device shows them, and `device` under [timing] makes them count.",
                        standings.devices(), fmt::join(others, "; ")));
    }
}

} // namespace espgrade
