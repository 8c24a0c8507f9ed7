#pragma once

#include <string>
#include <string_view>

namespace espgrade {

/// GitHub's Markdown with tables, as HTML that runs nothing and loads nothing. HTML in it is shown
/// as text, and a picture from an address becomes a link.
///
/// TeX between $ or $$, or in a code block marked `math`, is left for formulas.js to set.
std::string markdown_html(std::string_view markdown);
bool has_formulas(std::string_view html);

} // namespace espgrade
