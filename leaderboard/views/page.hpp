// What all HTML pages share, whether they are published or served.
#pragma once

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/records/verdict.hpp"

namespace espgrade {

struct Page {
    std::string title;
    std::string body; ///< HTML.
};

/// `html` is a Mustache template, where {{double braces}} escape a text. `values` holds texts,
/// numbers, booleans, lists and objects. An empty text skips a section, as false does.
std::string render_html(const std::string& html, const Json& values);

/// The style of a verdict's badge.
constexpr std::string_view tone_of(Verdict verdict) {
    return verdict == Verdict::accepted ? "good" : judges_student(verdict) ? "bad" : "neither";
}

/// For HTML that is put together without a template.
std::string escaped(std::string_view text);

/// A page for one reader runs no script. Only one for everyone lets search engines in.
enum class Audience : std::uint8_t { everyone, one_reader, staff };

/// A single file that loads nothing.
std::string standalone_page(const Page& page, Audience audience);

} // namespace espgrade
