// The stored facts that points are derived from, without the bulk of sources and feedback.
#pragma once

#include "leaderboard/records/decision.hpp"
#include "leaderboard/records/roster.hpp"

#include <memory>
#include <unordered_map>

namespace espgrade {

struct Measurement {
    Speed speed;
    SeriesId series = 0;
    bool interleaved = false;
    UnixTime measured_at = 0;
    double yardstick_speed = 0; ///< In the same run. If 0, the machine's usual one counts.
    /// What was timed. Copies of the same code all have the measurement of one of them.
    SubmissionId submission = 0;
    ResultId result = 0;
    ClockKind clock = ClockKind::host;
    /// The submission failed when it was last timed again, and kept this speed.
    bool outlasted_a_failure = false;
    /// Null unless the assignment's points go by single cases.
    std::shared_ptr<const std::vector<CaseTime>> cases{};
};

struct ResultSummary {
    ResultId id = 0;
    Verdict verdict = Verdict::accepted;
    Target target = default_target;
    Setup setup;
    std::optional<Measurement> measurement; ///< The latest that counts.
    Waivers waivers{};
    UnixTime judged_at = 0;
    bool is_regrade = false;
    std::string failed_retiming{}; ///< What went wrong when it was last timed again, if anything.
    bool is_unranked = false;
    /// It is the emulator's, and the assignment takes the emulator's verdicts as final.
    bool is_trusted = false;
    /// The cases that were run. Null unless it has failed, and points go by single cases.
    std::shared_ptr<const std::vector<CaseResult>> cases{};
};

struct SubmissionHistory {
    SubmissionId id = 0;
    std::string student;
    std::string fingerprint;
    UnixTime received_at = 0;
    std::vector<ResultSummary> results; ///< Oldest first.
    std::vector<HandInTime> times{};
    bool is_void = false;
    Waivers waivers{};
    std::string digest{};
    std::string problem{}; ///< Why it has no sources.
    std::string code{};    ///< Equal for sources that differ only in comments and spacing.
    bool is_live = false;  ///< It was handed in at the server.
    std::string team{};    ///< The student's at that time; empty if they worked alone.
    std::set<std::string> teammates{};
    std::string own_id{}; ///< `student`, before merges.
    /// The student whom a list that has since been withdrawn gave it to, if any.
    std::string misfiled_under{};

    /// Who stands in the ranking with it: the team, or else the student.
    [[nodiscard]] std::string entrant() const { return team.empty() ? student : team_key(team); }
    /// Whether it counts for just the people whom a new hand-in under the id `sender` would count
    /// for.
    [[nodiscard]] bool is_like_new_from(const std::string& sender, const Roster& roster) const {
        const std::string team_now = roster.team_at(sender, Roster::latest);
        return own_id == sender && team_key(team) == team_key(team_now) &&
               (team.empty() || students() == roster.members_of(team_now));
    }
    /// All for whom it counts.
    [[nodiscard]] std::set<std::string> students() const {
        std::set<std::string> all = teammates;
        all.insert(student);
        return all;
    }
};

/// The devices whose ranking was made final by another method than the usual one. A later timing
/// has to be taken the same way to be placed in it.
struct FrozenMethods {
    std::set<std::string> without_keeper; ///< Single calls, by the host's clock.
    std::set<std::string> as_written;     ///< See ClockKind::card_as_written.
};

/// A team's submissions stand under each member.
using SubmissionsByStudent = std::unordered_map<std::string, std::vector<const SubmissionHistory*>>;

/// The facts of one assignment, with those that hold for the whole course. Students go by their ids
/// on the roster, under whatever name a fact was stored.
struct History {
    std::vector<SubmissionHistory> submissions; ///< Oldest first.
    /// By setup: the yardstick's speeds since the clock last changed.
    std::map<Setup, std::vector<double>> yardstick_speeds;
    std::map<Setup, ClockKind> latest_clocks; ///< Those of these speeds.
    Roster roster;
    std::map<std::string, std::vector<double>> exams; ///< Each student's attempts, oldest first.
    std::vector<Decision> decisions;                  ///< Oldest first.
    std::vector<Import> imports;                      ///< Oldest first.
    UnixTime read_at = 0;
    std::vector<Mark> marks{}; ///< Oldest first.
    /// Students who are not on the roster, but whom another assignment knows.
    std::set<std::string> known_elsewhere{};

    /// Null if there is none.
    [[nodiscard]] const SubmissionHistory* submission(SubmissionId id) const {
        const auto found = std::ranges::lower_bound(submissions, id, {}, &SubmissionHistory::id);
        return found != submissions.end() && found->id == id ? &*found : nullptr;
    }

    [[nodiscard]] SubmissionsByStudent by_student() const {
        SubmissionsByStudent index;
        for (const SubmissionHistory& one : submissions) {
            index[one.student].push_back(&one);
            for (const std::string& teammate : one.teammates) {
                index[teammate].push_back(&one);
            }
        }
        return index;
    }

    [[nodiscard]] SubmissionId last_submission() const {
        return submissions.empty() ? 0 : submissions.back().id;
    }

    /// Whether the setup's results were run on a processor, and not on a card.
    [[nodiscard]] bool is_cpu(const Setup& setup) const {
        return std::ranges::any_of(submissions, [&](const SubmissionHistory& one) {
            return std::ranges::any_of(one.results, [&](const ResultSummary& result) {
                return result.setup == setup && is_processor(result.target);
            });
        });
    }

    /// Null unless the student has been dropped from the course.
    [[nodiscard]] const Decision* drop_of(const std::string& student) const {
        const auto found = std::ranges::find_if(decisions, [&](const Decision& decision) {
            return decision.kind == DecisionKind::drop && !decision.is_withdrawn &&
                   decision.student == student;
        });
        return found != decisions.end() ? &*found : nullptr;
    }

    /// The digest of the settings that the ranking was made final with. Empty if it is open.
    [[nodiscard]] std::string frozen_settings() const {
        const Decision* made_final = freeze();
        return made_final == nullptr || made_final->field.machines.empty()
                   ? ""
                   : made_final->field.machines.begin()->first.settings;
    }

    /// Results with a higher id came after the freeze. 0 if the ranking is open.
    [[nodiscard]] ResultId last_frozen_result() const {
        return freeze() != nullptr ? freeze()->field.last_result : 0;
    }

    [[nodiscard]] FrozenMethods frozen_methods() const {
        FrozenMethods methods;
        if (const Decision* made_final = freeze();
            made_final != nullptr && !made_final->field.entries.empty()) {
            for (const auto& [setup, machine] : made_final->field.machines) {
                if (machine.on_single_calls) {
                    methods.without_keeper.insert(setup.device);
                } else if (machine.clock == ClockKind::card_as_written) {
                    methods.as_written.insert(setup.device);
                }
            }
        }
        return methods;
    }

    /// Null unless the ranking is final.
    [[nodiscard]] const Decision* freeze() const {
        const auto found = std::ranges::find_if(decisions, [](const Decision& decision) {
            return decision.kind == DecisionKind::freeze && !decision.is_withdrawn;
        });
        return found != decisions.end() ? &*found : nullptr;
    }
};

} // namespace espgrade
