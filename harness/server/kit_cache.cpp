#include "harness/server/kit_cache.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/starter_kit.hpp"
#include "harness/intake/file_tree.hpp"
#include "harness/server/http/message.hpp"
#include "harness/support/digest.hpp"
#include "harness/task/generated_code.hpp"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

namespace espgrade {
namespace {

std::string digest_of_kit(const AssignmentState& own, const fs::path& folder) {
    const Assignment& assignment = own.assignment;
    const GradingMachine& machine = own.standings.machines.front();
    return digest_of(Words{settings_digest(assignment), assignment_sheet(own.course, assignment),
                           public_course_text(folder, own.course, assignment), machine.setup.device,
                           machine.yardstick_speed ? "timed" : ""} +
                     mapped(all_skeletons(*assignment.task, assignment.form()), &SourceFile::text));
}

std::string zipped_kit(const AssignmentState& own, const fs::path& folder, const Notify& notify) {
    std::vector<std::pair<std::string, std::string>> files;
    for (auto& [name, content] : starter_kit(own, folder, notify)) {
        files.emplace_back(own.assignment.name + '/' + name, std::move(content));
    }
    return zipped(files);
}

} // namespace

std::shared_ptr<const std::string> KitCache::zip_of(const AssignmentState& own,
                                                    const fs::path& folder, const Notify& notify) {
    // Those who wait here hold threads that hand-ins need too.
    constexpr int most_waiting = 12;
    const absl::Cleanup leave = [&] { --waiting_; };
    if (++waiting_ > most_waiting) {
        throw Refusal(HttpStatus::unavailable,
                      "The starter kit is being made; try again in a moment.", 5);
    }
    const std::scoped_lock lock(mutex_);
    try {
        Kit& kit = kits_[own.assignment.name];
        if (std::string digest = digest_of_kit(own, folder); digest != kit.digest) {
            kit.zip = std::make_shared<const std::string>(zipped_kit(own, folder, notify));
            kit.digest = std::move(digest);
        }
        return kit.zip;
    } catch (const std::exception& error) {
        // The cause may quote the task's code, so it goes to the log alone.
        notify(fmt::format("The starter kit of {} cannot be made: {}", own.assignment.name,
                           error.what()));
        throw Refusal(HttpStatus::unavailable,
                      "The server could not make the starter kit; tell your instructor.", 60);
    }
}

} // namespace espgrade
