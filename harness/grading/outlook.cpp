#include "harness/grading/outlook.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <fmt/core.h>

namespace espgrade {

ExpectedPoints add_outlook(Result& result, const Rubric& rubric, double yardstick_speed,
                           const std::string& grading_device) {
    const Speed speed = speed_of(result.timing);
    const Setup& setup = result.machine.setup;
    const ExpectedPoints outlook{
        rate(speed, yardstick_speed, threshold_on(setup.device, rubric)), rubric,
        grading_device.empty() || !names_device(grading_device, setup.device) ||
            rubric.machines.size() > 1};
    std::vector<Note>& notes = result.feedback.notes;
    notes.insert(notes.begin(),
                 {NoteKind::speed, "efficiency", explain_efficiency(outlook.rated, rubric)});
    if (outlook.is_estimate) {
        result.feedback.add(
            NoteKind::speed, "estimate",
            fmt::format("The points are an estimate: what counts is the speed on {}.",
                        grading_device.empty() ? "the grading machine" : grading_device));
    }
    return outlook;
}

std::optional<RankAndBonus> place_in_field(const RatedSpeed& rated, const std::string& student,
                                           const Standings& standings) {
    if (standings.frozen_at || standings.machines.size() > 1) {
        return std::nullopt;
    }
    Field field(standings.rules);
    const auto own = std::ranges::find(standings.rows, student, &Standing::student);
    for (const Standing* row : standings.entrants()) {
        if (own == standings.rows.end() || row->entrant() != own->entrant()) {
            field.add(row->speed().value_or(Speed{}));
        }
    }
    return field.place_if_entered({.speeds = {rated}, .measurement = Measurement{rated.speed}});
}

} // namespace espgrade
