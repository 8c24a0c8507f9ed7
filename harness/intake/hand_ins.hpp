#pragma once

#include "harness/intake/sources.hpp"

namespace espgrade {

struct HandIn {
    std::string student;
    Sources sources;     ///< Empty if none could be had,
    std::string problem; ///< for this reason.
};

struct Intake {
    std::vector<HandIn> hand_ins;
    std::vector<std::string> skipped; ///< Each with its reason.
};

/// Each path is a class (`<student>/kernel.cu` or `<student>.cu`), or one student's folder or file.
/// Throws an InputError if one is unreadable or holds no solution at all.
Intake collect_hand_ins(const std::vector<fs::path>& paths, Track track);

} // namespace espgrade
