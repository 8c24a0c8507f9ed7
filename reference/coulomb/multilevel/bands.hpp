// What is done to a lattice along one axis. Each of these is a matrix whose rows are zero but for a
// short stretch.
#pragma once

#include "reference/coulomb/multilevel/lattice.hpp"

namespace espgrade::multilevel {

struct MatrixRow {
    int first_column; ///< The stretch may pass either end of the matrix, and is cut there.
    std::vector<double> weights;
};

struct BandMatrix {
    int columns;
    std::vector<MatrixRow> rows;
};

/// From the charges on `finest` to those that the same atoms would put on `coarse`. It is exact,
/// since a B-spline is a sum of B-splines of half its width.
inline BandMatrix coarsening(const Lattice& finest, const Lattice& coarse) {
    constexpr std::array<double, spline_nodes + 1> halves{1, 6, 15, 20, 15, 6, 1};
    const int ratio = static_cast<int>(std::lround(coarse.step / finest.step));
    std::vector<double> weights{1};
    for (int reached = 1; reached < ratio; reached *= 2) {
        std::vector<double> finer(2 * weights.size() + spline_nodes - 1);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            for (std::size_t k = 0; k < halves.size(); ++k) {
                finer[2 * i + k] += weights[i] * halves[k] / 32;
            }
        }
        weights = std::move(finer);
    }
    BandMatrix matrix{finest.size, {}};
    for (int node = 0; node < coarse.size; ++node) {
        const int centre = (node - spline_lead) * ratio + spline_lead;
        matrix.rows.push_back({centre - static_cast<int>(weights.size() / 2), weights});
    }
    return matrix;
}

/// From charges to their potential by one axis of a Gaussian, whose width is in the lattice's
/// steps. The splines blur the charges once and the potential again, so the spectrum is divided by
/// theirs twice.
inline BandMatrix blurring(const Lattice& lattice, const Gaussian& gaussian) {
    constexpr int frequencies = 64;
    const double width = gaussian.width;
    const int reach = static_cast<int>(std::fmin(lattice.size, 3.8 * width));
    const double spacing = std::fmin(M_PI, 12 / width) / frequencies;
    std::vector<double> weights(2 * reach + 1);
    for (int k = 0; k < frequencies; ++k) {
        const double frequency = (k + 0.5) * spacing;
        const double spectrum =
            gaussian.weight * width / std::sqrt(M_PI) *
            std::exp(-std::pow(width * frequency / 2, 2)) /
            std::pow(std::sin(frequency / 2) / (frequency / 2), 2 * spline_nodes);
        for (int i = -reach; i <= reach; ++i) {
            weights[i + reach] += spectrum * std::cos(i * frequency) * spacing;
        }
    }
    BandMatrix matrix{lattice.size, {}};
    for (int node = 0; node < lattice.size; ++node) {
        matrix.rows.push_back({node - reach, weights});
    }
    return matrix;
}

/// From a potential on the lattice to its values at the grid's points.
inline BandMatrix interpolation(const Lattice& lattice, int grid_size) {
    BandMatrix matrix{lattice.size, {}};
    for (int point = 0; point < grid_size; ++point) {
        const double place = point / lattice.step;
        MatrixRow& row = matrix.rows.emplace_back(MatrixRow{static_cast<int>(place), {}});
        for (int node = 0; node < spline_nodes; ++node) {
            row.weights.push_back(spline_weight(node, place - row.first_column));
        }
    }
    return matrix;
}

} // namespace espgrade::multilevel
