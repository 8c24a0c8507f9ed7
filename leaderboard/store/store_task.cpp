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
            database, "SELECT * FROM tasks WHERE setting = ? ORDER BY id DESC LIMIT 1", setting));
        return last.empty() ? std::nullopt : std::optional(last.front());
    });
}

std::vector<StoredTask> Store::all_tasks() {
    return transact(Access::read, [](Database& database) {
        return tasks_in(Statement(database, "SELECT * FROM tasks ORDER BY id DESC"));
    });
}

void Store::keep_task(const StoredTask& task) {
    if (last_task(task.setting) != task) {
        transact(Access::write, [&](Database& database) {
            return insert_row(database, "INSERT INTO tasks VALUES (NULL, ?, ?, ?)", task.setting,
                              json_text(task.files), task.digest_has_includes ? 1 : 0);
        });
    }
}

std::string Store::frozen_settings() {
    return transact(Access::read, [](Database& database) {
        const std::set<DecisionId> withdrawn = withdrawn_ids(database);
        Decision freeze;
        for (Statement row(database, "SELECT id, details FROM decisions WHERE kind = 'freeze'");
             row.executeStep();) {
            if (!withdrawn.contains(row.getColumn(0).getInt64())) {
                read_details(Json::parse(row.getColumn(1).getString()), freeze);
            }
        }
        const auto& setups = freeze.field.yardstick_speeds;
        return setups.empty() ? std::string() : setups.begin()->first.settings;
    });
}

} // namespace espgrade
