#pragma once

#include <string>
#include <vector>

namespace espgrade::test {

/// Names and contents, in order. Every entry is dated 1 January 2001.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files);

} // namespace espgrade::test
