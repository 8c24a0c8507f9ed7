// nvcc refuses a call from a kernel to a host function, and the reverse. g++ knows no such thing.
#pragma once

#include "harness/compile/token_editor.hpp"

#include <optional>

namespace espgrade {

enum class CallGuards : std::uint8_t { none, on_host_functions, on_all_functions };

/// Makes the student's functions tell the emulator when they are called, and where they belong.
void guard_calls(TokenEditor& code, CallGuards guards);

/// The first thing that device code takes from the host's C++ library, such as "std::min".
std::optional<std::string> host_library_use(std::string_view source);

/// Whether this round bracket of a declaration is that of the parameters, and not an attribute's.
bool starts_parameters(const TokenEditor& code, TokenEditor::Position bracket);

} // namespace espgrade
