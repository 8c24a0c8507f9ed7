// The instructor's decisions, in words. All of it is printable.
#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/rubric/rubric.hpp"
#include <span>

namespace espgrade {

struct DecisionWords {
    std::string name; ///< "decision 3 (withdrawn)"
    std::string time;
    std::string effect;
    std::string reason;
    // Only staff get these.
    std::string made_by{};
    DecisionId withdrawable = 0; ///< Its number, if it can still be withdrawn.
    std::string student{};       ///< Whom it is about, if anyone. It is not made printable.
};

/// What the student may read: no note, no comment, and no reason that may speak of someone else.
std::vector<DecisionWords> decisions_for(const std::string& student, const History& history,
                                         const Calendar& calendar);
std::string decisions_text(const std::vector<DecisionWords>& decisions);

/// A remark is about one assignment, or about the whole course.
enum class RemarksOf : std::uint8_t { assignment, course, both };

/// The notes, or the comments, that are in force: each with its date.
std::vector<std::string> remarks_on(const std::string& student, DecisionKind kind,
                                    const History& history, const Calendar& calendar,
                                    RemarksOf which = RemarksOf::both);

using AssignmentNames = std::map<AssignmentId, std::string>;

/// One entry for each, with the number that `withdraw` takes. `names` may be
/// empty.
std::vector<DecisionWords> words_for_staff(std::span<const Decision> decisions,
                                           std::span<const Import> imports,
                                           const AssignmentNames& names, const Calendar& calendar);

/// "the working deadline of s1 is 2027-03-01 23:59:59 CET"
std::string describe(const Decision& decision, const Calendar& calendar);

} // namespace espgrade
