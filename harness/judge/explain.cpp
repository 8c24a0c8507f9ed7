#include "harness/judge/explain.hpp"

#include "harness/judge/check.hpp"
#include "harness/judge/diagnosis/hypotheses.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

void add_facts(const WrongMap& wrong, Feedback& feedback) {
    const SolvedProblem& solved = *wrong.solved;
    const Mismatch& mismatch = wrong.mismatch;
    const auto extent = [&](int GridPoint::* axis) {
        const int first = mismatch.first.*axis;
        const int last = mismatch.last.*axis;
        return first == last ? std::to_string(first) : fmt::format("{}–{}", first, last);
    };
    feedback.add(NoteKind::fault, "wrong_points",
                 fmt::format("Case {} ({}): {} of {} wrong, at x {}, y {}, z {}.",
                             solved.recipe.name, describe(solved.recipe), mismatch.wrong_points,
                             counted(wrong.map.size(), "point"), extent(&GridPoint::x),
                             extent(&GridPoint::y), extent(&GridPoint::z)));
    const GridPoint worst = solved.problem.grid.point_at(mismatch.worst_index);
    const Interval accepted = solved.expected[mismatch.worst_index];
    feedback.add(NoteKind::fault, "worst_point",
                 fmt::format("The worst is ({}, {}, {}): got {:.7g}, expected {:.7g}, allowed "
                             "± {:.2g}.",
                             worst.x, worst.y, worst.z, wrong.map[mismatch.worst_index],
                             accepted.middle(), accepted.radius()));
}

/// A large grid gives only the window around its worst point.
Slice worst_slice(const WrongMap& wrong) {
    constexpr int widest = 65;
    const SolvedProblem& solved = *wrong.solved;
    const Grid& grid = solved.problem.grid;
    const GridPoint worst = grid.point_at(wrong.mismatch.worst_index);
    const int side = std::min(grid.size, widest);
    const int left = std::clamp(worst.x - side / 2, 0, grid.size - side);
    const int top = std::clamp(worst.y - side / 2, 0, grid.size - side);
    Slice slice{fmt::format("Case {}, slice z = {}: x {}–{} across, y {}–{} down",
                            solved.recipe.name, worst.z, left, left + side - 1, top,
                            top + side - 1),
                side};
    for (int y = top; y < top + side; ++y) {
        for (int x = left; x < left + side; ++x) {
            const std::size_t index = grid.index_of({x, y, worst.z});
            slice.expected.push_back(static_cast<float>(solved.expected[index].middle()));
            slice.got.push_back(wrong.map[index]);
            slice.error.push_back(
                static_cast<float>(error_ratio(wrong.map[index], solved.expected[index])));
        }
    }
    return slice;
}

/// By more than sums in a different order may.
bool maps_differ(std::span<const float> one, std::span<const float> other,
                 const ExpectedMap& expected) {
    for (std::size_t i = 0; i < one.size() && one.size() == other.size(); ++i) {
        const double allowed = 2 * expected[i].radius() + 1e-4 * std::abs(one[i]);
        if (std::abs(one[i] - other[i]) > allowed || std::isnan(one[i]) != std::isnan(other[i])) {
            return true;
        }
    }
    return false;
}

bool repeats_previous_map(const WrongMap& wrong) {
    const std::size_t shared = std::min(wrong.map.size(), wrong.previous_map.size());
    bool is_copy = shared > 0;
    bool is_sum = shared > 0;
    for (std::size_t i = 0; i < shared; ++i) {
        const double before = wrong.previous_map[i];
        const Interval accepted = wrong.solved->expected[i];
        const double allowed = 2 * accepted.radius() + 1e-5 * std::abs(before);
        is_copy &= before != 0 && std::abs(wrong.map[i] - before) <= allowed;
        is_sum &= before != 0 && std::abs(wrong.map[i] - before - accepted.middle()) <= allowed;
    }
    return is_copy || is_sum;
}

Note earlier_call_note(const std::vector<WrongMap>& failures) {
    const auto stale = std::ranges::find_if(failures, repeats_previous_map);
    if (stale == failures.end()) {
        return {NoteKind::fault, "right_alone",
                "The same atoms give a right map in a fresh process. coulomb is called many times "
                "in one process, with changing atoms and sizes."};
    }
    return {NoteKind::cause, "earlier_result",
            fmt::format("Likely a result or a buffer is kept between calls: the map of case {} "
                        "holds that of the call before it, and a fresh process gets it right.",
                        stale->solved->recipe.name)};
}

} // namespace

Fault diagnose_wrong_maps(std::vector<WrongMap> failures, std::string_view source_name,
                          const Rerun& rerun) {
    std::ranges::stable_sort(
        failures, {}, [](const WrongMap& wrong) { return wrong.solved->recipe.evaluations(); });
    const WrongMap& smallest = failures.front();
    const std::string& name = smallest.solved->recipe.name;
    Fault fault{Verdict::wrong_answer,
                failures.size() == 1
                    ? fmt::format("The map of case {} is wrong.", name)
                    : fmt::format("{} maps are wrong; the smallest is that of case {}.",
                                  failures.size(), name)};
    Feedback& feedback = fault.feedback;
    feedback.failing_case = name;
    add_facts(smallest, feedback);
    const auto drawable = std::ranges::find_if(
        failures, [](const WrongMap& wrong) { return wrong.solved->problem.grid.size >= 7; });
    const WrongMap& shown = drawable != failures.end() ? *drawable : smallest;
    feedback.slice = worst_slice(shown);

    const SolvedProblem& solved = *shown.solved;
    const std::vector<float> once = rerun(solved);
    if (maps_differ(once, shown.map, solved.expected) &&
        maps_differ(once, rerun(solved), solved.expected)) {
        feedback.add(NoteKind::cause, "varies",
                     fmt::format("The map of case {} changes from run to run, on the same atoms. "
                                 "That is likely a race between threads, or memory that is read "
                                 "before it is written.",
                                 solved.recipe.name));
    } else if (!once.empty() && !compare(once, solved.expected, solved.problem.grid)) {
        feedback.notes.push_back(earlier_call_note(failures));
        return fault;
    } else if (const std::optional<Note> cause = likely_cause(failures)) {
        feedback.notes.push_back(*cause);
    }
    feedback.add(NoteKind::fault, "repeat", "Repeat it: " + repeat_command(source_name, name));
    return fault;
}

Outcome explain(const JudgeContext& context, const Module& module, Outcome outcome) {
    if (!outcome.fault && !outcome.wrong_maps.empty()) {
        outcome.fault = diagnose_wrong_maps(
            std::move(outcome.wrong_maps), module.source_name, [&](const SolvedProblem& solved) {
                WorkerProcess fresh(context.platform, context.course.limits, module,
                                    {&solved.recipe, 1});
                Call call = fresh.call(solved.problem, time_limit_for(solved.recipe, context));
                return call.early_exit ? std::vector<float>() : std::move(call.map);
            });
    }
    outcome.wrong_maps.clear();
    outcome.fault = outcome.fault ? outcome.fault : outcome.unsure_fault;
    return outcome;
}

} // namespace espgrade
