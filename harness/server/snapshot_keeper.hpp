#pragma once

#include "harness/server/live_settings.hpp"
#include "harness/server/snapshot.hpp"
#include "harness/support/file_lock.hpp"
#include "leaderboard/site/overview.hpp"

#include <condition_variable>
#include <thread>

namespace espgrade {

/// They take every student's result to make, so they may lag behind the snapshot.
struct ClassPages {
    Page overview;
    Page students;
    ReviewFlags flags{};
};
/// By the assignment's name. Those of a course of several as a whole have an empty name.
using AllClassPages = std::map<std::string, ClassPages>;

/// Makes a new snapshot in the background, whenever the database or the settings have changed. Any
/// thread may call.
class SnapshotKeeper {
public:
    /// Makes the first one, or throws.
    SnapshotKeeper(const fs::path& folder, Notify notify);

    [[nodiscard]] std::shared_ptr<const Snapshot> latest() const;
    /// Returns once latest() has that revision, or after a few seconds. So whoever has just stored
    /// something finds it on the next page.
    void wait_for(Revision revision) const;
    [[nodiscard]] std::shared_ptr<const AllClassPages> class_pages() const;
    /// What keeps the snapshot or the ranking from being up to date.
    [[nodiscard]] std::vector<std::string> troubles() const;

private:
    void keep_up(const std::stop_token& stop);
    bool pause_unless_awaited();
    /// False if nothing has changed.
    bool refresh_snapshot();
    void refresh_class_pages();
    void set_trouble(std::string& trouble, const std::string& text);

    fs::path folder_;
    Notify notify_;
    Store store_;
    SettingsStamp settings_stamp_;
    CourseTexts course_texts_;
    Clock::time_point made_at_;
    Clock::time_point next_class_pages_;
    bool are_class_pages_stale_ = true;

    mutable bool is_awaited_ = false; ///< The next snapshot is made without a rest.
    mutable std::condition_variable has_waiter_;
    mutable std::condition_variable has_new_snapshot_;
    mutable std::mutex mutex_;
    std::shared_ptr<const Snapshot> latest_;
    std::shared_ptr<const AllClassPages> class_pages_;
    std::string course_trouble_;
    std::string store_trouble_;
    std::string ranking_trouble_;

    std::jthread thread_;
};

} // namespace espgrade
