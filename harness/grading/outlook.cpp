#include "harness/grading/outlook.hpp"

#include "harness/support/text.hpp"
#include "leaderboard/rubric/ranking.hpp"

#include <fmt/core.h>

namespace espgrade {

ExpectedPoints add_outlook(Result& result, const Rubric& rubric, double yardstick_speed,
                           const std::string& grading_device) {
    const Speed speed = speed_of(result.timing);
    const Setup& setup = result.machine.setup;
    ExpectedPoints outlook{rate(speed, yardstick_speed, threshold_on(setup.device, rubric)), rubric,
                           grading_device.empty() || !names_device(grading_device, setup.device) ||
                               rubric.machines.size() > 1};
    std::vector<CaseTime> times = times_by_case(result.timing);
    for (CaseTime& time : times) {
        const auto row = std::ranges::find(result.cases, time.name, &CaseResult::name);
        time.yardstick_seconds = row != result.cases.end() ? row->yardstick_seconds.value_or(0) : 0;
    }
    outlook.rated.cases = std::make_shared<const std::vector<CaseTime>>(std::move(times));

    Words sentences;
    for (const Part& part : rubric.parts) {
        if (part.kind == PartKind::speed && part.most_points > 0) {
            sentences.push_back(explain_speed_points(part, outlook.rated, rubric.unit));
        }
    }
    std::vector<Note>& notes = result.feedback.notes;
    notes.insert(notes.begin(), {NoteKind::speed, "efficiency",
                                 sentences.empty() ? explain_speed(outlook.rated, rubric.unit) + '.'
                                                   : join(sentences, "\n")});
    if (outlook.is_estimate && !sentences.empty()) {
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

void add_points_for_cases(Result& result, const Rubric& rubric) {
    if (result.verdict == Verdict::accepted || !judges_student(result.verdict)) {
        return;
    }
    Words sentences;
    for (const Part& part : rubric.parts) {
        const CaseTally tally = tally_of(part, result.verdict, result.cases, result.waivers);
        if (part.kind == PartKind::correct && !tally.fails_as_a_whole) {
            sentences.push_back(fmt::format(
                "{} That earns {} {} points.", explain_cases(part, tally),
                out_of(round_points(part.most_points * tally.share), part.most_points), part.name));
        }
    }
    if (!sentences.empty()) {
        result.feedback.add(NoteKind::advice, "points_for_cases", join(sentences, "\n"));
    }
}

} // namespace espgrade
