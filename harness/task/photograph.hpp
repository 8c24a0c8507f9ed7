// The image files in a task's data folder.
#pragma once

#include "harness/support/files.hpp"

#include <string>
#include <string_view>

namespace espgrade {

struct Photograph {
    std::size_t width = 0;
    std::string pixels; ///< Row by row from the top, each with red, green, blue and alpha.
};

/// Whether the file is meant to be in an image format that espgrade reads.
bool is_photograph(const fs::path& file, std::string_view bytes);

/// Says why the bytes are no usable image, as far as their header shows. Empty if they are one.
std::string photograph_problem(std::string_view bytes);

/// Throws a TaskFailure that names the file.
Photograph decode_photograph(const std::string& name, std::string_view bytes);

} // namespace espgrade
