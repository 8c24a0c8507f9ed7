// Finds the headers and libraries that a task forbids. It goes by what the compiler has read and
// what the linker has resolved, so neither a comment nor a macro can mislead it.
#pragma once

#include "harness/compile/build_directory.hpp"

namespace espgrade {

/// The variable that has GCC list every file it reads, also where nvcc runs it, and its value.
constexpr const char* list_headers_setting = "SUNPRO_DEPENDENCIES=espgrade-headers.d";
/// For the linker, without "-Wl,". Its map then lists the libraries that are really used, and its
/// log the files that could load others at run time.
constexpr const char* list_libraries_flags =
    ",--as-needed,-Map=espgrade-link.map,-ydlopen,-ydlmopen";

/// Of the flag which says that a forbidden header is a part of every build.
constexpr const char* unenforced_forbid_code = "forbid_unenforced";

Fault forbidden_fault(std::string_view file, std::string_view name, std::string evidence);

/// Empty for the task's own solutions, which may use any library.
Words forbidden_names(const BuildOrder& order);

/// Whether `path`, or the rest of it from some folder on, starts with the forbidden `name`. A small
/// letter must not follow, so "cub" covers "cub/cub.cuh" and "cub_x.h", but not "cublas.h".
bool falls_under(std::string_view path, std::string_view name);

/// Call this after `run_compiler` has run in the directory, whether or not it has succeeded.
std::optional<Fault> forbidden_use(CompilerRun* run_compiler, const BuildDirectory& directory,
                                   std::string_view log, Feedback& remarks);

} // namespace espgrade
