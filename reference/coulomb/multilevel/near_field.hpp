// The near field's terms, and the cells by which a tile of points finds the atoms around it. The
// host and the GPU both compile this. Lengths are in steps of the map's grid.
#pragma once

#include "reference/coulomb/coulomb.h"
#include "reference/coulomb/multilevel/lattice.hpp"

namespace espgrade::multilevel {

/// With lengths in steps of the grid, and a charge that gives the same potential.
ESPGRADE_HOST_DEVICE inline sAtom in_grid_steps(const sAtom& atom, float spacing) {
    return {atom.x / spacing, atom.y / spacing, atom.z / spacing, atom.w / spacing};
}

ESPGRADE_HOST_DEVICE inline bool is_in_grid(const sAtom& atom, int grid_size) {
    // Rounding may have moved an atom on the grid's last plane a little beyond it.
    const float end = static_cast<float>(grid_size) - 0.75F;
    return atom.x >= 0 && atom.y >= 0 && atom.z >= 0 && atom.x <= end && atom.y <= end &&
           atom.z <= end;
}

/// From `first` to `last`, both included.
struct CellRange {
    int first;
    int last;
};

/// Atoms are sorted by cell, with x running fastest. Cells are short along x, since a run of them
/// is one stretch of atoms however long it is.
struct NearField {
    static constexpr int cells_a_cutoff = 4; ///< Along x.

    NearField(const Lattice& finest, int points)
        : grid_size(points), reach(static_cast<float>(cutoff * finest.step)), per_reach(1 / reach),
          rows(static_cast<int>(static_cast<float>(points) * per_reach) + 1) {
        const auto exact = far_polynomial();
        for (int i = 0; i <= far_degree; ++i) {
            far[i] = static_cast<float>(exact[i]);
        }
    }

    /// It starts a further row, and has the atoms outside the grid. All of 1/r is their near field.
    [[nodiscard]] ESPGRADE_HOST_DEVICE int outside_cell() const { return row_start(0, rows); }

    [[nodiscard]] ESPGRADE_HOST_DEVICE int row_start(int y, int z) const {
        return (z * rows + y) * row_length();
    }

    /// A row's last cell stays empty, so its start is where the row's atoms end.
    [[nodiscard]] ESPGRADE_HOST_DEVICE int row_length() const { return rows * cells_a_cutoff + 1; }

    [[nodiscard]] ESPGRADE_HOST_DEVICE int cell_of(const sAtom& atom) const {
        return is_in_grid(atom, grid_size)
                   ? row_start(static_cast<int>(atom.y * per_reach),
                               static_cast<int>(atom.z * per_reach)) +
                         static_cast<int>(atom.x * per_reach * cells_a_cutoff)
                   : outside_cell();
    }

    /// The cells along one axis whose atoms may reach `count` points from `first` on.
    [[nodiscard]] ESPGRADE_HOST_DEVICE CellRange cells_around(int first, int count,
                                                              int cells_a_row) const {
        const float scale = per_reach * static_cast<float>(cells_a_row);
        return {static_cast<int>(fmaxf((static_cast<float>(first) - reach) * scale, 0)),
                static_cast<int>(fminf((static_cast<float>(first + count - 1) + reach) * scale,
                                       static_cast<float>(rows * cells_a_row - 1)))};
    }

    /// The atom as seen from a tile's first point, in lengths of the cut-off.
    [[nodiscard]] ESPGRADE_HOST_DEVICE sAtom seen_from(const sAtom& atom, int x, int y,
                                                       int z) const {
        return {(atom.x - static_cast<float>(x)) * per_reach,
                (atom.y - static_cast<float>(y)) * per_reach,
                (atom.z - static_cast<float>(z)) * per_reach, atom.w * per_reach};
    }

    [[nodiscard]] ESPGRADE_HOST_DEVICE bool reaches_tile(const sAtom& seen) const {
        const auto squared_gap = [&](float place, int points) {
            const float gap =
                fmaxf(fmaxf(-place, place - static_cast<float>(points - 1) * per_reach), 0);
            return gap * gap;
        };
        return squared_gap(seen.x, tile_width) + squared_gap(seen.y, tile_height) +
                   squared_gap(seen.z, tile_depth) <
               1;
    }

    /// The near field is 1 / √u less this, for a squared distance u of at most 1.
    [[nodiscard]] ESPGRADE_HOST_DEVICE float far_part(float u) const {
        float value = far[far_degree];
        for (int i = far_degree - 1; i >= 0; --i) {
            value = value * u + far[i];
        }
        return value;
    }

    int grid_size;
    float reach; ///< The cut-off.
    float per_reach;
    int rows;                    ///< Of cells, along y and along z.
    float far[far_degree + 1]{}; // NOLINT(*-c-arrays): the GPU cannot call std::array's members.
};

} // namespace espgrade::multilevel
