#include "tests/support/released_files.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace espgrade::test {

std::string with_todays_names(const std::string& text) {
    return replace_all(text, "gevals_per_second", "speed");
}

void expect_all_of(const Json& released, const Json& now, const std::set<std::string>& may_differ) {
    const Json values = now.flatten();
    const Json released_values = released.flatten();
    for (const auto& [released_path, value] : released_values.items()) {
        const std::string path = with_todays_names(released_path);
        ASSERT_TRUE(values.contains(path)) << path;
        if (!may_differ.contains(path.substr(path.rfind('/') + 1))) {
            EXPECT_EQ(values[path], value) << path;
        }
    }
    if (released.contains("rows")) {
        EXPECT_EQ(now["rows"].size(), released["rows"].size());
    }
}

namespace {

/// A query for the rows that a table of an earlier format had.
std::string rows_once_in(const std::string& table) {
    const std::map<std::string, std::string> moved{
        {"submission_codes", "id AS submission, code FROM submissions"},
        {"regrades", "id AS result FROM results WHERE is_regrade"},
        {"unranked_results", "id AS result FROM results WHERE is_unranked"},
        {"card_timings", "id AS timing FROM timings WHERE clock = 'card'"},
        {"bursts", "* FROM samples WHERE calls > 1 OR switch_seconds != 0"},
        {"roster_details", "id AS entry, * FROM roster_entries"},
        {"timings", "speed AS gevals_per_second, * FROM timings"},
        {"reference_speeds", "speed AS gevals_per_second, * FROM reference_speeds"}};
    return moved.contains(table) ? "(SELECT " + moved.at(table) + ')' : table;
}

} // namespace

std::set<std::string> expect_migration_to_keep_rows(const Desk& desk) {
    std::map<std::string, std::string> before; // By the query that has to give them afterwards.
    std::set<std::string> empty_tables;
    const std::string tables =
        desk.query("SELECT group_concat(name) FROM sqlite_master WHERE type = 'table'");
    for (const std::string_view table : split(tables, ',')) {
        const std::string columns = desk.query(
            fmt::format("SELECT group_concat(name) FROM pragma_table_info('{}')", table));
        const auto select_from = [&](std::string_view rows) {
            return fmt::format("SELECT {0} FROM {1} ORDER BY {0}", columns, rows);
        };
        const std::string select = select_from(rows_once_in(std::string(table)));
        before[select] = desk.run({"sqlite3", "espgrade.db", select_from(table)}).out;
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
