// What students have typed into the site's editor.
//
// Each visit to the editor saves to a draft of its own. So a second tab, or a second computer, can
// never overwrite the first one's work, and nothing has to be merged.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

using DraftId = std::int64_t;

/// For each student and assignment. A further draft ends the one that was saved longest ago.
constexpr int most_drafts = 30;

struct Draft {
    DraftId id = 0;
    std::string student;
    std::string known_as;         ///< See Roster::known_as.
    std::int64_t saved_at_ms = 0; ///< Unix time in milliseconds.

    [[nodiscard]] UnixTime saved_at() const { return saved_at_ms / 1000; }
};

struct DraftSave {
    AssignmentId assignment = first_assignment;
    Draft draft;       ///< Its id is not used.
    std::string visit; ///< The same for all saves of one page.
    int number = 0;    ///< Counts that page's saves, so that one which comes late changes nothing.
    Sources files;
};

class DraftStore {
public:
    explicit DraftStore(Store& store) : store_(store) {}

    /// Stores all in one transaction, and returns each one's id.
    std::vector<DraftId> save(std::span<const DraftSave* const> saves);
    /// The drafts in the store's assignment that are stored under any of these names, newest first.
    std::vector<Draft> of_student(const std::set<std::string>& names);
    /// Empty if there is no such draft.
    Sources files(DraftId id);

private:
    Store& store_;
};

} // namespace espgrade
