#pragma once

#include "harness/build/fault.hpp"
#include "harness/course/course.hpp"

namespace espgrade {

/// From the first error on, without what the tools say about themselves.
std::string errors_of(std::string_view log);

/// A compile_error with the compiler's errors, and the usual ones put in plain words.
Fault explain_build_failure(const Ending& ending, const Sources& sources, const Limits& limits);

} // namespace espgrade
