#pragma once

#include "harness/compile/token_editor.hpp"

namespace espgrade {

/// Turns an asm statement of arithmetic instructions into calls of the emulator's espgrade/ptx.h.
/// Any other is left as it is, and g++ then refuses it.
void rewrite_inline_ptx(TokenEditor& code, TokenEditor::Position keyword);

} // namespace espgrade
