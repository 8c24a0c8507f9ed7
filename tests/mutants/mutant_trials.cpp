#include "tests/mutants/mutant_trials.hpp"

#include "reference/random.hpp"

#include <fmt/core.h>

namespace espgrade::test {
namespace {

/// The codes of the causes that can be true of a mistake. This table is model-labelled. It goes by
/// the kind of mistake, and does not look at each mutant.
std::string true_causes_of(Mutation mutation) {
    const std::string left_out = "input_ignored elements_unwritten unwritten_memory size_rule "
                                 "nothing_written output_unwritten ";
    switch (mutation) {
    case Mutation::dropped_barrier:
    case Mutation::lost_atomic:
        return "varies global_race";
    case Mutation::bound_too_far:
    case Mutation::dropped_guard:
        return "off_by_one unwritten_memory stray_read size_rule global_race rim_wrong "
               "uninitialised";
    case Mutation::bound_too_near:
        return left_out +
               "off_by_one tail_wrong last_atoms_missing edge_unwritten points_unwritten rim_wrong "
               "uninitialised";
    case Mutation::late_start:
        return left_out + "off_by_one first_atom_missing edge_unwritten rim_wrong points_unwritten "
                          "uninitialised";
    case Mutation::rounded_down:
        return left_out +
               "grid_rounded_down tail_wrong edge_unwritten points_unwritten failed_launch";
    case Mutation::lost_initialisation:
        return "uninitialised unwritten_memory added_to_rubbish earlier_result";
    case Mutation::overwritten_sum:
        return "input_ignored only_last_chunk";
    case Mutation::wrong_axis:
        return left_out + "global_race points_unwritten";
    }
    return "";
}

Fate fate_of_rejected(const Mutant& mutant, const Result& result) {
    const std::string true_causes = ' ' + true_causes_of(mutant.mutation) + ' ';
    bool has_true_cause = result.verdict == Verdict::data_race;
    std::string said = result.message;
    for (const Note& note : result.feedback.notes) {
        if (note.kind != NoteKind::cause) {
            continue;
        }
        said.append(note.text);
        if (result.verdict == Verdict::wrong_answer &&
            !contains(true_causes, ' ' + note.code + ' ')) {
            return Fate::untrue_cause;
        }
        has_true_cause |= contains(true_causes, ' ' + note.code + ' ');
    }
    if (has_true_cause) {
        return Fate::true_cause;
    }
    return result.verdict == Verdict::memory_error && search_lines(said, R"(\.\w+:\d+)")
               ? Fate::faulty_line
               : Fate::no_cause;
}

/// Small cases of random sizes that the task allows. They owe nothing to the added cases.
std::vector<Case> random_cases(const Assignment& assignment, std::size_t count) {
    constexpr double largest_size = 5000;
    constexpr double most_work = 1.2e6;
    constexpr int most_draws = 200'000;
    const Task& task = *assignment.task;
    const Numbers& usual = assignment.cases.timed.front().numbers;
    std::vector<double> values(usual.begin(), usual.begin() + std::ssize(task.parameters));
    Random random(count);
    std::vector<Case> cases;
    for (int draw = 0; draw < most_draws && cases.size() < count; ++draw) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            // Half are multiples of a power of two, as promises and fast paths ask for those.
            const double multiple = random.below(2) == 0 ? 1 : 2 << random.below(8);
            if (task.is_size(i)) {
                values[i] =
                    multiple * std::floor(std::pow(largest_size / multiple, random.uniform()));
            }
        }
        if (std::optional<Case> test_case = allowed_case(task, values);
            test_case && test_case->is_small && test_case->work <= most_work &&
            std::ranges::count(cases, test_case->numbers, &Case::numbers) == 0) {
            test_case->name = fmt::format("random-{}", cases.size());
            // Oclgrind has time for only a few.
            test_case->is_sanitized = cases.size() < 10;
            cases.push_back(std::move(*test_case));
        }
    }
    return cases;
}

Result judged(const Platform& platform, const Assignment& assignment, const Sources& sources,
              std::vector<Case> cases) {
    return Grader(platform, assignment)
        .run({.sources = sources, .only_cases = std::move(cases)})
        .result;
}

} // namespace

std::vector<RightSample> right_samples(const fs::path& root) {
    std::vector<RightSample> samples;
    for (const char* folder : {"reference", "submissions"}) {
        for (const fs::path& path : fs::recursive_directory_iterator(root / folder)) {
            const bool is_tasks = path.parent_path().filename() == "samples";
            const std::string task =
                is_tasks ? path.parent_path().parent_path().filename().string() : default_task_name;
            // The example labs lie among the tasks, but are not built in.
            const bool is_example =
                std::ranges::count(path.lexically_relative(root), "examples") > 0;
            if (!is_example && track_of(path) &&
                contains(read_file(path, mebibyte), "// verdict: accepted")) {
                samples.push_back({task, path});
            }
        }
    }
    std::ranges::sort(samples, {}, &RightSample::path);
    return samples;
}

MutantJudge::MutantJudge(const RightSample& sample)
    : assignment_(default_assignment(track_of(sample.path).value_or(Track::cuda),
                                     built_in_task(sample.task))),
      platform_(assignment_, {.emulate = assignment_.track != Track::cpu}) {
    platform_.toolkit.reset();
}

Result MutantJudge::judge_on_further_sizes(const Mutant& mutant) {
    const bool uses_macros =
        std::ranges::any_of(assignment_.task->parameters, [&](const TaskParameter& parameter) {
            return !parameter.macro.empty() &&
                   search_lines(mutant.sources.front().text,
                                fmt::format(R"(\b{}\b)", parameter.macro).c_str());
        });
    Assignment assignment = assignment_;
    assignment.cases.added.clear();
    assignment.cases.checked = random_cases(assignment, uses_macros ? 12 : 200);
    return judged(platform_, assignment, mutant.sources, assignment.cases.checked);
}

MutantTrial MutantJudge::judge(const Mutant& mutant) {
    Result result = judged(platform_, assignment_, mutant.sources, small_cases(assignment_));
    if (result.verdict == Verdict::compile_error || !judges_student(result.verdict)) {
        return {Fate::not_judged, std::move(result)};
    }
    if (result.verdict != Verdict::accepted) {
        return {fate_of_rejected(mutant, result), std::move(result)};
    }
    Result further = judge_on_further_sizes(mutant);
    return further.verdict == Verdict::accepted ? MutantTrial{Fate::harmless, std::move(result)}
                                                : MutantTrial{Fate::escaped, std::move(further)};
}

} // namespace espgrade::test
