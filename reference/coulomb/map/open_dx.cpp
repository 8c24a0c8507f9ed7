#include "reference/coulomb/map/open_dx.hpp"

#include <fmt/core.h>

#include <charconv>

namespace espgrade {

std::string open_dx_text(std::span<const float> map, const Placement& placement,
                         std::string_view unit) {
    std::string text =
        fmt::format("# Coulomb potential in vacuum, in {0}, from espgrade\n"
                    "object 1 class gridpositions counts {1} {1} {1}\n"
                    "origin {2:.6f} {3:.6f} {4:.6f}\n"
                    "delta {5:.9g} 0 0\ndelta 0 {5:.9g} 0\ndelta 0 0 {5:.9g}\n"
                    "object 2 class gridconnections counts {1} {1} {1}\n"
                    "object 3 class array type double rank 0 items {6} data follows\n",
                    unit, placement.size, placement.origin[0], placement.origin[1],
                    placement.origin[2], placement.spacing, map.size());
    const Grid grid{placement.size};
    text.reserve(14 * map.size() + 1024);
    for (std::size_t i = 0; i < map.size(); ++i) {
        const GridPoint turned = grid.point_at(i);
        const float value = map[grid.index_of({turned.z, turned.y, turned.x})];
        std::array<char, 32> digits{};
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value,
                                                 std::chars_format::scientific, 6)
                                       .ptr);
        // Some readers insist on three values a line.
        text += i % 3 == 2 || i + 1 == map.size() ? '\n' : ' ';
    }
    return text + R"(attribute "dep" string "positions"
object "regular positions regular connections" class field
component "positions" value 1
component "connections" value 2
component "data" value 3
)";
}

} // namespace espgrade
