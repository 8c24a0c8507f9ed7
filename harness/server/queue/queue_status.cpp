#include "harness/server/queue/queue_status.hpp"

#include "harness/support/errors.hpp"
#include "leaderboard/records/feedback_json.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

bool write_queue_status(const fs::path& path, const QueueStatus& status) {
    try {
        write_file(path, json_text(Json::array({status.activity, status.machine, status.is_stalled,
                                                status.trouble, status.trouble_at, status.device,
                                                status.lacks_gpu})));
        return true;
    } catch (const MachineError&) {
        return false;
    }
}

QueueStatus read_queue_status(const fs::path& path) {
    const Json json = Json::parse(read_untrusted_file(path, mebibyte).value_or(""), nullptr, false);
    return json.is_array() ? QueueStatus{json.at(0), json.at(1), json.at(2), json.at(3),
                                         json.at(4), json.at(5), json.at(6)}
                           : QueueStatus{};
}

} // namespace espgrade
