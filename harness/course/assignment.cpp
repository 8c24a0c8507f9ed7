#include "harness/course/assignment.hpp"

#include "harness/support/digest.hpp"
#include "harness/task/added_cases.hpp"

#include <fmt/core.h>

namespace espgrade {

Assignment default_assignment(Track track, SharedTask task) {
    Assignment assignment;

    assignment.title = task->title;
    assignment.track = track;
    if (track == Track::cuda) {
        assignment.languages = task->languages;
    }
    assignment.flags = task->on(track).flags;
    assignment.cases = task->on(track).cases;
    assignment.cases.added = added_cases(*task, track, assignment.cases);
    assignment.rubric.unit = task->unit;
    assignment.rubric.threshold = task->on(track).threshold;
    assignment.task = std::move(task);
    if (!info_of(track).uses_gpu()) {
        assignment.timing.drift = 0.3;
        assignment.timing.processes = 3;
        // A processor's speed wanders with time, which more rounds for some would only make unfair.
        assignment.timing.extra = Seconds(0);
    }
    return assignment;
}

std::vector<Case> small_cases(const Assignment& assignment) {
    std::vector<Case> cases = assignment.cases.checked;
    std::erase_if(cases, [](const Case& test_case) { return !test_case.is_small; });
    std::ranges::copy(assignment.cases.added, std::back_inserter(cases));
    if (const std::optional<Case>& parallelism =
            assignment.task->on(assignment.track).parallelism) {
        cases.push_back(*parallelism);
    }
    return cases;
}

std::vector<Case> large_cases(const Assignment& assignment) {
    std::vector<Case> cases = assignment.cases.checked;
    std::erase_if(cases, [](const Case& test_case) { return test_case.is_small; });
    return cases;
}

std::vector<Case> listed_cases(const Assignment& assignment) {
    std::vector<Case> cases = assignment.cases.checked;
    std::ranges::copy(assignment.cases.timed, std::back_inserter(cases));
    return cases;
}

std::vector<Case> all_cases(const Assignment& assignment) {
    std::vector<Case> cases = small_cases(assignment);
    std::ranges::copy(large_cases(assignment), std::back_inserter(cases));
    std::ranges::copy(assignment.cases.timed, std::back_inserter(cases));
    return cases;
}

namespace {

Words digest_parts(const Task& task, const Case& test_case) {
    const std::string file = test_case.file ? *test_case.file : "";
    Words values;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        const double value = test_case.numbers.at(i);
        values.push_back(task.has_short_digest && task.parameters[i].type == "float"
                             ? fmt::format("{}", static_cast<float>(value))
                             : fmt::format("{}", value));
    }
    return task.has_short_digest ? Words{test_case.name + ' ' + join(values, " "), file}
                                 : Words{test_case.name, file} + values;
}

} // namespace

DriftLimit drift_limit(const Assignment& assignment) {
    double work = 0;
    for (const Case& test_case : assignment.cases.timed) {
        work += test_case.work / assignment.task->unit_size;
    }
    const Seconds scatter = launch_scatter * assignment.cases.timed.size();
    return {assignment.timing.drift, work > 0 ? scatter.count() / work : 0};
}

std::string settings_digest(const Assignment& assignment) {
    const Limits& limits = assignment.limits;
    std::vector<std::string> parts = assignment.flags;
    if (assignment.architecture || !assignment.standard.empty()) {
        parts.push_back(
            fmt::format("sm_{} {}", assignment.architecture.value_or(0), assignment.standard));
    }
    parts.push_back(fmt::format(
        "{} {} {} {} {} {} {} {} {} {}", name_of(assignment.track), name_of(assignment.sanitizer),
        limits.compile.count(), limits.small_case.count(), limits.large_case.count(),
        limits.resources.memory_bytes, limits.resources.file_bytes, limits.resources.output_bytes,
        limits.resources.threads, limits.managed_bytes));
    for (const std::vector<Case>* cases : {&assignment.cases.checked, &assignment.cases.timed}) {
        parts.push_back(std::to_string(cases->size()));
        for (const Case& test_case : *cases) {
            parts = std::move(parts) + digest_parts(*assignment.task, test_case);
        }
    }
    if (const Task& task = *assignment.task; !task.has_short_digest) {
        parts.push_back(task.digest);
        if (const std::optional<Case>& parallelism = task.on(assignment.track).parallelism) {
            parts = std::move(parts) + digest_parts(task, *parallelism);
        }
    }
    return digest_of(parts);
}

} // namespace espgrade
