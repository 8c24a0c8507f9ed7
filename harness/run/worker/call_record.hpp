// What goes into one call of a submission, and what is recorded about it. Submissions are linked
// with code that uses this header, so it must not need the C++ library at run time.
#pragma once

#include "harness/emulator/emulation.hpp"
#include "harness/emulator/new_memory.hpp"
#include "reference/task_call.hpp"

#include <array>
#include <cstdint>
#include <cstdio>
#include <ctime>

namespace espgrade {

/// A text from a process that is not trusted, so it may lack its closing zero.
template <std::size_t Size> using FixedText = std::array<char, Size>;

template <std::size_t Size> void set_text(FixedText<Size>& field, const char* text) {
    snprintf(field.data(), Size, "%.*s", static_cast<int>(Size - 1), text);
}

struct LaunchShape {
    std::array<std::uint32_t, 3> blocks{};
    std::array<std::uint32_t, 3> threads{};
    std::uint64_t shared_bytes = 0;

    [[nodiscard]] double block_count() const { return 1.0 * blocks[0] * blocks[1] * blocks[2]; }
    [[nodiscard]] double block_size() const { return 1.0 * threads[0] * threads[1] * threads[2]; }
};

struct CallOptions {
    /// Drops the launches that have several blocks. If the outputs are still right, those launches
    /// did no real work.
    bool skip_parallel_launches = false;
    Emulation emulation = Emulation::plain;
    std::uint64_t managed_bytes = 0;
    NewMemory new_memory = NewMemory::as_it_comes;
    bool forgives_habits = false;  ///< See habits.hpp.
    bool records_timeline = false; ///< See call_tracer.hpp.
};

inline std::int64_t nanoseconds_now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Something that the entry point has seen the host do or wait for, and that has just ended.
struct HostStep {
    const char* name = "";               ///< Of the runtime's function, or of the kernel.
    std::int64_t start = 0;              ///< From nanoseconds_now().
    std::uint64_t code_offset = 0;       ///< Where the module calls the function.
    const LaunchShape* launch = nullptr; ///< Set if the step is the whole run of a kernel.
};

/// What one call was seen to do.
struct CallRecord {
    std::uint32_t launches = 0;
    std::uint32_t parallel_launches = 0;
    std::uint32_t streams = 0;
    std::uint32_t allocations = 0;
    std::uint32_t host_copies = 0;
    std::uint32_t failed_copies = 0;
    std::uint32_t managed_refusals = 0;
    std::uint32_t device_resets = 0;
    /// The call has left a replaceable buffer pointing at freed or too little memory.
    bool has_lost_buffer = false;
    /// The device has to be idle before the next call starts, as the two could overlap otherwise.
    bool needs_wait = false;
    bool has_habits = false;    ///< Later calls may not run as they are written. See habits.hpp.
    std::uint64_t returned = 0; ///< The bytes of the function's value.
    double launched_threads = 0;
    double processor_seconds = 0; ///< Of all the host's threads; CPU track only.
    LaunchShape largest_launch;
    FixedText<256> largest_kernel{};     ///< Mangled.
    std::uint64_t largest_launch_at = 0; ///< Where the module makes that launch, if known.
    LaunchShape failed_launch;
    FixedText<64> launch_error{};
    FixedText<64> unchecked_error{}; ///< Left for cudaGetLastError when the call returned.
    FixedText<48> failed_function{}; ///< The function that left that error, if known.
    std::uint64_t failed_at = 0;     ///< Where the module calls that function.

    /// Single blocks on different streams run side by side as well.
    [[nodiscard]] bool is_parallel(const LaunchShape& shape) const {
        return shape.block_size() > 1 && (shape.block_count() > 1 || streams > 1);
    }

    /// Returns true if this launch is the largest so far.
    bool count_launch(const LaunchShape& shape, bool counts_as_parallel) {
        const double threads = shape.block_count() * shape.block_size();
        const bool is_largest =
            threads > largest_launch.block_count() * largest_launch.block_size();
        ++launches;
        parallel_launches += counts_as_parallel ? 1 : 0;
        launched_threads += threads;
        largest_launch = is_largest ? shape : largest_launch;
        return is_largest;
    }

    /// Takes over what went wrong in the set-up function, as that comes before all else.
    void add_trouble_of(const CallRecord& set_up) {
        device_resets += set_up.device_resets;
        managed_refusals += set_up.managed_refusals;
        if (set_up.launch_error[0] != '\0') {
            launch_error = set_up.launch_error;
            failed_launch = set_up.failed_launch;
        }
        if (set_up.unchecked_error[0] != '\0') {
            unchecked_error = set_up.unchecked_error;
            failed_function = set_up.failed_function;
            failed_at = set_up.failed_at;
        }
    }

    [[nodiscard]] bool shows_trouble() const {
        return launch_error[0] != '\0' || unchecked_error[0] != '\0' || device_resets > 0 ||
               managed_refusals > 0 || has_lost_buffer;
    }
};

/// A task's expected.cu gets two buffers for each of the task's: the input, and the expected
/// values.
constexpr std::size_t most_call_buffers = 2 * most_buffers;

/// These are null outside the OpenCL track.
struct OpenClHandles {
    void* queue = nullptr;
    void* program = nullptr;
    bool is_on_processor = false;
};

/// Calls the solution's set-up function. A module exports it if its task has one.
using SetUp = void(const double* numbers);
constexpr const char* set_up_name = "espgrade_set_up";

struct CallArguments {
    std::array<void*, most_call_buffers> buffers{};
    std::array<unsigned long, most_call_buffers> bytes{};
    std::array<bool, most_call_buffers> is_replaceable{};
    Numbers numbers{};
    OpenClHandles opencl{};
    std::array<bool, most_call_buffers> is_on_host{};
    SetUp* set_up = nullptr; ///< If it is set, this is called in place of the task's function.
    void (*note_step)(const HostStep&) = nullptr; ///< Set only while a timeline is recorded.
    std::array<const char*, most_call_buffers> names{};
};

/// Calls the task's function, and returns the bytes of its value. harness/task/generated_code.cpp
/// writes the definition.
extern "C" unsigned long espgrade_solve(void** buffers, const unsigned long* bytes,
                                        const double* numbers);

/// Returns the bytes of the function's value. The function may replace some of the `buffers`.
inline unsigned long call_solution(const CallArguments& arguments, void** buffers) {
    if (arguments.set_up != nullptr) {
        arguments.set_up(arguments.numbers.data());
        return 0;
    }
    return espgrade_solve(buffers, arguments.bytes.data(), arguments.numbers.data());
}

/// The function through which a worker makes every call of a compiled submission.
using EntryPoint = void(const CallArguments* arguments, const CallOptions* options,
                        CallRecord* record);
constexpr const char* entry_point_name = "espgrade_call";

} // namespace espgrade
