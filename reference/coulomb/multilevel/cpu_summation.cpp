#include "reference/coulomb/multilevel/cpu_summation.hpp"

#include "reference/coulomb/map/vectorised.hpp"
#include "reference/coulomb/multilevel/near_field.hpp"
#include "reference/coulomb/multilevel/plan.hpp"

#include <cstring>
#include <memory>
#include <numeric>

namespace espgrade::multilevel {
namespace {

struct SortedAtoms {
    std::vector<sAtom> atoms; ///< In steps of the grid.
    std::vector<int> starts;  ///< Of each cell, and the end of the last.

    [[nodiscard]] std::span<const sAtom> in_cells(int first, int last) const {
        return {atoms.begin() + starts[first], atoms.begin() + starts[last + 1]};
    }
};

SortedAtoms sorted_by_cell(std::span<const sAtom> atoms, float spacing, const NearField& near) {
    SortedAtoms sorted{std::vector<sAtom>(atoms.size()), std::vector<int>(near.outside_cell() + 2)};
    for (const sAtom& atom : atoms) {
        ++sorted.starts[near.cell_of(in_grid_steps(atom, spacing))];
    }
    // Each cell is filled from its end, which leaves its start.
    std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
    for (const sAtom& given : atoms) {
        const sAtom atom = in_grid_steps(given, spacing);
        sorted.atoms[--sorted.starts[near.cell_of(atom)]] = atom;
    }
    return sorted;
}

constexpr int tile_columns = tile_width * tile_height;

struct Tile {
    int x, y, z;
    std::array<std::array<float, tile_columns>, tile_depth> sums{};
};

ESPGRADE_VECTORISED void add_atoms(const NearField near, std::span<const sAtom> atoms,
                                   bool is_cut_off, Tile& tile) {
    std::array<float, tile_columns> xs{};
    std::array<float, tile_columns> ys{};
    for (int i = 0; i < tile_columns; ++i) {
        const int row = i / tile_width;
        xs[i] = static_cast<float>(i % tile_width) * near.per_reach;
        ys[i] = static_cast<float>(row) * near.per_reach;
    }
    const float farthest = is_cut_off ? 1 : INFINITY;
    for (const sAtom& given : atoms) {
        const sAtom atom = near.seen_from(given, tile.x, tile.y, tile.z);
        if (is_cut_off && !near.reaches_tile(atom)) {
            continue;
        }
        for (int k = 0; k < tile_depth; ++k) {
            const float dz = static_cast<float>(k) * near.per_reach - atom.z;
#pragma omp simd
            for (int i = 0; i < tile_columns; ++i) {
                const float dx = xs[i] - atom.x;
                const float dy = ys[i] - atom.y;
                const float u = std::min(dx * dx + dy * dy + dz * dz, +farthest);
                const float far = near.far_part(u);
                tile.sums[k][i] += atom.w * (1 / std::sqrt(u) - (is_cut_off ? far : 0));
            }
        }
    }
}

void add_near_tile(const NearField& near, const SortedAtoms& sorted, Tile tile, float* grid) {
    const CellRange xs = near.cells_around(tile.x, tile_width, NearField::cells_a_cutoff);
    const CellRange ys = near.cells_around(tile.y, tile_height, 1);
    const CellRange zs = near.cells_around(tile.z, tile_depth, 1);
    for (int z = zs.first; z <= zs.last; ++z) {
        for (int y = ys.first; y <= ys.last; ++y) {
            const int row = near.row_start(y, z);
            if (const auto atoms = sorted.in_cells(row + xs.first, row + xs.last); !atoms.empty()) {
                add_atoms(near, atoms, true, tile);
            }
        }
    }
    add_atoms(near, sorted.in_cells(near.outside_cell(), near.outside_cell()), false, tile);
    const int size = near.grid_size;
    for (int k = 0; k < std::min(tile_depth, size - tile.z); ++k) {
        for (int j = 0; j < std::min(tile_height, size - tile.y); ++j) {
            float* const row = grid + ((std::size_t{1} * tile.z + k) * size + tile.y + j) * size;
            for (int i = 0; i < std::min(tile_width, size - tile.x); ++i) {
                row[tile.x + i] += tile.sums[k][j * tile_width + i];
            }
        }
    }
}

void spread_atom(const sAtom& atom, const Lattice& lattice, float* charges) {
    std::array<std::array<float, spline_nodes>, 3> shares{};
    std::size_t first = 0;
    const std::array places{atom.z / lattice.step, atom.y / lattice.step, atom.x / lattice.step};
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
        const double node = std::floor(places[axis]);
        first = first * lattice.size + static_cast<std::size_t>(node);
        for (int i = 0; i < spline_nodes; ++i) {
            shares[axis][i] = spline_weight(i, static_cast<float>(places[axis] - node));
        }
    }
    for (std::size_t k = 0; k < spline_nodes; ++k) {
        for (std::size_t j = 0; j < spline_nodes; ++j) {
            float* const row = charges + first + (k * lattice.size + j) * lattice.size;
            for (int i = 0; i < spline_nodes; ++i) {
                row[i] += atom.w * shares[0][k] * shares[1][j] * shares[2][i];
            }
        }
    }
}

/// The atoms of two layers of cells share no node if two other layers lie between them.
void spread_charges(const NearField& near, const SortedAtoms& sorted, const Lattice& lattice,
                    float* charges) {
    static_assert(2 * cutoff > spline_nodes);
    for (const int first : {0, 1, 2}) {
#pragma omp parallel for schedule(dynamic)
        for (int z = first; z < near.rows; z += 3) {
            for (const sAtom& atom :
                 sorted.in_cells(near.row_start(0, z), near.row_start(0, z + 1) - 1)) {
                spread_atom(atom, lattice, charges);
            }
        }
    }
}

/// The lines that are summed at once. A cache line of each column holds them.
constexpr int line_run = 16;

ESPGRADE_VECTORISED void run_lines(const Plan& plan, const Strip& strip, int first_line, bool adds,
                                   const float* input, float* output) {
    using Run = float __attribute__((vector_size(line_run * sizeof(float))));
    Run sums[strip_rows] = {}; // NOLINT(*-c-arrays): a template would drop the alignment.
    for (const Term& term : std::span(plan.terms).subspan(strip.first_term, strip.terms)) {
        const float* weights = plan.weights.data() + term.weights;
        const float* column = input + term.input + first_line;
        for (int i = 0; i < term.columns; ++i, column += strip.lines, weights += strip_rows) {
            Run values;
            std::memcpy(&values, column, sizeof values);
#pragma GCC unroll 8
            for (int row = 0; row < strip_rows; ++row) {
                sums[row] += weights[row] * values;
            }
        }
    }
    for (int line = 0; line < std::min(line_run, strip.lines - first_line); ++line) {
        float* const place = output + strip.output +
                             (std::size_t{1} * first_line + line) * strip.rows + strip.first_row;
        for (int row = 0; row < std::min(strip_rows, strip.rows - strip.first_row); ++row) {
            place[row] = sums[row][line] + (adds ? place[row] : 0);
        }
    }
}

struct Free {
    void operator()(float* values) const { std::free(values); }
};

void run_stage(const Plan& plan, const Stage& stage, const std::array<float*, area_count>& areas) {
    // Neighbouring strips read the same numbers, so a thread does all strips for a few lines.
    constexpr int task_lines = 4 * line_run;
    int most_lines = 0;
    for (const Strip& strip : stage.strips) {
        most_lines = std::max(most_lines, strip.lines);
    }
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < most_lines; first += task_lines) {
        for (const Strip& strip : stage.strips) {
            for (int line = first; line < std::min(first + task_lines, strip.lines);
                 line += line_run) {
                run_lines(plan, strip, line, stage.adds(), areas[stage.input], areas[stage.output]);
            }
        }
    }
}

} // namespace

