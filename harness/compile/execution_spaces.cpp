#include "harness/compile/execution_spaces.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

struct DeclaredFunction {
    TokenEditor::Position name = 0;
    std::set<std::string_view> words_before{};
    TokenEditor::Position body = 0; ///< Zero unless this defines it.

    [[nodiscard]] bool has(std::string_view word) const { return words_before.contains(word); }
};

/// The braces of a member's initialiser or of a requires expression, which come before a body.
bool precedes_body(const TokenEditor& code, TokenEditor::Position brace,
                   bool is_among_initialisers) {
    const auto before = code[brace - 1] == ")" ? code.partner(brace - 1) - 1 : brace - 1;
    return (is_among_initialisers && !is_one_of(code[brace - 1], {")", "}", "."})) ||
           (code[before] == "requires" && is_one_of(code[before - 1], {"requires", "&", "|"}));
}

/// Reads a declaration from `at` on, and leaves `at` on the ; or the brace that ends its head.
DeclaredFunction read_head(const TokenEditor& code, TokenEditor::Position& at) {
    DeclaredFunction head;
    bool is_among_initialisers = false;
    for (; at < code.size(); ++at) {
        const std::string_view word = code[at];
        if (word == "template" && code[at + 1] == "<") {
            at = code.closing_angle(at + 1);
        } else if (word == "(" || (word == "{" && precedes_body(code, at, is_among_initialisers))) {
            head.name = head.name == 0 && starts_parameters(code, at) ? at - 1 : head.name;
            at = code.partner(at);
        } else if (is_one_of(word, {";", "{", "}"})) {
            break;
        } else if (head.name == 0) {
            head.words_before.insert(word);
        } else if (word == ":") {
            is_among_initialisers |= code[at - 1] != ":" && code[at + 1] != ":";
        }
    }
    return head;
}

/// Those of namespaces and classes, outside the system's headers.
std::vector<DeclaredFunction> declared_functions(const TokenEditor& code) {
    std::vector<DeclaredFunction> functions;
    for (TokenEditor::Position at = 0; at < code.size(); ++at) {
        if (!code.is_own(at)) {
            continue;
        }
        DeclaredFunction head = read_head(code, at);
        // The braces of a variable's value may hold a lambda, which belongs to neither side.
        if (code[at] == "{" && (head.name > 0 || head.has("="))) {
            head.body = head.has("=") ? 0 : at;
            at = code.partner(at);
        }
        if (head.name > 0) {
            functions.push_back(std::move(head));
        }
    }
    return functions;
}

/// The emulator runs constructors and assignments where a GPU would only copy bytes, and a constant
/// expression cannot call the emulator at all.
bool can_be_guarded(const TokenEditor& code, const DeclaredFunction& function) {
    const std::string_view before = code[function.name - 1];
    const bool has_return_type =
        is_one_of(before, {"*", "&"}) ||
        (code.is_name(function.name - 1) &&
         !is_one_of(before, {"__device__", "__host__", "inline", "explicit", "__noinline__"}));
    const bool is_plain =
        function.has("operator")
            ? before == "operator" && is_one_of(code[function.name], {"+", "-", "*", "/"})
            : code.is_name(function.name) && has_return_type &&
                  !is_one_of(code[function.name], {"if", "for", "while", "switch", "catch"});
    return function.body > 0 && is_plain && !function.has("constexpr") &&
           !function.has("consteval");
}

} // namespace

bool starts_parameters(const TokenEditor& code, TokenEditor::Position bracket) {
    return !is_one_of(code[bracket - 1], {"__attribute__", "__align__", "__launch_bounds__",
                                          "alignas", "decltype", "sizeof", "requires"});
}

void guard_calls(TokenEditor& code, CallGuards guards) {
    if (guards == CallGuards::none) {
        return;
    }
    const std::vector<DeclaredFunction> functions = declared_functions(code);
    // By name, since a definition need not repeat what its declaration said.
    std::set<std::string_view> on_device;
    std::set<std::string_view> on_host;
    for (const DeclaredFunction& function : functions) {
        if (function.has("__device__") || function.has("__global__")) {
            on_device.insert(code[function.name]);
        }
        if (function.has("__host__") || !function.has("__device__")) {
            on_host.insert(code[function.name]);
        }
    }
    for (const DeclaredFunction& function : functions) {
        const std::string_view name = code[function.name];
        const bool is_for_device = on_device.contains(name);
        if (can_be_guarded(code, function) && is_for_device != on_host.contains(name) &&
            (!is_for_device || guards == CallGuards::on_all_functions)) {
            code.append(function.body,
                        fmt::format(" ::__espgrade::enter_{}_function(\"{}{}\");",
                                    is_for_device ? "device" : "host",
                                    function.has("operator") ? "operator" : "", name));
        }
    }
}

std::optional<std::string> host_library_use(std::string_view source) {
    const TokenEditor code(source);
    for (const DeclaredFunction& function : declared_functions(code)) {
        if (function.body == 0 || !(function.has("__device__") || function.has("__global__"))) {
            continue;
        }
        const auto end = std::min(code.partner(function.body), code.size());
        for (auto at = function.body; at < end; ++at) {
            if (code[at] == "std" && code[at - 3] != "cuda" && code.spells(at + 1, "::") &&
                is_one_of(code[at + 3], {"accumulate", "clamp", "copy", "cout", "fill", "max",
                                         "min", "sort", "string", "swap", "vector"})) {
                return fmt::format("std::{}", code[at + 3]);
            }
        }
    }
    return std::nullopt;
}

} // namespace espgrade
