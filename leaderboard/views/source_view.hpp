// A student's code, with what was found at its lines.
#pragma once

#include "leaderboard/records/result.hpp"
#include "leaderboard/views/slice_view.hpp"

namespace espgrade {

enum class Syntax : std::uint8_t { plain, keyword, comment, literal, number, directive };
template <>
inline constexpr std::array enum_names<Syntax>{"plain",   "keyword", "comment",
                                               "literal", "number",  "directive"};

struct ListedLine {
    std::vector<std::pair<Syntax, std::string>> pieces;
    std::vector<Note> findings;
    // From a profile.
    std::optional<ProfiledLine> cost{};
    std::optional<CompiledLine> compiled{};
    std::string staff_comment{};
};

struct ListedFile {
    std::string name;
    std::vector<ListedLine> lines;
    bool is_cut_short = false;
};

using Listing = std::vector<ListedFile>;

/// Puts the message, each note and each of the compiler's complaints at the lines that it names.
/// Flags are left out. The lines also get what the result's profile has for them.
void add_findings(const Result& result, Listing& listing);

std::string listing_text(const Listing& listing, Colour colour);

/// A line with a finding or a cost gets the id that line_anchor gives. `prefix` tells a page's
/// listings apart.
std::string listing_html(const Listing& listing, std::string_view prefix);
/// Both count from 0.
std::string line_anchor(std::string_view prefix, std::size_t file, std::size_t line);

} // namespace espgrade
