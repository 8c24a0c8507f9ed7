#include "harness/intake/code_digests.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/python_tokens.hpp"
#include "harness/support/text.hpp"
#include <map>

namespace espgrade {
namespace {

/// `gap` is the spacing and comments between two tokens.
bool ends_line(std::string_view gap) {
    while (!gap.empty() && !gap.starts_with('\n') && !gap.starts_with("//")) {
        const std::size_t length = gap.starts_with("/*")     ? gap.find("*/", 2) + 2
                                   : gap.starts_with("\\\n") ? 2
                                                             : 1;
        gap.remove_prefix(length);
    }
    return !gap.empty();
}

/// Whether a space between them would make a different program, as in `a + ++b` and `a++ + b`.
bool form_one_operator(const Token& first, const Token& second) {
    constexpr std::string_view pairs =
        " ++ -- += -= *= /= %= &= |= ^= << >> <= >= == != && || -> :: ## ";
    return first.kind == TokenKind::symbol && second.kind == TokenKind::symbol &&
           contains(pairs, std::string(" ").append(first.text).append(second.text).append(" "));
}

/// The tokens, each on a line of its own unless touching its neighbour has a meaning.
std::string without_layout(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source, Directives::split);
    std::string text;
    int directive_tokens = 0; // Those of the current preprocessor line so far; 0 outside one.
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view gap(i > 0 ? tokens[i - 1].text.end() : source.begin(),
                                   tokens[i].text.begin());
        if (directive_tokens > 0 && ends_line(gap)) {
            directive_tokens = 0;
            text += '\n';
        }
        directive_tokens += directive_tokens > 0 || tokens[i].text == "#" ? 1 : 0;
        // `#define F(x)` takes an argument, and `#define F (x)` does not.
        const bool opens_parameters =
            directive_tokens == 4 && tokens[i - 2].text == "define" && tokens[i].text == "(";
        const bool is_joined = i > 0 && gap.empty() &&
                               (opens_parameters || form_one_operator(tokens[i - 1], tokens[i]));
        text.append(is_joined ? "" : "\n").append(tokens[i].text);
    }
    return text;
}

/// Names that the author did not choose. Swapping one for another makes a different program.
bool is_given_name(std::string_view name, std::string_view previous) {
    constexpr std::string_view given =
        " if else for while do return break continue const static constexpr float double int long "
        "unsigned short char void half threadIdx blockIdx blockDim gridDim sqrt sqrtf rsqrt rsqrtf "
        "pow powf min max atomicAdd ";
    const bool is_component = previous == "." && name.size() == 1 && contains("xyzw", name);
    return is_component || name.starts_with('_') || name.starts_with("cuda") ||
           contains(given, std::string(" ").append(name).append(" "));
}

/// The same in Python, where the name after a dot is nearly always a library's.
bool is_given_python_name(std::string_view name, std::string_view previous) {
    return is_python_keyword(name) || previous == "." || name == "range" || name == "min" ||
           name == "max" || name == "abs" || name == "int" || name == "float";
}

/// Replaces each name that the author has chosen by the order in which it first appears.
class NumberedNames {
public:
    void add(const std::vector<Token>& tokens, Language language) {
        std::string_view previous;
        for (const Token& token : tokens) {
            const auto is_given =
                language == Language::python ? is_given_python_name : is_given_name;
            if (language == Language::python && holds_cuda_code(token)) {
                const std::string_view quoted = token.text.substr(token.text.find_first_of("'\""));
                const std::size_t start = quoted.find_first_not_of(quoted.front());
                add(tokenize(quoted.substr(start, quoted.size() - 2 * start), Directives::split),
                    Language::cpp);
            } else if (token.kind == TokenKind::name && !is_given(token.text, previous)) {
                const std::size_t number =
                    numbers_.try_emplace(token.text, numbers_.size()).first->second;
                parts.push_back('$' + std::to_string(number));
            } else {
                parts.emplace_back(token.text);
            }
            previous = token.text;
        }
    }

    Words parts;

private:
    std::map<std::string_view, std::size_t> numbers_;
};

std::string block_mark(const PythonLine& line) {
    return '\n' + std::to_string(line.depth) + std::string(line.stray_indentation);
}

std::string python_digest(std::string_view source) {
    Words parts{python_solution_name};
    for (const PythonLine& line : python_lines(source)) {
        parts.push_back(block_mark(line));
        std::ranges::copy(mapped(line.tokens, &Token::text), std::back_inserter(parts));
    }
    return digest_of(parts);
}

std::string python_fingerprint(std::string_view source) {
    NumberedNames names;
    for (const PythonLine& line : python_lines(source)) {
        const Token& first = line.tokens.front();
        const bool is_docstring = line.tokens.size() == 1 && first.kind == TokenKind::literal;
        if (!is_docstring && first.text != "import" && first.text != "from") {
            names.parts.push_back(block_mark(line));
            names.add(line.tokens, Language::python);
        }
    }
    return digest_of(names.parts);
}

} // namespace

std::string code_digest(const Sources& sources) {
    if (is_python(sources)) {
        return python_digest(sources.front().text);
    }
    std::vector<std::string> parts;
    for (const SourceFile& file : sources) {
        parts.push_back(parts.empty() ? "" : file.name);
        parts.push_back(without_layout(file.text));
    }
    return sources.empty() ? "" : digest_of(parts);
}

std::string fingerprint_of(std::string_view source, Language language) {
    if (language == Language::python) {
        return python_fingerprint(source);
    }
    std::string without_includes;
    for (const std::string_view line : split(source, '\n')) {
        if (!trimmed(line).starts_with("#include")) {
            without_includes.append(line).append("\n");
        }
    }
    NumberedNames names;
    names.add(tokenize(without_includes, Directives::split), language);
    return digest_of(names.parts);
}

} // namespace espgrade
