// The copy of an instructor's own task, which outlasts its folder.
#include "leaderboard/store/sql.hpp"

namespace espgrade {

std::map<std::string, std::string> Store::task_files(const std::string& setting) {
    return transact(Access::read, [&](Database& database) {
        Statement row = bound_statement(
            database, "SELECT files FROM tasks WHERE setting = ? ORDER BY id DESC LIMIT 1",
            setting);
        return Json::parse(row.executeStep() ? row.getColumn(0).getString() : "{}")
            .get<std::map<std::string, std::string>>();
    });
}

void Store::keep_task(const std::string& setting, const std::map<std::string, std::string>& files) {
    if (task_files(setting) != files) {
        transact(Access::write, [&](Database& database) {
            return insert_row(database, "INSERT INTO tasks VALUES (NULL, ?, ?)", setting,
                              json_text(files));
        });
    }
}

} // namespace espgrade
