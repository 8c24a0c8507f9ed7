// Makes the usual mistakes in a right solution, one at a time.
#pragma once

#include "leaderboard/records/named_enum.hpp"
#include "leaderboard/records/result.hpp"

namespace espgrade {
namespace test {

enum class Mutation : std::uint8_t {
    dropped_barrier,
    bound_too_far,  ///< i <= n
    bound_too_near, ///< i + 1 < n
    late_start,     ///< for (int i = 1; ...
    dropped_guard,  ///< No test of whether a thread is inside.
    rounded_down,   ///< n / 256 blocks
    lost_initialisation,
    lost_atomic,
    overwritten_sum, ///< = for +=
    wrong_axis,      ///< blockIdx.x for blockIdx.y
};

struct Mutant {
    Mutation mutation;
    Sources sources;
    std::string file;
    int line = 0;
    std::string changed_line{};
};

/// It relies on the spacing that clang-format gives: only a comparison has spaces around its <.
std::vector<Mutant> mutants_of(const Sources& sources);

} // namespace test

template <>
inline constexpr std::array enum_names<test::Mutation>{
    "dropped_barrier", "bound_too_far",       "bound_too_near", "late_start",      "dropped_guard",
    "rounded_down",    "lost_initialisation", "lost_atomic",    "overwritten_sum", "wrong_axis"};

} // namespace espgrade
