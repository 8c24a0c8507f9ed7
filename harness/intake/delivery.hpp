// From what `grade` is given to submissions with their students and times. Nothing is stored.
#pragma once

#include "harness/intake/hand_ins.hpp"
#include "leaderboard/records/history.hpp"

namespace espgrade {

struct DeliveryOptions {
    std::vector<fs::path> paths;
    std::string pattern;
    std::string submitted_at; ///< A time, or "mtime".
    fs::path times;
    std::string round; ///< The part whose deadline Canvas's files without LATE met.
    bool correct_times = false;
    std::string student; ///< Whose all the paths are, if their names do not say.
};

struct Delivery {
    std::vector<Submission> submissions;
    std::vector<std::string> origins; ///< One for each submission.
    /// Where a file's owner is ambiguous: one submission without sources for each possible owner.
    std::vector<Submission> unclaimed;
    /// The people on a Moodle worksheet who handed something in.
    std::vector<Person> people;
    std::vector<std::string> remarks; ///< What was skipped or unmatched.
    /// The students whose time of hand-in is unknown, though the course has deadlines. A file that
    /// Canvas marks as late is not among them: it is graded, and its points wait for its time.
    std::vector<std::string> lacking_times;
};

/// Adds a remark if there are any. read_delivery has done so.
void warn_of_future_times(Delivery& delivery);

/// Throws an InputError.
Delivery read_delivery(const DeliveryOptions& options, const Assignment& assignment,
                       const std::string& encoding, const History& history);

} // namespace espgrade
