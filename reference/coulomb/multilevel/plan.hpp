// The far field's way from the charges on the finest lattice to the map, as a list of products that
// the CPU and the GPU work through alike. It depends on the sizes alone, and not on the atoms.
//
// A stage applies a matrix along the slowest axis of a box of numbers, and writes that axis as the
// fastest. Three stages thus treat all three axes, and restore their order. There are three such
// rounds, each for all levels at once:
//
//   1. The charges go to the coarser lattices. The finest one sums its own Gaussians meanwhile.
//   2. Each coarser lattice sums its Gaussians.
//   3. All lattices are interpolated at the grid's points, and added to the map.
#pragma once

#include "reference/coulomb/multilevel/bands.hpp"

#include <cstdint>

namespace espgrade::multilevel {

/// Rows of a matrix that are applied together, as they read nearly the same columns.
constexpr int strip_rows = 8;

/// `lattices` is zero at first, but for the finest one's charges at its start.
enum Area : std::uint8_t { lattices, first_scratch, second_scratch, map };
constexpr int area_count = 4;

struct Place {
    Area area;
    std::size_t offset;
};

/// What a strip takes from one box.
struct Term {
    std::size_t input; ///< In the stage's input area, at the first column that it reads.
    int weights;       ///< In Plan::weights: strip_rows for each column.
    int columns;
};

/// output[line · rows + row] = Σ weights[column][row − first_row] · input[column · lines + line],
/// summed over the terms.
struct Strip {
    std::size_t output; ///< In the stage's output area.
    int lines;
    int rows;
    int first_row;
    int first_term;
    int terms;
};

struct Stage {
    Area input;
    Area output;
    std::vector<Strip> strips;

    /// Several strips may add to one place. Only a scratch area is overwritten.
    [[nodiscard]] bool adds() const { return output == lattices || output == map; }
};

class Plan {
public:
    Plan(const Lattice& finest, int grid_size) {
        std::vector<Product> first_round;
        std::vector<Product> second_round;
        Product third_round{{}, {map, 0}};
        const Place charges = allot(lattices, finest.nodes());
        for (const Level& level : levels(finest, grid_size)) {
            const bool is_finest = level.lattice.step == finest.step;
            const Place own_charges = is_finest ? charges : allot(lattices, level.lattice.nodes());
            if (!is_finest) {
                first_round.push_back(
                    {{{charges, coarsening(finest, level.lattice)}}, own_charges});
            }
            const Place potential = allot(lattices, level.lattice.nodes());
            for (const Gaussian& gaussian : level.gaussians) {
                (is_finest ? first_round : second_round)
                    .push_back({{{own_charges, blurring(level.lattice, gaussian)}}, potential});
            }
            third_round.factors.push_back({potential, interpolation(level.lattice, grid_size)});
        }
        add_round(first_round);
        add_round(second_round);
        add_round({third_round});
    }

    std::vector<Stage> stages; ///< One may have no strips.
    std::vector<Term> terms;
    std::vector<float> weights;
    std::array<std::size_t, area_count> area_floats{}; ///< 0 for the map, which the caller brings.

private:
    struct Level {
        Lattice lattice;
        std::vector<Gaussian> gaussians; ///< Of one axis, in this lattice's steps.
    };

    /// A cube, and the matrix for each of its axes.
    struct Factor {
        Place input;
        BandMatrix matrix;
    };

    /// The sum of its factors' results.
    struct Product {
        std::vector<Factor> factors;
        Place output;
    };

