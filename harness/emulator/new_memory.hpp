// What memory holds when a submission has just allocated it. New memory is often zero by chance, so
// code that forgets to clear it would pass or fail by luck.
#pragma once

#include <cstddef>
#include <cstdint>

namespace espgrade {

enum class NewMemory : std::uint8_t {
    as_it_comes, ///< For timed calls, as filling takes time.
    rubbish,
    zeros, ///< Code that is right only with these reads memory before it writes it.
};

/// Only the start of a larger allocation is filled.
constexpr std::size_t most_filled_bytes = std::size_t{32} << 20;

/// As a float, the rubbish is 3156. It is finite, so padding that is multiplied by 0 does no harm.
constexpr unsigned char filling_byte(NewMemory kind) {
    return kind == NewMemory::rubbish ? 0x45 : 0;
}

} // namespace espgrade
