#include "harness/grading/source_listing.hpp"

#include "harness/support/python_tokens.hpp"
#include "harness/support/text.hpp"
#include "harness/task/languages.hpp"

namespace espgrade {
namespace {

bool is_keyword(std::string_view name) {
    static const std::set<std::string_view> keywords = [] {
        const std::vector<std::string_view> words = split(
            "alignas asm auto bool break case catch char class const constexpr continue decltype "
            "default delete do double else enum explicit extern false float for goto if inline int "
            "long namespace new noexcept nullptr operator private protected public register "
            "reinterpret_cast return short signed size_t sizeof static static_assert static_cast "
            "struct switch template this throw true try typedef typename union unsigned using "
            "virtual void volatile while blockDim blockIdx dim3 float2 float3 float4 gridDim "
            "threadIdx warpSize __syncthreads __syncwarp",
            ' ');
        return std::set(words.begin(), words.end());
    }();
    return keywords.contains(name) || (name.starts_with("__") && name.ends_with("__"));
}

Syntax syntax_of(const Token& token, Language language) {
    switch (token.kind) {
    case TokenKind::name:
        return (language == Language::python ? is_python_keyword : is_keyword)(token.text)
                   ? Syntax::keyword
                   : Syntax::plain;
    case TokenKind::number:
        return Syntax::number;
    case TokenKind::literal:
        return Syntax::literal;
    case TokenKind::directive:
        return Syntax::directive;
    case TokenKind::symbol:
        break;
    }
    return Syntax::plain;
}

void add_text(std::string_view text, Syntax syntax, std::vector<ListedLine>& lines) {
    for (;;) {
        const std::size_t end = text.find('\n');
        const std::string_view piece = text.substr(0, end);
        const Syntax own = trimmed(piece).empty() ? Syntax::plain : syntax;
        auto& pieces = lines.back().pieces;
        if (pieces.empty() || pieces.back().first != own) {
            pieces.emplace_back(own, "");
        }
        pieces.back().second += piece;
        if (end == std::string_view::npos) {
            return;
        }
        lines.emplace_back();
        text.remove_prefix(end + 1);
    }
}

std::vector<ListedLine> highlighted(std::string_view text, Language language) {
    text.remove_suffix(text.ends_with('\n') ? 1 : 0);
    std::vector<ListedLine> lines(1);
    // All that lies between two tokens is spacing and comments.
    const char* next = text.data();
    for (const Token& token :
         language == Language::python ? tokenize_python(text) : tokenize(text, Directives::whole)) {
        add_text({next, token.text.begin()}, Syntax::comment, lines);
        add_text(token.text, syntax_of(token, language), lines);
        next = token.text.end();
    }
    add_text({next, text.end()}, Syntax::comment, lines);
    return lines;
}

} // namespace

Listing listing_of(const Sources& sources, const Result& result, std::size_t most_lines) {
    std::size_t most_bytes = 100 * most_lines;
    Listing listing;
    for (const auto& [name, text] : sources) {
        std::size_t length = 0;
        for (; length < std::min(text.size(), most_bytes) && most_lines > 0; ++length) {
            most_lines -= text[length] == '\n' ? 1 : 0;
        }
        most_bytes -= length;
        listing.push_back(
            {name, highlighted(std::string_view(text).substr(0, length), language_of(sources)),
             length < text.size()});
    }
    add_findings(result, listing);
    return listing;
}

Listing profiled_listing(const Result& result, std::size_t most_lines) {
    const auto as_source = [](const ProfiledFile& file) {
        return SourceFile{file.name, file.text};
    };
    return result.profile ? listing_of(mapped<SourceFile>(result.profile->files, as_source), result,
                                       most_lines)
                          : Listing();
}

} // namespace espgrade
