// The submission's streams and waits. In timed calls, a wait that the program cannot observe only
// orders the work on the device, and a stream that is destroyed serves the next call. habits.hpp
// says why.
#include "harness/run/worker/cuda_entry/wrapping.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
extern "C" [[gnu::weak]] int cudaEventCreateWithFlags(void** event, unsigned flags);
ESPGRADE_REAL(cudaEventRecord, void* event, void* stream)
ESPGRADE_REAL(cudaStreamWaitEvent, void* stream, void* event, unsigned flags)

namespace espgrade::cuda_entry {
namespace {

struct KnownStream {
    void* stream = nullptr; ///< Null is the default stream.
    unsigned flags = 0;
    int priority = 0;
    bool is_destroyed = false;
    void* event = nullptr;
};

/// Code with more streams than this runs as it is written.
std::array<KnownStream, 8> stream_table{};
std::size_t stream_count = 0;
SpinLock streams_lock;

bool has_host_access = false;
bool has_work_since_wait = false;
/// The device may be busy where the program, as it is written, would find it idle.
bool owes_wait = false;

std::span<KnownStream> known_streams() { return {stream_table.data(), stream_count}; }

void pay_owed_wait() {
    if (std::exchange(owes_wait, false)) {
        in_driver(__real_cudaDeviceSynchronize);
    }
}

/// Call this with the lock.
void add_stream(const KnownStream& stream) {
    // The skipped waits have not ordered this stream's work.
    pay_owed_wait();
    if (stream.stream != nullptr) {
        habits.note_habit();
    }
    if (stream_count < stream_table.size()) {
        stream_table[stream_count++] = stream;
    } else {
        note_host_access();
    }
}

/// One stream orders its own work, and so do the default stream and a blocking one together.
bool are_streams_ordered() {
    const auto streams = known_streams();
    return streams.size() <= 1 ||
           (streams.size() == 2 &&
            std::ranges::count(streams, nullptr, &KnownStream::stream) == 1 &&
            std::ranges::count(streams, 0U, &KnownStream::flags) == 2);
}

/// Makes all later work wait for the work so far, of one stream or else of all.
void order_streams(std::optional<void*> only_stream) {
    constexpr unsigned without_a_time = 2;
    const std::scoped_lock lock(streams_lock);
    owes_wait = true;
    if (!has_work_since_wait || are_streams_ordered()) {
        has_work_since_wait = false;
        return;
    }
    has_work_since_wait = only_stream.has_value();
    const auto is_awaited = [&](const KnownStream& known) {
        return known.stream == only_stream.value_or(known.stream);
    };
    habits.enter_driver();
    for (KnownStream& awaited : known_streams()) {
        if (is_awaited(awaited)) {
            if (awaited.event == nullptr) {
                cudaEventCreateWithFlags(&awaited.event, without_a_time);
            }
            __real_cudaEventRecord(awaited.event, awaited.stream);
        }
    }
    for (const KnownStream& waiting : known_streams()) {
        for (const KnownStream& awaited : known_streams()) {
            if (&awaited != &waiting && is_awaited(awaited)) {
                __real_cudaStreamWaitEvent(waiting.stream, awaited.event, 0);
            }
        }
    }
    habits.leave_driver();
}

/// Returns false if the wait has to be a real one.
bool skip_wait(std::optional<void*> only_stream = std::nullopt) {
    habits.note_habit();
    if (!habits.skips_waits()) {
        return false;
    }
    order_streams(only_stream);
    return true;
}

/// `create` is the runtime's call, which sets `*stream`.
template <class Create>
int take_stream(void** stream, unsigned flags, int priority, Create create) {
    const std::scoped_lock lock(streams_lock);
    for (KnownStream& known : known_streams()) {
        if (known.is_destroyed && known.flags == flags && known.priority == priority) {
            known.is_destroyed = false;
            *stream = known.stream;
            return 0;
        }
    }
    const int error = create();
    if (error == 0) {
        add_stream({*stream, flags, priority});
    }
    return error;
}

/// Returns false if the runtime has to destroy this stream.
bool keep_stream(void* stream) {
    const std::scoped_lock lock(streams_lock);
    const auto known = std::ranges::find(known_streams(), stream, &KnownStream::stream);
    if (stream == nullptr || known == known_streams().end()) {
        return false;
    }
    if (habits.is_allowed()) {
        known->is_destroyed = true;
        return true;
    }
    // Its work may go on, and can no longer be ordered.
    *known = stream_table[--stream_count];
    note_host_access();
    return false;
}

} // namespace

bool note_work_in(void* stream) {
    const std::scoped_lock lock(streams_lock);
    if (std::ranges::count(known_streams(), stream, &KnownStream::stream) == 0) {
        add_stream({stream, stream != nullptr ? non_blocking : 0});
    }
    return !std::exchange(has_work_since_wait, true);
}

int wait_for_device() { return skip_wait() ? 0 : in_driver(__real_cudaDeviceSynchronize); }

void note_observer() {
    if (!habits.has_observer()) {
        pay_owed_wait();
    }
    habits.note_observer();
}

void note_host_access() {
    note_observer();
    has_host_access = true;
}

void separate_calls() {
    const bool has_own_stream = std::ranges::any_of(known_streams(), &KnownStream::stream);
    record.needs_wait |= has_host_access || (has_own_stream && !habits.are_forgiven());
    if (habits.is_allowed() && !record.needs_wait) {
        order_streams(std::nullopt);
    } else {
        owes_wait = has_work_since_wait = false;
    }
}

} // namespace espgrade::cuda_entry

