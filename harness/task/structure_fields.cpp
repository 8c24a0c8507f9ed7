#include "harness/task/structure_fields.hpp"

#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/element_types.hpp"

#include <algorithm>
#include <span>

namespace espgrade {
namespace {

/// What stands between the braces of `struct NAME {...}` or of `typedef struct {...} NAME;`.
std::span<const Token> structure_body(std::span<const Token> tokens, std::string_view name) {
    for (auto open = tokens.begin(); open != tokens.end(); ++open) {
        if (open->text != "{" || open == tokens.begin()) {
            continue;
        }
        const auto close = std::find_if(open + 1, tokens.end(), [](const Token& token) {
            return token.text == "{" || token.text == "}";
        });
        if (tokens.end() - close > 1 && close->text == "}" &&
            (open[-1].text == name || close[1].text == name)) {
            return {open + 1, close};
        }
    }
    return {};
}

} // namespace

std::vector<DeclaredField> fields_of(std::string_view code, std::string_view name) {
    const std::vector<Token> tokens = tokenize(code, Directives::whole);
    Words words = mapped(structure_body(tokens, name), &Token::text);
    std::erase(words, "const");
    std::erase(words, "__restrict__");

    std::vector<DeclaredField> fields;
    // "float x , y [ 3 ] ; int * next ;"
    for (const std::string body = join(words, " "); const auto declaration : split(body, ';')) {
        std::string type;
        for (const std::string_view declarator : split(declaration, ',')) {
            const auto parts = search_lines(trimmed(declarator),
                                            R"(^(?:([\w ]+) )?(\* )?(\w+)(?: \[ (\d{1,4}) \])?$)");
            if (!parts) {
                return {};
            }
            type = type.empty() ? parts->at(1) : type;
            fields.push_back({parts->at(3), element_type(type),
                              parts->at(4).empty() ? 1 : std::stoul(parts->at(4)),
                              !parts->at(2).empty()});
        }
    }
    return fields;
}

} // namespace espgrade
