// The kinds of number that outputs are made of. The keeper's kernels compile this file too.
#pragma once

#include "reference/interval.hpp"

namespace espgrade {

/// The real formats come first. A structure is no number, and only the task's code can read it.
enum class NumberFormat : std::uint8_t {
    float32,
    float64,
    float16,
    bfloat16,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    structure,
};

/// Calls `use` with a zero of the format's type. A structure counts as bytes.
template <class Use> ESPGRADE_HOST_DEVICE auto with_number_type(NumberFormat format, Use use) {
    switch (format) {
    case NumberFormat::float32:
        return use(float{});
    case NumberFormat::float64:
        return use(double{});
    case NumberFormat::float16:
        return use(Half{});
    case NumberFormat::bfloat16:
        return use(BFloat16{});
    case NumberFormat::int8:
        return use(std::int8_t{});
    case NumberFormat::int16:
        return use(std::int16_t{});
    case NumberFormat::int32:
        return use(std::int32_t{});
    case NumberFormat::int64:
        return use(std::int64_t{});
    case NumberFormat::uint16:
        return use(std::uint16_t{});
    case NumberFormat::uint32:
        return use(std::uint32_t{});
    case NumberFormat::uint64:
        return use(std::uint64_t{});
    default:
        return use(std::uint8_t{});
    }
}

} // namespace espgrade
