// The commands that add one decision each, and the one that lists them.
#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/intake/tables/student_table.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/task/added_cases.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/rubric/close_ranks.hpp"
#include "leaderboard/rubric/standings_steps.hpp"
#include "leaderboard/store/account_store.hpp"
#include "leaderboard/views/decisions_view.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void fill_student(const std::string& typed, const AssignmentState& own, Decision& decision) {
    std::ignore = own.row_named(typed); // It refuses someone who is not in the course.
    decision.student = id_named(typed, own.history);
    decision.known_as = own.history.roster.known_as(decision.student, typed_text(typed));
}

void fill_extension(const std::string& time, const Rubric& rubric, Decision& decision) {
    decision.deadline = parse_time(time, rubric.calendar);
    const std::optional<UnixTime> usual = rubric.deadline_of(decision.part);
    if (!usual || *usual > decision.deadline) {
        throw InputError(fmt::format("that extends nothing: the {} deadline is {}", decision.part,
                                     usual ? rubric.calendar.text(*usual) : "not set"));
    }
}

void fill_override(const std::string& points, const AssignmentState& own, Decision& decision) {
    const std::vector<PartStanding>& parts = own.row_named(decision.student).parts;
    const PartStanding& part = *std::ranges::find(parts, decision.part, &Part::name);
    decision.points = typed_points(points, part);
    decision.earned = part.earned.value_or(0);
}

std::string check_named(const std::string& word, const Assignment& assignment) {
    Words checks{"memcheck", "racecheck", added_cases_waiver};
    for (const std::vector<Case>& cases : {small_cases(assignment), large_cases(assignment)}) {
        std::ranges::transform(cases, std::back_inserter(checks), &Case::name);
    }
    std::string check = word == "memory_error"   ? "memcheck"
                        : word == "data_race"    ? "racecheck"
                        : word == "not_parallel" ? parallelism_case_name
                                                 : word;
    if (std::ranges::find(checks, check) == checks.end()) {
        throw InputError(fmt::format("'{}' is not a check that can be waived. There are: {}", word,
                                     join(checks, ", ")));
    }
    return check;
}

/// A student's own extension is no obstacle, as it lets their later files in.
void require_past_deadline(const Rubric& rubric, UnixTime now) {
    for (const Part& part : rubric.parts) {
        if (part.kind == PartKind::contest && part.deadline && now <= rubric.end_of(part)) {
            const UnixTime deadline = part.deadline.value_or(0);
            throw InputError(fmt::format(
                "the {} deadline, {}, has not passed{}. After a freeze, hand-ins that meet it "
                "would get none of its points. Wait for it, or add --force",
                part.name, rubric.calendar.text(deadline),
                now > deadline ? " with its grace period" : ""));
        }
    }
}

FrozenField field_to_freeze(const AssignmentState& own) {
    const Standings& standings = own.standings;
    if (own.history.freeze() != nullptr) {
        throw InputError(
            fmt::format("the ranking is final already, by decision {}", own.history.freeze()->id));
    }
    for (const Standing& row : standings.rows) {
        for (const Doubt doubt : row.all_doubts()) {
            if (lacks_a_fact(doubt)) {
                throw InputError(fmt::format("the points of {} are provisional, as {}; first {}",
                                             row.student(), about(doubt).explanation,
                                             about(doubt).remedy));
            }
        }
    }
    const bool is_unsettled =
        std::ranges::any_of(standings.machines, [&](const GradingMachine& grading_machine) {
            return !unsettled_timings(
                        standings_in(grading_machine.setup, own.history, own.assignment.rubric),
                        drift_limit(own.assignment))
                        .empty();
        });
    if (is_unsettled) {
        tell("Some ranks were not timed together. `espgrade grade` before a freeze settles them.");
    }
    if (!standings.yardstick_speed()) {
        throw InputError("nothing has been timed, so there is no ranking to freeze");
    }
    tell_of_other_devices(own.history, standings);
    return field_of(standings, own.history);
}

void fill_withdrawal(DecisionId id, const History& history, Decision& decision) {
    const auto earlier = std::ranges::find(history.decisions, id, &Decision::id);
    const auto import = std::ranges::find(history.imports, id, &Import::id);
    if (earlier != history.decisions.end() && !earlier->is_withdrawn &&
        earlier->kind != DecisionKind::withdraw) {
        decision.student = earlier->student;
    } else if (import == history.imports.end() || import->is_withdrawn) {
        throw InputError(
            fmt::format("decision {} is not in force; `espgrade decisions` lists them", id));
    }

    decision.withdraws = id;
}

