// What all HTML pages share, whether they are published or served.
#pragma once

#include "leaderboard/records/feedback_json.hpp"

namespace espgrade {

struct Page {
    std::string title;
    std::string body; ///< HTML.
};

/// `html` is a Mustache template, where {{double braces}} escape a text. `values` holds texts,
/// booleans, lists and objects.
std::string render_html(const std::string& html, const Json& values);

/// A page for one reader runs no script, and asks search engines to pass it over.
enum class Audience : std::uint8_t { everyone, one_reader };

/// A single file that loads nothing.
std::string standalone_page(const Page& page, Audience audience);

} // namespace espgrade
