#pragma once

#include <string>
#include <string_view>

namespace espgrade {

/// Equal for sources that differ only in names, comments, spacing and includes.
std::string fingerprint_of(std::string_view source);

} // namespace espgrade
