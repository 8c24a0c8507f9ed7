#include "leaderboard/rubric/standings_steps.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <tuple>

namespace espgrade {
namespace {

bool extends_bonus(const Decision& decision) {
    return decision.kind == DecisionKind::extend && decision.part == Part::bonus;
}

bool bears_on_entry(const Decision& decision) {
    return extends_bonus(decision) || decision.kind == DecisionKind::exclude ||
           decision.kind == DecisionKind::void_submission || decision.kind == DecisionKind::waive ||
           decision.kind == DecisionKind::merge || decision.kind == DecisionKind::drop;
}

std::set<std::string> concerned_by(const Decision& decision, const History& history) {
    const SubmissionHistory* submission = history.submission(decision.submission);
    return submission != nullptr
               ? submission->students()
               : std::set{decision.student, history.roster.resolve(decision.merged)};
}

std::string entrant_of(const FrozenEntry& entry, const History& history) {
    const SubmissionHistory* submission = history.submission(entry.submission);
    return submission != nullptr ? submission->entrant() : entry.student;
}

/// Each member of a team has an entry, and the team's first stands for all.
std::vector<std::pair<std::string, Speed>> frozen_entrants(const FrozenField& field,
                                                           const History& history) {
    std::vector<std::pair<std::string, Speed>> entrants;
    std::set<std::string> teams;
    for (const FrozenEntry& entry : field.entries) {
        const std::string entrant = entrant_of(entry, history);
        if (entrant == entry.student || teams.insert(entrant).second) {
            entrants.emplace_back(entrant, entry.speed);
        }
    }
    return entrants;
}

class FrozenRanking {
public:
    FrozenRanking(const Decision& freeze, const History& history, const PlacedField& placed)
        : field_(freeze.field), placed_(placed) {
        for (std::size_t i = 0; i < field_.entries.size(); ++i) {
            positions_[field_.entries[i].student].push_back(i);
            entrants_[field_.entries[i].student].insert(entrant_of(field_.entries[i], history));
        }
        std::set<DecisionId> withdrawn_before;
        for (const Decision& decision : history.decisions) {
            withdrawn_before.insert(decision.id < freeze.id ? decision.withdraws : 0);
        }
        for (const Decision& decision : history.decisions) {
            const bool held_then =
                decision.id < freeze.id && !withdrawn_before.contains(decision.id);
            if (bears_on_entry(decision) && held_then == decision.is_withdrawn) {
                decided_since_.merge(concerned_by(decision, history));
            }
            if (extends_bonus(decision) && (held_then || !decision.is_withdrawn)) {
                (decision.is_withdrawn ? extension_lost_ : extended_).insert(decision.student);
            }
        }
    }

    void rank(Standing& row, const Standings& standings) {
        // There are several if a roster has since shown that two entrants are one student.
        const std::vector<std::size_t>& own = positions_[row.student()];
        std::vector<std::pair<const Score*, RankAndBonus>> choices;
        for (const std::size_t i : own) {
            const auto entry = std::ranges::find_if(row.scores, [&](const Score& score) {
                const SubmissionId frozen = field_.entries[i].submission;
                return (frozen == 0 ? score.submission <= field_.last_submission
                                    : score.submission == frozen) &&
                       score.speed() == field_.entries[i].speed.value &&
                       is_still_allowed(row, score);
            });
            if (entry != row.scores.end()) {
                const std::optional<RankAndBonus>& kept = field_.entries[i].place;
                choices.emplace_back(&*entry, kept ? *kept : placed_.place_of(*entry));
            }
        }
        const bool is_reopened =
            decided_since_.contains(row.student()) || (choices.empty() && !own.empty());
        const bool keeps_entry = !choices.empty();
        for (const Score& score : row.scores) {
            // What lost to the frozen entry then must not beat it now, under changed thresholds.
            const bool is_new = score.newest_result > field_.last_result;
            const bool is_unchanged_rival =
                keeps_entry && score.speed() <= choices.front().first->speed();
            const bool is_offered = is_new || (is_reopened && !is_unchanged_rival);
            if (!is_offered || !may_enter(row, score, own)) {
                continue;
            }
            if (standings.has_ranking_clock(score)) {
                choices.emplace_back(&score, placed_.place_of(score, entrants_[row.student()]));
            } else {
                row.awaits_clock |=
                    std::ranges::count(contenders_by_other_clock(row, standings), &score) > 0;
            }
        }
        const auto best = std::ranges::max_element(choices, {}, [](const auto& choice) {
            return std::tuple(choice.second.bonus, -choice.second.rank, choice.first->speed());
        });
        if (best != choices.end()) {
            row.enter(*best->first, best->second);
        }
    }

private:
    /// For a frozen entry, which was on time by the deadline of that day.
    [[nodiscard]] bool is_still_allowed(const Standing& row, const Score& score) const {
        return extension_lost_.contains(row.student()) ? row.may_enter(score)
                                                       : score.measurement && !row.is_excluded;
    }

    /// A file that came after the freeze enters only at the instructor's word.
    [[nodiscard]] bool may_enter(const Standing& row, const Score& score,
                                 const std::vector<std::size_t>& own) const {
        const auto submission_at = [&](std::size_t i) { return field_.entries[i].submission; };
        if (std::ranges::find(own, score.submission, submission_at) != own.end()) {
            return is_still_allowed(row, score);
        }
        return row.may_enter(score) && (score.submission <= field_.last_submission ||
                                        score.is_regraded || extended_.contains(row.student()));
    }

    const FrozenField& field_;
    const PlacedField& placed_;
    std::map<std::string, std::set<std::string>> entrants_; ///< By student, as are the positions.
    std::map<std::string, std::vector<std::size_t>> positions_;
    std::set<std::string> decided_since_;
    std::set<std::string> extended_;
    std::set<std::string> extension_lost_;
};

} // namespace

FrozenField field_of(const Standings& standings, const History& history) {
    FrozenField field{.knows_bursts = true, .rules = standings.rules};
    for (const GradingMachine& grading_machine : standings.machines) {
        field.yardstick_speeds[grading_machine.setup] = grading_machine.yardstick_speed.value_or(0);
        if (grading_machine.clock == ClockKind::card) {
            field.card_clocks.insert(grading_machine.setup);
        }
    }
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.taken[Part::bonus]) {
            field.entries.push_back(
                {row.student(), entry->measured(),
                 RankAndBonus{row.rank.value_or(0), row.ranked_speed.value_or(0),
                              row.earned[Part::bonus].value_or(0)},
                 entry->submission});
        }
    }
    for (const SubmissionHistory& submission : history.submissions) {
        field.last_submission = submission.id;
        for (const ResultSummary& result : submission.results) {
            field.last_result = std::max(field.last_result, result.id);
        }
    }
    return field;
}

void rank_frozen_field(const Decision& freeze, const History& history, Standings& standings) {
    standings.rules.follows_fastest = false; // For a freeze that has stored no rules.
    standings.rules = freeze.field.rules.value_or(standings.rules);
    if (freeze.field.entries.empty()) {
        choose_clocks(standings);
    }
    const PlacedField placed(frozen_entrants(freeze.field, history), standings.rules);
    standings.fastest_speed = placed.fastest();
    standings.tie_tolerance = placed.tolerance();
    FrozenRanking ranking(freeze, history, placed);
    for (Standing& row : standings.rows) {
        ranking.rank(row, standings);
    }
}

} // namespace espgrade
