// What copying from a web page, a chat or a Windows project leaves in code.
#pragma once

#include "harness/support/tokens.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace espgrade {

/// Drops invisible characters, Markdown's fences and a notebook's commands, makes odd spaces plain,
/// and turns the backslashes of an #include. Comments, literals and line numbers stay as they are.
std::string without_paste_marks(std::string_view source, Language language = Language::cpp);

/// A character that only looks like one of C++. Which one was meant is not certain.
struct LookAlike {
    std::string_view character;
    std::string_view plain;
    std::size_t line = 0;
};

std::optional<LookAlike> first_look_alike(std::string_view source);

} // namespace espgrade