void fill_merge(const std::string& into, const AssignmentState& own, Decision& decision) {
    decision.merged = decision.student;
    fill_student(into, own, decision);
    const Roster& roster = own.history.roster;
    if (const std::string kept = roster.after_merges(decision.student);
        roster.after_merges(decision.merged) == kept) {
        throw InputError(fmt::format("both are {} already", kept));
    }
    if (roster.is_stranger(decision.student) && !roster.is_stranger(decision.merged)) {
        throw InputError(fmt::format(
            "only {} is on the roster, so name them last, as the id that stays", decision.merged));
    }
    if (const std::string left = roster.team_at(decision.merged, Roster::latest),
        joined = roster.team_at(decision.student, Roster::latest);
        !left.empty() && !joined.empty() && team_key(left) != team_key(joined)) {
        tell(fmt::format("warning: {} leaves team {}, and is in team {} from now on. What was "
                         "handed in so far counts for the same teams as before",
                         decision.merged, left, joined));
    }
    const auto& exams = own.history.exams;
    const auto exam = exams.find(roster.after_merges(decision.merged));
    if (const auto other = exams.find(roster.after_merges(decision.student));
        exam != exams.end() && other != exams.end() &&
        exam->second.back() != other->second.back()) {
        tell("warning: both have exam points, and those that were read last count");
    }
}

std::string remark_text(const std::string& typed) {
    constexpr std::size_t most_bytes = 10'000;
    std::string text = typed_text(trimmed(typed));
    if (text.empty() || text.size() > most_bytes) {
        throw InputError(fmt::format("the text has to be 1 to {} bytes long", most_bytes));
    }
    return text;
}

Decision decision_from(const DecideOptions& options, const AssignmentState& own) {
    Decision decision{options.kind, typed_text(trimmed(options.reason))};
    if (options.kind == DecisionKind::extend || options.kind == DecisionKind::override_points) {
        decision.part = part_named(options.part, own.assignment.rubric).name;
    }
    if (decision.reason.empty() && needs_reason(options.kind)) {
        throw InputError("--reason cannot be empty");
    }
    if (options.kind == DecisionKind::void_submission || options.kind == DecisionKind::waive) {
        decision.submission = options.number;
        decision.student = own.history.submission(options.number)->student;
    } else if (options.kind == DecisionKind::freeze) {
        decision.field = field_to_freeze(own);
        if (!options.force) {
            require_past_deadline(own.assignment.rubric, own.history.read_at);
        }
    } else if (options.kind == DecisionKind::withdraw) {
        fill_withdrawal(options.number, own.history, decision);
    } else {
        fill_student(options.student, own, decision);
    }
    if (options.kind == DecisionKind::extend) {
        fill_extension(options.value, own.assignment.rubric, decision);
    } else if (options.kind == DecisionKind::override_points) {
        fill_override(options.value, own, decision);
    } else if (options.kind == DecisionKind::waive) {
        decision.check = check_named(options.value, own.assignment);
    } else if (options.kind == DecisionKind::merge) {
        fill_merge(options.value, own, decision);
    } else if (is_remark(options.kind)) {
        decision.text = remark_text(options.value);
    }
    return decision;
}

/// Null if there is none. Withdrawing one of two equal decisions would seem to do nothing.
const Decision* equal_in_force(const Decision& decision, const AssignmentState& own) {
    const Calendar& calendar = own.assignment.rubric.calendar;
    const Decision* equal = nullptr;
    for (const Decision& earlier : own.history.decisions) {
        if (!earlier.is_withdrawn && describe(earlier, calendar) == describe(decision, calendar)) {
            equal = &earlier;
        }
    }
    // An override may be set back to an earlier value.
    return decision.kind == DecisionKind::override_points ? nullptr : equal;
}

/// So that a `waive` that was interrupted can be run again.
bool awaits_waived_run(const Decision& decision, const AssignmentState& own) {
    return decision.kind == DecisionKind::waive &&
           std::ranges::any_of(own.standings.machines, [&](const GradingMachine& grading_machine) {
               return !counting_result(*own.history.submission(decision.submission),
                                       grading_machine.setup)
                           .is_final;
           });
}

