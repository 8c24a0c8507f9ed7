#pragma once

#include "harness/support/tokens.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace espgrade {

/// A source's tokens by position, without its directives, and replacements for some of them.
class TokenEditor {
public:
    using Position = std::ptrdiff_t;

    explicit TokenEditor(std::string_view source);

    [[nodiscard]] Position size() const { return std::ssize(tokens_); }
    /// Empty before the start and past the end.
    [[nodiscard]] std::string_view operator[](Position at) const;
    [[nodiscard]] bool is_name(Position at) const;
    /// False for what the preprocessor's line markers give to a system header.
    [[nodiscard]] bool is_own(Position at) const;
    /// Whether the tokens from `at` on are these symbols.
    [[nodiscard]] bool spells(Position at, std::string_view symbols) const;
    /// Of a round, square or curly bracket, in either direction. Out of range if there is none.
    [[nodiscard]] Position partner(Position bracket) const;

    /// Of the template brackets that open at `opening`, or else the end of the statement.
    [[nodiscard]] Position closing_angle(Position opening) const;

    void replace(Position at, std::string text) { edits_[at] = std::move(text); }
    void append(Position at, std::string_view text);
    void prepend(Position at, std::string_view text);
    /// Removes the tokens from `first` to `last`, and gives them as one line.
    std::string cut(Position first, Position last);

    [[nodiscard]] std::string edited() const;

private:
    std::string_view source_;
    std::vector<Token> tokens_;
    std::vector<bool> own_;
    std::map<Position, std::string> edits_;
};

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

inline bool opens(std::string_view word) { return is_one_of(word, {"(", "[", "{"}); }

} // namespace espgrade
