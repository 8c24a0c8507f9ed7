// Every load and store of a submission comes here just before it is made.
#pragma once

#include "harness/emulator/arena.hpp"

namespace espgrade::emulator {

enum class Use : std::uint8_t { read, volatile_read, write, atomic };

struct Access {
    const void* address;
    std::size_t bytes;
    Use use;
    Site site;

    [[nodiscard]] bool writes() const { return use == Use::write || use == Use::atomic; }
};

void check_access(const Access& access);

/// Call when the running thread stops: its last accesses have been made by then.
void settle_accesses();

/// A kernel's parameter.
struct Reference {
    const void* address;
    std::size_t bytes;
    const char* name;
};

/// Call before a kernel runs.
void prepare_checks(const __espgrade::Kernel& kernel, const std::vector<Reference>& passed);

/// "global read of 4 bytes by thread (0,0,0) in block (0,0,0)"
std::string describe(const Access& access, const Buffer* buffer);

/// Whether `address` is one of the submission's plain static variables.
bool is_static_variable(const void* address);

// Threads that race in global memory would get a right answer by running one at a time. So a read
// is shown the value from before any write that is not ordered ahead of it, as it would be if the
// threads ran at once. `grid[i] += x` from two threads then loses an update, as on a GPU.

void track_global(const Access& access, Buffer& buffer);

/// Restores the newer value that was hidden from the last read.
void settle_global_read();

// Races in shared memory, weighed as compute-sanitizer weighs them: between warps they are faults,
// within a warp they are warnings, and a write does not race with an access of the same value.

void track_shared(const Access& access, Buffer& buffer);

/// Reports the last write if it raced, now that its value is known.
void settle_shared_write();

/// What the running block has in shared memory, to keep while other blocks run.
using SharedContents = std::vector<std::pair<Buffer*, std::vector<std::byte>>>;
SharedContents save_shared();
void restore_shared(const SharedContents& contents);

/// The size of the other shared arrays that the running kernel has used.
std::size_t shared_bytes_beside(const Buffer& buffer);

} // namespace espgrade::emulator