/// Judges the submission again at once, if this machine is one whose results count.
void judge_waived(const CourseView& view, const AssignmentState& own) {
    const RunOptions run;
    const Platform platform(own.assignment, run.platform);
    if (std::ranges::find(own.standings.machines, platform.machine.setup, &GradingMachine::setup) ==
        own.standings.machines.end()) {
        tell("Run `espgrade grade` on the grading machine, to judge it again.");
        return;
    }
    require_containment(platform, own.assignment, run.platform, {view.folder}, tell);
    judge_here(platform, view.folder_of(own), own.store.history(), run, tell);
}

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

void tell_of_ended_access(Store& store, const Roster& before, const Roster& after) {
    const std::map<std::string, std::string> kept = owners_of_access(store, after);
    std::set<std::string> students;
    for (const auto& [access, student] : owners_of_access(store, before)) {
        if (!kept.contains(access)) {
            students.insert(student);
        }
    }
    if (!students.empty()) {
        tell(fmt::format(
            "Tokens and private addresses that depended on what you withdrew have ended, "
            "for {} ({:.200}). They return only if a roster gives the id the same name "
            "and e-mail address again. For the others, run `espgrade token` and "
            "`espgrade publish`, and send the new links.",
            counted(students.size(), "student"), join({students.begin(), students.end()}, ", ")));
    }
}

/// The assignment that the decision is about. For one about the whole course, any will do.
const AssignmentState& assignment_for(const DecideOptions& options, const CourseView& view) {
    if (options.kind == DecisionKind::void_submission || options.kind == DecisionKind::waive) {
        return view.with_submission(options.number);
    }
    for (const AssignmentState& own : view.covered()) {
        if (options.kind == DecisionKind::withdraw &&
            std::ranges::count(own.history.decisions, options.number, &Decision::id) > 0) {
            return own;
        }
    }
    return concerns_whole_course(options.kind) || is_remark(options.kind) ? view.covered().front()
                                                                          : view.one();
}

} // namespace

Exit run_decide(const ViewOptions& opened, const DecideOptions& options) {
    const CourseView view(opened, CourseUse::writing);
    const AssignmentState& own = assignment_for(options, view);
    const Decision to_store = decision_from(options, own);
    Decision decision = to_store;
    decision.student = own.history.roster.after_merges(decision.student);
    const Decision* equal = equal_in_force(decision, own);
    if (equal != nullptr && !awaits_waived_run(decision, own)) {
        throw InputError(fmt::format("decision {} says so already", equal->id));
    }
    Store& store = is_remark(decision.kind) && view.named.empty() ? view.state.store : own.store;
    const DecisionId id = equal != nullptr ? equal->id : store.add_decision(to_store, unix_now());
    print_result(fmt::format("Decision {}: {}.\n", id, describe(decision, view.course.calendar)));
    if (decision.kind == DecisionKind::waive) {
        judge_waived(view, own);
    }
    const CourseState after(view.course, store);
    print_result(or_no_change(view.changes_in(after)));
    if (decision.kind == DecisionKind::withdraw) {
        tell_of_ended_access(store, own.history.roster, after.any().history.roster);
    }
    return Exit::done;
}

Exit run_decisions(const ViewOptions& opened) {
    const CourseView view(opened);
    std::map<DecisionId, Decision> decisions;
    AssignmentNames names;
    for (const AssignmentState& own : view.covered()) {
        for (const Decision& decision : own.history.decisions) {
            decisions.emplace(decision.id, decision);
        }
        if (view.course.has_several()) {
            names[own.store.assignment()] = own.assignment.name;
        }
    }
    std::vector<Import> imports = view.state.any().history.imports;
    std::erase_if(imports, [&](const Import& import) {
        return !view.named.empty() && import.assignment != whole_course &&
               import.assignment != view.one().store.assignment();
    });
    const std::string text =
        decisions_text(mapped<Decision>(decisions, [](const auto& entry) { return entry.second; }),
                       imports, names, view.course.calendar);
    print_result(text.empty() ? "No decision has been made.\n" : text);
    return Exit::done;
}

} // namespace espgrade
