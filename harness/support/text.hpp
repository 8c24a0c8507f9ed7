#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

/// A command line, or any other list of words.
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Returns what `function` gives for each of the items, in their order.
template <class Value = std::string, class Items, class Function>
std::vector<Value> mapped(Items&& items, Function function) {
    std::vector<Value> values;
    for (auto&& item : items) {
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): not every range knows its size.
        values.emplace_back(std::invoke(function, item));
    }
    return values;
}

/// The pieces between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

Words split_words(std::string_view text, char separator = ' ');

std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string_view trimmed(std::string_view text);
std::string ascii_lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

std::string to_base64(std::string_view bytes);
/// Spaces and line ends are skipped. Empty if it is not Base64.
std::string from_base64(std::string_view text);

/// "a%20b" gives "a b". A percent sign that starts no escape stays as it is.
std::string percent_decoded(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool is_whole_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// "1 file", "2 files"
std::string counted(std::size_t count, std::string_view noun);

/// The groups of the first line that matches `pattern`, the whole match first. Only a line's first
/// 500 bytes count, as std::regex overflows the stack on long ones.
std::optional<std::vector<std::string>> search_lines(std::string_view text, const char* pattern);
/// The first group of that line, or nothing.
std::string first_group(std::string_view text, const char* pattern);

/// The same for a group of up to nine digits. Returns 0 if no line matches.
int first_number(std::string_view text, const char* pattern);

} // namespace espgrade
