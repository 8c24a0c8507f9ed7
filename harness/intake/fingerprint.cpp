#include "harness/intake/fingerprint.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"

#include <map>

namespace espgrade {
namespace {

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

} // namespace

std::string fingerprint_of(std::string_view source) {
    std::string without_includes;
    for (const std::string_view line : split(source, '\n')) {
        if (!trimmed(line).starts_with("#include")) {
            without_includes.append(line).append("\n");
        }
    }
    std::map<std::string_view, std::size_t> numbers;
    std::vector<std::string> parts;
    std::string_view previous;
    for (const Token& token : tokenize(without_includes, Directives::split)) {
        if (token.kind == TokenKind::name && !is_given_name(token.text, previous)) {
            const std::size_t number =
                numbers.try_emplace(token.text, numbers.size()).first->second;
            parts.push_back('$' + std::to_string(number));
        } else {
            parts.emplace_back(token.text);
        }
        previous = token.text;
    }
    return digest_of(parts);
}

} // namespace espgrade
