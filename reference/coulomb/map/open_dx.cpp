#include "reference/coulomb/map/open_dx.hpp"

#include "reference/task.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace espgrade {
namespace {

/// Such as "-1.234567e-01", and a space.
constexpr std::size_t longest_value = 14;

/// The values with that x. In OpenDX, z runs fastest.
std::string plane_text(std::span<const float> map, const Grid& grid, std::size_t x) {
    const std::size_t points = map.size() / grid.size;
    std::string text;
    text.reserve(longest_value * points);
    for (std::size_t i = x * points; i < (x + 1) * points; ++i) {
        const GridPoint turned = grid.point_at(i);
        const float value = map[grid.index_of({turned.z, turned.y, turned.x})];
        std::array<char, 32> digits{};
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value,
                                                 std::chars_format::scientific, 6)
                                       .ptr);
        // Some readers insist on three values a line.
        text += i % 3 == 2 || i + 1 == map.size() ? '\n' : ' ';
    }
    return text;
}

} // namespace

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
    std::vector<std::string> planes(placement.size);
    constexpr double cost_of_a_value = 100;
    parallel_for(planes.size(), cost_of_a_value * placement.size * placement.size,
                 [&](std::size_t x) { planes[x] = plane_text(map, {placement.size}, x); });
    text.reserve(longest_value * map.size() + 1024);
    for (std::string& plane : planes) {
        text += std::exchange(plane, {});
    }
    return std::move(text) + R"(attribute "dep" string "positions"
object "regular positions regular connections" class field
component "positions" value 1
component "connections" value 2
component "data" value 3
)";
}

} // namespace espgrade
