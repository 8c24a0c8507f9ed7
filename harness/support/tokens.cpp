#include "harness/support/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace espgrade {
namespace {

bool is_name_character(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
}

std::size_t past(std::string_view text, std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t logical_line_length(std::string_view text) {
    std::size_t end = past(text, "\n", 0);
    // Compilers also join lines if spaces follow the backslash.
    while (end < text.size() && end >= 2 && text[text.find_last_not_of(" \t", end - 2)] == '\\') {
        end = past(text, "\n", end);
    }
    return end;
}

/// Of the spacing or comment that starts `text`.
std::size_t blank_length(std::string_view text) {
    if (text.starts_with("//")) {
        return logical_line_length(text);
    }
    if (text.starts_with("/*")) {
        return past(text, "*/", 2);
    }
    return std::isspace(static_cast<unsigned char>(text[0])) != 0 || text.starts_with("\\\n") ? 1
                                                                                              : 0;
}

std::size_t quoted_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
}

std::size_t numeral_length(std::string_view text) {
    std::size_t end = 1;
    for (; end < text.size(); ++end) {
        const char character = text[end];
        const bool signs_exponent = (character == '+' || character == '-') &&
                                    std::string_view("eEpP").find(text[end - 1]) != text.npos;
        if (!is_name_character(character) && character != '.' && character != '\'' &&
            !signs_exponent) {
            break;
        }
    }
    return end;
}

Token first_token(std::string_view text, Directives directives) {
    if (text[0] == '#' && directives == Directives::whole) {
        return {TokenKind::directive, text.substr(0, logical_line_length(text))};
    }
    if (text[0] == '"' || text[0] == '\'') {
        return {TokenKind::literal, text.substr(0, quoted_length(text))};
    }
    const auto [kind, name] = first_word(text);
    if (name.empty()) {
        return {TokenKind::symbol, text.substr(0, 1)};
    }
    if (kind == TokenKind::name && name.ends_with('R') && name.size() <= 3 &&
        text.substr(name.size()).starts_with('"')) {
        const std::string_view rest = text.substr(name.size() + 1, 17);
        const std::string end = ")" + std::string(rest.substr(0, rest.find('('))) + '"';
        return {TokenKind::literal, text.substr(0, past(text, end, name.size()))};
    }
    return {kind, name};
}

} // namespace

Token first_word(std::string_view text) {
    const auto is_digit_at = [&](std::size_t i) {
        return i < text.size() && text[i] >= '0' && text[i] <= '9';
    };
    if (is_digit_at(0) || (text[0] == '.' && is_digit_at(1))) {
        return {TokenKind::number, text.substr(0, numeral_length(text))};
    }
    return {TokenKind::name, {text.begin(), std::ranges::find_if_not(text, is_name_character)}};
}

std::vector<Token> tokenize(std::string_view source, Directives directives) {
    std::vector<Token> tokens;
    while (!source.empty()) {
        std::size_t length = blank_length(source);
        if (length == 0) {
            length = tokens.emplace_back(first_token(source, directives)).text.size();
        }
        source.remove_prefix(length);
    }
    return tokens;
}

std::vector<Include> includes_in(std::string_view source) {
    std::vector<Include> includes;
    const std::vector<Token> tokens = tokenize(source, Directives::split);
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        const bool is_quoted = tokens[i].text.starts_with('"');
        if (tokens[i - 2].text != "#" || tokens[i - 1].text != "include" ||
            (!is_quoted && tokens[i].text != "<")) {
            continue;
        }
        const std::string_view rest(tokens[i].text.begin() + 1, source.end());
        const std::size_t end = rest.find_first_of(is_quoted ? "\"\n" : ">\n");
        if (end != 0 && end != std::string_view::npos && rest[end] != '\n') {
            includes.push_back({rest.substr(0, end), is_quoted});
        }
    }
    return includes;
}

std::vector<TokenAtLine> tokens_with_lines(std::string_view source) {
    std::vector<TokenAtLine> tokens;
    int line = 1;
    for (const char* counted_up_to = source.begin();
         const Token& token : tokenize(source, Directives::whole)) {
        line += static_cast<int>(std::count(counted_up_to, token.text.begin(), '\n'));
        counted_up_to = token.text.begin();
        tokens.push_back({token, line});
    }
    return tokens;
}

} // namespace espgrade
