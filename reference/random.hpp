#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace espgrade {

/// Seeded numbers that are the same everywhere: the standard fixes the engine's output, but not
/// that of its distributions.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
    }

    /// From 0 up to 1, in steps that a float holds exactly.
    float uniform() { return static_cast<float>(engine_() >> 40) * 0x1p-24F; }

    std::size_t below(std::size_t bound) { return engine_() % bound; }

private:
    std::mt19937_64 engine_;
};

} // namespace espgrade
