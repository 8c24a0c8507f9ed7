#include "harness/grading/effects.hpp"

#include "leaderboard/store/account_store.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// For each token and private address that works under this roster, the student whom it serves.
std::map<std::string, std::string> owners_of_access(Store& store, const Roster& roster) {
    std::map<std::string, std::string> owners;
    for (const Account& account : AccountStore(store).holders(Tokens::valid)) {
        if (!account.has_lapsed(roster)) {
            owners[account.name + '\n' + account.holder] = account.name;
        }
    }
    for (const auto& [student, alias] : store.aliases()) {
        if (alias.belongs_to(student, roster)) {
            owners[alias.page] = student;
        }
    }
    return owners;
}

} // namespace

std::string point_changes(const CourseState& before, const CourseState& after) {
    if (!before.course.has_several()) {
        return point_changes(before.any().standings, after.any().standings);
    }
    std::string text = exam_changes(before.totals.rows, after.totals.rows);
    for (std::size_t i = 0; i < before.assignments.size(); ++i) {
        const std::string own =
            point_changes(before.assignments[i].standings, after.assignments[i].standings);
        text +=
            own.empty() ? "" : fmt::format("In {}:\n{}", before.course.assignments[i].name, own);
    }
    return text;
}

std::string ended_access_text(const CourseState& before, const CourseState& after) {
    const std::map<std::string, std::string> kept =
        owners_of_access(after.store, after.any().history.roster);
    std::set<std::string> students;
    for (const auto& [access, student] :
         owners_of_access(after.store, before.any().history.roster)) {
        if (!kept.contains(access)) {
            students.insert(student);
        }
    }
    if (students.empty()) {
        return "";
    }
    return fmt::format(
        "Tokens and private addresses that depended on what you withdrew have ended, "
        "for {} ({:.200}). They return only if a roster gives the id the same name "
        "and e-mail address again. For the others, run `espgrade token` and "
        "`espgrade publish`, and send the new links.",
        counted(students.size(), "student"), join({students.begin(), students.end()}, ", "));
}

std::vector<DecisionWords> listed_decisions(const CourseState& state, const std::string& assignment,
                                            const std::string& student) {
    std::map<DecisionId, Decision> decisions;
    AssignmentNames names;
    for (const AssignmentState& own : state.covered_by(assignment)) {
        for (const Decision& decision : own.history.decisions) {
            if (student.empty() || decision.student == student) {
                decisions.emplace(decision.id, decision);
            }
        }
        if (state.course.has_several()) {
            names[own.store.assignment()] = own.assignment.name;
        }
    }
    std::vector<Import> imports =
        student.empty() ? state.any().history.imports : std::vector<Import>();
    std::erase_if(imports, [&](const Import& import) {
        return !assignment.empty() && import.assignment != whole_course &&
               import.assignment != state.chosen(assignment).store.assignment();
    });
    return words_for_staff(
        mapped<Decision>(decisions, [](const auto& entry) { return entry.second; }), imports, names,
        state.course.calendar);
}

} // namespace espgrade
