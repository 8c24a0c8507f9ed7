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
    std::string login{};
    std::string seminar{};
    std::optional<std::string> team{}; ///< An empty text says that they work alone.

    [[nodiscard]] const std::string& name_or_id() const { return name.empty() ? student : name; }
    /// Empty for one who works alone.
    [[nodiscard]] std::string team_name() const { return team.value_or(""); }
    bool operator==(const Person&) const = default;
};

/// When a list was read.
struct ListReading {
    std::int64_t last_submission = 0;
    std::int64_t time = 0;

    bool operator==(const ListReading&) const = default;
};

class Roster {
public:
    Roster() = default;
    explicit Roster(const std::vector<Person>& entries);
    /// A later entry for a student fills in, or replaces, the fields that it has. A change of team
    /// holds for the submissions after the reading's last.
    void add(const std::vector<Person>& entries, ListReading reading = {});
    /// Both ids stay known, so that new facts are stored under the id that they came with, and
    /// part again if the merge is withdrawn.
    void merge(const std::string& student, const std::string& into);

    [[nodiscard]] const std::map<std::string, Person>& people() const { return people_; }
    /// For a student who is not listed, only the id is filled in.
    [[nodiscard]] Person person(const std::string& student) const;

    /// The students whom `text` may mean: an id, a login, an e-mail address, Canvas's `name_id`, or
    /// a name in any order, letter case and accents.
    [[nodiscard]] std::set<std::string> matches(const std::string& text) const;
    /// Each stored name that now means exactly one student stays theirs, whoever joins later.
    void bind_names(const std::set<std::string>& stored_names);
    /// The student whom a stored name is bound to, or its one match, or else the name itself; in
    /// each case after_merges.
    [[nodiscard]] std::string resolve(const std::string& text) const;
    /// The id under which the student's work counts.
    [[nodiscard]] std::string after_merges(const std::string& student) const;
    /// The students whom a row of another list may mean. Two ids are two people, whatever their
    /// names.
    [[nodiscard]] std::set<std::string> matches(const Person& row) const;
    /// Whether there is a roster, and it lacks this student.
    [[nodiscard]] bool is_stranger(const std::string& student) const {
        return !people_.empty() && !people_.contains(after_merges(student));
    }
    [[nodiscard]] bool is_bound(const std::string& name) const { return bound_.contains(name); }

    /// The team that they were in at that submission, or else the first that a list gave them.
    [[nodiscard]] std::string team_at(const std::string& student, std::int64_t submission) const;
    /// Those who were in it at that submission.
    [[nodiscard]] std::set<std::string> members_of(std::string_view team,
                                                   std::int64_t submission = latest) const;
    /// Like members_of, but a course system may have dropped the name's punctuation.
    [[nodiscard]] std::set<std::string> members_for_folder(std::string_view name,
                                                           std::int64_t submission = latest) const;
    /// Whether they, or anyone who was or is in their team, have changed teams since.
    [[nodiscard]] bool has_team_changed(const std::string& student, std::int64_t since) const;
    static constexpr std::int64_t latest = INT64_MAX;

    bool operator==(const Roster&) const = default;

private:
    [[nodiscard]] std::set<std::string> under(const std::string& key) const;
    void add_keys(const Person& entry);

    std::map<std::string, Person> people_;
    std::map<std::string, std::set<std::string>> index_;
    std::map<std::string, std::string> moodle_owners_;
    std::map<std::string, std::string> bound_;
    std::map<std::string, std::string> merged_;
    /// By student: each change, with the team from then on.
    std::map<std::string, std::vector<std::pair<ListReading, std::string>>> team_changes_;
};

/// A spreadsheet may save the id 1001 as 1001.0 or 1001,00.
std::string_view without_zero_fraction(std::string_view id);

constexpr std::string_view team_key_start = "/team ";
/// Equal for two spellings of a team's name, and no student's id.
std::string team_key(std::string_view team);

/// What a hand-in goes by while Moodle hides its student's name.
std::string anonymous_name(std::string_view moodle_id);

/// Lower case, without accents, and with nothing but letters and digits.
std::string folded(std::string_view text);

} // namespace espgrade
