#pragma once

#include "harness/build/workshop.hpp"

namespace espgrade {

/// "kernel.cu:12" for a place in a module's code, by way of whatever was inlined there. Empty if
/// it is not known.
std::string source_line(const Platform& platform, const Module& module, std::uint64_t offset);

/// The same from a path that a tool printed. Empty if the file is not the student's.
std::string student_place(const Module& module, const fs::path& file, std::string_view line);

} // namespace espgrade
