// What can be said of a wrong answer without guessing.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// The buffer's name, or "the returned value".
std::string output_name(const CaseBuffer& buffer);
/// What one index along that axis picks: "element", "row", "column" or "slice along z".
std::string axis_noun(const CaseBuffer& buffer, std::size_t axis);

/// Which buffer is wrong and where, and its worst element.
void add_facts(const WrongAnswer& wrong, Feedback& feedback);

} // namespace espgrade
