// Plain words for what compilers and linkers say about the mistakes that students often make.
#pragma once

#include "harness/compile/module.hpp"

namespace espgrade {

/// Adds a cause for each that the log of a failed build shows.
void explain_usual_mistakes(std::string_view log, const Sources& sources,
                            const Assignment& assignment, Feedback& feedback);

/// Names the library if `function` belongs to one that the course does not link.
std::optional<Note> unlinked_library_note(std::string_view function, const Assignment& assignment);

constexpr const char* uninitialised_code = "uninitialised";

/// Names the first of the student's variables that g++ warns of as read before it is set.
std::optional<std::string> uninitialised_variable(std::string_view warnings);

} // namespace espgrade
