// Turns what staff have typed into a decision, or into the reason why it cannot be made.
#include "harness/grading/decisions.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/intake/tables/csv.hpp"
#include "harness/intake/tables/student_table.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/task/added_cases.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/rubric/close_ranks.hpp"
#include "leaderboard/rubric/standings_steps.hpp"
#include "leaderboard/views/decisions_view.hpp"

#include <fmt/format.h>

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
        throw InputError(fmt::format("that time would not extend anything: the {} deadline is {}",
                                     decision.part,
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
    const Words checks = waivable_checks(assignment);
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

FrozenField field_to_freeze(const AssignmentState& own, const Notify& notify) {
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
        notify("Some solutions with close speeds were not timed together, so their ranks may be "
               "off. To settle them, run `espgrade grade` before a freeze.");
    }
    if (!standings.yardstick_speed()) {
        throw InputError("nothing has been timed, so there is no ranking to freeze");
    }
    tell_of_other_devices(own.history, standings, notify);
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

void fill_merge(const std::string& into, const AssignmentState& own, const Notify& notify,
                Decision& decision) {
    decision.merged = decision.student;
    fill_student(into, own, decision);
    const Roster& roster = own.history.roster;
    if (const std::string kept = roster.after_merges(decision.student);
        roster.after_merges(decision.merged) == kept) {
        throw InputError(fmt::format("both ids already belong to one student, {}", kept));
    }
    if (roster.is_stranger(decision.student) && !roster.is_stranger(decision.merged)) {
        throw InputError(fmt::format(
            "only {} is on the roster, so name them last, as the id that stays", decision.merged));
    }
    if (const std::string left = roster.team_at(decision.merged, Roster::latest),
        joined = roster.team_at(decision.student, Roster::latest);
        !left.empty() && !joined.empty() && team_key(left) != team_key(joined)) {
        notify(fmt::format("warning: {} leaves team {}, and is in team {} from now on. What was "
                           "handed in so far counts for the same teams as before",
                           decision.merged, left, joined));
    }
    const auto& exams = own.history.exams;
    const auto exam = exams.find(roster.after_merges(decision.merged));
    if (const auto other = exams.find(roster.after_merges(decision.student));
        exam != exams.end() && other != exams.end() &&
        exam->second.back() != other->second.back()) {
        notify("warning: both have exam points, and those that were read last count");
    }
}

void fill_release(const std::string& part, const AssignmentState& own, Decision& decision) {
    decision.part = manual_part(part, own.assignment.rubric).name;
    if (std::ranges::none_of(own.history.marks, [&](const Mark& mark) {
            return mark.is_held && mark.part == decision.part;
        })) {
        throw InputError(fmt::format("no mark for {} is waiting to be released", decision.part));
    }
}

void fill_received(const DecisionRequest& request, const AssignmentState& own, const Notify& notify,
                   Decision& decision) {
    const Rubric& rubric = own.assignment.rubric;
    const UnixTime time = parse_time(request.value, rubric.calendar);
    Submission work = request.work.value_or(Submission{.stored_as = decision.submission});
    work.time.at = decision.received.at = time;
    if (is_recorded_already(work, own.history, rubric)) {
        throw InputError(
            fmt::format("submission {} is stored with that time already", work.stored_as));
    }
    if (time > own.history.read_at) {
        notify("warning: that time is in the future");
    }
    if (work.stored_as == 0 && own.history.freeze() != nullptr) {
        notify(after_freeze_advice(decision.student));
    }
}

bool is_about_submission(const DecisionRequest& request) {
    return request.kind == DecisionKind::void_submission || request.kind == DecisionKind::waive ||
           (request.kind == DecisionKind::receive && !request.work);
}

/// Says whom or what the decision is about.
void fill_subject(const DecisionRequest& request, const AssignmentState& own, const Notify& notify,
                  Decision& decision) {
    if (is_about_submission(request)) {
        decision.submission = request.number;
        decision.student = own.history.submission(request.number)->student;
    } else if (request.kind == DecisionKind::freeze) {
        decision.field = field_to_freeze(own, notify);
        if (!request.force) {
            require_past_deadline(own.assignment.rubric, own.history.read_at);
        }
    } else if (request.kind == DecisionKind::withdraw) {
        fill_withdrawal(request.number, own.history, decision);
    } else if (request.kind == DecisionKind::release) {
        fill_release(request.part, own, decision);
    } else {
        fill_student(request.student, own, decision);
    }
}

Decision decision_from(const DecisionRequest& request, const AssignmentState& own,
                       const Notify& notify) {
    const Rubric& rubric = own.assignment.rubric;
    Decision decision{request.kind, typed_text(trimmed(request.reason))};
    if (request.kind == DecisionKind::extend || request.kind == DecisionKind::override_points) {
        decision.part = part_named(request.part, rubric).name;
    }
    if (decision.reason.empty() && needs_reason(request.kind)) {
        throw InputError("the reason cannot be empty");
    }
    fill_subject(request, own, notify, decision);

    if (request.kind == DecisionKind::extend) {
        fill_extension(request.value, rubric, decision);
    } else if (request.kind == DecisionKind::override_points) {
        fill_override(request.value, own, decision);
    } else if (request.kind == DecisionKind::waive) {
        decision.check = check_named(request.value, own.assignment);
    } else if (request.kind == DecisionKind::merge) {
        fill_merge(request.value, own, notify, decision);
    } else if (request.kind == DecisionKind::receive) {
        fill_received(request, own, notify, decision);
    } else if (is_remark(request.kind)) {
        decision.text = remark_text(request.value);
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
    // An override may be set back to an earlier value, and each release takes along newer marks.
    const bool may_repeat =
        decision.kind == DecisionKind::override_points || decision.kind == DecisionKind::release;
    return may_repeat ? nullptr : equal;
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

/// The assignment that the decision is about. For one about the whole course, any will do.
const AssignmentState& assignment_for(const DecisionRequest& request, const CourseState& state) {
    if (is_about_submission(request)) {
        return state.with_submission(request.number, request.assignment);
    }
    const std::span<const AssignmentState> covered = state.covered_by(request.assignment);
    for (const AssignmentState& own : covered) {
        if (request.kind == DecisionKind::withdraw &&
            std::ranges::count(own.history.decisions, request.number, &Decision::id) > 0) {
            return own;
        }
    }
    return concerns_whole_course(request.kind) || is_remark(request.kind)
               ? covered.front()
               : state.chosen(request.assignment);
}

} // namespace

const Part& part_named(const std::string& name, const Rubric& rubric) {
    if (const Part* part = rubric.part_named(typed_text(name))) {
        return *part;
    }
    throw InputError(fmt::format("there is no part '{:.100}'. There are: {}", name,
                                 join(mapped(rubric.parts, &Part::name), ", ")));
}

double typed_points(const std::string& text, const Part& part) {
    const double number = parse_number(text).value_or(-1);
    if (number < 0 || number > part.most_points) {
        throw InputError(
            fmt::format("the points '{}' are not a number from 0 to {:g}", text, part.most_points));
    }
    return round_points(number);
}

const Part& manual_part(const std::string& name, const Rubric& rubric) {
    const Part& part = part_named(name, rubric);
    if (part.kind != PartKind::manual) {
        throw InputError(
            fmt::format("espgrade scores {} itself, as its kind is not \"manual\". To set one "
                        "student's points there, use `espgrade override`",
                        part.name));
    }
    return part;
}

std::string remark_text(const std::string& typed) {
    constexpr std::size_t most_bytes = 10'000;
    std::string text = typed_text(trimmed(typed));
    if (text.empty() || text.size() > most_bytes) {
        throw InputError(fmt::format("the text has to be 1 to {} bytes long", most_bytes));
    }
    return text;
}

std::string mark_comment(const std::string& typed) {
    const std::string comment = typed_text(trimmed(typed));
    if (comment.size() > most_cell_bytes) {
        throw InputError(fmt::format("the comment is over the limit of {} bytes", most_cell_bytes));
    }
    return replace_all(replace_all(comment, "\r", ""), "\n", " ");
}

Words waivable_checks(const Assignment& assignment) {
    return Words{"memcheck", "racecheck", added_cases_waiver} +
           mapped(small_cases(assignment), &Case::name) +
           mapped(large_cases(assignment), &Case::name);
}

bool is_recorded_already(const Submission& work, const History& history, const Rubric& rubric) {
    const SubmissionHistory* stored = history.submission(work.stored_as);
    return stored != nullptr && !stored->is_void &&
           (!work.time.at || hand_in_time(stored->times, rubric) == work.time.at);
}

std::string after_freeze_advice(const std::string& student) {
    return fmt::format("The ranking is final. For this change to count in it, run `espgrade "
                       "regrade STUDENT --apply` for {}.",
                       student);
}

Submission with_corrected_time(const SubmissionHistory& stored, UnixTime time) {
    return {
        .student = stored.student, .time = {time}, .corrects_time = true, .stored_as = stored.id};
}

CheckedDecision check_decision(const DecisionRequest& request, const CourseState& state,
                               const Notify& notify) {
    const AssignmentState& own = assignment_for(request, state);
    CheckedDecision checked{own, decision_from(request, own, notify), request.work,
                            is_remark(request.kind) && request.assignment.empty()};
    Decision shown = checked.decision;
    shown.student = own.history.roster.after_merges(shown.student);
    checked.description = describe(shown, state.course.calendar);
    if (const Decision* equal = equal_in_force(shown, own)) {
        if (!awaits_waived_run(shown, own)) {
            throw InputError(
                fmt::format("nothing to change: decision {} says so already", equal->id));
        }
        checked.decision.id = equal->id;
    }
    return checked;
}

DecisionId store_decision(const CheckedDecision& checked, const Store& connection,
                          const std::string& author) {
    const Decision& decision = checked.decision;
    if (decision.id != 0) {
        return decision.id;
    }
    const Store own = connection.of_same_assignment(checked.own.store).acting_as(author);
    Store store = checked.is_for_whole_course ? own.of_whole_course() : own;
    if (decision.kind != DecisionKind::receive) {
        return store.add_decision(decision, unix_now());
    }
    const UnixTime time = decision.received.at.value_or(0);
    Submission submission =
        checked.new_work
            ? *checked.new_work
            : with_corrected_time(*checked.own.history.submission(decision.submission), time);
    submission.time.at = time;
    return store.receive(std::move(submission), decision.reason, unix_now()).id;
}

} // namespace espgrade
