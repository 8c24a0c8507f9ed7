// Who is in the course, and by what else each of them is known.
#pragma once

#include "leaderboard/records/named_enum.hpp"
#include "leaderboard/records/team_history.hpp"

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

/// The instructor's word that two ids are one student.
struct Merge {
    std::string gone;
    std::string kept;
    ListReading decided;
};

class Roster {
public:
    Roster() = default;
    explicit Roster(const std::vector<Person>& entries);
    /// A later entry for a student fills in, or replaces, the fields that it has. A change of team
    /// holds for the submissions after the reading's last.
    void add(const std::vector<Person>& entries, ListReading reading = {});
    /// Keeps the teams that hold in this assignment. A student whom one of its own lists names goes
    /// by those alone. Call it once, after adding the stored lists and before the merges.
    void use_teams_of(std::int64_t assignment);
    /// That assignment if it has lists of its own, and 0 if its teams are the course's.
    [[nodiscard]] std::int64_t teams_of() const { return teams_of_; }
    /// Both ids stay known, so that new facts are stored under the id that they came with, and
    /// part again if the merge is withdrawn. Call it once, after adding the stored lists.
    void apply_merges(const std::vector<Merge>& merges);

    [[nodiscard]] const std::map<std::string, Person>& people() const { return people_; }
    /// For a student who is not listed, only the id is filled in.
    [[nodiscard]] Person person(const std::string& student) const;

    /// The students whom `text` may mean: an id, a login, an e-mail address, Canvas's `name_id`, or
    /// a name in any order, letter case and accents.
    [[nodiscard]] std::set<std::string> matches(const std::string& text) const;
    /// Each stored name that now means exactly one student stays theirs, whoever joins later.
    void bind_names(const std::set<std::string>& stored_names);
    /// The id that a stored name is bound to, or its one match, or else the name itself.
    [[nodiscard]] std::string id_before_merges(const std::string& text) const;
    [[nodiscard]] std::string resolve(const std::string& text) const {
        return after_merges(id_before_merges(text));
    }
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

    // A list may give a name the wrong id, and be withdrawn later. So a fact that came with a name
    // keeps that name beside the id, and a token or a private address keeps whom it was made for.

    /// What to store beside `id` for a fact that came with `text`. Empty if the id says it all.
    [[nodiscard]] std::string known_as(const std::string& id, const std::string& text) const;
    /// Whose such a fact is, before merges: `id`'s, unless no list in force calls it `known_as`.
    [[nodiscard]] std::string owner_of(const std::string& id, const std::string& known_as) const;
    /// The same after merges: the student whom the fact counts for today.
    [[nodiscard]] std::string current_owner(const std::string& id,
                                            const std::string& known_as) const {
        return after_merges(owner_of(id, known_as));
    }
    /// The id, the name and the e-mail address, a line each. Empty for an id that is not listed.
    [[nodiscard]] std::string holder_text(const std::string& id) const;
    /// Whether what was made for `id`, and given to that holder, still belongs to the holder.
    [[nodiscard]] bool is_holder(const std::string& id, const std::string& holder) const;

    /// The team that the id was in at that submission, or else the first that a list gave it.
    [[nodiscard]] std::string team_at(const std::string& id, std::int64_t submission) const {
        return teams_.team_at(id, submission);
    }
    /// Those who were in it at that submission.
    [[nodiscard]] std::set<std::string> members_of(std::string_view team,
                                                   std::int64_t submission = latest) const;
    /// Like members_of, but a course system may have dropped the name's punctuation.
    [[nodiscard]] std::set<std::string> members_for_folder(std::string_view name,
                                                           std::int64_t submission = latest) const;
    [[nodiscard]] const TeamHistory& teams() const { return teams_; }
    static constexpr std::int64_t latest = TeamHistory::latest;

    /// Whether both say the same of everyone, however many lists it took.
    bool operator==(const Roster& other) const;

private:
    [[nodiscard]] std::set<std::string> under(const std::string& key) const;
    void add_keys(const Person& entry);
    [[nodiscard]] bool knows_as(const std::string& id, const std::string& text) const;
    void merge_people(const std::string& gone, const std::string& kept);
    void refresh_teams();

    std::map<std::string, Person> people_;
    std::map<std::string, std::set<std::string>> index_;
    std::map<std::string, std::string> moodle_owners_;
    std::map<std::string, std::string> bound_;
    std::map<std::string, std::string> merged_;
    TeamHistory teams_;
    /// Merges come last, but teams need them in their places among these.
    std::vector<std::pair<ListedTeams, ListReading>> team_lists_;
    std::int64_t teams_of_ = 0;
};

/// A spreadsheet may save the id 1001 as 1001.0 or 1001,00.
std::string_view without_zero_fraction(std::string_view id);

/// Equal for two spellings of an id: spreadsheets drop leading zeros, and people change the case.
std::string id_key(std::string_view id);

/// What a hand-in goes by while Moodle hides its student's name.
std::string anonymous_name(std::string_view moodle_id);

/// Lower case, without accents, and with nothing but letters and digits.
std::string folded(std::string_view text);

} // namespace espgrade
