#include "leaderboard/records/copy_search.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ComparedWork, label, submission, percent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClosePair, page, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CopySearch, made_at, last_submission, pairs)

Json copy_search_to_json(const CopySearch& search) { return nlohmann::json(search); }

CopySearch copy_search_from_json(const Json& json) {
    return nlohmann::json(json).get<CopySearch>();
}

} // namespace espgrade
