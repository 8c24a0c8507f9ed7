// What all HTML pages share. Each is a single file that loads nothing.
#pragma once

#include "leaderboard/records/feedback_json.hpp"

namespace espgrade {

/// A page for one reader runs no script, and asks search engines to pass it over.
enum class Audience : std::uint8_t { everyone, one_reader };

/// `body` is a Mustache template that starts with {{{head}}}. `values` holds texts, booleans, lists
/// and objects, among them a "title". {{Double braces}} escape a text.
std::string render_page(const std::string& body, const Json& values, Audience audience);

} // namespace espgrade
