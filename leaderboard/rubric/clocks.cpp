// Speeds by the host's clock and by the card's are never ranked against each other.
#include "leaderboard/rubric/standings_steps.hpp"

namespace espgrade {

std::vector<const Score*> contenders_of(const Standing& row, double least_share) {
    std::vector<const Score*> contenders;
    double best = 0;
    for (const Score& score : row.scores) {
        if (row.may_enter(score)) {
            contenders.push_back(&score);
            best = std::max(best, score.share());
        }
    }
    std::erase_if(contenders,
                  [&](const Score* score) { return score->share() < least_share * best; });
    return contenders;
}

std::vector<const Score*> contenders_by_other_clock(const Standing& row,
                                                    const Standings& standings) {
    constexpr double least_share = 0.9;
    std::vector<const Score*> contenders = contenders_of(row, least_share);
    std::erase_if(contenders,
                  [&](const Score* score) { return standings.has_ranking_clock(*score); });
    return contenders;
}

void choose_clocks(Standings& standings) {
    struct Support {
        int students = 0;
        SeriesId newest = 0;
    };
    std::map<std::vector<ClockKind>, Support> votes;
    for (const Standing& row : standings.rows) {
        if (const std::vector<const Score*> best = contenders_of(row, 1); !best.empty()) {
            Support& support = votes[best.front()->clocks];
            ++support.students;
            support.newest =
                std::max(support.newest, best.front()->measurement.value_or(Measurement{}).series);
        }
    }
    const auto winner = std::ranges::max_element(votes, {}, [](const auto& vote) {
        return std::pair(vote.second.students, vote.second.newest);
    });
    for (std::size_t i = 0; winner != votes.end() && i < standings.machines.size(); ++i) {
        standings.machines[i].clock = winner->first[i];
    }
}

} // namespace espgrade
