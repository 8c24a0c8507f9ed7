// What the instructor tells the store: the roster, exams and decisions.
#include "leaderboard/store/sql.hpp"
#include <fmt/core.h>

namespace espgrade {
namespace {

DecisionId insert_decision(Database& database, AssignmentId assignment, const Decision& decision,
                           const std::string& author, UnixTime now) {
    const DecisionId id =
        insert_row(database,
                   "INSERT INTO decisions VALUES (NULL, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, "
                   "nullif(?, 0), ?)",
                   decision.kind, decision.student, decision.submission,
                   json_text(details_to_json(decision)), decision.reason, now, decision.known_as,
                   last_row_of(database, "submissions"), last_row_of(database, "imports"),
                   concerns_whole_course(decision.kind) ? whole_course : assignment, author);
    if (decision.kind == DecisionKind::freeze) {
        insert_frozen_field(database, id, decision.field);
    }
    return id;
}

} // namespace

DecisionId insert_import(Database& database, const Import& import, const std::string& bundle) {
    return insert_row(database,
                      "INSERT INTO imports VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, ''), ?, "
                      "nullif(?, 0), ?)",
                      std::max(last_row_of(database, "imports") + 1, first_import_id), import.kind,
                      import.source, import.first_row, import.last_row, import.series, bundle,
                      import.imported_at, import.assignment, import.made_by);
}

void insert_frozen_field(Database& database, DecisionId freeze, const FrozenField& field) {
    const BonusRules& rules = field.rules;
    insert_row(database, "INSERT INTO freezes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", freeze, rules.rule,
               rules.points, rules.tie_share, rules.follows_fastest, field.shares_speeds,
               field.last_submission, field.last_result);
    for (const auto& [setup, machine] : field.machines) {
        insert_row(database, "INSERT INTO frozen_machines VALUES (?, ?, ?, ?, ?)", freeze,
                   setup_id(database, setup), machine.yardstick_speed, machine.clock,
                   machine.on_single_calls);
    }
    int position = 0;
    for (const auto& [student, speed, place, submission] : field.entries) {
        insert_row(database,
                   "INSERT INTO frozen_ranks VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)", freeze,
                   position++, student, submission, speed.value, speed.uncertainty, place.rank,
                   place.ranked_speed, place.bonus);
    }
}

void Store::add_people(const std::vector<Person>& people, const std::string& source, UnixTime now,
                       AssignmentId teams_for) {
    transact(Access::write, [&](Database& database) {
        const std::int64_t last = last_row_of(database, "roster_entries");
        const SubmissionId last_submission = last_row_of(database, "submissions");
        for (const Person& person : people) {
            insert_row(database,
                       "INSERT INTO roster_entries VALUES (NULL, ?, ?, ?, ?, ?, ifnull(?, ''), ?, "
                       "?, ?, ?, ?, ?, ?)",
                       person.student, person.id, person.name, person.email, person.nickname,
                       person.completion, person.canvas_id, person.moodle_id, now, person.login,
                       person.seminar, person.team, last_submission);
        }
        insert_import(database, {0, ImportKind::roster, source, last + 1, last + std::ssize(people),
                                 0, now, false, teams_for, author_});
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
        insert_import(database, {0, ImportKind::exam, source, last + 1, last + std::ssize(attempts),
                                 0, now, false, whole_course, author_});
    });
}

// SQLite looks for a name among the temporary tables first, so all other code reads and writes the
// copies without knowing it.
void Store::make_decisions_tentative() {
    connection_->database->exec("PRAGMA foreign_keys = OFF; PRAGMA temp_store = MEMORY");
    transact(Access::read, [](Database& database) {
        struct Definition {
            std::string type;
            std::string name;
            std::string sql;
        };
        for (auto [type, name, sql] :
             records_in<Definition, std::string, std::string, std::string>({database, R"sql(
            SELECT type, name, sql FROM main.sqlite_master WHERE sql NOTNULL AND tbl_name IN
                ('decisions', 'withdrawn', 'freezes', 'frozen_machines', 'frozen_ranks')
            ORDER BY type = 'index')sql"})) {
            // Each starts with the word CREATE. An index goes wherever its table is.
            database.exec(sql.insert(sql.find(' '), type == "index" ? "" : " TEMP"));
            if (type == "table") {
                database.exec(fmt::format("INSERT INTO temp.{0} SELECT * FROM main.{0}", name));
            }
        }
    });
}

DecisionId Store::add_decision(const Decision& decision, UnixTime now) {
    return transact(Access::write, [&](Database& database) {
        return insert_decision(database, assignment_, decision, author_, now);
    });
}

Decision Store::receive(Submission submission, const std::string& reason, UnixTime now) {
    const std::optional<UnixTime> at = std::exchange(submission.time, {}).at;
    return transact(Access::write, [&](Database& database) {
        const SubmissionId last = last_row_of(database, "submissions");
        Decision decision{DecisionKind::receive, reason, submission.student,
                          store_submission(database, assignment_, submission, code_of(submission))};
        decision.received = {at, decision.submission > last, submission.corrects_time,
                             last_row_of(database, "hand_in_times")};
        decision.id = insert_decision(database, assignment_, decision, author_, now);
        return decision;
    });
}

} // namespace espgrade
