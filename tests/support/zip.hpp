#pragma once

#include <string>
#include <vector>

namespace espgrade::test {

/// Names and contents, in order. Every entry is dated 1 January 2001. Unlike espgrade's own zips,
/// this one does not say that its names are UTF-8, so a test can give them any encoding.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files);

} // namespace espgrade::test
