// Multilevel summation takes a time of about atoms + points. It rests on this split of 1/r:
//
//   far field    A sum of Gaussians, each √2 times as wide as the last. They are smooth, so they
//                can be summed on lattices that are coarser than the grid, and the wider, the
//                coarser. They also factor into x, y and z. plan.hpp lays that out.
//   near field   What the narrowest one leaves of 1/r. It ends at a cut-off, so only the atoms
//                around a point add to it. near_field.hpp has that.
//
// The constants keep the error of each single pair of an atom and a point within the bound. No
// arrangement of atoms can then pass it, since the bound is a sum over those pairs.
#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace espgrade::multilevel {

// Lengths in this file are in steps of the finest lattice.
constexpr double narrowest_width = 2.27;
constexpr double cutoff = 5.05;
/// With it, an endless sum of Gaussians equals 1/r to two parts in a million.
constexpr double width_ratio = M_SQRT2;

/// At this distance, a pair's term is off by at most this share.
struct PairError {
    double distance;
    double share;
};

/// Where the error comes closest to the bound: by the lattice's coarseness, and by the cut-off.
constexpr std::array<PairError, 2> worst_errors{{{0.5 * cutoff, 1.4e-4}, {cutoff, 8.5e-5}}};

/// weight · exp(−r² / width²)
struct Gaussian {
    double weight;
    double width;
};

/// Narrowest first. They hold up to a distance of `reach`.
inline std::vector<Gaussian> far_gaussians(double reach) {
    const double weight_by_width = 2 / std::sqrt(M_PI) * std::log(width_ratio);
    std::vector<Gaussian> terms;
    double width = narrowest_width;
    while (width < 10 * reach) {
        terms.push_back({weight_by_width / width, width});
        width *= width_ratio;
    }
    // All wider ones are nearly flat. This one has their sum's height and curvature.
    const double height = 1 / (1 - 1 / width_ratio);
    const double curvature = 1 / (1 - std::pow(width_ratio, -3));
    terms.push_back({height * weight_by_width / width, width * std::sqrt(height / curvature)});
    return terms;
}

constexpr int far_degree = 7;

/// The far field within the cut-off, times the cut-off, as a polynomial in u = (r / cutoff)². It is
/// exactly 1 at u = 1, so that the near field ends without a step. The constant term comes first.
inline std::array<double, far_degree + 1> far_polynomial() {
    std::array<double, far_degree + 1> places{};
    std::array<double, far_degree + 1> values{};
    const std::vector<Gaussian> terms = far_gaussians(10 * cutoff);
    // Chebyshev's points, stretched so that the first is at 1.
    const double first = 1 + std::cos(M_PI / (2 * far_degree + 2));
    for (int i = 0; i <= far_degree; ++i) {
        places[i] = (1 + std::cos(M_PI * (2 * i + 1) / (2 * far_degree + 2))) / first;
        for (const Gaussian& term : terms) {
            values[i] +=
                cutoff * term.weight * std::exp(-places[i] * std::pow(cutoff / term.width, 2));
        }
    }
    values[0] = 1;
    // Newton's divided differences, and then his form multiplied out.
    for (int order = 1; order <= far_degree; ++order) {
        for (int i = far_degree; i >= order; --i) {
            values[i] = (values[i] - values[i - 1]) / (places[i] - places[i - order]);
        }
    }
    for (int factor = far_degree - 1; factor >= 0; --factor) {
        for (int i = factor; i < far_degree; ++i) {
            values[i] -= places[factor] * values[i + 1];
        }
    }
    return values;
}

} // namespace espgrade::multilevel
