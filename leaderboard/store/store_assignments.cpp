// Finds an assignment's facts by its name.
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// No row has this number, so nothing is read for it.
constexpr AssignmentId unknown_assignment = -1;

AssignmentId number_of(Database& database, const std::string& name) {
    return first_value<AssignmentId>(
        bound_statement(database, "SELECT id FROM assignments WHERE name = ?", name));
}

/// Whether the first assignment has only been given this new name in course.toml.
bool is_first_renamed(Database& database, const AssignmentKey& key) {
    const auto old_name = first_value<std::string>(
        bound_statement(database, "SELECT name FROM assignments WHERE id = ?", first_assignment));
    return key.is_in_course_file && std::ranges::count(key.other_names, old_name) == 0;
}

} // namespace

Store Store::of_known_assignment(const AssignmentKey& key) const {
    Store store = *this;
    store.goes_by_case_ = key.goes_by_case;
    store.trusts_emulator_ = key.trusts_emulator;
    store.assignment_ = store.transact(Access::read, [&](Database& database) {
        const AssignmentId known = number_of(database, key.name);
        return known != 0                        ? known
               : is_first_renamed(database, key) ? first_assignment
                                                 : unknown_assignment;
    });
    return store;
}

Store Store::of_assignment(const AssignmentKey& key) const {
    Store store = of_known_assignment(key);
    const auto is_stored = [&](Database& database) { return number_of(database, key.name) != 0; };
    if (connection_->is_read_only || store.transact(Access::read, is_stored)) {
        return store;
    }
    store.assignment_ = store.transact(Access::write, [&](Database& database) {
        if (is_first_renamed(database, key)) {
            insert_row(database, "UPDATE OR IGNORE assignments SET name = ? WHERE id = ?", key.name,
                       first_assignment);
        } else {
            insert_row(database, "INSERT OR IGNORE INTO assignments (name) VALUES (?)", key.name);
        }
        return number_of(database, key.name);
    });
    return store;
}

std::string Store::rival_for_work(const AssignmentKey& key) const {
    if (!key.is_in_course_file || key.other_names.empty() ||
        of_known_assignment(key).assignment_ != unknown_assignment) {
        return "";
    }
    return Store(*this).assignments_with_work()[first_assignment];
}

Store Store::of_same_assignment(const Store& other) const {
    Store store = other;
    store.connection_ = connection_;
    return store;
}

Store Store::acting_as(std::string author) const {
    Store store = *this;
    store.author_ = std::move(author);
    return store;
}

Store Store::of_whole_course() const {
    Store store = *this;
    store.assignment_ = whole_course;
    return store;
}

std::map<AssignmentId, std::string> Store::assignments_with_work() {
    return transact(Access::read, [](Database& database) {
        std::map<AssignmentId, std::string> names;
        for_each_row({database, "SELECT id, name FROM assignments WHERE EXISTS (SELECT * FROM "
                                "submissions WHERE assignment = assignments.id)"},
                     [&](AssignmentId id, const std::string& name) { names[id] = name; });
        return names;
    });
}

AssignmentId Store::assignment_of(SubmissionId submission) {
    return transact(Access::read, [&](Database& database) {
        return first_value<AssignmentId>(bound_statement(
            database, "SELECT assignment FROM submissions WHERE id = ?", submission));
    });
}

} // namespace espgrade
