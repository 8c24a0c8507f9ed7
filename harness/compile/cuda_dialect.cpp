#include "harness/compile/cuda_dialect.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Guessed from a card's name, for a course that has no result from that card yet.
std::optional<int> architecture_of(std::string_view device) {
    for (const auto& [pattern, architecture] :
         {std::pair(R"(\b(h|gh)[12]00\b)", 90),
          {R"(rtx ?50[5-9]0)", 120},
          {R"(\bg?b200\b)", 100},
          {R"(rtx ?40[5-9]0|\bl4(0s?)?\b|\bada\b)", 89},
          {R"(rtx ?30[5-9]0|rtx ?a\d|\ba(2|10g?|16|40)\b)", 86},
          {R"(\ba(30|100)\b)", 80},
          {R"(rtx ?20[5-9]0|gtx ?16\d0|\bt4\b|(quadro|titan) rtx)", 75},
          {R"(\bg?v100s?\b|titan v\b)", 70},
          {R"(gtx? ?10[3-8]0|\bp40?\b|titan xp|quadro p\d)", 61},
          {R"(\bg?p100\b)", 60}}) {
        if (search_lines(ascii_lower(device), pattern)) {
            return architecture;
        }
    }
    return std::nullopt;
}

/// C++20 came to nvcc with CUDA 12.
std::string newest_standard(std::string_view toolkit_version) {
    return toolkit_version.starts_with("11.") ? "c++17" : "c++20";
}

} // namespace

Words CudaDialect::architecture_flags() const {
    if (architecture == card) {
        return {fmt::format("-arch=sm_{}", card)};
    }
    return {fmt::format("-arch=compute_{}", architecture), fmt::format("-code=sm_{}", card)};
}

std::string CudaDialect::text() const {
    return fmt::format("C{} for sm_{}", standard.substr(1), architecture);
}

bool names_architecture(const Assignment& assignment) {
    return std::ranges::any_of(assignment.flags, [](const std::string& flag) {
        return flag != "-arch=native" &&
               search_lines(flag, "^(-arch|--gpu-architecture|-gencode|--generate-code)");
    });
}

std::optional<int> wanted_architecture(const Assignment& assignment) {
    return assignment.architecture ? assignment.architecture
                                   : architecture_of(assignment.timing.grading_device);
}

CudaDialect cuda_dialect(const Assignment& assignment, const CudaToolkit& toolkit,
                         const std::optional<Gpu>& gpu) {
    // With nothing to go by, this one allows nearly all that students write.
    constexpr int generous = 90;
    // A guess from a card's name must not change how a real card's code is compiled.
    const int wanted =
        gpu ? std::min(gpu->architecture, assignment.architecture.value_or(gpu->architecture))
            : wanted_architecture(assignment).value_or(generous);
    // The toolkit's newest that is not newer than the wanted one, or else its oldest.
    const auto newer = toolkit.architectures.upper_bound(wanted);
    const int nearest = newer == toolkit.architectures.begin() ? *newer : *std::prev(newer);
    const std::string newest = newest_standard(toolkit.version);
    return {nearest, gpu ? gpu->architecture : nearest,
            assignment.standard.empty() ? newest : std::min(assignment.standard, newest)};
}

Assignment with_graders_dialect(Assignment assignment, const Machine& grader) {
    if (const std::string stored = first_group(grader.compiler, R"( for sm_(\d{2,3})$)");
        !assignment.architecture && !names_architecture(assignment)) {
        assignment.architecture =
            stored.empty() ? architecture_of(grader.setup.device) : std::stoi(stored);
    }
    if (const std::string version = first_group(grader.compiler, R"(^nvcc (\S+))");
        assignment.standard.empty() && !version.empty()) {
        assignment.standard = newest_standard(version);
    }
    return assignment;
}

std::string toolkits_for(int architecture) {
    for (const auto& [newest, toolkits] : {std::pair(37, "CUDA 11"),
                                           {72, "CUDA 12 or 11"},
                                           {80, "CUDA 11.0 or later"},
                                           {86, "CUDA 11.1 or later"},
                                           {90, "CUDA 11.8 or later"},
                                           {101, "CUDA 12.8 or later"},
                                           {110, "CUDA 13.0 or later"},
                                           {120, "CUDA 12.8 or later"},
                                           {121, "CUDA 12.9 or later"}}) {
        if (architecture <= newest) {
            return toolkits;
        }
    }
    return "a newer CUDA Toolkit";
}

} // namespace espgrade
