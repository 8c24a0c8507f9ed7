#include "harness/server/snapshot_keeper.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/server/forms.hpp"
#include "harness/server/live_settings.hpp"
#include "leaderboard/site/course_pages.hpp"

namespace espgrade {

namespace {

bool has_opening_passed(const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.state.assignments, [](const AssignmentState& own) {
        return !own.is_visible_to(Reader::student) && own.assignment.rubric.is_open_at(unix_now());
    });
}

Page students_page_with(const std::string& title, const std::string& table) {
    return {title, "<h1>" + escaped(title) + R"(</h1><div id="students" data-refresh="15">)" +
                       table + "</div>"};
}

AllClassPages class_pages_of(const Snapshot& snapshot, const fs::path& folder) {
    const auto to_student = [](const std::string& query) {
        return [query](const std::string& student) {
            return "student?id=" + percent_encoded(student) + query;
        };
    };
    const bool has_several = snapshot.course.has_several();
    AllClassPages pages;
    std::vector<ClassFindings> all_findings;
    for (const AssignmentState& own : snapshot.state.assignments) {
        const std::string& name = own.assignment.name;
        const StaffLinks links{to_student(snapshot.query_for(own.assignment, '&')),
                               has_several ? "copies/" + name + '/' : "copies/"};
        const ClassFindings& findings = all_findings.emplace_back(findings_of(own, folder));
        const std::string table = class_table(snapshot.site_of(own), findings, links);
        pages[name] = {overview_page(snapshot.site_of(own), findings, links, table),
                       students_page_with(has_several ? "Students in " + name : "Students", table),
                       findings.flags};
    }
    if (has_several) {
        const CourseTotals& totals = snapshot.state.totals;
        const std::string table = totals_html(totals, to_student(""));
        pages[""] = {course_overview(
                         snapshot.course.title, totals, all_findings,
                         [](const std::string& name) { return "overview?assignment=" + name; },
                         table),
                     students_page_with("Students", table)};
    }
    return pages;
}

} // namespace

SnapshotKeeper::SnapshotKeeper(const fs::path& folder, Notify notify)
    : folder_(folder), notify_(std::move(notify)), store_(open_store(folder, notify_)) {
    store_.check_for_damage();
    refresh_snapshot();
    refresh_class_pages();
    thread_ = std::jthread([this](const std::stop_token& stop) { keep_up(stop); });
}

std::shared_ptr<const Snapshot> SnapshotKeeper::latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
}

void SnapshotKeeper::wait_for(Revision revision) const {
    std::unique_lock lock(mutex_);
    is_awaited_ = true;
    has_waiter_.notify_one();
    has_new_snapshot_.wait_for(lock, std::chrono::seconds(5),
                               [&] { return latest_->revision >= revision; });
}

std::shared_ptr<const AllClassPages> SnapshotKeeper::class_pages() const {
    const std::scoped_lock lock(mutex_);
    return class_pages_;
}

std::vector<std::string> SnapshotKeeper::troubles() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all{course_trouble_, store_trouble_, ranking_trouble_};
    std::erase(all, "");
    return all;
}

void SnapshotKeeper::set_trouble(std::string& trouble, const std::string& text) {
    if (!text.empty() && text != trouble) {
        notify_("warning: " + text);
    }
    const std::scoped_lock lock(mutex_);
    trouble = text;
}

bool SnapshotKeeper::refresh_snapshot() {
    const std::shared_ptr<const Snapshot> last = latest();
    SettingsStamp stamp = stamp_of_settings(folder_);
    const Revision revision = store_.revision();
    // A deadline passes, or a task's file is edited, without a trace in either.
    if (last && revision == last->revision && stamp == settings_stamp_ &&
        !has_opening_passed(*last) && Clock::now() - made_at_ < Seconds(60)) {
        return false;
    }
    Course course = last ? last->course : read_course_again(folder_, course_texts_);
    if (last) {
        try {
            course = read_course_again(folder_, course_texts_);
            set_trouble(course_trouble_, "");
        } catch (const InputError& error) {
            set_trouble(course_trouble_,
                        std::string("The earlier settings stay in force: ") + error.what());
        }
    }

    auto fresh = std::make_shared<const Snapshot>(std::move(course), revision, store_);
    set_trouble(ranking_trouble_, fresh->ranking_trouble);
    settings_stamp_ = std::move(stamp);
    made_at_ = Clock::now();
    are_class_pages_stale_ = true;
    if (last && !std::ranges::equal(last->course.assignments, fresh->course.assignments, {},
                                    &Assignment::name, &Assignment::name)) {
        next_class_pages_ = {};
    }
    const std::scoped_lock lock(mutex_);
    latest_ = std::move(fresh);
    has_new_snapshot_.notify_all();
    return true;
}

void SnapshotKeeper::refresh_class_pages() {
    const Clock::time_point start = Clock::now();
    if (!are_class_pages_stale_ || start < next_class_pages_) {
        return;
    }
    auto fresh = std::make_shared<const AllClassPages>(class_pages_of(*latest(), folder_));
    are_class_pages_stale_ = false;
    next_class_pages_ = after(30 * (Clock::now() - start));
    const std::scoped_lock lock(mutex_);
    class_pages_ = std::move(fresh);
}

/// Pauses between two looks at the course. A request that waits for a snapshot ends the pause
/// early, and the function then returns true.
bool SnapshotKeeper::pause_unless_awaited() {
    std::unique_lock lock(mutex_);
    has_waiter_.wait_for(lock, std::chrono::milliseconds(40), [&] { return is_awaited_; });
    return std::exchange(is_awaited_, false);
}

/// A student sees a verdict only once a snapshot has it, so a change is taken up at once. But a
/// large course's snapshot takes a core for a second. So each is followed by a rest of three times
/// its length, which may be put off until `most_rest_owed` has built up, as it does in a rush.
void SnapshotKeeper::keep_up(const std::stop_token& stop) {
    constexpr std::chrono::seconds most_rest_owed{30};
    Clock::time_point rested_at;
    bool is_awaited = false;
    for (Clock::time_point next; !stop.stop_requested() && !was_interrupted();
         is_awaited = pause_unless_awaited()) {
        const Clock::time_point start = Clock::now();
        if (start < next && !is_awaited) {
            continue;
        }
        try {
            if (refresh_snapshot()) {
                const Clock::duration length = Clock::now() - start;
                rested_at = std::max(rested_at, start) + length + 3 * length;
                next = std::max(rested_at - most_rest_owed, start + std::chrono::milliseconds(500));
            }
            refresh_class_pages();
            set_trouble(store_trouble_, "");
        } catch (const Interrupted&) {
            return;
        } catch (const std::exception& error) {
            set_trouble(store_trouble_,
                        std::string("The pages are not up to date: ") + error.what());
            next = after(Seconds(1));
        }
    }
}

} // namespace espgrade
