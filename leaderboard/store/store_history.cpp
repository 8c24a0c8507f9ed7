// Reads all facts at once.
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/store/submission_reader.hpp"

namespace espgrade {
namespace {

using Text = const std::string&;

FrozenField read_frozen_field(Database& database, DecisionId freeze) {
    FrozenField field;
    for_each_row(bound_statement(database, R"sql(
        SELECT rule, points, tie_share, follows_fastest, shares_speeds, last_submission, last_result
        FROM freezes WHERE decision = ?)sql",
                                 freeze),
                 [&](BonusRule rule, double points, double tie_share, bool follows_fastest,
                     bool shares_speeds, SubmissionId last_submission, ResultId last_result) {
                     field = {{},
                              {},
                              {rule, points, tie_share, follows_fastest},
                              last_submission,
                              last_result,
                              shares_speeds};
                 });
    for_each_row(bound_statement(database, R"sql(
        SELECT device, settings, yardstick_speed, clock, on_single_calls
        FROM frozen_machines JOIN setups ON id = setup WHERE freeze = ?)sql",
                                 freeze),
                 [&](Text device, Text settings, double yardstick_speed, ClockKind clock,
                     bool on_single_calls) {
                     field.machines[{device, settings}] = {yardstick_speed, clock, on_single_calls};
                 });
    for_each_row(bound_statement(database, R"sql(
        SELECT student, speed, uncertainty, rank, ranked_speed, bonus, submission
        FROM frozen_ranks WHERE freeze = ? ORDER BY position)sql",
                                 freeze),
                 [&](Text student, double speed, double uncertainty, int rank, double ranked_speed,
                     double bonus, SubmissionId submission) {
                     field.entries.push_back(
                         {student, {speed, uncertainty}, {rank, ranked_speed, bonus}, submission});
                 });
    return field;
}

/// With the names as they were stored.
std::vector<Decision> read_decisions(Database& database) {
    std::vector<Decision> decisions;
    for_each_row({database, R"sql(
        SELECT kind, reason, student, submission, details, id, made_at, known_as, last_submission,
               last_import, id IN withdrawn, assignment, made_by
        FROM decisions ORDER BY id)sql"},
                 [&](DecisionKind kind, Text reason, Text student, SubmissionId submission,
                     Text details, DecisionId id, UnixTime made_at, Text known_as,
                     SubmissionId last_submission, DecisionId last_import, bool is_withdrawn,
                     AssignmentId assignment, Text made_by) {
                     decisions.push_back({.kind = kind,
                                          .reason = reason,
                                          .student = student,
                                          .submission = submission,
                                          .id = id,
                                          .made_at = made_at,
                                          .is_withdrawn = is_withdrawn,
                                          .known_as = known_as,
                                          .last_submission = last_submission,
                                          .last_import = last_import,
                                          .assignment = assignment,
                                          .made_by = made_by});
                     read_details(Json::parse(details), decisions.back());
                 });
    for (Decision& decision : decisions) {
        if (decision.kind == DecisionKind::freeze && !decision.is_withdrawn) {
            decision.field = read_frozen_field(database, decision.id);
        }
    }
    return decisions;
}

std::vector<Decision> decisions_in(AssignmentId assignment, const std::vector<Decision>& all) {
    std::vector<Decision> own;
    std::ranges::copy_if(all, std::back_inserter(own), [&](const Decision& decision) {
        return decision.assignment == whole_course || decision.assignment == assignment;
    });
    return own;
}

/// Before merges. One list after another, so that a stored name goes to the first student whom it
/// meant.
Roster read_roster(Database& database, const std::vector<Import>& imports) {
    std::set<std::string> stored_names;
    for_each_row({database, R"sql(
        SELECT * FROM (SELECT DISTINCT student FROM submissions) UNION ALL SELECT student FROM decisions
        UNION ALL SELECT student FROM exam_attempts
        UNION ALL SELECT student FROM marks
        UNION ALL SELECT name FROM tokens WHERE role = 'student')sql"},
                 [&](Text name) { stored_names.insert(name); });
    Roster roster;
    for (const Import& import : imports) {
        if (import.kind != ImportKind::roster || import.is_withdrawn) {
            continue;
        }
        std::vector<Person> people;
        ListReading reading{0, import.imported_at, import.id, import.assignment};
        for_each_row(bound_statement(database, R"sql(
            SELECT student, university_id, name, email, nickname, nullif(completion, ''), canvas_id,
                   moodle_id, login, seminar, team, last_submission
            FROM roster_entries WHERE id BETWEEN ? AND ? ORDER BY id)sql",
                                     import.first_row, import.last_row),
                     [&](Text student, Text id, Text name, Text email, Text nickname,
                         std::optional<Completion> completion, Text canvas_id, Text moodle_id,
                         Text login, Text seminar, const std::optional<std::string>& team,
                         SubmissionId last_submission) {
                         people.push_back({student, id, name, email, nickname, completion,
                                           canvas_id, moodle_id, login, seminar, team});
                         reading.last_submission = last_submission;
                     });
        roster.add(people, reading);
        roster.bind_names(stored_names);
    }
    return roster;
}

