#include "harness/server/queue/queue_status.hpp"

#include "harness/support/errors.hpp"
#include "leaderboard/records/feedback_json.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

bool write_queue_status(const fs::path& path, const QueueStatus& status) {
    try {
        write_file(path, json_text(Json::array({status.activity, status.machine, status.is_stalled,
                                                status.trouble, status.trouble_at, status.devices,
                                                status.lacks_gpu, status.stalled_assignments})));
        return true;
    } catch (const MachineError&) {
        return false;
    }
}

QueueStatus read_queue_status(const fs::path& path) {
    const Json json = Json::parse(read_untrusted_file(path, mebibyte).value_or(""), nullptr, false);
    return json.is_array() ? QueueStatus{json.at(0), json.at(1), json.at(2), json.at(3),
                                         json.at(4), json.at(5), json.at(6), json.at(7)}
                           : QueueStatus{};
}

void write_settings_beside(const fs::path& status_file, const CourseTexts& texts) {
    write_file(status_file.parent_path() / "settings", json_text(texts));
}

CourseTexts read_settings_beside(const fs::path& status_file) {
    return Json::parse(read_file(status_file.parent_path() / "settings", 1024 * mebibyte));
}

} // namespace espgrade
