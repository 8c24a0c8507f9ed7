// Not a solution: for any task, it moves as many bytes as a call has to, by a plain copy.
#include "harness/run/worker/call_record.hpp"

#include <cstdlib>
#include <cstring>

extern "C" unsigned long espgrade_solve(void** /*buffers*/, const unsigned long* /*bytes*/,
                                        const double* numbers) {
    constexpr std::size_t half_bytes = std::size_t{16} << 20;
    static auto* const halves = static_cast<char*>(std::calloc(2, half_bytes));
    for (auto left = static_cast<std::size_t>(numbers[espgrade::most_parameters] / 2); left > 0;) {
        const std::size_t bytes = left < half_bytes ? left : half_bytes;
        std::memcpy(halves + half_bytes, halves, bytes);
        left -= bytes;
    }
    return 0;
}
