// What the published site needs to remember.
#include "leaderboard/store/sql.hpp"

namespace espgrade {

std::vector<ReferenceSpeed> Store::reference_speeds() {
    return transact(Access::read, [&](Database& database) {
        return records_in<ReferenceSpeed, std::string, std::string, double>(
            bound_statement(database,
                            "SELECT name, device, speed, max(id) FROM reference_speeds "
                            "WHERE assignment = ? GROUP BY name, device ORDER BY max(id)",
                            assignment_));
    });
}

void Store::add_reference_speeds(const std::vector<ReferenceSpeed>& speeds) {
    transact(Access::write, [&](Database& database) {
        for (const auto& [name, device, speed] : speeds) {
            insert_row(database, "INSERT INTO reference_speeds VALUES (NULL, ?, ?, ?, ?)", name,
                       device, speed, assignment_);
        }
    });
}

std::vector<std::pair<std::string, Alias>> Store::aliases() {
    return transact(Access::read, [](Database& database) {
        std::vector<std::pair<std::string, Alias>> all;
        Statement row(database, R"sql(
            SELECT student, pseudonym, page,
                   (SELECT json_group_array(holder) FROM alias_holders WHERE page = aliases.page)
            FROM aliases ORDER BY rowid)sql");
        while (row.executeStep()) {
            all.emplace_back(row.getColumn(0).getString(),
                             Alias{row.getColumn(1).getString(), row.getColumn(2).getString(),
                                   Json::parse(row.getColumn(3).getString())});
        }
        return all;
    });
}

void Store::add_aliases(const std::map<std::string, Alias>& aliases) {
    transact(Access::write, [&](Database& database) {
        for (const auto& [student, alias] : aliases) {
            insert_row(database, "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", student,
                       alias.pseudonym, alias.page);
            for (const std::string& holder : alias.holders) {
                insert_row(database,
                           "INSERT OR IGNORE INTO alias_holders SELECT page, ? FROM aliases WHERE "
                           "page = ?",
                           holder, alias.page);
            }
        }
    });
}

PublishedRanks Store::last_published_ranks() {
    return transact(Access::read, [&](Database& database) {
        PublishedRanks ranks;
        for_each_row(
            bound_statement(
                database,
                "SELECT devices, student, rank FROM published_ranks "
                "WHERE publication = (SELECT max(id) FROM publications WHERE assignment = ?)",
                assignment_),
            [&](const std::string& devices, const std::string& student, int rank) {
                ranks[devices][student] = rank;
            });
        return ranks;
    });
}

void Store::add_publication(const PublishedRanks& ranks, UnixTime now) {
    transact(Access::keep, [&](Database& database) {
        const auto id =
            insert_row(database, "INSERT INTO publications VALUES (NULL, ?, ?)", now, assignment_);
        for (const auto& [devices, by_student] : ranks) {
            for (const auto& [student, rank] : by_student) {
                insert_row(database, "INSERT INTO published_ranks VALUES (?, ?, ?, ?)", id, devices,
                           student, rank);
            }
        }
    });
}

} // namespace espgrade
