#include "harness/course/course.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {

Course default_course(Track track) {
    Course course;
    course.track = track;
    if (track == Track::cuda) {
        course.flags = {"-O3"};
        course.cases = default_gpu_cases();
        course.slurm.gres = "gpu:1";
    } else {
        course.flags = {"-O3", "-march=native", "-fopenmp", "-fno-math-errno"};
        course.cases = default_cpu_cases();
        course.timing.drift = 0.3;
        // A processor's speed wanders with time, which more calls for some would only make unfair.
        course.timing.extra = Seconds(0);
    }
    return course;
}

std::vector<Case> small_cases(const Course& course) {
    std::vector<Case> cases = course.cases.checked;
    std::erase_if(cases, [](const Case& recipe) { return !recipe.is_small(); });
    if (course.track == Track::cuda) {
        cases.push_back(parallelism_case());
    }
    return cases;
}

std::vector<Case> large_cases(const Course& course) {
    std::vector<Case> cases = course.cases.checked;
    std::erase_if(cases, [](const Case& recipe) { return recipe.is_small(); });
    return cases;
}

std::vector<Case> all_cases(const Course& course) {
    std::vector<Case> cases = small_cases(course);
    for (const std::vector<Case>& more : {large_cases(course), course.cases.timed}) {
        cases.insert(cases.end(), more.begin(), more.end());
    }
    return cases;
}

std::string settings_digest(const Course& course) {
    const Limits& limits = course.limits;
    std::vector<std::string> parts = course.flags;
    parts.push_back(fmt::format(
        "{} {} {} {} {} {} {} {} {} {}", name_of(course.track), name_of(course.sanitizer),
        limits.compile.count(), limits.small_case.count(), limits.large_case.count(),
        limits.resources.memory_bytes, limits.resources.file_bytes, limits.resources.output_bytes,
        limits.resources.threads, limits.managed_bytes));
    for (const std::vector<Case>* cases : {&course.cases.checked, &course.cases.timed}) {
        parts.push_back(std::to_string(cases->size()));
        for (const Case& recipe : *cases) {
            parts.push_back(fmt::format("{} {} {} {} {}", recipe.name, recipe.atom_count,
                                        recipe.grid.size, recipe.grid.spacing,
                                        static_cast<int>(recipe.charges)));
            parts.emplace_back(reinterpret_cast<const char*>(recipe.molecule.data()),
                               recipe.molecule.size() * sizeof(sAtom));
        }
    }
    return digest_of(parts);
}

std::string solution_name(Track track) { return track == Track::cuda ? "kernel.cu" : "kernel.cpp"; }

std::optional<Track> track_of(const fs::path& file) {
    const std::string suffix = ascii_lower(file.extension().string());
    if (suffix == ".cu") {
        return Track::cuda;
    }
    if (suffix == ".cpp" || suffix == ".cc" || suffix == ".cxx") {
        return Track::cpu;
    }
    return std::nullopt;
}

} // namespace espgrade
