#include "leaderboard/store/request_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// From a query for all columns.
std::vector<RegradeRequest> requests_in(Statement query) {
    using Text = std::string;
    return records_in<RegradeRequest, std::int64_t, AssignmentId, Text, Text, Text, Text, UnixTime,
                      Text, Text, std::optional<UnixTime>>(std::move(query));
}

} // namespace

bool RequestStore::add(const RegradeRequest& request) {
    return store_.transact(Store::Access::keep, [&](Database& database) {
        return bound_statement(database, R"sql(
            INSERT INTO regrade_requests (assignment, student, known_as, part, text, made_at)
            SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (
                SELECT * FROM regrade_requests
                WHERE (assignment, student, known_as, part) = (?1, ?2, ?3, ?4)
                      AND answered_at ISNULL))sql",
                               request.assignment, request.student, request.known_as, request.part,
                               request.text, request.made_at)
                   .exec() > 0;
    });
}

bool RequestStore::answer(std::int64_t id, const std::string& text, UnixTime now) {
    return store_.transact(Store::Access::keep, [&](Database& database) {
        return bound_statement(database, R"sql(
            UPDATE regrade_requests SET answer = ?, answered_by = ?, answered_at = ?
            WHERE id = ? AND answered_at ISNULL)sql",
                               text, store_.author_, now, id)
                   .exec() > 0;
    });
}

std::vector<RegradeRequest> RequestStore::of_student(const std::set<std::string>& names) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return requests_in(bound_statement(database, R"sql(
            SELECT * FROM regrade_requests
            WHERE student IN (SELECT value FROM json_each(?)) AND assignment = ? ORDER BY id)sql",
                                           json_text(names), store_.assignment()));
    });
}

std::vector<RegradeRequest> RequestStore::open() {
    return store_.transact(Store::Access::read, [](Database& database) {
        return requests_in(
            {database, "SELECT * FROM regrade_requests WHERE answered_at ISNULL ORDER BY id"});
    });
}

int RequestStore::count_open() {
    return store_.transact(Store::Access::read, [](Database& database) {
        return first_value<int>(
            {database, "SELECT count(*) FROM regrade_requests WHERE answered_at ISNULL"});
    });
}

} // namespace espgrade
