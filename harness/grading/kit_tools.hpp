#pragma once

#include "harness/course/assignment.hpp"

namespace espgrade {

/// The starter kit's files for make, clangd and containers, by their paths.
std::map<std::string, std::string> kit_tools(const Assignment& assignment);

} // namespace espgrade
