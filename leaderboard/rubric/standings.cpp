#include "leaderboard/rubric/standings.hpp"

#include "leaderboard/rubric/standings_steps.hpp"

#include <functional>
#include <tuple>

namespace espgrade {
namespace {

using Rows = std::map<std::string, Standing>;

void apply_decision(const Decision& decision, Standing& row) {
    row.is_excluded |= decision.kind == DecisionKind::exclude;
    const auto part = std::ranges::find(row.parts, decision.part, &Part::name);
    if (part == row.parts.end()) {
        return;
    }
    if (decision.kind == DecisionKind::override_points) {
        part->ruling = decision;
    } else if (std::optional<UnixTime>& deadline = part->deadline) {
        // An extension never leaves a student worse off than the class.
        deadline = std::max(*deadline, decision.deadline);
    }
}

/// Handing in again never costs points, and an unjudged file is not taken for a failed one.
auto merit(const Score& score) {
    return std::tuple(score.has_verdict(Verdict::accepted), score.speed(),
                      score.has_verdict(Verdict::accepted) && !score.awaits_judgement,
                      !score.has_verdict(Verdict::missing), score.handed_in_at, score.submission);
}

/// The score with the most `points`, and among equals the most merit.
template <class Points>
std::optional<Score> best_of(const std::vector<Score>& scores, Points points) {
    const Score* best = nullptr;
    double most = 0;
    for (const Score& score : scores) {
        if (const double own = points(score);
            best == nullptr || own > most || (own == most && merit(score) > merit(*best))) {
            best = &score;
            most = own;
        }
    }
    return best != nullptr ? std::optional(*best) : std::nullopt;
}

/// Each part takes the submission that earns most in it. A contest gets its entry from the ranking.
void take_best_scores(Standing& row, const Rubric& rubric) {
    row.best = best_of(row.scores, [](const Score&) { return 0; });
    for (PartStanding& part : row.parts) {
        if (part.kind != PartKind::contest) {
            part.taken = best_of(row.scores, [&](const Score& score) {
                return points_in(part, score, rubric).value_or(0);
            });
            part.earned = part.taken ? points_in(part, *part.taken, rubric) : 0;
        }
    }
    const bool is_speed_known = row.earned(PartKind::speed).has_value();
    for (PartStanding& part : row.parts) {
        if (part.most_points == 0 || (part.kind == PartKind::contest && is_speed_known)) {
            part.earned = 0;
        }
    }
}

void add_grade(UnixTime now, const Rubric& rubric, Standing& row) {
    const Completion completion = row.person.completion.value_or(Completion::exam);
    double project = 0;
    double within_reach = 0;
    for (const PartStanding& part : row.parts) {
        if (part.kind != PartKind::contest) {
            const double points = part.points().value_or(0);
            project += points;
            within_reach +=
                is_open(part, row, now, rubric) && !part.ruling ? part.most_points : points;
        }
    }
    const auto grade_with = [&](double points) {
        return final_grade(points, row.points(PartKind::contest).value_or(0), row.exam, completion,
                           rubric);
    };
    const std::optional<FinalGrade> grade = grade_with(project);
    row.can_still_pass =
        grade && !grade->passes && grade_with(within_reach).value_or(*grade).passes;
    if (row.total() && !row.provisional && !row.can_still_pass) {
        row.grade = grade;
    }
}

GradingMachine grading_machine_of(const Setup& setup, const History& history,
                                  const Decision* freeze, const Rubric& rubric) {
    GradingMachine grading_machine{setup};
    if (freeze != nullptr) {
        grading_machine.yardstick_speed = freeze->field.machines.at(setup).yardstick_speed;
        grading_machine.clock = freeze->field.machines.at(setup).clock;
    } else if (const auto speeds = history.yardstick_speeds.find(setup);
               speeds != history.yardstick_speeds.end()) {
        grading_machine.yardstick_speed = median(speeds->second);
    }
    grading_machine.scale = efficiency_scale(threshold_on(setup.device, rubric),
                                             grading_machine.yardstick_speed.value_or(0));
    return grading_machine;
}

/// Fills in what depends on the student's own deadlines.
void apply_deadlines(const SubmissionHistory& submission, const Standing& row, const Rubric& rubric,
                     Score& score) {
    for (const Part& part : row.parts) {
        const std::optional<UnixTime> end = rubric.end_of(part);
        if (end && score.counted_time) {
            score.is_late_for_ranking |=
                part.kind == PartKind::contest && *score.counted_time > *end;
        } else if (end && score.has_verdict(Verdict::accepted)) {
            // A file that was read before the end of an extension is on time, whatever its mark.
            const bool is_marked =
                part.deadline == rubric.deadline_of(part.name) &&
                std::ranges::any_of(submission.times, &HandInTime::is_marked_late);
            score.lacks_time |= submission.received_at > *end || is_marked;
        }
    }
}

/// A folder such as "docs" that was taken for a student before there was a roster is nobody.
bool shows_a_student(const SubmissionHistory& submission, const Roster& roster) {
    return !roster.is_stranger(submission.student) ||
           (!submission.is_void && submission.problem.empty());
}

/// One row for each student whom the course knows, with the decisions about them.
Rows unscored_rows(const History& history, const SubmissionsByStudent& work, const Rubric& rubric) {
    Rows rows;
    const auto row_of = [&](const std::string& student) -> Standing& {
        const auto [row, is_new] = rows.try_emplace(student);
        if (is_new) {
            row->second = blank_row(rubric.parts);
            row->second.person = history.roster.person(student);
        }
        return row->second;
    };
    for (const auto& [student, person] : history.roster.people()) {
        row_of(student);
    }
    for (const Decision& decision : history.decisions) {
        if (!decision.is_withdrawn && !decision.student.empty() && decision.submission == 0 &&
            decision.kind != DecisionKind::withdraw) {
            apply_decision(decision, row_of(decision.student));
        }
    }
    for (const auto& [student, attempts] : history.exams) {
        row_of(student).exam = attempts.back();
    }
    for (const auto& [student, submissions] : work) {
        if (std::ranges::any_of(submissions, [&](const SubmissionHistory* one) {
                return shows_a_student(*one, history.roster);
            })) {
            row_of(student);
        }
    }
    std::erase_if(
        rows, [&](const auto& row) { return history.roster.after_merges(row.first) != row.first; });
    for (const Decision& decision : history.decisions) {
        if (decision.kind == DecisionKind::drop && !decision.is_withdrawn) {
            rows.erase(decision.student);
        }
    }
    return rows;
}

std::vector<Standing> scored_rows(const Scope& scope, std::span<const GradingMachine> machines,
                                  const History& history, const Rubric& rubric) {
    const bool has_old_machine = std::ranges::any_of(
        scope.setups, [&](const Setup& setup) { return setup.settings != scope.settings; });
    SubmissionsByStudent work = history.by_student();
    std::vector<Standing> scored;
    for (auto& [student, row] : unscored_rows(history, work, rubric)) {
        row.scores.reserve(work[student].size());
        for (const SubmissionHistory* submission : work[student]) {
            if (submission->is_void) {
                continue;
            }
            Score& score = row.scores.emplace_back(score_of(*submission, machines, rubric));
            apply_deadlines(*submission, row, rubric, score);
            row.is_outdated |= score.result && !score.has_verdict(Verdict::missing) &&
                               (has_old_machine || score.result->setup.settings != scope.settings);
        }
        take_best_scores(row, rubric);
        scored.push_back(std::move(row));
    }
    return scored;
}

/// Empty if `points` is empty for any part of the kind.
template <class Points>
std::optional<double> sum_over(const Standing& row, PartKind kind, Points points) {
    double sum = 0;
    for (const PartStanding& part : row.parts) {
        const std::optional<double> own = part.kind == kind ? std::invoke(points, part) : 0;
        if (!own) {
            return std::nullopt;
        }
        sum += *own;
    }
    return sum;
}

} // namespace

std::optional<Verdict> Standing::verdict() const {
    if (!best) {
        return Verdict::missing;
    }
    return best->result ? std::optional(best->result->verdict) : std::nullopt;
}

std::string_view Standing::verdict_name() const {
    const std::optional<Verdict> known = verdict();
    return known ? name_of(*known) : "not judged";
}

std::set<Doubt> Standing::all_doubts() const {
    std::set<Doubt> all;
    for (const PartStanding& part : parts) {
        all.insert(part.doubts.begin(), part.doubts.end());
    }
    return all;
}

std::optional<Speed> Standing::speed() const {
    const std::optional<Score>& shown = entry ? entry : best;
    return shown && shown->measurement ? std::optional(shown->measurement->speed) : std::nullopt;
}

std::optional<double> Standing::points(PartKind kind) const {
    return sum_over(*this, kind, &PartStanding::points);
}

std::optional<double> Standing::earned(PartKind kind) const {
    return sum_over(*this, kind, &PartStanding::earned);
}

std::optional<double> Standing::total() const {
    double sum = person.completion == Completion::colloquium ? 0 : exam.value_or(0);
    for (const PartStanding& part : parts) {
        const std::optional<double> own = part.points();
        if (!own) {
            return std::nullopt;
        }
        sum += *own;
    }
    return round_points(sum);
}

std::optional<double> Standings::yardstick_speed() const {
    double sum = 0;
    for (const GradingMachine& grading_machine : machines) {
        if (!grading_machine.yardstick_speed) {
            return std::nullopt;
        }
        sum += *grading_machine.yardstick_speed;
    }
    return sum;
}

std::string Standings::devices() const {
    std::string text;
    for (const GradingMachine& grading_machine : machines) {
        text += (text.empty() ? "" : " + ") + grading_machine.setup.device;
    }
    return text;
}

std::vector<const Standing*> Standings::entrants() const {
    std::vector<const Standing*> ranked;
    std::set<std::string> seen;
    for (const Standing& row : rows) {
        if (row.rank && seen.insert(row.entrant()).second) {
            ranked.push_back(&row);
        }
    }
    return ranked;
}

Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric) {
    const Decision* freeze = history.freeze();
    const bool applies = freeze != nullptr &&
                         freeze->field.machines.size() == scope.setups.size() &&
                         std::ranges::all_of(scope.setups, [&](const Setup& setup) {
                             return freeze->field.machines.contains(setup);
                         });
    Standings standings{.rules = rubric.bonus_rules(), .unit = rubric.unit, .parts = rubric.parts};
    for (const Setup& setup : scope.setups) {
        standings.machines.push_back(
            grading_machine_of(setup, history, applies ? freeze : nullptr, rubric));
    }
    standings.rows = scored_rows(scope, standings.machines, history, rubric);
    if (freeze != nullptr) {
        standings.frozen_at = freeze->made_at;
        standings.last_frozen_result = freeze->field.last_result;
    }
    if (applies) {
        rank_frozen_field(*freeze, history, standings);
    } else {
        rank_open_field(standings);
    }
    add_doubts(history, rubric, standings);
    for (Standing& row : standings.rows) {
        add_grade(history.read_at, rubric, row);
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

void Standing::enter(const Score& score, const RankAndBonus& place) {
    entry = score;
    rank = place.rank;
    ranked_speed = place.ranked_speed;
    for (PartStanding& part : parts) {
        if (part.kind == PartKind::contest) {
            part.taken = score;
            part.earned = place.bonus;
        }
    }
}

Standing blank_row(std::span<const Part> parts) {
    Standing row;
    for (const Part& part : parts) {
        row.parts.push_back({part});
    }
    return row;
}

} // namespace espgrade
