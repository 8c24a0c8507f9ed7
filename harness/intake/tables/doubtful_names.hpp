#pragma once

#include <string>
#include <string_view>

namespace espgrade {

/// A code page has to be guessed, and a few names are too little to tell Hélène from Hélčne. This
/// gives the reason to refuse such a list, whose names would stay in the course, or else nothing.
/// `text` is what was made of `bytes`.
std::string doubt_about_names(std::string_view bytes, std::string_view text);

} // namespace espgrade
