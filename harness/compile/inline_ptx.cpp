#include "harness/compile/inline_ptx.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Empty for what is no type of number. The names are those of espgrade/ptx.h.
std::string ptx_type(std::string_view suffix) {
    return search_lines(suffix, "^(f(32|64)|[bsu](16|32|64))$")
               ? fmt::format("::__espgrade::ptx::{}", suffix)
               : "";
}

/// As C++, or empty.
std::string ptx_operand(std::string_view text) {
    for (const auto& [pattern, code] :
         {std::pair(R"(^%(\d+)$)", "__espgrade_{}"),
          {"^%%?(lane)id$", "::__espgrade::{}()"},
          {R"(^0[fF]([\da-fA-F]{8})$)", "::__espgrade::ptx::Number(__uint_as_float(0x{}U))"},
          {R"(^0[dD]([\da-fA-F]{16})$)",
           "::__espgrade::ptx::Number(__longlong_as_double(0x{}ULL))"},
          {R"(^(-?(0x[\da-fA-F]+|\d+U?|\d+\.\d*(e[-+]?\d+)?))$)",
           "::__espgrade::ptx::Number({})"}}) {
        if (const std::string part = first_group(trimmed(text), pattern); !part.empty()) {
            return fmt::format(fmt::runtime(code), part);
        }
    }
    return "";
}

/// "mul_hi" for "mul.hi.u32". Empty if the emulator lacks it, or takes another number of operands.
std::string ptx_function(std::span<const std::string_view> parts, std::size_t inputs) {
    std::string name(parts.front());
    for (const std::string_view modifier : parts.subspan(1)) {
        // The emulator's arithmetic is exact, and rounds to nearest.
        if (!is_one_of(modifier, {"approx", "full", "ftz", "rn", "lo"})) {
            name += fmt::format("_{}", modifier);
        }
    }
    constexpr std::array by_inputs{
        " abs cos cvt cvt_rmi cvt_rni cvt_rpi cvt_rzi ex2 lg2 mov neg not rcp rsqrt sin sqrt tanh ",
        " add and div max min mul mul_hi mul_wide or rem shl shr sub xor ", " fma mad "};
    return inputs - 1 < by_inputs.size() && contains(by_inputs.at(inputs - 1), ' ' + name + ' ')
               ? name + '_'
               : "";
}

std::string translated_instruction(std::string_view instruction) {
    const std::size_t gap = std::min(instruction.find(' '), instruction.size());
    std::vector<std::string_view> parts = split(instruction.substr(0, gap), '.');
    const std::vector<std::string_view> operands = split(instruction.substr(gap), ',');
    // A conversion names the type of its result, and then that of its input.
    const std::size_t type_count = instruction.starts_with("cvt.") ? 2 : 1;
    if (parts.size() <= type_count || operands.empty()) {
        return "";
    }
    const std::string input_type = ptx_type(parts.back());
    const std::string result_type = ptx_type(parts[parts.size() - type_count]);
    parts.resize(parts.size() - type_count);
    const std::string function = ptx_function(parts, operands.size() - 1);
    const Words values = mapped(operands, ptx_operand);
    if (function.empty() || input_type.empty() || result_type.empty() ||
        std::ranges::count(values, "") > 0) {
        return "";
    }
    const Words inputs = mapped(std::span(values).subspan(1), [&](const std::string& value) {
        return fmt::format("::__espgrade::ptx::as<{}>({})", input_type, value);
    });
    return fmt::format("::__espgrade::ptx::store({}, ::__espgrade::ptx::{}<{}>({})); ",
                       values.front(), function, result_type, join(inputs, ", "));
}

std::optional<std::string> translated_instructions(std::string text) {
    for (const char* space : {"\\n", "\\t", "\t", "{", "}"}) {
        text = replace_all(std::move(text), space, " ");
    }
    std::string statements;
    for (const std::string_view instruction : split(text, ';')) {
        if (!trimmed(instruction).empty()) {
            const std::string statement = translated_instruction(trimmed(instruction));
            if (statement.empty()) {
                return std::nullopt;
            }
            statements += statement;
        }
    }
    return statements;
}

} // namespace

void rewrite_inline_ptx(TokenEditor& code, TokenEditor::Position keyword) {
    const auto opening = keyword + (contains(code[keyword + 1], "volatile") ? 2 : 1);
    const auto closing = code.partner(opening);
    std::string text;
    auto at = opening + 1;
    for (; code[at].starts_with('"'); ++at) {
        text += code[at].substr(1, code[at].size() - 2);
    }
    const std::optional<std::string> statements = translated_instructions(text);
    if (code[opening] != "(" || closing >= code.size() || at == opening + 1 || !statements) {
        return;
    }
    std::string operands;
    for (int count = 0; at < closing; ++at) {
        if (code[at].starts_with('"') && code[at + 1] == "(") {
            const bool is_output = contains(code[at], "=") || contains(code[at], "+");
            const auto end = code.partner(at + 1);
            operands += fmt::format("{} __espgrade_{} = {}; ", is_output ? "auto&" : "const auto",
                                    count++, code.cut(at + 1, end));
            at = end;
        }
    }
    code.cut(keyword, closing);
    code.replace(keyword, fmt::format("do {{ {}{}}} while (false)", operands, *statements));
}

} // namespace espgrade
