#include "harness/support/text.hpp"

#include <algorithm>
#include <regex>

namespace espgrade {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find(separator));
        if (!piece.empty()) {
            pieces.push_back(piece);
        }
        text.remove_prefix(std::min(piece.size() + 1, text.size()));
    }
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        text += &piece == pieces.data() ? "" : separator;
        text += piece;
    }
    return text;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string ascii_lower(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos;) {
        result.append(text, start, at - start).append(to);
        start = at + from.size();
    }
    return start == 0 ? std::move(text) : result.append(text, start);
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

} // namespace espgrade
