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

void fill_student(const std::string& typed, const CourseView& view, Decision& decision) {
    std::ignore = view.row_of(typed); // It refuses someone who is not in the course.
    decision.student = id_named(typed, view.history);
    decision.known_as = view.history.roster.known_as(decision.student, typed_text(typed));
}

void fill_extension(const std::string& time, const Rubric& rubric, Decision& decision) {
    decision.deadline = parse_time(time, rubric.calendar);
    const std::optional<UnixTime> usual = rubric.deadline_of(decision.part);
    if (!usual || *usual > decision.deadline) {
        throw InputError(fmt::format("that extends nothing: the {} deadline is {}", decision.part,
                                     usual ? rubric.calendar.text(*usual) : "not set"));
    }
}

void fill_override(const std::string& points, const CourseView& view, Decision& decision) {
    const std::vector<PartStanding>& parts = view.row_of(decision.student).parts;
    const auto part = std::ranges::find(parts, decision.part, &Part::name);
    if (part == parts.end()) {
        throw InputError(fmt::format("the course has no part '{}'", decision.part));
    }
    const double most = part->most_points;
    const double number = parse_number(points).value_or(-1);
    if (number < 0 || number > most) {
        throw InputError(
            fmt::format("the points '{}' are not a number from 0 to {:g}", points, most));
    }
    decision.points = round_points(number);
    decision.earned = part->earned.value_or(0);
}

std::string check_named(const std::string& word, const Course& course) {
    Words checks{"memcheck", "racecheck", added_cases_waiver};
    for (const std::vector<Case>& cases :
         {small_cases(course.assignment), large_cases(course.assignment)}) {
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
                "would get no bonus. Wait for it, or add --force",
                part.name, rubric.calendar.text(deadline),
                now > deadline ? " with its grace period" : ""));
        }
    }
}

FrozenField field_to_freeze(const CourseView& view) {
    const Standings& standings = view.standings;
    if (view.history.freeze() != nullptr) {
        throw InputError(
            fmt::format("the ranking is final already, by decision {}", view.history.freeze()->id));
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
            return !unsettled_timings(standings_in(grading_machine.setup, view.history,
                                                   view.course.assignment.rubric),
                                      drift_limit(view.course.assignment))
                        .empty();
        });
    if (is_unsettled) {
        tell("Some ranks were not timed together. `espgrade grade` before a freeze settles them.");
    }
    if (!standings.yardstick_speed()) {
        throw InputError("nothing has been timed, so there is no ranking to freeze");
    }
    tell_of_other_devices(view.history, standings);
    return field_of(standings, view.history);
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

void fill_merge(const std::string& into, const CourseView& view, Decision& decision) {
    decision.merged = decision.student;
    fill_student(into, view, decision);
    const Roster& roster = view.history.roster;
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
    const std::optional<double> exam = view.row_of(decision.merged).exam;
    if (const std::optional<double> other = view.row_of(decision.student).exam;
        exam && other && exam != other) {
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

Decision decision_from(const DecideOptions& options, const CourseView& view) {
    Decision decision{options.kind, typed_text(trimmed(options.reason))};
    decision.part = options.part;
    if (decision.reason.empty() && needs_reason(options.kind)) {
        throw InputError("--reason cannot be empty");
    }
    if (options.kind == DecisionKind::void_submission || options.kind == DecisionKind::waive) {
        const SubmissionHistory* submission = view.history.submission(options.number);
        if (submission == nullptr) {
            throw InputError(
                fmt::format("there is no submission {}; `espgrade report STUDENT` lists theirs",
                            options.number));
        }
        decision.submission = submission->id;
        decision.student = submission->student;
    } else if (options.kind == DecisionKind::freeze) {
        decision.field = field_to_freeze(view);
        if (!options.force) {
            require_past_deadline(view.course.assignment.rubric, view.history.read_at);
        }
    } else if (options.kind == DecisionKind::withdraw) {
        fill_withdrawal(options.number, view.history, decision);
    } else {
        fill_student(options.student, view, decision);
    }
    if (options.kind == DecisionKind::extend) {
        fill_extension(options.value, view.course.assignment.rubric, decision);
    } else if (options.kind == DecisionKind::override_points) {
        fill_override(options.value, view, decision);
    } else if (options.kind == DecisionKind::waive) {
        decision.check = check_named(options.value, view.course);
    } else if (options.kind == DecisionKind::merge) {
        fill_merge(options.value, view, decision);
    } else if (is_remark(options.kind)) {
        decision.text = remark_text(options.value);
    }
    return decision;
}

/// Null if there is none. Withdrawing one of two equal decisions would seem to do nothing.
const Decision* equal_in_force(const Decision& decision, const CourseView& view) {
    const Calendar& calendar = view.course.assignment.rubric.calendar;
    const Decision* equal = nullptr;
    for (const Decision& earlier : view.history.decisions) {
        if (!earlier.is_withdrawn && describe(earlier, calendar) == describe(decision, calendar)) {
            equal = &earlier;
        }
    }
    // An override may be set back to an earlier value.
    return decision.kind == DecisionKind::override_points ? nullptr : equal;
}

/// So that a `waive` that was interrupted can be run again.
bool awaits_waived_run(const Decision& decision, const CourseView& view) {
    return decision.kind == DecisionKind::waive &&
           std::ranges::any_of(view.standings.machines, [&](const GradingMachine& grading_machine) {
               return !counting_result(*view.history.submission(decision.submission),
                                       grading_machine.setup)
                           .is_final;
           });
}

/// Judges the submission again at once, if this machine is one whose results count.
void judge_waived(const fs::path& folder, CourseView& view) {
    const RunOptions run;
    const Platform platform(view.course.assignment, run.platform);
    if (std::ranges::find(view.standings.machines, platform.machine.setup,
                          &GradingMachine::setup) == view.standings.machines.end()) {
        tell("Run `espgrade grade` on the grading machine, to judge it again.");
        return;
    }
    require_containment(platform, view.course.assignment, run.platform, {folder}, tell);
    judge_here(platform, {folder, view.course, view.store}, view.store.history(), run, tell);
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

} // namespace

Exit run_decide(const fs::path& folder, const DecideOptions& options) {
    CourseView view({folder}, CourseUse::writing);
    const Decision to_store = decision_from(options, view);
    Decision decision = to_store;
    decision.student = view.history.roster.after_merges(decision.student);
    const Decision* equal = equal_in_force(decision, view);
    if (equal != nullptr && !awaits_waived_run(decision, view)) {
        throw InputError(fmt::format("decision {} says so already", equal->id));
    }
    const DecisionId id =
        equal != nullptr ? equal->id : view.store.add_decision(to_store, unix_now());
    print_result(fmt::format("Decision {}: {}.\n", id,
                             describe(decision, view.course.assignment.rubric.calendar)));
    if (decision.kind == DecisionKind::waive) {
        judge_waived(folder, view);
    }
    const History after = view.store.history();
    print_result(
        changes_text(view.standings, current_standings(after, view.course.assignment, "")));
    if (decision.kind == DecisionKind::withdraw) {
        tell_of_ended_access(view.store, view.history.roster, after.roster);
    }
    return Exit::done;
}

Exit run_decisions(const fs::path& folder) {
    const CourseView view({folder});
    const Calendar& calendar = view.course.assignment.rubric.calendar;
    const std::string text =
        decisions_text(view.history, calendar) + imports_text(view.history, calendar);
    print_result(text.empty() ? "No decision has been made.\n" : text);
    return Exit::done;
}

} // namespace espgrade
