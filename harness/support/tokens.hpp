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

/// C++ stands for CUDA and OpenCL too.
enum class Language : std::uint8_t { cpp, python };

/// The name or the number that starts `text`. Its text is empty if there is neither.
Token first_word(std::string_view text);

/// C++ without its comments and spacing. Any text is accepted.
std::vector<Token> tokenize(std::string_view source, Directives directives);

struct TokenAtLine {
    Token token;
    int line; ///< From 1.
};

/// A preprocessor line is one token.
std::vector<TokenAtLine> tokens_with_lines(std::string_view source);

struct Include {
    std::string_view name; ///< A view into the source.
    bool is_quoted = false;
};

/// Of its #include lines.
std::vector<Include> includes_in(std::string_view source);

} // namespace espgrade