void apply_merges(const std::vector<Decision>& decisions, Roster& roster) {
    std::vector<Merge> merges;
    for (const Decision& decision : decisions) {
        if (decision.kind == DecisionKind::merge && !decision.is_withdrawn) {
            merges.push_back({decision.merged,
                              roster.owner_of(decision.student, decision.known_as),
                              {decision.last_submission, decision.made_at, decision.last_import}});
        }
    }
    roster.apply_merges(merges);
}

void read_exams(Database& database, History& history) {
    for_each_row({database, R"sql(
        SELECT student, known_as, points FROM imports
        JOIN exam_attempts AS attempt ON attempt.id BETWEEN first_row AND last_row
        WHERE kind = 'exam' AND imports.id NOT IN withdrawn ORDER BY attempt.id)sql"},
                 [&](Text student, Text known_as, double points) {
                     const Roster& roster = history.roster;
                     history.exams[roster.current_owner(student, known_as)].push_back(points);
                 });
}

/// Replaces the names that decisions were stored under with the students' ids of today.
void resolve_decisions(History& history) {
    const Roster& roster = history.roster;
    for (Decision& decision : history.decisions) {
        const SubmissionHistory* submission = history.submission(decision.submission);
        decision.student = submission != nullptr
                               ? submission->student
                               : roster.current_owner(decision.student, decision.known_as);
        for (FrozenEntry& entry : decision.field.entries) {
            entry.student = roster.resolve(entry.student);
            if (const SubmissionHistory* work = history.submission(entry.submission);
                work != nullptr && work->misfiled_under == entry.student) {
                entry.student = work->student;
            }
        }
    }
}

} // namespace

std::vector<History> Store::stored_facts(std::span<const Store> assignments) {
    std::vector<History> histories;
    histories.reserve(assignments.size());
    SubmissionReader reader = transact(Access::read, [&](Database& database) {
        const auto imports =
            records_in<Import, DecisionId, ImportKind, std::string, std::int64_t, std::int64_t,
                       SeriesId, UnixTime, bool, AssignmentId, std::string>(
                {database, "SELECT id, kind, source, first_row, last_row, series, imported_at, "
                           "id IN withdrawn, assignment, made_by FROM imports ORDER BY id"});
        const std::vector<Decision> decisions = read_decisions(database);
        const Roster listed = read_roster(database, imports);
        for (const Store& own : assignments) {
            History& history = histories.emplace_back(
                History{.roster = listed,
                        .decisions = decisions_in(own.assignment_, decisions),
                        .imports = imports,
                        .read_at = std::time(nullptr)});
            history.roster.use_teams_of(own.assignment_);
            apply_merges(decisions, history.roster);
            read_exams(database, history);
            history.marks = marks_of(database, own.assignment_, history.roster);
        }
        return SubmissionReader(database, assignments, histories);
    });
    transact(Access::read_in_steps, [&](Database&) { reader.read_all(); });
    std::ranges::for_each(histories, resolve_decisions);

    return histories;
}

std::vector<History> Store::histories_of(std::span<const Store> assignments) {
    std::vector<History> histories = stored_facts(assignments);
    for (History& history : histories) {
        if (history.freeze() != nullptr && history.freeze()->field.machines.empty()) {
            throw StoreError(StoreError::Cause::file,
                             connection_->path.string() +
                                 " has a freeze of an earlier release; run `espgrade "
                                 "leaderboard` once to convert it");
        }
        share_speeds(history);
    }
    return histories;
}

History Store::history() { return std::move(histories_of({this, 1}).front()); }

SubmissionHistory Store::submission(SubmissionId id) {
    return transact(Access::read, [&](Database& database) {
        History history;
        SubmissionReader(database, {this, 1}, {&history, 1}).read_one(id);
        return std::move(history.submissions.at(0));
    });
}

History Store::history_for(const RunResults& run_results) {
    return transact(Access::read, [&](Database& database) {
        History history{.decisions = decisions_in(assignment_, read_decisions(database)),
                        .read_at = std::time(nullptr)};
        SubmissionReader(database, {this, 1}, {&history, 1}).read_for(run_results);
        return history;
    });
}

Revision Store::revision() { return transact(Access::read, revision_of); }

Revision revision_of(Database& database) {
    auto sum = first_value<Revision>({database, "SELECT revoked_tokens FROM course"});
    for (const char* table :
         {"submissions", "hand_in_times", "results", "series", "timings", "imports", "decisions",
          "reference_speeds", "publications", "tasks", "tokens"}) {
        sum += last_row_of(database, table);
    }
    return sum;
}

} // namespace espgrade
