#include "leaderboard/rubric/standings.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <set>
#include <tuple>

namespace espgrade {
namespace {

using Rows = std::map<std::string, Standing>;

Standing& row_of(const std::string& student, Rows& rows, const History& history,
                 const Rubric& rubric) {
    const auto [row, is_new] = rows.try_emplace(student);
    if (is_new) {
        row->second.person = history.roster.person(student);
        row->second.deadlines = rubric.deadlines;
    }
    return row->second;
}

void apply_decision(const Decision& decision, Standing& row) {
    if (decision.kind == DecisionKind::extend) {
        // An extension never leaves a student worse off than the class.
        std::optional<UnixTime>& deadline = row.deadlines[decision.part];
        deadline = deadline ? std::optional(std::max(*deadline, decision.deadline)) : std::nullopt;
    } else if (decision.kind == DecisionKind::override_points) {
        row.overrides[decision.part] = decision;
    }
    row.is_excluded |= decision.kind == DecisionKind::exclude;
}

/// Handing in again never costs points, and an unjudged file is not taken for a failed one.
auto merit(const Score& score) {
    return std::tuple(score.has_verdict(Verdict::accepted), score.speed(),
                      score.has_verdict(Verdict::accepted) && !score.awaits_judgement,
                      !score.has_verdict(Verdict::missing), score.submission);
}

void consider(const Score& score, Standing& row) {
    const auto keep_better = [&](std::optional<Score>& kept, auto points) {
        if (!kept ||
            std::pair(points(score), merit(score)) > std::pair(points(*kept), merit(*kept))) {
            kept = score;
        }
    };
    const auto none = [](const Score&) { return 0; };
    keep_better(row.best, none);
    keep_better(row.taken[Part::working], [](const Score& one) { return one.working.value_or(0); });
    keep_better(row.taken[Part::efficient],
                [](const Score& one) { return one.efficient.value_or(0); });
    if (score.measurement && score.days_late[Part::bonus] == 0 && !row.is_excluded) {
        keep_better(row.taken[Part::bonus], none);
    }
    row.provisional |= score.awaits_judgement || score.lacks_time;
}

void add_earned_points(Standing& row) {
    const std::optional<Score>& working = row.taken[Part::working];
    const std::optional<Score>& efficient = row.taken[Part::efficient];
    row.earned[Part::working] = working ? working->working : 0;
    row.earned[Part::efficient] = efficient ? efficient->efficient : 0;
    if (row.earned[Part::efficient]) {
        row.earned[Part::bonus] = 0;
    }
}

/// Places each entrant in `field`. Once that is frozen, one whose speed has changed since is placed
/// against the others as they were, and moves none of them.
void rank_rows(const std::map<std::string, Speed>& field, Standings& standings,
               const Rubric& rubric) {
    std::vector<Speed> speeds;
    std::map<std::string_view, std::size_t> positions;
    for (const auto& [student, speed] : field) {
        positions[student] = speeds.size();
        speeds.push_back(speed);
        standings.fastest_speed = std::max(standings.fastest_speed, speed.gevals_per_second);
    }
    standings.tie_tolerance = tie_tolerance(speeds, rubric);
    const std::vector<Placing> placings = place(speeds, rubric);
    for (Standing& row : standings.rows) {
        const std::optional<Score>& entry = row.taken[Part::bonus];
        if (!entry) {
            continue;
        }
        const auto known = positions.find(row.student());
        const std::size_t own = known != positions.end() ? known->second : speeds.size();
        Placing placing;
        if (own < speeds.size() && speeds[own].gevals_per_second == entry->speed()) {
            placing = placings[own];
        } else {
            std::vector<Speed> changed = speeds;
            changed.resize(std::max(speeds.size(), own + 1));
            changed[own] = row.speed().value_or(Speed{});
            placing = place(changed, rubric)[own];
        }
        row.rank = placing.rank;
        row.ranked_speed = placing.gevals_per_second;
        row.earned[Part::bonus] =
            bonus_of(placing,
                     efficiency_share(entry->speeds, standings.venues,
                                      placing.gevals_per_second / entry->speed()),
                     rubric);
    }
}

void add_grade(const History& history, const Rubric& rubric, Standing& row) {
    if (const auto exam = history.exams.find(row.student()); exam != history.exams.end()) {
        row.exam = exam->second.back();
    }
    row.provisional &=
        !std::ranges::all_of(all_parts, [&](Part part) { return row.overrides[part].has_value(); });
    if (row.total() && !row.provisional) {
        row.grade = final_grade(row.points(Part::working).value_or(0) +
                                    row.points(Part::efficient).value_or(0),
                                row.points(Part::bonus).value_or(0), row.exam,
                                row.person.completion.value_or(Completion::exam), rubric);
    }
}

Venue venue_of(const Setup& setup, const History& history, const Decision* freeze,
               const Rubric& rubric) {
    Venue venue{setup};
    if (freeze != nullptr) {
        venue.yardstick_speed = freeze->field.yardstick_speeds.at(setup);
    } else if (const auto speeds = history.yardstick_speeds.find(setup);
               speeds != history.yardstick_speeds.end()) {
        venue.yardstick_speed = median(speeds->second);
    }
    venue.scale =
        efficiency_scale(threshold_on(setup.device, rubric), venue.yardstick_speed.value_or(0));
    return venue;
}

Rows scored_rows(const Scope& scope, std::span<const Venue> venues, const History& history,
                 const Rubric& rubric) {
    Rows rows;
    for (const auto& [student, person] : history.roster.people()) {
        row_of(student, rows, history, rubric);
    }
    for (const Decision& decision : history.decisions) {
        if (!decision.is_withdrawn && !decision.student.empty()) {
            apply_decision(decision, row_of(decision.student, rows, history, rubric));
        }
    }
    const bool has_old_venue = std::ranges::any_of(
        venues, [&](const Venue& venue) { return venue.setup.settings != scope.settings; });
    for (const SubmissionHistory& submission : history.submissions) {
        Standing& row = row_of(submission.student, rows, history, rubric);
        if (!submission.is_void) {
            const Score score = score_of(submission, venues, row.deadlines, rubric);
            consider(score, row);
            row.is_outdated |= score.result && !score.has_verdict(Verdict::missing) &&
                               (has_old_venue || score.result->setup.settings != scope.settings);
            row.provisional |= row.is_outdated;
        }
    }
    return rows;
}

} // namespace

std::optional<Verdict> Standing::verdict() const {
    if (!best) {
        return Verdict::missing;
    }
    return best->result ? std::optional(best->result->verdict) : std::nullopt;
}

std::optional<Speed> Standing::speed() const {
    const std::optional<Score>& shown = taken[Part::bonus] ? taken[Part::bonus] : best;
    return shown && shown->measurement ? std::optional(shown->measurement->speed) : std::nullopt;
}

std::optional<double> Standing::points(Part part) const {
    const std::optional<Decision>& ruling = overrides[part];
    return ruling ? ruling->points : earned[part];
}

std::optional<double> Standing::total() const {
    double sum = person.completion == Completion::colloquium ? 0 : exam.value_or(0);
    for (const Part part : all_parts) {
        const std::optional<double> own = points(part);
        if (!own) {
            return std::nullopt;
        }
        sum += *own;
    }
    return round_points(sum);
}

std::optional<double> Standings::yardstick_speed() const {
    double sum = 0;
    for (const Venue& venue : venues) {
        if (!venue.yardstick_speed) {
            return std::nullopt;
        }
        sum += *venue.yardstick_speed;
    }
    return sum;
}

std::string Standings::devices() const {
    std::string text;
    for (const Venue& venue : venues) {
        text += (text.empty() ? "" : " + ") + venue.setup.device;
    }
    return text;
}

Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric) {
    const Decision* freeze = history.freeze();
    const bool applies = freeze != nullptr &&
                         freeze->field.yardstick_speeds.size() == scope.setups.size() &&
                         std::ranges::all_of(scope.setups, [&](const Setup& setup) {
                             return freeze->field.yardstick_speeds.contains(setup);
                         });
    Standings standings;
    for (const Setup& setup : scope.setups) {
        standings.venues.push_back(venue_of(setup, history, applies ? freeze : nullptr, rubric));
    }
    for (auto& [student, row] : scored_rows(scope, standings.venues, history, rubric)) {
        add_earned_points(row);
        standings.rows.push_back(std::move(row));
    }
    standings.frozen_at = freeze != nullptr ? std::optional(freeze->made_at) : std::nullopt;
    rank_rows(applies ? freeze->field.entrants : field_of(standings).entrants, standings, rubric);
    for (Standing& row : standings.rows) {
        add_grade(history, rubric, row);
    }
    std::ranges::stable_sort(standings.rows, {}, [](const Standing& row) {
        return std::tuple(!row.rank, row.rank, -row.ranked_speed.value_or(0),
                          row.verdict() != Verdict::accepted);
    });
    return standings;
}

Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric) {
    return standings_in(Scope{{setup}, setup.settings}, history, rubric);
}

FrozenField field_of(const Standings& standings) {
    FrozenField field;
    for (const Venue& venue : standings.venues) {
        field.yardstick_speeds[venue.setup] = venue.yardstick_speed.value_or(0);
    }
    for (const Standing& row : standings.rows) {
        if (row.taken[Part::bonus]) {
            field.entrants[row.student()] = row.speed().value_or(Speed{});
        }
    }
    return field;
}

} // namespace espgrade
