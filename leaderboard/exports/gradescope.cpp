#include "leaderboard/exports/gradescope.hpp"

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/result_view.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

std::string gradescope_results(const Standing& row, const Standings& standings,
                               const Rubric& rubric, ExportPart exported, const Result& result) {
    Json json{{"output", result_text(without_flags(result), Colour::off)},
              {"output_format", "text"},
              {"tests", Json::array()},
              {"leaderboard", Json::array()}};
    const std::optional<double> score = points_so_far(row, exported);
    if (score) {
        json["score"] = *score;
    }
    const std::vector<PointsLine> lines = explain_points(row, standings, rubric);
    for (const Part part : {Part::working, Part::efficient}) {
        Json test{{"name", name_of(part)},
                  {"output", lines.at(static_cast<std::size_t>(part)).reason},
                  {"visibility", "visible"}};
        if (score) {
            test["score"] = row.points(part).value_or(0);
            test["max_score"] = rubric.most_points(part);
            test["status"] = row.points(part) > 0 ? "passed" : "failed";
        }
        json["tests"].push_back(test);
    }
    if (const std::optional<Speed> speed = row.speed()) {
        json["leaderboard"].push_back(
            {{"name", "Gevals/s"}, {"value", speed->gevals_per_second}, {"order", "desc"}});
    }
    return json_text(json, 2) + '\n';
}

} // namespace espgrade
