// What the instructor tells the store: the roster, exams and decisions.
#include "leaderboard/store/sql.hpp"

namespace espgrade {

void Store::add_people(const std::vector<Person>& people, UnixTime now) {
    transact(Access::write, [&](Database& database) {
        for (const Person& person : people) {
            insert_row(database,
                       "INSERT INTO roster_entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                       person.student, person.id, person.name, person.email, person.nickname,
                       std::string(person.completion ? name_of(*person.completion) : ""),
                       person.canvas_id, person.moodle_id, now);
        }
        return true;
    });
}

void Store::add_exam_attempts(const std::vector<std::pair<std::string, double>>& attempts,
                              UnixTime now) {
    transact(Access::write, [&](Database& database) {
        for (const auto& [student, points] : attempts) {
            insert_row(database, "INSERT INTO exam_attempts VALUES (NULL, ?, ?, ?)", student,
                       points, now);
        }
        return true;
    });
}

DecisionId Store::add_decision(const Decision& decision, UnixTime now) {
    return transact(Access::write, [&](Database& database) {
        return insert_row(
            database, "INSERT INTO decisions VALUES (NULL, ?, ?, nullif(?, 0), ?, ?, ?)",
            std::string(name_of(decision.kind)), decision.student, decision.submission,
            json_text(details_to_json(decision)), decision.reason, now);
    });
}

} // namespace espgrade
