#include "harness/compile/cuda_rewriter.hpp"

#include "harness/compile/inline_ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

namespace espgrade {
namespace {

using Position = TokenEditor::Position;

Position template_arguments_start(const TokenEditor& code, Position closing) {
    Position at = closing;
    for (int depth = 1; depth > 0 && --at >= 0;) {
        at = is_one_of(code[at], {")", "]"}) ? code.partner(at) : at;
        depth += code[at] == ">" ? 1 : code[at] == "<" ? -1 : 0;
    }
    return at;
}

/// Of the expression that names a kernel, and ends at `at`.
Position callee_start(const TokenEditor& code, Position at) {
    const auto is_operand = [&](Position name) {
        return code.is_name(name) && !is_one_of(code[name], {"else", "do", "return"});
    };
    while (at > 0) {
        if (is_one_of(code[at], {">", "]", ")"})) {
            const bool may_stand_alone = code[at] == ")";
            at = code[at] == ">" ? template_arguments_start(code, at) : code.partner(at);
            if (may_stand_alone && !is_operand(at - 1)) {
                break;
            }
            --at;
        } else if (code.spells(at - 2, "::") && !is_operand(at - 3) && code[at - 3] != ">") {
            return at - 2;
        } else if (code.spells(at - 2, "::") || code.spells(at - 2, "->")) {
            at -= 3;
        } else if (code[at - 1] == ".") {
            at -= 2;
        } else {
            break;
        }
    }
    return at;
}

void rewrite_launch(TokenEditor& code, Position opening) {
    Position closing = opening + 3;
    while (!code.spells(closing, ">>>(")) {
        if (closing >= code.size() || code[closing] == ";") {
            return;
        }
        closing = (opens(code[closing]) ? code.partner(closing) : closing) + 1;
    }
    const std::string callee = code.cut(callee_start(code, opening - 1), opening - 1);
    code.cut(opening, opening + 2);
    code.cut(closing, closing + 2);
    code.replace(opening, "(::__espgrade::configure(");
    code.replace(closing + 2, ")," + callee);
    code.append(code.partner(closing + 3), ")");
}

Position declaration_start(const TokenEditor& code, Position at) {
    while (at > 0 && !is_one_of(code[at - 1], {";", "{", "}"})) {
        --at;
    }
    return at;
}

/// A kernel that takes a reference is given the address, and no copy.
std::vector<std::string_view> reference_parameters(const TokenEditor& code, Position opening) {
    std::vector<std::string_view> names;
    for (Position at = opening + 1; at < std::min(code.partner(opening), code.size()); ++at) {
        const Position sign = code[at - 1].starts_with("__restrict") ? at - 2 : at - 1;
        if (code.is_name(at) && code[sign] == "&" && is_one_of(code[at + 1], {",", ")"}) &&
            !is_one_of(code[sign - 1], {"=", "."})) {
            names.push_back(code[at]);
        }
        at = opens(code[at]) ? code.partner(at) : at;
    }
    return names;
}

/// Gives its name.
std::string_view rewrite_kernel(TokenEditor& code, Position keyword) {
    // The emulator tells kernels apart by where their code lies.
    code.replace(keyword, "__attribute__((noipa))");
    std::string bounds;
    Position parameters = 0;
    Position at = declaration_start(code, keyword);
    for (; at < code.size() && !is_one_of(code[at], {";", "{"}); ++at) {
        if (code[at] == "__launch_bounds__") {
            code.replace(at, "");
            bounds = code.cut(at + 1, code.partner(at + 1));
        }
        if (code[at] == "(") {
            parameters =
                parameters == 0 && at > keyword && starts_parameters(code, at) ? at : parameters;
            at = code.partner(at);
        }
    }
    if (code[at] == "{") {
        std::string noted;
        std::string captures;
        for (const std::string_view name : reference_parameters(code, parameters)) {
            noted += fmt::format("::__espgrade::pass_reference({0}, \"{0}\"); ", name);
            captures += fmt::format(", &{}", name);
        }
        code.replace(at, fmt::format("{{ {}::__espgrade::launch(::__espgrade::LaunchBounds{}, "
                                     "[={}]() mutable -> void {{",
                                     noted, bounds.empty() ? "()" : bounds, captures));
        code.append(code.partner(at), "); }");
    }
    return code[parameters - 1];
}

/// Of what a cast applies to, if that is in brackets or a name.
Position operand_end(const TokenEditor& code, Position first) {
    if (code[first] == "(") {
        return code.partner(first);
    }
    Position last = code[first] == "&" ? first + 1 : first;
    while (code.spells(last + 1, "::")) {
        last += 3;
    }
    return last;
}

/// Whether the cast around `star` is a launch function's first argument, or a graph node's kernel.
bool casts_for_launch(const TokenEditor& code, Position star) {
    Position at = star - 1;
    while (is_one_of(code[at], {"void", "const", "<", "reinterpret_cast", "(", "="})) {
        --at;
    }
    return code[at] == "func" ||
           is_one_of(code[at], {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"});
}

/// CUDA's launch functions take a kernel as a void*, which has lost its parameters' types.
void keep_kernel_type(TokenEditor& code, Position star, const std::set<std::string_view>& kernels) {
    const Position first = star + 2;
    Position last = operand_end(code, first);
    bool is_kernel = casts_for_launch(code, star) && is_one_of(code[last + 1], {",", ";"});
    for (Position at = first; at <= std::min(last, code.size()); ++at) {
        is_kernel |= kernels.contains(code[at]);
    }
    if (!is_kernel || !code.is_own(star) || (code[star + 1] == ">" && code[first] != "(")) {
        return;
    }
    if (code[last + 1] == "<" && code[first] != "(") {
        last = code.closing_angle(last + 1);
    }
    if (!is_one_of(code[last + 1], {"[", "(", ".", "-"})) {
        code.prepend(first, "(::__espgrade::known_kernel(");
        code.append(last, "))");
    }
}

/// Of variables, with what lies outside all brackets and initialisers.
struct Declaration {
    std::vector<Position> names;
    std::multimap<std::string_view, Position> words;
    Position end = 0;

    [[nodiscard]] bool has(std::string_view word) const { return words.contains(word); }
};

bool is_declared_name(const TokenEditor& code, Position at) {
    const bool names_a_type =
        is_one_of(code[at], {"struct", "union"}) || is_one_of(code[at - 1], {"struct", "union"});
    return code.is_name(at) && !names_a_type &&
           (is_one_of(code[at + 1], {"[", ",", ";", "=", "{"}) ||
            (code[at + 1] == "__attribute__" &&
             is_one_of(code[code.partner(at + 2) + 1], {",", ";", "="})));
}

bool starts_function(const TokenEditor& code, Position at, Position keyword) {
    const std::string_view word = code[at];
    return word == "operator" || (word == "{" && code[at - 1] == code[keyword]) ||
           (word == "(" && !is_one_of(code[at - 1], {"__attribute__", "alignas", "decltype"}));
}

/// Empty if it declares a function or a lambda.
std::optional<Declaration> read_declaration(const TokenEditor& code, Position keyword) {
    Declaration declaration;
    for (Position at = declaration_start(code, keyword); at < keyword; ++at) {
        declaration.words.emplace(code[at], at);
    }
    int angles = 0;
    bool in_initialiser = false;
    Position at = keyword;
    for (; at < code.size() && code[at] != ";"; ++at) {
        const std::string_view word = code[at];
        const bool is_plain = !in_initialiser && angles == 0;
        if (is_plain && starts_function(code, at, keyword)) {
            return std::nullopt;
        }
        if (is_plain) {
            declaration.words.emplace(word, at);
            if (is_declared_name(code, at)) {
                declaration.names.push_back(at);
            }
        }
        angles += in_initialiser ? 0 : word == "<" ? 1 : word == ">" ? -1 : 0;
        in_initialiser = angles == 0 && word != "," && (in_initialiser || word == "=");
        at = opens(word) ? code.partner(at) : at;
    }
    declaration.end = at;
    return declaration;
}

/// It may size an array, which a reference could not.
bool is_compile_time_constant(const Declaration& declaration) {
    return declaration.has("constexpr") ||
           (declaration.has("const") && !declaration.has("[") && !declaration.has("*"));
}

void remove_specifiers(TokenEditor& code, const Declaration& declaration) {
    for (const auto& [word, at] : declaration.words) {
        if (is_one_of(word, {"__shared__", "__constant__", "__device__", "__managed__", "static",
                             "extern"})) {
            code.replace(at, "");
        } else if (word == "alignas" && !is_one_of(code[at - 1], {"struct", "union"})) {
            // It may not follow `static`, and every buffer is aligned to a page anyway.
            code.cut(at, code.partner(at + 1));
        }
    }
}

/// Gives the position from which to go on.
Position rewrite_variables(TokenEditor& code, Position keyword) {
    const std::optional<Declaration> declaration = read_declaration(code, keyword);
    if (!declaration || declaration->has("template") || is_compile_time_constant(*declaration)) {
        code.replace(keyword, code[keyword] == "__shared__" ? "static" : "");
        return keyword;
    }
    const char* space = declaration->has("__shared__")     ? "shared"
                        : declaration->has("__constant__") ? "constant"
                        : declaration->has("__managed__")  ? "managed"
                                                           : "variable";
    const bool is_dynamic = declaration->has("__shared__") && declaration->has("extern");
    remove_specifiers(code, *declaration);
    code.replace(keyword, is_dynamic ? "typedef" : "static");
    for (const Position name : declaration->names) {
        code.append(name, "_espgrade");
        code.append(
            declaration->end,
            fmt::format(
                fmt::runtime(
                    is_dynamic
                        ? " static auto& {0} = ::__espgrade::place_dynamic<{0}_espgrade>();"
                        : " static auto& {0} = "
                          "::__espgrade::place<::__espgrade::Space::{1}>({0}_espgrade, \"{0}\");"),
                code[name], space));
    }
    return declaration->end;
}

} // namespace

std::string rewrite_cuda(std::string_view preprocessed, CallGuards guards) {
    TokenEditor code(preprocessed);
    std::set<std::string_view> kernels;
    for (Position at = 0; at < code.size(); ++at) {
        const std::string_view word = code[at];
        if (code.spells(at, "<<<") && code[at - 1] != "operator") {
            rewrite_launch(code, at);
        } else if (word == "__global__") {
            kernels.insert(rewrite_kernel(code, at));

        } else if (is_one_of(word, {"asm", "__asm", "__asm__"}) && code.is_own(at)) {
            rewrite_inline_ptx(code, at);
        } else if (word == "*" && code[code[at - 1] == "const" ? at - 2 : at - 1] == "void" &&
                   is_one_of(code[at + 1], {")", ">"})) {
            keep_kernel_type(code, at, kernels);
        } else if (is_one_of(word, {"__shared__", "__constant__", "__device__", "__managed__"})) {
            at = rewrite_variables(code, at);
        } else if (word == "__host__" ||
                   (word == "__noinline__" && !is_one_of(code[at - 1], {"(", ",", "["}))) {
            // __noinline__ cannot be a macro, as the C++ library uses it inside attributes.
            code.replace(at, "");
        }
    }
    guard_calls(code, guards);
    return code.edited();
}

} // namespace espgrade
