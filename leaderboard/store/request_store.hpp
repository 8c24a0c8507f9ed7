// Students' requests for a regrade, and the staff's answers. Neither changes any points.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

struct RegradeRequest {
    std::int64_t id = 0;
    AssignmentId assignment = first_assignment;
    std::string student;
    std::string known_as; ///< See Roster::known_as.
    std::string part;
    std::string text;
    UnixTime made_at = 0;
    std::string answer{};
    std::string answered_by{};
    std::optional<UnixTime> answered_at{}; ///< Empty while the request is open.
};

class RequestStore {
public:
    explicit RequestStore(Store& store) : store_(store) {}

    /// Returns false, and stores nothing, if the student has an open request for that part already.
    bool add(const RegradeRequest& request);
    /// Closes the request in the name of the store's author. Returns false unless it was open.
    bool answer(std::int64_t id, const std::string& text, UnixTime now);

    /// Those in the store's assignment that are stored under any of these names, oldest first.
    std::vector<RegradeRequest> of_student(const std::set<std::string>& names);
    /// Of the whole course, oldest first.
    std::vector<RegradeRequest> open();
    int count_open();

private:
    Store& store_;
};

} // namespace espgrade
