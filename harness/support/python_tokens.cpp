#include "harness/support/python_tokens.hpp"

#include "harness/support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace espgrade {
namespace {

/// `text` starts with a quotation mark. A string that is not closed ends with its line, or with the
/// text if it has three marks.
std::size_t python_string_length(std::string_view text) {
    const bool is_triple = text.starts_with(std::string(3, text[0]));
    const std::string_view marks = text.substr(0, is_triple ? 3 : 1);
    std::size_t end = marks.size();
    while (end < text.size() && (is_triple || text[end] != '\n')) {
        if (text.substr(end).starts_with(marks)) {
            return end + marks.size();
        }
        end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end, text.size());
}

std::size_t python_operator_length(std::string_view text) {
    constexpr std::array longest_first{"**=", "//=", "<<=", ">>=", "...", "**", "//", "<<",
                                       ">>",  "<=",  ">=",  "==",  "!=",  "->", ":=", "+=",
                                       "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "@="};
    const auto* found = std::ranges::find_if(
        longest_first, [&](const char* symbols) { return text.starts_with(symbols); });
    return found != longest_first.end() ? std::string_view(*found).size() : 1;
}

Token first_python_token(std::string_view text) {
    const std::size_t prefix = text.substr(0, 3).find_first_not_of("rRbBfFuUtT");
    if (prefix != std::string_view::npos && (text[prefix] == '"' || text[prefix] == '\'')) {
        return {TokenKind::literal,
                text.substr(0, prefix + python_string_length(text.substr(prefix)))};
    }
    const Token word = first_word(text);
    return word.text.empty()
               ? Token{TokenKind::symbol, text.substr(0, python_operator_length(text))}
               : word;
}

/// The indentation of the line that starts in `gap`, which is all that lies between two tokens.
/// Returns nothing if no logical line starts there.
std::optional<std::string_view> indentation_in(std::string_view gap) {
    const bool is_joined =
        gap.find('\n') == gap.rfind('\n') && !contains(gap, "#") && contains(gap, "\\\n");
    return is_joined || !contains(gap, "\n") ? std::nullopt
                                             : std::optional(gap.substr(gap.rfind('\n') + 1));
}

/// `blocks` has the indentation of each open block, the outermost first.
void place_in_block(std::string_view indentation, std::vector<std::string_view>& blocks,
                    PythonLine& line) {
    if (const auto same = std::ranges::find(blocks, indentation); same != blocks.end()) {
        blocks.erase(same + 1, blocks.end());
    } else if (indentation.starts_with(blocks.back())) {
        blocks.push_back(indentation);
    } else {
        line.stray_indentation = indentation;
    }
    line.depth = static_cast<int>(blocks.size()) - 1;
}

/// Reads "a.b as c, d", with or without brackets, as "a.b" and "d".
Words imported_names(std::span<const Token> tokens) {
    Words names(1);
    bool is_alias = false;
    for (const Token& token : tokens) {
        if (token.text == ",") {
            names.emplace_back();
        }
        is_alias = token.text == "as" || (is_alias && token.text != ",");
        if (!is_alias && (token.kind == TokenKind::name || token.text == ".")) {
            names.back() += token.text;
        }
    }
    return names;
}

/// The modules that one statement imports, if it is an import.
Words modules_in(std::span<const Token> statement) {
    const auto keyword = std::ranges::find(statement, "import", &Token::text);
    if (keyword == statement.end()) {
        return {};
    }
    Words names = imported_names({keyword + 1, statement.end()});
    if (const auto from = std::ranges::find(statement.begin(), keyword, "from", &Token::text);
        from != keyword) {
        const std::string package = imported_names({from + 1, keyword}).front();
        for (std::string& name : names) {
            name.insert(0, name.empty() ? package : package + '.');
        }
    }
    return names;
}

} // namespace

std::vector<Token> tokenize_python(std::string_view source) {
    std::vector<Token> tokens;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source.starts_with('#')) {
            length = std::min(source.find('\n'), source.size());
        } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0 &&
                   !source.starts_with("\\\n")) {
            length = tokens.emplace_back(first_python_token(source)).text.size();
        }
        source.remove_prefix(length);
    }
    return tokens;
}

std::vector<PythonLine> python_lines(std::string_view source) {
    std::vector<PythonLine> lines;
    std::vector<std::string_view> blocks{""};
    int open_brackets = 0;
    int number = 1;
    std::string_view previous = source.substr(0, 0);
    for (const Token& token : tokenize_python(source)) {
        const std::string_view gap(previous.end(), token.text.begin());
        number += static_cast<int>(std::count(previous.begin(), token.text.begin(), '\n'));
        const std::optional<std::string_view> indentation = indentation_in(gap);
        if (lines.empty() || (indentation && open_brackets <= 0)) {
            place_in_block(indentation.value_or(gap), blocks,
                           lines.emplace_back(PythonLine{.number = number}));
        }
        lines.back().tokens.push_back(token);
        open_brackets += contains("( [ {", token.text) ? 1 : contains(") ] }", token.text) ? -1 : 0;
        previous = token.text;
    }
    return lines;
}

std::vector<PythonImport> python_imports(std::string_view source) {
    std::vector<PythonImport> imports;
    for (const PythonLine& line : python_lines(source)) {
        const std::string_view first = line.tokens.front().text;
        // A block may stand on its own first line, as in `try: import cupy`.
        const bool is_nested =
            line.depth > 0 || (is_python_keyword(first) && first != "import" && first != "from");
        for (auto start = line.tokens.begin(); start != line.tokens.end();) {
            const auto end = std::ranges::find(start, line.tokens.end(), ";", &Token::text);
            for (std::string& module : modules_in({start, end})) {
                imports.push_back({std::move(module), line.number, is_nested});
            }
            start = end == line.tokens.end() ? end : end + 1;
        }
    }
    return imports;
}

bool defines_python_name(std::string_view source, std::string_view name) {
    return std::ranges::any_of(python_lines(source), [&](const PythonLine& line) {
        const std::vector<Token>& tokens = line.tokens;
        return tokens.size() > 2 &&
               ((tokens[0].text == "def" && tokens[1].text == name) ||
                (tokens[0].text == name && tokens[1].text == "=" && line.depth == 0));
    });
}

bool is_python_keyword(std::string_view name) {
    constexpr std::string_view keywords =
        " False None True and as assert async await break class continue def del elif else except "
        "finally for from global if import in is lambda nonlocal not or pass raise return try "
        "while with yield ";
    return contains(keywords, std::string(" ").append(name).append(" "));
}

bool holds_cuda_code(const Token& token) {
    return token.kind == TokenKind::literal && contains(token.text, "__global__");
}

} // namespace espgrade
