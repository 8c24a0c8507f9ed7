#include "tests/support/released_files.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace espgrade::test {

void expect_all_of(const Json& released, const Json& now, const std::set<std::string>& may_differ) {
    const Json values = now.flatten();
    const Json released_values = released.flatten();
    for (const auto& [path, value] : released_values.items()) {
        ASSERT_TRUE(values.contains(path)) << path;
        if (!may_differ.contains(path.substr(path.rfind('/') + 1))) {
            EXPECT_EQ(values[path], value) << path;
        }
    }
    if (released.contains("rows")) {
        EXPECT_EQ(now["rows"].size(), released["rows"].size());
    }
}

std::set<std::string> expect_migration_to_keep_rows(const Desk& desk) {
    std::map<std::string, std::string> before;
    std::set<std::string> empty_tables;
    const std::string tables =
        desk.query("SELECT group_concat(name) FROM sqlite_master WHERE type = 'table'");
    for (const std::string_view table : split(tables, ',')) {
        const std::string columns = desk.query(
            fmt::format("SELECT group_concat(name) FROM pragma_table_info('{}')", table));
        const std::string select = fmt::format("SELECT {0} FROM {1} ORDER BY {0}", columns, table);
        before[select] = desk.run({"sqlite3", "espgrade.db", select}).out;
        if (before[select].empty()) {
            empty_tables.emplace(table);
        }
    }
    desk.must({"leaderboard"});
    for (const auto& [select, rows] : before) {
        EXPECT_EQ(desk.run({"sqlite3", "espgrade.db", select}).out, rows) << select;
    }
    EXPECT_EQ(desk.run({"sqlite3", "espgrade.db", "PRAGMA foreign_key_check"}).out, "");
    return empty_tables;
}

} // namespace espgrade::test
