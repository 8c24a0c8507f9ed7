// What the instructor tells the store: the roster, exams and decisions.
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

DecisionId insert_decision(Database& database, const Decision& decision, UnixTime now) {
    return insert_row(database,
                      "INSERT INTO decisions VALUES (NULL, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?)",
                      std::string(name_of(decision.kind)), decision.student, decision.submission,
                      json_text(details_to_json(decision)), decision.reason, now, decision.known_as,
                      last_row_of(database, "submissions"), last_row_of(database, "imports"));
}

} // namespace

void insert_import(Database& database, const Import& import, const std::string& bundle) {
    insert_row(database,
               "INSERT INTO imports VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, ''), ?)",
               std::max(last_row_of(database, "imports") + 1, first_import_id),
               std::string(name_of(import.kind)), import.source, import.first_row, import.last_row,
               import.series, bundle, import.imported_at);
}

std::set<DecisionId> withdrawn_ids(Database& database) {
    std::set<DecisionId> ids;
    for (Statement row(database, "SELECT details FROM decisions WHERE kind = 'withdraw'");
         row.executeStep();) {
        Decision decision;
        read_details(Json::parse(row.getColumn(0).getString()), decision);
        ids.insert(decision.withdraws);
    }
    return ids;
}

void Store::add_people(const std::vector<Person>& people, const std::string& source, UnixTime now) {
    transact(Access::write, [&](Database& database) {
        const std::int64_t last = last_row_of(database, "roster_entries");
        const SubmissionId last_submission = last_row_of(database, "submissions");
        for (const Person& person : people) {
            const std::int64_t entry = insert_row(
                database, "INSERT INTO roster_entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                person.student, person.id, person.name, person.email, person.nickname,
                std::string(person.completion ? name_of(*person.completion) : ""), person.canvas_id,
                person.moodle_id, now);
            insert_row(database, "INSERT INTO roster_details VALUES (?, ?, ?, iif(?, ?, NULL), ?)",
                       entry, person.login, person.seminar, person.team ? 1 : 0, person.team_name(),
                       last_submission);
        }
        insert_import(database,
                      {0, ImportKind::roster, source, last + 1, last + std::ssize(people), 0, now});
        return true;
    });
}

void Store::add_exam_attempts(const std::vector<ExamAttempt>& attempts, const std::string& source,
                              UnixTime now) {
    transact(Access::write, [&](Database& database) {
        const std::int64_t last = last_row_of(database, "exam_attempts");
        for (const auto& [student, points, known_as] : attempts) {
            insert_row(database, "INSERT INTO exam_attempts VALUES (NULL, ?, ?, ?, ?)", student,
                       points, now, known_as);
        }
        insert_import(database,
                      {0, ImportKind::exam, source, last + 1, last + std::ssize(attempts), 0, now});
        return true;
    });
}

DecisionId Store::add_decision(const Decision& decision, UnixTime now) {
    return transact(Access::write,
                    [&](Database& database) { return insert_decision(database, decision, now); });
}

Decision Store::receive(Submission submission, const std::string& reason, UnixTime now) {
    const std::optional<UnixTime> at = std::exchange(submission.time, {}).at;
    return transact(Access::write, [&](Database& database) {
        const SubmissionId last = last_row_of(database, "submissions");
        Decision decision{DecisionKind::receive, reason, submission.student,
                          store_submission(database, submission, code_of(submission))};
        decision.received = {at, decision.submission > last, submission.corrects_time,
                             last_row_of(database, "hand_in_times")};
        decision.id = insert_decision(database, decision, now);
        return decision;
    });
}

} // namespace espgrade