void add_map(const Lattice& finest, std::span<const sAtom> atoms, float spacing, int size,
             float* grid) {
    const NearField near(finest, size);
    const SortedAtoms sorted = sorted_by_cell(atoms, spacing, near);
#pragma omp parallel for schedule(dynamic) collapse(2)
    for (int z = 0; z < size; z += tile_depth) {
        for (int y = 0; y < size; y += tile_height) {
            for (int x = 0; x < size; x += tile_width) {
                add_near_tile(near, sorted, {x, y, z}, grid);
            }
        }
    }

    const Plan plan(finest, size);
    std::array<std::unique_ptr<float, Free>, area_count> storage;
    std::array<float*, area_count> areas{};
    for (const Area area : {lattices, first_scratch, second_scratch}) {
        // With calloc, the threads that fill the pages also fetch them, which takes longer than the
        // sums do. The last run of lines is read whole.
        areas[area] =
            static_cast<float*>(std::calloc(plan.area_floats[area] + line_run, sizeof(float)));
        if (areas[area] == nullptr) {
            throw std::bad_alloc();
        }
        storage[area].reset(areas[area]);
    }
    areas[map] = grid;
    spread_charges(near, sorted, finest, areas[lattices]);
    for (const Stage& stage : plan.stages) {
        run_stage(plan, stage, areas);
    }
}

} // namespace espgrade::multilevel
