// Points as a pure function of the stored facts and the rubric.
#pragma once

#include "leaderboard/rubric/doubt.hpp"
#include "leaderboard/rubric/part_points.hpp"
#include "leaderboard/rubric/score.hpp"

namespace espgrade {

/// A part as it stands for one student. Its deadline includes their extensions.
struct PartStanding : Part {
    std::optional<Score> taken{};     ///< The submission that the points go by.
    std::optional<double> earned{};   ///< Empty if it is not yet known.
    std::optional<Decision> ruling{}; ///< The instructor's override.
    std::set<Doubt> doubts{};         ///< None if the points are overridden.
    std::optional<Mark> mark{};       ///< The latest, for a manual part.
    /// The submissions that the points would go by with another number of slip days.
    std::set<SubmissionId> alternatives{};
    bool has_held_mark = false; ///< A mark that is newer than `mark` has yet to be released.

    [[nodiscard]] std::optional<double> points() const { return ruling ? ruling->points : earned; }
    /// False if the course gives no points for the part, unless the student has some all the same.
    [[nodiscard]] bool is_shown() const { return most_points > 0 || points() > 0; }
};

/// One student's line in one assignment. What is not known is empty. It has the exam and the grade
/// only if the course has no other assignment.
struct Standing : StudentOutcome {
    std::vector<PartStanding> parts; ///< In the rubric's order.
    /// The submission that stands for the student: the fastest that works, or else the latest.
    std::optional<Score> best;
    std::optional<Score> entry; ///< The submission that is in the ranking.
    /// Every submission that is not void, oldest first.
    std::vector<Score> scores;
    bool is_excluded = false;
    /// The hand-ins behind Doubt::unclear.
    std::set<SubmissionId> unclear_hand_ins;
    /// The cases, flags or limits have changed since one of the submissions was judged.
    bool is_outdated = false;
    /// A submission that could be their entry is kept out, as it was timed by another clock.
    bool awaits_clock = false;
    std::optional<int> rank;
    /// The speed of the fastest in the tie, which the bonus goes by.
    std::optional<double> ranked_speed;
    int slip_days = 0;      ///< That were spent on this assignment.
    int slip_days_left = 0; ///< For the rest of the course.
    /// Whether they pass the course, once that is known. One who fails gets no bonus.
    std::optional<bool> passes;
    double weight_in_total = 1; ///< The rubric's weight, if this line has the grade.

    [[nodiscard]] std::optional<Verdict> verdict() const;
    /// "not judged" if there is none yet.
    [[nodiscard]] std::string_view verdict_name() const;
    /// The doubts of all parts together.
    [[nodiscard]] std::set<Doubt> all_doubts() const;
    /// Whether the submission was timed and on time, and the student is not kept out of the
    /// ranking.
    [[nodiscard]] bool may_enter(const Score& score) const {
        return score.measurement && !score.is_late_for_ranking && !is_excluded;
    }
    /// The team or student that their entry counts for. Empty without an entry.
    [[nodiscard]] std::string entrant() const { return entry ? entry->entrant : ""; }
    /// Of their entry, or else of their fastest submission.
    [[nodiscard]] std::optional<Speed> speed() const;
    /// Of all parts of the kind together. Empty if any is unknown.
    [[nodiscard]] std::optional<double> points(PartKind kind) const;
    /// The same without overrides.
    [[nodiscard]] std::optional<double> earned(PartKind kind) const;
    [[nodiscard]] std::optional<double> sum_of_parts() const;
    /// The same, where a part whose points are unknown counts as 0.
    [[nodiscard]] double points_so_far() const;
    /// The sum of the parts with its weight, and the exam once it is sat.
    [[nodiscard]] std::optional<double> total() const;

    void enter(const Score& score, const RankAndBonus& place);
};

/// A line without submissions, whose points are all unknown.
Standing blank_row(std::span<const Part> parts);

/// What the assignments before one have taken of a student's slip days.
struct SlipAccount {
    int spent = 0;
    bool may_grow = false; ///< Some of their work there may be late, and is not yet settled.
};
/// By student.
using SlipLedger = std::unordered_map<std::string, SlipAccount>;

/// The machines whose results count, and the digest of today's settings.
struct Scope {
    std::vector<Setup> setups;
    std::string settings;
};

struct Standings {
    std::vector<GradingMachine> machines; ///< Never empty.
    BonusRules rules;                     ///< The course's, or those that a freeze has kept.
    std::string unit;
    std::vector<Part> parts;
    std::optional<GradeRules> grades; ///< As in the rubric.
    bool has_slip_days = false;
    AssignmentId teams_of = whole_course; ///< Whose lists the teams come from.
    double tie_tolerance = 0;
    double fastest_speed = 0;
    std::optional<UnixTime> frozen_at;
    ResultId last_frozen_result = 0;
    std::set<std::string> open_parts; ///< Those whose deadline is still to come for someone.
    std::vector<Standing> rows;       ///< Best first.

    /// The sum of the machines' yardstick speeds, if all are known.
    [[nodiscard]] std::optional<double> yardstick_speed() const;
    [[nodiscard]] std::string devices() const;
    [[nodiscard]] bool has_exam() const { return grades && grades->exam_points > 0; }
    /// Those with a rank, best first, and of a team only the first.
    [[nodiscard]] std::vector<const Standing*> entrants() const;
    /// Whether it was timed by the ranking's clock on every machine.
    [[nodiscard]] bool has_ranking_clock(const Score& score) const {
        return std::ranges::equal(score.clocks, machines, {}, {}, &GradingMachine::clock);
    }
};

/// Ranks the speeds of `scope` alone.
Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric,
                       const SlipLedger& earlier = {});
Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric);

/// The students whom the assignment knows by a submission, a decision or a mark, but not from the
/// roster.
std::set<std::string> unlisted_students(const History& history);

/// Adds the slip days that this assignment has taken.
void add_spent_days(const Standings& standings, const Rubric& rubric, SlipLedger& ledger);

/// Adds the student's points in this assignment, times its weight.
void add_points(const Standing& row, const Rubric& rubric, UnixTime now, WeightedPoints& sums);

} // namespace espgrade
