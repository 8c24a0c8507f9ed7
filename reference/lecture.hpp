#pragma once

#include <array>
#include <string_view>

namespace espgrade {

struct LectureStep {
    std::string_view name;
    double gevals_per_second;
};

/// From PV197 GPU Programming (Jiří Filipovič, Masaryk University), which does not state its
/// hardware. Slowest first.
constexpr std::array<LectureStep, 5> lecture_steps{{{"naive", 0.1647},
                                                    {"cache-friendly", 0.4769},
                                                    {"vectorised", 2.577},
                                                    {"parallel", 9.914},
                                                    {"GPU", 537.9}}};

} // namespace espgrade
