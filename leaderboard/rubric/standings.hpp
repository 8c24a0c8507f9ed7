// Points as a pure function of the stored facts and the rubric.
#pragma once

#include "leaderboard/rubric/rubric.hpp"
#include "leaderboard/rubric/score.hpp"

namespace espgrade {

/// A reason why points are provisional.
enum class Doubt : std::uint8_t {
    unjudged,    ///< A submission awaits the grading device.
    no_time,     ///< A submission may have missed a deadline.
    outdated,    ///< The cases, flags or limits have changed since it was judged.
    other_clock, ///< A speed is by another clock than the ranking, and awaits a new timing.
    unclear,     ///< A hand-in that could earn more has no clear solution, or no clear owner.
    timed_once,  ///< The speed awaits its interleaved rounds.
    uncertain,   ///< The speed's uncertainty could move the points by more than one.
    not_yet_due, ///< Nothing works yet, but the deadline has not passed.
};

template <>
inline constexpr std::array enum_names<Doubt>{"unjudged", "no_time",    "outdated",  "other_clock",
                                              "unclear",  "timed_once", "uncertain", "not_yet_due"};

/// Whether a fact that the points need is missing, which blocks a freeze. These doubts come first
/// in the enum.
constexpr bool lacks_a_fact(Doubt doubt) { return doubt <= Doubt::unclear; }

/// One student's line. What is not known is empty.
struct Standing {
    Person person;
    /// The submission that stands for them: the fastest that works, or else the latest.
    std::optional<Score> best;
    /// The one that each part takes. The bonus's is their entry in the ranking.
    ByPart<std::optional<Score>> taken{};
    /// Every submission that is not void, oldest first.
    std::vector<Score> scores;
    Deadlines deadlines{};
    bool is_excluded = false;
    /// None for a part whose points are overridden.
    ByPart<std::set<Doubt>> doubts{};
    /// Whether any part has a doubt.
    bool provisional = false;
    /// The hand-ins behind Doubt::unclear.
    std::set<SubmissionId> unclear_hand_ins;
    /// Their points fail, but work that is not yet due could make them pass.
    bool can_still_pass = false;
    /// The cases, flags or limits have changed since it was judged.
    bool is_outdated = false;
    /// A submission that could be their entry is kept out, as it was timed by another clock.
    bool awaits_clock = false;
    std::optional<int> rank;
    /// The speed of the fastest in the tie, which the bonus goes by.
    std::optional<double> ranked_speed;
    ByPart<std::optional<double>> earned{};
    ByPart<std::optional<Decision>> overrides{};
    std::optional<double> exam;
    std::optional<FinalGrade> grade;

    [[nodiscard]] const std::string& student() const { return person.student; }
    [[nodiscard]] std::optional<Verdict> verdict() const;
    /// "not judged" if there is none yet.
    [[nodiscard]] std::string_view verdict_name() const;
    /// The doubts of all parts together.
    [[nodiscard]] std::set<Doubt> all_doubts() const;
    /// Whether it was timed, met the bonus deadline, and is not kept out of the ranking.
    [[nodiscard]] bool may_enter(const Score& score) const {
        return score.measurement && score.days_late[Part::bonus] == 0 && !is_excluded;
    }
    /// Their entry's, or else nothing.
    [[nodiscard]] std::string entrant() const {
        const std::optional<Score>& entry = taken[Part::bonus];
        return entry ? entry->entrant : "";
    }
    /// Of their entry, or else of their fastest submission.
    [[nodiscard]] std::optional<Speed> speed() const;
    [[nodiscard]] std::optional<double> points(Part part) const;
    /// False for a part that the course does not use, unless they have points in it all the same.
    [[nodiscard]] bool shows(Part part, const Rubric& rubric) const {
        return rubric.most_points(part) > 0 || points(part) > 0;
    }
    /// The three parts, and the exam once it is sat.
    [[nodiscard]] std::optional<double> total() const;

    void enter(const Score& entry, const RankAndBonus& place);
};

/// The machines whose results count, and the digest of today's settings.
struct Scope {
    std::vector<Setup> setups;
    std::string settings;
};

struct Standings {
    std::vector<GradingMachine> machines; ///< Never empty.
    BonusRules rules;                     ///< The course's, or those that a freeze has kept.
    std::string unit = released_unit;
    double tie_tolerance = 0;
    double fastest_speed = 0;
    std::optional<UnixTime> frozen_at;
    ResultId last_frozen_result = 0;
    std::set<Part> open_parts;  ///< Those with a deadline that is still to come for someone.
    std::vector<Standing> rows; ///< Best first.

    /// The sum of the machines' yardstick speeds, if all are known.
    [[nodiscard]] std::optional<double> yardstick_speed() const;
    [[nodiscard]] std::string devices() const;
    /// Those with a rank, best first, and of a team only the first.
    [[nodiscard]] std::vector<const Standing*> entrants() const;
    /// Whether it was timed by the ranking's clock on every machine.
    [[nodiscard]] bool has_ranking_clock(const Score& score) const {
        return std::ranges::equal(score.clocks, machines, {}, {}, &GradingMachine::clock);
    }
};

/// Ranks the speeds of `scope` alone.
Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric);
Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric);

} // namespace espgrade