    static std::vector<Level> levels(const Lattice& finest, int grid_size) {
        // On a lattice this small, even the widest Gaussians cost little.
        constexpr int smallest_size = 20;
        std::vector<Level> all{{finest, {}}};
        const double diagonal = std::hypot(grid_size, grid_size, grid_size);
        for (const Gaussian& gaussian : far_gaussians(diagonal / finest.step)) {
            const double width = gaussian.width * finest.step;
            // Further from an atom the bound is tighter, so the coarser levels resolve more finely.
            const double least_width = (all.size() == 1 ? 1.4 : 1.9) * narrowest_width;
            if (const Lattice last = all.back().lattice;
                last.size > smallest_size && width >= least_width * 2 * last.step) {
                all.push_back({last.coarser(), {}});
            }
            all.back().gaussians.push_back(
                {std::cbrt(gaussian.weight / finest.step), width / all.back().lattice.step});
        }
        return all;
    }

    Place allot(Area area, std::size_t floats) {
        constexpr std::size_t alignment = 32;
        const Place place{area, used_[area]};
        used_[area] += (floats + alignment - 1) / alignment * alignment;
        area_floats[area] = std::max(area_floats[area], used_[area]);
        return place;
    }

    /// A term for each strip of the matrix, with its first column in place of its input.
    std::vector<Term> store(const BandMatrix& matrix) {
        std::vector<Term> parts;
        for (std::size_t first_row = 0; first_row < matrix.rows.size(); first_row += strip_rows) {
            const auto* rows = &matrix.rows[first_row];
            const auto count = std::min<std::size_t>(strip_rows, matrix.rows.size() - first_row);
            const auto end_of = [&](const MatrixRow& row) {
                return std::min(row.first_column + static_cast<int>(row.weights.size()),
                                matrix.columns);
            };
            const int first = std::max(rows[0].first_column, 0);
            const int columns = std::max(end_of(rows[count - 1]) - first, 0);
            const std::size_t start = weights.size();
            weights.resize(start + std::size_t{strip_rows} * columns);
            for (std::size_t i = 0; i < count; ++i) {
                for (int column = std::max(rows[i].first_column, 0); column < end_of(rows[i]);
                     ++column) {
                    weights[start + std::size_t{strip_rows} * (column - first) + i] =
                        static_cast<float>(rows[i].weights[column - rows[i].first_column]);
                }
            }
            parts.push_back({static_cast<std::size_t>(first), static_cast<int>(start), columns});
        }
        return parts;
    }

    /// A factor on its way through a round.
    struct Box {
        Place place;
        std::vector<Term> parts;
    };

    /// All `boxes` have that many lines, and their matrices that many rows.
    void add_strips(Stage& stage, const std::vector<Box>& boxes, int lines, int rows,
                    Place output) {
        for (int first_row = 0; first_row < rows; first_row += strip_rows) {
            stage.strips.push_back({output.offset, lines, rows, first_row,
                                    static_cast<int>(terms.size()),
                                    static_cast<int>(boxes.size())});
            for (const Box& box : boxes) {
                Term& term = terms.emplace_back(box.parts[first_row / strip_rows]);
                term.input = box.place.offset + term.input * lines;
            }
        }
    }

    void add_round(const std::vector<Product>& products) {
        std::array<Stage, 3> round{{{lattices, first_scratch, {}},
                                    {first_scratch, second_scratch, {}},
                                    {second_scratch, lattices, {}}}};
        used_[first_scratch] = used_[second_scratch] = 0;
        for (const Product& product : products) {
            const auto rows = static_cast<int>(product.factors.front().matrix.rows.size());
            std::vector<Box> boxes;
            for (const Factor& factor : product.factors) {
                const int columns = factor.matrix.columns;
                Box box{factor.input, store(factor.matrix)};
                for (const int axis : {0, 1}) {
                    const int lines = columns * (axis == 0 ? columns : rows);
                    const Place output = allot(round[axis].output, std::size_t{1} * lines * rows);
                    add_strips(round[axis], {box}, lines, rows, output);
                    box.place = output;
                }
                boxes.push_back(std::move(box));
            }
            round[2].output = product.output.area;
            add_strips(round[2], boxes, rows * rows, rows, product.output);
        }
        stages.insert(stages.end(), round.begin(), round.end());
    }

    std::array<std::size_t, area_count> used_{};
};

} // namespace espgrade::multilevel
