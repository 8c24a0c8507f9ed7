#include "leaderboard/records/copy_search.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

Json copy_search_to_json(const CopySearch& search) {
    Json pairs = Json::array();
    for (const ClosePair& pair : search.pairs) {
        Json& entry = pairs.emplace_back(Json{{"page", pair.page}});
        for (const auto& [label, submission, percent] : pair.sides) {
            entry["sides"].push_back(
                {{"label", label}, {"submission", submission}, {"percent", percent}});
        }
    }
    return {
        {"made_at", search.made_at}, {"last_submission", search.last_submission}, {"pairs", pairs}};
}

CopySearch copy_search_from_json(const Json& json) {
    CopySearch search{json.at("made_at"), json.at("last_submission")};
    for (const Json& entry : json.at("pairs")) {
        const auto side = [&](std::size_t i) {
            const Json& work = entry.at("sides").at(i);
            return ComparedWork{work.at("label"), work.at("submission"), work.at("percent")};
        };
        search.pairs.push_back({{side(0), side(1)}, entry.at("page")});
    }
    return search;
}

} // namespace espgrade
