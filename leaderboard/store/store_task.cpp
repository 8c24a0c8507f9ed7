// The copy of an instructor's own task, which outlasts its folder.
#include "leaderboard/store/sql.hpp"

namespace espgrade {

namespace {

std::vector<StoredTask> tasks_in(Statement row) {
    std::vector<StoredTask> tasks;
    while (row.executeStep()) {
        tasks.push_back({row.getColumn("setting").getString(),
                         Json::parse(row.getColumn("files").getString()),
                         row.getColumn("digest_has_includes").getInt() != 0});
    }
    return tasks;
}

} // namespace

std::optional<StoredTask> Store::last_task(const std::string& setting) {
    return transact(Access::read, [&](Database& database) {
        const std::vector<StoredTask> last = tasks_in(bound_statement(
            database,
            "SELECT * FROM tasks WHERE setting = ? AND assignment = ? ORDER BY id DESC LIMIT 1",
            setting, assignment_));
        return last.empty() ? std::nullopt : std::optional(last.front());
    });
}

std::vector<StoredTask> Store::all_tasks() {
    return transact(Access::read, [&](Database& database) {
        return tasks_in(bound_statement(
            database, "SELECT * FROM tasks WHERE assignment = ? ORDER BY id DESC", assignment_));
    });
}

void Store::keep_task(const StoredTask& task) {
    if (last_task(task.setting) != task) {
        transact(Access::write, [&](Database& database) {
            insert_row(database, "INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?)", task.setting,
                       json_text(task.files), task.digest_has_includes, assignment_);
        });
    }
}

std::string Store::frozen_settings() {
    return transact(Access::read, [&](Database& database) {
        return first_value<std::string>(bound_statement(database, R"sql(
            SELECT settings FROM frozen_machines JOIN setups ON setups.id = setup
            JOIN decisions ON decisions.id = freeze
            WHERE assignment = ? AND freeze NOT IN withdrawn ORDER BY device, settings)sql",
                                                        assignment_));
    });
}

} // namespace espgrade
