#include "leaderboard/rubric/standings.hpp"

#include "leaderboard/rubric/standings_steps.hpp"

#include <functional>
#include <tuple>
#include <unordered_set>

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

/// A decision about a submission is not about its student, who may have changed since.
bool is_about_student(const Decision& decision) {
    return !decision.is_withdrawn && !decision.student.empty() && decision.submission == 0 &&
           decision.kind != DecisionKind::withdraw;
}

void apply_mark(const Mark& mark, Standing& row) {
    const auto part = std::ranges::find(row.parts, mark.part, &Part::name);
    if (part == row.parts.end() || part->kind != PartKind::manual) {
        return;
    }
    part->has_held_mark = mark.is_held;
    if (!mark.is_held) {
        part->mark = mark;
        part->earned = mark.points;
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
        } else if (end && part.kind != PartKind::manual &&
                   (score.has_verdict(Verdict::accepted) || share_in(part, score) > 0)) {
            // A file that was read before the end of an extension is on time, whatever its mark.
            const bool is_marked =
                part.deadline == rubric.deadline_of(part.name) &&
                std::ranges::any_of(submission.times, &HandInTime::is_marked_late);
            score.lacks_time |= submission.received_at > *end || is_marked;
        }
    }
}

/// One row for each student whom the course knows, with the decisions about them.
Rows unscored_rows(const History& history, const Rubric& rubric) {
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
    for (const std::set<std::string>& students :
         {unlisted_students(history), history.known_elsewhere}) {
        for (const std::string& student : students) {
            row_of(student);
        }
    }
    for (const Decision& decision : history.decisions) {
        if (is_about_student(decision)) {
            apply_decision(decision, row_of(decision.student));
        }
    }
    for (const Mark& mark : history.marks) {
        apply_mark(mark, row_of(mark.student));
    }
    for (const auto& [student, attempts] : history.exams) {
        row_of(student).exam = rubric.grades ? std::optional(attempts.back()) : std::nullopt;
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
                                  const History& history, const Rubric& rubric,
                                  const SlipLedger& earlier) {
    const bool has_old_machine = std::ranges::any_of(
        scope.setups, [&](const Setup& setup) { return setup.settings != scope.settings; });
    SubmissionsByStudent work = history.by_student();
    Rows rows = unscored_rows(history, rubric);
    std::vector<Standing> scored;
    scored.reserve(rows.size());
    for (auto& [student, row] : rows) {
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
        const int spent = earlier.contains(student) ? earlier.at(student).spent : 0;
        const int left = rubric.late.slip_days - spent;
        take_best_scores(row, rubric.is_open_at(history.read_at) ? left : 0, rubric);
        row.slip_days_left = left - row.slip_days;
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

std::optional<double> Standing::sum_of_parts() const {
    const bool is_known = std::ranges::all_of(
        parts, [](const PartStanding& part) { return part.points().has_value(); });
    return is_known ? std::optional(points_so_far()) : std::nullopt;
}

double Standing::points_so_far() const {
    double sum = 0;
    for (const PartStanding& part : parts) {
        sum += part.points().value_or(0);
    }
    return round_points(sum);
}

std::optional<double> Standing::total() const {
    const std::optional<double> sum = sum_of_parts();
    return sum ? std::optional(round_points(weight_in_total * *sum + counted_exam()))
               : std::nullopt;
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

Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric,
                       const SlipLedger& earlier) {
    const Decision* freeze = history.freeze();
    const bool applies = freeze != nullptr &&
                         freeze->field.machines.size() == scope.setups.size() &&
                         std::ranges::all_of(scope.setups, [&](const Setup& setup) {
                             return freeze->field.machines.contains(setup);
                         });
    Standings standings{.rules = rubric.bonus_rules(),
                        .unit = rubric.unit,
                        .parts = rubric.parts,
                        .grades = rubric.grades,
                        .has_slip_days = rubric.late.slip_days > 0,
                        .teams_of = history.roster.teams_of()};
    for (const Setup& setup : scope.setups) {
        standings.machines.push_back(
            grading_machine_of(setup, history, applies ? freeze : nullptr, rubric));
    }
    standings.rows = scored_rows(scope, standings.machines, history, rubric, earlier);
    if (freeze != nullptr) {
        standings.frozen_at = freeze->made_at;
        standings.last_frozen_result = freeze->field.last_result;
    }
    if (applies) {
        rank_frozen_field(*freeze, history, standings);
    } else {
        rank_open_field(standings);
    }
    add_doubts(history, rubric, earlier, standings);
    for (Standing& row : standings.rows) {
        if (rubric.grades) {
            WeightedPoints sums;
            add_points(row, rubric, history.read_at, sums);
            row.conclude(sums, *rubric.grades);
            row.passes = row.has_passed();
            row.weight_in_total = rubric.weight;
        }
    }
    std::ranges::stable_sort(standings.rows, {}, [](const Standing& row) {
        return std::tuple(
            !row.rank, row.rank, -row.ranked_speed.value_or(0), row.verdict() != Verdict::accepted,
            row.verdict() == Verdict::accepted ? 0 : -row.earned(PartKind::correct).value_or(0));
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
    row.parts.reserve(parts.size());
    for (const Part& part : parts) {
        row.parts.push_back({part});
    }
    return row;
}

std::set<std::string> unlisted_students(const History& history) {
    const Roster& roster = history.roster;
    std::set<std::string> students;
    std::unordered_set<std::string_view> seen;
    const auto add = [&](const std::string& student) {
        if (seen.insert(student).second && !roster.people().contains(student)) {
            students.insert(student);
        }
    };
    for (const SubmissionHistory& submission : history.submissions) {
        // A folder such as "docs" that was taken for a student before there was a roster is nobody.
        if ((!submission.is_void && submission.problem.empty()) ||
            !roster.is_stranger(submission.student)) {
            add(submission.student);
        }
    }
    for (const Decision& decision : history.decisions) {
        if (is_about_student(decision)) {
            add(decision.student);
        }
    }
    for (const Mark& mark : history.marks) {
        add(mark.student);
    }
    return students;
}

void add_points(const Standing& row, const Rubric& rubric, UnixTime now, WeightedPoints& sums) {
    if (rubric.weight == 0) {
        return;
    }
    // Until then it counts for nothing, as the total would give it away.
    const bool has_opened = rubric.is_open_at(now);
    sums.awaits_opening |= !has_opened;
    for (const PartStanding& part : row.parts) {
        sums.is_known &= part.points() || !has_opened;
        const double points = has_opened ? rubric.weight * part.points().value_or(0) : 0;

        if (part.kind == PartKind::contest) {
            sums.bonus += points;
            continue;
        }
        const double most = rubric.weight * part.most_points;
        sums.project += points;
        sums.within_reach += is_open(part, row, now, rubric) && !part.ruling ? most : points;
        sums.most += most;
    }
    sums.is_final &= has_opened && !row.provisional;
}

} // namespace espgrade
