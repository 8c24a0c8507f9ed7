#pragma once

#include "leaderboard/views/slice_view.hpp"

#include <string_view>

namespace espgrade {

/// To stdout. Throws a MachineError if it cannot be written.
void print_result(std::string_view text);

/// One line of progress or warning, to stderr. `text` may be anyone's.
void tell(std::string_view text);

Colour stdout_colour();

} // namespace espgrade
