#include "harness/support/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <absl/strings/escaping.h>
#include <charconv>
#include <regex>

namespace espgrade {
namespace {

// Debian 12 builds Abseil with a string_view of its own, which is why these wrappers exist.
absl::string_view for_abseil(std::string_view text) { return {text.data(), text.size()}; }

} // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (const absl::string_view piece :
         absl::StrSplit(for_abseil(text), separator, absl::SkipEmpty())) {
        pieces.emplace_back(piece.data(), piece.size());
    }
    return pieces;
}

Words split_words(std::string_view text, char separator) {
    return absl::StrSplit(for_abseil(text), separator, absl::SkipEmpty());
}

std::string join(const Words& pieces, std::string_view separator) {
    return absl::StrJoin(pieces, for_abseil(separator));
}

std::string_view trimmed(std::string_view text) {
    const absl::string_view rest = absl::StripAsciiWhitespace(for_abseil(text));
    return {rest.data(), rest.size()};
}

std::string ascii_lower(std::string_view text) { return absl::AsciiStrToLower(for_abseil(text)); }

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    absl::StrReplaceAll({{for_abseil(from), for_abseil(to)}}, &text);
    return text;
}

std::string to_base64(std::string_view bytes) { return absl::Base64Escape(for_abseil(bytes)); }

std::string from_base64(std::string_view text) {
    std::string bytes;
    return absl::Base64Unescape(for_abseil(text), &bytes) ? bytes : "";
}

std::string percent_decoded(std::string_view text) {
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = &text[i] + 1;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        bytes += is_escape ? static_cast<char>(byte) : text[i];
        i += is_escape ? 2 : 0;
    }
    return bytes;
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::optional<std::vector<std::string>> search_lines(std::string_view text, const char* pattern) {
    const std::regex expression(pattern);
    for (const std::string_view whole_line : split(text, '\n')) {
        const std::string_view line = whole_line.substr(0, 500);
        if (std::cmatch match; std::regex_search(line.begin(), line.end(), match, expression)) {
            return std::vector<std::string>(match.begin(), match.end());
        }
    }
    return std::nullopt;
}

std::string first_group(std::string_view text, const char* pattern) {
    const auto groups = search_lines(text, pattern);
    return groups ? groups->at(1) : "";
}

int first_number(std::string_view text, const char* pattern) {
    return std::stoi('0' + first_group(text, pattern));
}

} // namespace espgrade
