#pragma once

#include "reference/coulomb/coulomb.h"

#include <cstddef>
#include <vector>

namespace espgrade {

struct GridPoint {
    int x = 0;
    int y = 0;
    int z = 0;
};

struct Grid {
    int size = 1;
    float spacing = 1;

    [[nodiscard]] std::size_t points() const { return index_of({.z = size}); }

    [[nodiscard]] std::size_t index_of(GridPoint point) const {
        const auto edge = static_cast<std::size_t>(size);
        return (point.z * edge + point.y) * edge + point.x;
    }

    [[nodiscard]] GridPoint point_at(std::size_t index) const {
        const auto edge = static_cast<std::size_t>(size);
        return {static_cast<int>(index % edge), static_cast<int>(index / edge % edge),
                static_cast<int>(index / edge / edge)};
    }
};

/// The input of one call of `coulomb`.
struct MapProblem {
    std::vector<sAtom> atoms;
    Grid grid;
};

} // namespace espgrade
