#include "harness/server/snapshot_keeper.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/server/forms.hpp"
#include "harness/server/live_settings.hpp"

namespace espgrade {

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

std::shared_ptr<const ClassPages> SnapshotKeeper::class_pages() const {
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
    std::error_code ignored;
    const fs::file_time_type written_at = fs::last_write_time(folder_ / course_file_name, ignored);
    const Revision revision = store_.revision();
    // A deadline passes, or a task's file is edited, without a trace in either.
    if (last && revision == last->revision && written_at == course_written_at_ &&
        Clock::now() - made_at_ < Seconds(60)) {
        return false;
    }
    Course course = last ? last->course : read_course_again(folder_, course_text_);
    if (last) {
        try {
            course = read_course_again(folder_, course_text_);
            set_trouble(course_trouble_, "");
        } catch (const InputError& error) {
            set_trouble(course_trouble_,
                        std::string("The earlier settings stay in force: ") + error.what());
        }
    }
    store_.convert_old_freeze(course.assignment.rubric);
    auto fresh = std::make_shared<const Snapshot>(std::move(course), revision, store_);
    set_trouble(ranking_trouble_, fresh->ranking_trouble);
    course_written_at_ = written_at;
    made_at_ = Clock::now();
    are_class_pages_stale_ = true;
    const std::scoped_lock lock(mutex_);
    latest_ = std::move(fresh);
    return true;
}

void SnapshotKeeper::refresh_class_pages() {
    const Clock::time_point start = Clock::now();
    if (!are_class_pages_stale_ || start < next_class_pages_) {
        return;
    }
    const std::shared_ptr<const Snapshot> snapshot = latest();
    const StaffLinks links{
        [](const std::string& student) { return "student?id=" + percent_encoded(student); },
        "copies/"};
    ClassFindings findings = findings_of(snapshot->site, folder_, snapshot->course, store_);
    const std::string table = class_table(snapshot->site, findings, links);
    auto fresh = std::make_shared<const ClassPages>(
        ClassPages{overview_page(snapshot->site, findings, links, table),
                   {"Students",
                    R"(<h1>Students</h1><div id="students" data-refresh="15">)" + table + "</div>"},
                   std::move(findings.flags)});
    are_class_pages_stale_ = false;
    next_class_pages_ = after(30 * (Clock::now() - start));
    const std::scoped_lock lock(mutex_);
    class_pages_ = std::move(fresh);
}

/// A student sees a verdict only once a snapshot has it, so a change is taken up at once. But a
/// large course's snapshot takes a core for a second. So each is followed by a rest of three times
/// its length, which may be put off until `most_rest_owed` has built up, as it does in a rush.
void SnapshotKeeper::keep_up(const std::stop_token& stop) {
    constexpr std::chrono::seconds most_rest_owed{30};
    Clock::time_point rested_at;
    for (Clock::time_point next; !stop.stop_requested() && !was_interrupted();
         std::this_thread::sleep_for(std::chrono::milliseconds(40))) {
        const Clock::time_point start = Clock::now();
        if (start < next) {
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