using namespace espgrade::cuda_entry;

ESPGRADE_WRAP(cudaDeviceSynchronize) {
    return record_result(wait_for_device(), "cudaDeviceSynchronize", __builtin_return_address(0));
}

ESPGRADE_WRAP(cudaStreamSynchronize, void* stream) {
    // The default stream also waits for all blocking ones.
    return skip_wait(stream != nullptr ? std::optional(stream) : std::nullopt)
               ? 0
               : ESPGRADE_CALL(cudaStreamSynchronize, stream);
}

// Each of these names its own failure, since take_stream() need not call the runtime.
#define ESPGRADE_TAKE_STREAM(name, flags, priority, ...)                                           \
    record_result(                                                                                 \
        take_stream(stream, flags, priority,                                                       \
                    [&] { return in_driver([&] { return __real_##name(__VA_ARGS__); }); }),        \
        #name, __builtin_return_address(0))

ESPGRADE_WRAP(cudaStreamCreate, void** stream) {
    return ESPGRADE_TAKE_STREAM(cudaStreamCreate, 0, 0, stream);
}

ESPGRADE_WRAP(cudaStreamCreateWithFlags, void** stream, unsigned flags) {
    return ESPGRADE_TAKE_STREAM(cudaStreamCreateWithFlags, flags, 0, stream, flags);
}

ESPGRADE_WRAP(cudaStreamCreateWithPriority, void** stream, unsigned flags, int priority) {
    return ESPGRADE_TAKE_STREAM(cudaStreamCreateWithPriority, flags, priority, stream, flags,
                                priority);
}

ESPGRADE_WRAP(cudaStreamDestroy, void* stream) {
    return keep_stream(stream) ? 0 : ESPGRADE_CALL(cudaStreamDestroy, stream);
}

// With these, the program can tell whether the device is done.
ESPGRADE_WRAP(cudaEventRecord, void* event, void* stream) {
    note_observer();
    return ESPGRADE_CALL(cudaEventRecord, event, stream);
}
ESPGRADE_WRAP_ANY(cudaStreamQuery, note_observer())

ESPGRADE_WRAP(cudaStreamWaitEvent, void* stream, void* event, unsigned flags) {
    return ESPGRADE_CALL(cudaStreamWaitEvent, stream, event, flags);
}

// After these, what the host does in the next call could also disturb this call's work.
ESPGRADE_WRAP_ANY(cudaStreamAddCallback, note_host_access())
ESPGRADE_WRAP_ANY(cudaLaunchHostFunc, note_host_access())
ESPGRADE_WRAP_ANY(cudaCreateTextureObject, note_host_access())
ESPGRADE_WRAP_ANY(cudaCreateSurfaceObject, note_host_access())
ESPGRADE_WRAP_ANY(cudaStreamBeginCapture, note_host_access())
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
