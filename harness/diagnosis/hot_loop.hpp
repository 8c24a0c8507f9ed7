#pragma once

#include <string_view>
#include <vector>

namespace espgrade {

/// The instructions of the innermost loop that takes most roots, in the kernel whose mangled name
/// starts with `kernel`; of the whole kernel, if no loop takes one. They are views into `ptx`.
std::vector<std::string_view> hot_loop(std::string_view ptx, std::string_view kernel);

} // namespace espgrade
