// Who is in the course, and by what else each of them is known.
#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace espgrade {

enum class Completion : std::uint8_t { exam, colloquium };
template <> inline constexpr std::array enum_names<Completion>{"exam", "colloquium"};

/// What is not known is empty.
struct Person {
    std::string student; ///< Their one id in this course. It never changes.
    std::string id{};    ///< The university's, which may become known only later.
    std::string name{};
    std::string email{};
    std::string nickname{};
    std::optional<Completion> completion{};
    std::string canvas_id{};
    std::string moodle_id{}; ///< From the last worksheet. Moodle numbers each assignment anew.

    bool operator==(const Person&) const = default;
};

class Roster {
public:
    Roster() = default;
    explicit Roster(const std::vector<Person>& entries);
    /// A later entry for a student fills in, or replaces, the fields that it has.
    void add(const std::vector<Person>& entries);

    [[nodiscard]] const std::map<std::string, Person>& people() const { return people_; }
    /// For a student who is not listed, only the id is filled in.
    [[nodiscard]] Person person(const std::string& student) const;

    /// The students whom `text` may mean: an id, an e-mail address, Canvas's `name_id`, or a name
    /// in any order, letter case and accents.
    [[nodiscard]] std::set<std::string> matches(const std::string& text) const;
    /// Each stored name that now means exactly one student stays theirs, whoever joins later.
    void bind_names(const std::set<std::string>& stored_names);
    /// The student whom a stored name is bound to, or its one match, or else the name itself.
    [[nodiscard]] std::string resolve(const std::string& text) const;
    /// The students whom a row of another list may mean. Two ids are two people, whatever their
    /// names.
    [[nodiscard]] std::set<std::string> matches(const Person& row) const;
    /// Whether there is a roster, and it lacks this student.
    [[nodiscard]] bool is_stranger(const std::string& student) const {
        return !people_.empty() && !people_.contains(student);
    }
    [[nodiscard]] bool is_bound(const std::string& name) const { return bound_.contains(name); }

    bool operator==(const Roster&) const = default;

private:
    [[nodiscard]] std::set<std::string> under(const std::string& key) const;

    std::map<std::string, Person> people_;
    std::map<std::string, std::set<std::string>> index_;
    std::map<std::string, std::string> moodle_owners_;
    std::map<std::string, std::string> bound_;
};

/// Lower case, without accents, and with nothing but letters and digits.
std::string folded(std::string_view text);

} // namespace espgrade
