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
               last_import, id IN withdrawn FROM decisions ORDER BY id)sql"},
                 [&](DecisionKind kind, Text reason, Text student, SubmissionId submission,
                     Text details, DecisionId id, UnixTime made_at, Text known_as,
                     SubmissionId last_submission, DecisionId last_import, bool is_withdrawn) {
                     decisions.push_back({.kind = kind,
                                          .reason = reason,
                                          .student = student,
                                          .submission = submission,
                                          .id = id,
                                          .made_at = made_at,
                                          .is_withdrawn = is_withdrawn,
                                          .known_as = known_as,
                                          .last_submission = last_submission,
                                          .last_import = last_import});
                     read_details(Json::parse(details), decisions.back());
                 });
    for (Decision& decision : decisions) {
        if (decision.kind == DecisionKind::freeze && !decision.is_withdrawn) {
            decision.field = read_frozen_field(database, decision.id);
        }
    }
    return decisions;
}

/// One list after another, so that a stored name goes to the first student whom it meant.
Roster read_roster(Database& database, const History& history) {
    std::set<std::string> stored_names;
    for_each_row({database, R"sql(
        SELECT * FROM (SELECT DISTINCT student FROM submissions) UNION ALL SELECT student FROM decisions
        UNION ALL SELECT student FROM exam_attempts
        UNION ALL SELECT name FROM tokens WHERE role = 'student')sql"},
                 [&](Text name) { stored_names.insert(name); });
    Roster roster;
    for (const Import& import : history.imports) {
        if (import.kind != ImportKind::roster || import.is_withdrawn) {
            continue;
        }
        std::vector<Person> people;
        ListReading reading{0, import.imported_at, import.id};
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
    std::vector<Merge> merges;
    for (const Decision& decision : history.decisions) {
        if (decision.kind == DecisionKind::merge && !decision.is_withdrawn) {
            merges.push_back({decision.merged,
                              roster.owner_of(decision.student, decision.known_as),
                              {decision.last_submission, decision.made_at, decision.last_import}});
        }
    }
    roster.apply_merges(merges);
    return roster;
}

void read_exams(Database& database, History& history) {
    for_each_row(
        {database, R"sql(
        SELECT student, known_as, points FROM imports
        JOIN exam_attempts AS attempt ON attempt.id BETWEEN first_row AND last_row
        WHERE kind = 'exam' AND imports.id NOT IN withdrawn ORDER BY attempt.id)sql"},
        [&](Text student, Text known_as, double points) {
            const Roster& roster = history.roster;
            history.exams[roster.after_merges(roster.owner_of(student, known_as))].push_back(
                points);
        });
}

/// Replaces the names that decisions were stored under with the students' ids of today.
void resolve_decisions(History& history) {
    const Roster& roster = history.roster;
    for (Decision& decision : history.decisions) {
        const SubmissionHistory* submission = history.submission(decision.submission);
        decision.student =
            submission != nullptr
                ? submission->student
                : roster.after_merges(roster.owner_of(decision.student, decision.known_as));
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

History Store::stored_facts() {
    History history{.read_at = std::time(nullptr)};
    SubmissionReader reader = transact(Access::read, [&](Database& database) {
        history.imports = records_in<Import, DecisionId, ImportKind, std::string, std::int64_t,
                                     std::int64_t, SeriesId, UnixTime, bool>(
            {database, "SELECT id, kind, source, first_row, last_row, series, imported_at, "
                       "id IN withdrawn FROM imports ORDER BY id"});
        history.decisions = read_decisions(database);
        history.roster = read_roster(database, history);
        read_exams(database, history);
        return SubmissionReader(database);
    });
    transact(Access::read_in_steps, [&](Database&) { reader.read_all(history); });
    resolve_decisions(history);
    return history;
}

History Store::history() {
    History history = stored_facts();
    if (history.freeze() != nullptr && history.freeze()->field.machines.empty()) {
        throw StoreError(StoreError::Cause::file,
                         path_.string() + " has a freeze of an earlier release; run `espgrade "
                                          "leaderboard` once to convert it");
    }
    share_speeds(history);
    return history;
}

SubmissionHistory Store::submission(SubmissionId id) {
    return transact(Access::read,
                    [&](Database& database) { return SubmissionReader(database).read_one(id); });
}

History Store::history_for(const RunResults& run_results) {
    return transact(Access::read, [&](Database& database) {
        History history{.decisions = read_decisions(database), .read_at = std::time(nullptr)};
        SubmissionReader(database).read_for(run_results, history);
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
