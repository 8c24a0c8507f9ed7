// The ranking after a freeze: the stored table, with the amendments that came since.
#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/rubric/standings_steps.hpp"

#include <tuple>

namespace espgrade {
namespace {

/// What decisions have changed since the freeze. Each is a set of students.
struct Amendments {
    std::set<std::string> reopened;       ///< Their entry is chosen anew.
    std::set<std::string> extended;       ///< Their later files may enter.
    std::set<std::string> extension_lost; ///< Their frozen entry may have become late.
};

Amendments amendments_to(const Decision& freeze, const History& history,
                         std::span<const Part> parts) {
    const auto extends_contest = [&](const Decision& decision) {
        return decision.kind == DecisionKind::extend &&
               std::ranges::any_of(parts, [&](const Part& part) {
                   return part.kind == PartKind::contest && part.name == decision.part;
               });
    };
    constexpr std::array kinds_that_reopen{DecisionKind::exclude, DecisionKind::void_submission,
                                           DecisionKind::waive, DecisionKind::merge,
                                           DecisionKind::drop};
    std::set<DecisionId> withdrawn_since;
    for (const Decision& decision : history.decisions) {
        withdrawn_since.insert(decision.id > freeze.id ? decision.withdraws : 0);
    }
    Amendments amendments;
    for (const Decision& decision : history.decisions) {
        const bool amends = decision.id > freeze.id ? !decision.is_withdrawn
                                                    : withdrawn_since.contains(decision.id);
        if (extends_contest(decision) && (amends || !decision.is_withdrawn)) {
            (decision.is_withdrawn ? amendments.extension_lost : amendments.extended)
                .insert(decision.student);
        }
        if (amends && (extends_contest(decision) ||
                       std::ranges::count(kinds_that_reopen, decision.kind) > 0)) {
            const SubmissionHistory* submission = history.submission(decision.submission);
            amendments.reopened.merge(
                submission != nullptr
                    ? submission->students()
                    : std::set{decision.student, history.roster.resolve(decision.merged)});
        }
    }
    return amendments;
}

class FrozenRanking {
public:
    FrozenRanking(const Decision& freeze, const History& history, const Standings& standings)
        : frozen_(freeze.field), amendments_(amendments_to(freeze, history, standings.parts)),
          field_(frozen_.rules) {
        for (const FrozenEntry& entry : frozen_.entries) {
            const SubmissionHistory* submission = history.submission(entry.submission);
            const std::string entrant =
                submission != nullptr ? submission->entrant() : entry.student;
            own_[entry.student].entries.push_back(&entry);
            own_[entry.student].entrants.insert(entrant);
            // Each member of a team has a row, but the team is in the field once.
            if (std::vector<Speed>& speeds = speeds_[entrant];
                speeds.empty() || entrant == entry.student) {
                speeds.push_back(entry.speed);
                field_.add(entry.speed);
            }
        }
    }

    [[nodiscard]] const Field& field() const { return field_; }

    void rank(Standing& row, const Standings& standings) {
        const OwnRows& own = own_[row.student()];
        std::vector<std::pair<const Score*, RankAndBonus>> choices;
        for (const FrozenEntry* entry : own.entries) {
            const auto score = std::ranges::find(row.scores, entry->submission, &Score::submission);
            if (score != row.scores.end() && score->speed() == entry->speed.value &&
                may_enter(row, *score)) {
                choices.emplace_back(&*score, entry->place);
            }
        }
        const bool is_reopened = amendments_.reopened.contains(row.student()) ||
                                 (choices.empty() && !own.entries.empty());
        // A submission that lost to the frozen entry must not beat it under changed thresholds.
        const double speed_to_beat = choices.empty() ? -1 : choices.front().first->speed();
        for (const Score& score : row.scores) {
            const bool is_new = score.newest_result > frozen_.last_result;
            const bool is_offered = is_new || (is_reopened && score.speed() > speed_to_beat);
            if (!is_offered || !may_enter(row, score)) {
                continue;
            }
            if (standings.has_ranking_clock(score)) {
                choices.emplace_back(&score, new_place(score, own));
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
    /// A student has several rows if a roster has since shown that two entrants are one person.
    struct OwnRows {
        std::vector<const FrozenEntry*> entries;
        std::set<std::string> entrants;
    };

    /// A frozen entry was on time by the deadline of that day, and stays so if the deadline moves.
    /// A file that came after the freeze enters only by a regrade or an extension.
    bool may_enter(const Standing& row, const Score& score) {
        const std::string& student = row.student();
        if (std::ranges::count(own_[student].entries, score.submission, &FrozenEntry::submission) >
            0) {
            return amendments_.extension_lost.contains(student)
                       ? row.may_enter(score)
                       : score.measurement && !row.is_excluded;
        }
        return row.may_enter(score) &&
               (score.submission <= frozen_.last_submission || score.is_regraded ||
                amendments_.extended.contains(student));
    }

    RankAndBonus new_place(const Score& score, const OwnRows& own) {
        // A student who has since joined a team shares its frozen entry.
        if (own.entries.empty() &&
            std::ranges::count(speeds_[score.entrant], score.speed(), &Speed::value) > 0) {
            return field_.place_of(score);
        }
        std::vector<Speed> replaced;
        for (const std::string& entrant : own.entrants) {
            std::ranges::copy(speeds_[entrant], std::back_inserter(replaced));
        }
        return field_.place_if_entered(score, replaced);
    }

    const FrozenField& frozen_;
    Amendments amendments_;
    Field field_;
    std::map<std::string, std::vector<Speed>> speeds_; ///< By entrant.
    std::map<std::string, OwnRows> own_;               ///< By student.
};

} // namespace

FrozenField field_of(const Standings& standings, const History& history) {
    FrozenField field{.rules = standings.rules};
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.entry) {
            field.entries.push_back(
                {row.student(), entry->measured(),
                 RankAndBonus{row.rank.value_or(0), row.ranked_speed.value_or(0),
                              row.earned(PartKind::contest).value_or(0)},
                 entry->submission});
        }
    }
    for (const auto& [setup, yardstick_speed, scale, clock] : standings.machines) {
        field.machines[setup] = {yardstick_speed.value_or(0), clock,
                                 !field.entries.empty() && clock == ClockKind::host &&
                                     !history.is_cpu(setup)};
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
    standings.rules = freeze.field.rules;
    if (freeze.field.entries.empty()) {
        choose_clocks(standings);
    }
    FrozenRanking ranking(freeze, history, standings);
    standings.fastest_speed = ranking.field().fastest();
    standings.tie_tolerance = ranking.field().tolerance();
    for (Standing& row : standings.rows) {
        ranking.rank(row, standings);
    }
}

} // namespace espgrade
