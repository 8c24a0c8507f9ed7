// What compiling gives: a module, or a fault.
#pragma once

#include "harness/compile/compiled_kernels.hpp"
#include "harness/course/assignment.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"
#include "harness/task/added_cases.hpp"
#include "leaderboard/records/result.hpp"
#include <variant>

namespace espgrade {

/// Why a submission is not accepted.
struct Fault {
    Verdict verdict = Verdict::runtime_error;
    std::string message;
    Feedback feedback{};
    bool compiler_ran_out_of_time = false;
};

/// What a module in Python has beside its kernel.py.
struct PythonCode {
    explicit PythonCode(const fs::path& work_folder) : cache(work_folder) {}

    Words imports; ///< The libraries that a worker imports before it loads the file.
    bool has_cache = false;
    /// See judge/python_warm_up.hpp. Student code writes there, so the harness never reads it.
    ScratchFolder cache;
};

/// A compiled submission or reference.
struct Module {
    fs::path path;
    std::shared_ptr<ScratchFolder> folder{}; ///< Empty for a reference.
    std::string source_name{};               ///< What the student calls the file.
    std::string ptx{};
    std::string warnings{};                ///< Those of g++, where that has built it.
    std::vector<CompiledKernel> kernels{}; ///< Known only where nvcc has built it.
    Feedback remarks{};                    ///< What the build has to tell the student.
    /// Why a fault at run time may be the emulator's. Usually empty.
    std::string doubt{};
    Waivers waivers{};            ///< The cases and sanitizer tools that it is forgiven.
    bool may_use_streams = false; ///< See speaks_of_streams().

    /// By Case::macros, if the source uses the task's macros. The fields above are the first's.
    std::map<std::string, std::shared_ptr<const Module>> builds{};

    /// By Case::macros, for the sizes of added cases with which the source does not compile.
    std::map<std::string, Fault> failed_builds{};
    /// The same source under AddressSanitizer. Null on other tracks, or if that build has failed.
    std::shared_ptr<const Module> sanitized{};
    std::string cubin{};                        ///< The machine code, where nvcc has built it.
    std::shared_ptr<const PythonCode> python{}; ///< Null for C++.

    [[nodiscard]] const Module& build_for(const Case& test_case) const {
        const auto found = builds.find(test_case.macros);
        return found != builds.end() ? *found->second : *this;
    }
    [[nodiscard]] bool is_forgiven(const Case& test_case) const {
        return waivers.contains(test_case.name) ||
               (test_case.is_added && waivers.contains(added_cases_waiver));
    }
};

/// Guesses from the words of the sources and flags whether the code makes streams or queues. One
/// that this misses still works, but overlaps less with others.
bool speaks_of_streams(const Sources& sources, const Words& flags);

using Build = std::variant<Module, Fault>;

/// "the memory limit of 4096 MiB". For every limit but time, which depends on the step.
std::string describe_limit(Limit limit, const ResourceLimits& limits);

std::string describe_managed_limit(const Limits& limits);

} // namespace espgrade
