#include "leaderboard/rubric/standings.hpp"

#include "leaderboard/rubric/ranking.hpp"

#include <set>
#include <tuple>

namespace espgrade {
namespace {

bool is_final_in(const Setup& setup, const ResultSummary& result) {
    return result.verdict == Verdict::missing ||
           (result.setup == setup && result.target != Target::emulated &&
            judges_student(result.verdict));
}

/// Null if the submission has no result at all.
const ResultSummary* counting_result(const Setup& setup, const SubmissionHistory& submission) {
    const auto best = std::ranges::max_element(submission.results, {}, [&](const auto& result) {
        return std::tuple(is_final_in(setup, result), judges_student(result.verdict),
                          result.target != Target::emulated, result.id);
    });
    return best == submission.results.end() ? nullptr : &*best;
}

/// What one submission earns by itself, which leaves out the bonus of one that has a speed.
Standing standing_of(const SubmissionHistory& submission, const Standings& context,
                     const Rubric& rubric) {
    Standing row;
    row.student = submission.student;
    row.submission = submission.id;
    const ResultSummary* result = counting_result(context.setup, submission);
    row.provisional = result == nullptr || !is_final_in(context.setup, *result);
    if (result == nullptr) {
        return row;
    }
    row.result = result->id;
    row.verdict = result->verdict;
    if (judges_student(result->verdict)) {
        row.working = result->verdict == Verdict::accepted ? rubric.working_points : 0;
    }
    if (row.provisional) {
        return row;
    }
    row.efficient = 0;
    row.bonus = 0;
    if (result->measurement && context.yardstick_speed) {
        row.measurement = result->measurement;
        const double share = efficiency_scale(rubric, *context.yardstick_speed)
                                 .share_at(result->measurement->speed.gevals_per_second);
        row.efficient = round_points(rubric.efficient_points * share);
    }
    return row;
}

/// Handing in again never costs points, and an unjudged file is not taken for a failed one.
auto merit(const Standing& row) {
    return std::tuple(row.verdict == Verdict::accepted,
                      row.measurement ? row.measurement->speed.gevals_per_second : 0,
                      row.verdict != Verdict::missing, row.submission);
}

void rank_rows(Standings& standings, const Rubric& rubric) {
    std::vector<Standing*> entrants;
    std::vector<Speed> speeds;
    for (Standing& row : standings.rows) {
        if (row.measurement) {
            entrants.push_back(&row);
            speeds.push_back(row.measurement->speed);
        }
    }
    standings.tie_tolerance = tie_tolerance(speeds, rubric);
    const std::vector<Placing> placings =
        place(speeds, rubric, efficiency_scale(rubric, standings.yardstick_speed.value_or(0)));
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        entrants[i]->rank = placings[i].rank;
        entrants[i]->ranked_speed = placings[i].gevals_per_second;
        entrants[i]->bonus = placings[i].bonus;
    }
}

} // namespace

std::vector<Setup> setups_by_precedence(const History& history) {
    struct Use {
        bool is_real = false;
        std::set<std::string_view> students;
        ResultId latest = 0;
    };
    std::map<Setup, Use> uses;
    for (const SubmissionHistory& submission : history.submissions) {
        for (const ResultSummary& result : submission.results) {
            Use& use = uses[result.setup];
            use.latest = std::max(use.latest, result.id);
            if (judges_student(result.verdict) && result.verdict != Verdict::missing) {
                use.is_real = result.target != Target::emulated;
                use.students.insert(submission.student);
            }
        }
    }
    std::vector<Setup> setups;
    setups.reserve(uses.size());
    for (const auto& [setup, use] : uses) {
        setups.push_back(setup);
    }
    std::ranges::sort(setups, std::greater{}, [&](const Setup& setup) {
        const Use& use = uses.at(setup);
        return std::tuple(use.is_real, use.students.size(), use.latest);
    });
    return setups;
}

Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric) {
    Standings standings;
    standings.setup = setup;
    if (const auto speeds = history.yardstick_speeds.find(setup);
        speeds != history.yardstick_speeds.end()) {
        standings.yardstick_speed = median(speeds->second);
    }

    std::map<std::string_view, Standing> by_student;
    for (const SubmissionHistory& submission : history.submissions) {
        const Standing candidate = standing_of(submission, standings, rubric);
        Standing& best = by_student.try_emplace(submission.student, candidate).first->second;
        const bool provisional = best.provisional || candidate.provisional;
        if (merit(candidate) > merit(best)) {
            best = candidate;
        }
        best.provisional = provisional;
    }
    for (auto& [student, row] : by_student) {
        standings.rows.push_back(std::move(row));
    }

    rank_rows(standings, rubric);
    for (Standing& row : standings.rows) {
        if (row.working && row.efficient && row.bonus) {
            row.total = round_points(*row.working + *row.efficient + *row.bonus);
        }
    }
    std::ranges::stable_sort(standings.rows, {}, [](const Standing& row) {
        return std::tuple(!row.rank, row.rank, row.verdict != Verdict::accepted);
    });
    return standings;
}

} // namespace espgrade
