#include "harness/judge/address_sanitizer.hpp"

#include "harness/judge/failed_call.hpp"

#include <fmt/core.h>

namespace espgrade {

Words address_sanitizer_command(const Platform& platform) {
    // The worker reports crashes itself. Leaks and a mismatched delete change no answer.
    constexpr const char* options =
        "ASAN_OPTIONS=symbolize=0:detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
        "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:"
        "allocator_may_return_null=1";
    const std::string library(trimmed(
        platform.run_tool({platform.host_compiler.program, "-print-file-name=libasan.so"}).output));
    if (!library.starts_with('/')) {
        return {};
    }
    // The sanitizer can pass on a `throw` only to a C++ library that was loaded when it started.
    return {"/usr/bin/env", fmt::format("LD_PRELOAD={}:libstdc++.so.6", library), options};
}

std::optional<Module> sanitized_builds(const Module& module) {
    if (!module.sanitized) {
        return std::nullopt;
    }
    Module sanitized = *module.sanitized;
    for (const auto& [macros, build] : module.builds) {
        if (!build->sanitized) {
            return std::nullopt;
        }
        sanitized.builds[macros] = build->sanitized;
    }
    return sanitized;
}

SanitizerReport read_address_sanitizer(const Platform& platform, const Module& build,
                                       const Finding& last_words, bool finished) {
    if (last_words.code != "invalid_access") {
        return {std::nullopt, finished ? "" : "the program did not run to its end under this tool"};
    }
    const std::string line = innermost_line(platform, build, last_words);
    return {Fault{Verdict::memory_error,
                  replace_all(last_words.text, "{0}", line.empty() ? build.source_name : line)}};
}

} // namespace espgrade
