#include "harness/support/pasted_code.hpp"

#include "harness/support/python_tokens.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace espgrade {
namespace {

/// The tokenizer takes every character beyond ASCII for a part of a name or a number.
std::string without_unseen_characters(std::string_view word) {
    std::string kept;
    while (!word.empty()) {
        utf8proc_int32_t character = 0;
        const auto length = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(
            1, utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(word.data()),
                                std::ssize(word), &character)));
        if (const utf8proc_category_t category = utf8proc_category(character);
            category != UTF8PROC_CATEGORY_CF) {
            kept += category == UTF8PROC_CATEGORY_ZS ? " " : word.substr(0, length);
        }
        word.remove_prefix(length);
    }
    return kept;
}

} // namespace

std::string without_paste_marks(std::string_view source, Language language) {
    std::string text;
    const char* copied = source.begin();
    for (const Token& token : language == Language::python ? tokenize_python(source)
                                                           : tokenize(source, Directives::split)) {
        const std::string_view rest(token.text.begin(), source.end());
        if (rest.begin() < copied || token.kind == TokenKind::literal) {
            continue;
        }
        text.append(copied, rest.begin());
        const bool is_for_a_notebook =
            language == Language::python && (rest.starts_with("%%") || rest.starts_with("!pip"));
        if (rest.starts_with("```") || is_for_a_notebook) {
            // The name of a language, or the rest of a command, follows it.
            copied = rest.substr(0, rest.find('\n')).end();
        } else {
            text += without_unseen_characters(token.text);
            copied = token.text.end();
        }
    }
    text.append(copied, source.end());
    for (const Include& include : includes_in(text)) {
        const auto first = text.begin() + (include.name.data() - text.data());
        std::replace(first, first + std::ssize(include.name), '\\', '/');
    }
    return text;
}

std::optional<LookAlike> first_look_alike(std::string_view source) {
    constexpr std::array<LookAlike, 10> known{{{"“", "\""},
                                               {"”", "\""},
                                               {"„", "\""},
                                               {"‘", "'"},
                                               {"’", "'"},
                                               {"–", "-"},
                                               {"—", "--"},
                                               {"−", "-"},
                                               {"×", "*"},
                                               {"∗", "*"}}};
    for (const Token& token : tokenize(source, Directives::split)) {
        for (LookAlike found : known) {
            if (token.kind != TokenKind::literal &&
                token.text.find(found.character) != std::string_view::npos) {
                found.line = 1 + std::count(source.begin(), token.text.begin(), '\n');
                return found;
            }
        }
    }
    return std::nullopt;
}

} // namespace espgrade
