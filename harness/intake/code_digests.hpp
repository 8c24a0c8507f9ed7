// Two ways to tell that sources are the same code.
#pragma once

#include "harness/task/languages.hpp"
#include <string>
#include <string_view>

namespace espgrade {

/// Equal for sources that differ only in comments and spacing, and empty if there are none. In
/// Python, the block that each line belongs to counts, but not how far it is indented. The digests
/// are stored, so this must not change between releases.
std::string code_digest(const Sources& sources);

/// Equal for sources that differ only in names, comments, spacing, includes and imports.
std::string fingerprint_of(std::string_view source, Language language = Language::cpp);

} // namespace espgrade
