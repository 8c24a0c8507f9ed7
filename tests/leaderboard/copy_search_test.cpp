#include "leaderboard/records/copy_search.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

TEST(CopySearch, KeepsTheFormInWhichCoursesHaveStoredIt) {
    const char* stored =
        R"({"made_at": 5, "last_submission": 9, "pairs": [{"page": "1.html", "sides": [
        {"label": "a", "submission": 3, "percent": 80}, {"label": "b", "submission": 0, "percent": 70}]}]})";
    const CopySearch search = copy_search_from_json(Json::parse(stored));
    EXPECT_EQ(search.pairs.at(0).sides[1].percent, 70);
    EXPECT_EQ(nlohmann::json(copy_search_to_json(search)), nlohmann::json::parse(stored));
}

} // namespace
} // namespace espgrade
