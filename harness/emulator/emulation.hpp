// What the harness can ask of the emulator in a call, and how the answers are named.
#pragma once

#include <cstdint>

namespace espgrade {

enum class Emulation : std::uint8_t {
    plain,
    /// Also reports the accesses that would be slow on a GPU.
    traced,
    /// Runs only the host's code, which takes no time even on a large case. Launches are held to
    /// their limits. The process ends where the host would need what the device holds.
    without_kernels,
};

// Findings of a call without kernels. The text of each is a launch's blocks, threads and shared
// bytes, as seven numbers, and then the name of its error.
constexpr const char* refused_launch_code = "refused_launch"; ///< Its place is the launch's.
constexpr const char* largest_launch_code = "largest_launch"; ///< Its place is in the kernel.

/// How the finding of an overrun speaks of the array, whose name only the source has.
constexpr const char* local_array_words = "a local array";
/// It is a fault only if the call goes wrong.
constexpr const char* negative_index_code = "negative_index";

// Findings of a traced call, the weightiest first.
constexpr const char* uncoalesced_code = "uncoalesced";
constexpr const char* bank_conflicts_code = "bank_conflicts";
constexpr const char* contended_atomics_code = "contended_atomics";

} // namespace espgrade
