#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace espgrade {

enum class TokenKind : std::uint8_t { name, number, literal, symbol, directive };

/// A view into the source. A symbol is always one character: `<<<` is three.
struct Token {
    TokenKind kind;
    std::string_view text;
};

/// Whether a preprocessor line is one token, or is read like any other line.
enum class Directives : std::uint8_t { whole, split };

/// C++ without its comments and spacing. Any text is accepted.
std::vector<Token> tokenize(std::string_view source, Directives directives);

/// The names in its #include "..." lines.
std::vector<std::string_view> quoted_includes(std::string_view source);

} // namespace espgrade
