#pragma once

#include "harness/intake/file_tree.hpp"

namespace espgrade::test {

/// Names and contents, in order. Every entry is dated 1 January 2001.
inline std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files) {
    return zipped(files, 978'350'400);
}

} // namespace espgrade::test
