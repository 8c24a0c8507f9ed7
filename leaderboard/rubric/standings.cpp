#include "leaderboard/rubric/standings.hpp"

#include "leaderboard/rubric/standings_steps.hpp"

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
                      !score.has_verdict(Verdict::missing), score.handed_in_at, score.submission);
}

void take_best_scores(Standing& row, const Rubric& rubric) {
    const auto best_by = [&](auto points) {
        const auto best = std::ranges::max_element(row.scores, {}, [&](const Score& score) {
            return std::pair(points(score), merit(score));
        });
        return best != row.scores.end() ? std::optional(*best) : std::nullopt;
    };
    row.best = best_by([](const Score&) { return 0; });
    const auto& working = row.taken[Part::working] =
        best_by([](const Score& score) { return score.working.value_or(0); });
    const auto& efficient = row.taken[Part::efficient] =
        best_by([](const Score& score) { return score.efficient.value_or(0); });
    row.earned[Part::working] = working ? working->working : 0;
    row.earned[Part::efficient] = efficient ? efficient->efficient : 0;
    if (row.earned[Part::efficient]) {
        row.earned[Part::bonus] = 0;
    }
    for (const Part part : all_parts) {
        if (rubric.most_points(part) == 0) {
            row.earned[part] = 0;
        }
    }
}

void add_grade(UnixTime now, const Rubric& rubric, Standing& row) {
    const Completion completion = row.person.completion.value_or(Completion::exam);
    double project = 0;
    double within_reach = 0;
    for (const Part part : {Part::working, Part::efficient}) {
        const double points = row.points(part).value_or(0);
        project += points;
        within_reach += is_open(part, row, now, rubric) && !row.overrides[part]
                            ? rubric.most_points(part)
                            : points;
    }
    const auto grade_with = [&](double points) {
        return final_grade(points, row.points(Part::bonus).value_or(0), row.exam, completion,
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
        grading_machine.yardstick_speed = freeze->field.yardstick_speeds.at(setup);
        grading_machine.clock =
            freeze->field.card_clocks.contains(setup) ? ClockKind::card : ClockKind::host;
    } else if (const auto speeds = history.yardstick_speeds.find(setup);
               speeds != history.yardstick_speeds.end()) {
        grading_machine.yardstick_speed = median(speeds->second);
    }
    grading_machine.scale = efficiency_scale(threshold_on(setup.device, rubric),
                                             grading_machine.yardstick_speed.value_or(0));
    return grading_machine;
}

/// A folder such as "docs" that was taken for a student before there was a roster is nobody.
bool shows_a_student(const SubmissionHistory& submission, const Roster& roster) {
    return !roster.is_stranger(submission.student) ||
           (!submission.is_void && submission.problem.empty());
}

/// One for each student whom the course knows, with the decisions about them.
Rows unscored_rows(const History& history, const Rubric& rubric) {
    Rows rows;
    for (const auto& [student, person] : history.roster.people()) {
        row_of(student, rows, history, rubric);
    }
    for (const Decision& decision : history.decisions) {
        if (!decision.is_withdrawn && !decision.student.empty() && decision.submission == 0 &&
            decision.kind != DecisionKind::withdraw) {
            apply_decision(decision, row_of(decision.student, rows, history, rubric));
        }
    }
    for (const auto& [student, attempts] : history.exams) {
        row_of(student, rows, history, rubric).exam = attempts.back();
    }
    for (const SubmissionHistory& submission : history.submissions) {
        if (shows_a_student(submission, history.roster)) {
            row_of(submission.student, rows, history, rubric);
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
    Rows rows = unscored_rows(history, rubric);
    const bool has_old_machine =
        std::ranges::any_of(machines, [&](const GradingMachine& grading_machine) {
            return grading_machine.setup.settings != scope.settings;
        });
    for (const SubmissionHistory& submission : history.submissions) {
        for (const std::string& student : submission.students()) {
            if (submission.is_void || !rows.contains(student)) {
                continue;
            }
            Standing& row = rows.at(student);
            const Score& score =
                row.scores.emplace_back(score_of(submission, machines, row.deadlines, rubric));
            row.is_outdated |= score.result && !score.has_verdict(Verdict::missing) &&
                               (has_old_machine || score.result->setup.settings != scope.settings);
        }
    }
    std::vector<Standing> scored;
    for (auto& [student, row] : rows) {
        take_best_scores(row, rubric);
        scored.push_back(std::move(row));
    }
    return scored;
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
    for (const std::set<Doubt>& of_part : doubts.values) {
        all.insert(of_part.begin(), of_part.end());
    }
    return all;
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
                         freeze->field.yardstick_speeds.size() == scope.setups.size() &&
                         std::ranges::all_of(scope.setups, [&](const Setup& setup) {
                             return freeze->field.yardstick_speeds.contains(setup);
                         });
    Standings standings;
    standings.unit = rubric.unit;
    for (const Setup& setup : scope.setups) {
        standings.machines.push_back(
            grading_machine_of(setup, history, applies ? freeze : nullptr, rubric));
    }
    standings.rows = scored_rows(scope, standings.machines, history, rubric);
    standings.rules = rubric.bonus_rules();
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

void Standing::enter(const Score& entry, const RankAndBonus& place) {
    taken[Part::bonus] = entry;
    rank = place.rank;
    ranked_speed = place.ranked_speed;
    earned[Part::bonus] = place.bonus;
}

} // namespace espgrade
