// Streams and events. No work is ever pending, so they only have to exist.
#include "harness/emulator/runtime.hpp"

#include <chrono>
#include <list>
#include <optional>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
struct CUstream_st {
    bool is_live = true;
};

struct CUevent_st {
    bool is_timed = true;
    std::optional<std::chrono::steady_clock::time_point> recorded_at{};
    bool is_live = true;
};
// NOLINTEND(readability-identifier-naming)

namespace espgrade::emulator {
namespace {

std::list<CUstream_st> streams;
std::list<CUevent_st> events;

template <class Object> bool is_live_in(const std::list<Object>& all, const Object* handle) {
    const std::scoped_lock lock(runtime_mutex);
    return std::any_of(all.rbegin(), all.rend(),
                       [&](const Object& object) { return &object == handle && object.is_live; });
}

cudaError_t require_handle(bool is_valid) {
    return noted(is_valid ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

template <class Object> cudaError_t destroy_in(const std::list<Object>& all, Object* handle) {
    const bool is_live = is_live_in(all, handle);
    if (is_live) {
        handle->is_live = false;
    }
    return require_handle(is_live);
}

} // namespace

bool is_live_stream(cudaStream_t stream) {
    constexpr std::uintptr_t last_built_in = 2;
    return reinterpret_cast<std::uintptr_t>(stream) <= last_built_in || is_live_in(streams, stream);
}

} // namespace espgrade::emulator

using namespace espgrade::emulator;

cudaError_t cudaDeviceSynchronize() {
    require_no_capture("a wait");
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    const std::scoped_lock lock(runtime_mutex);
    *stream = &streams.emplace_back();
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy_in(streams, stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    require_no_capture("a wait");
    return require_handle(is_live_stream(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    join_capture(stream, event);
    return require_handle(is_live_stream(stream) && is_live_in(events, event));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    const std::scoped_lock lock(runtime_mutex);
    *event = &events.emplace_back(CUevent_st{(flags & cudaEventDisableTiming) == 0});
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy_in(events, event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const cudaError_t error = require_handle(is_live_stream(stream) && is_live_in(events, event));
    if (error == cudaSuccess) {
        capture_event(event, stream);
        event->recorded_at = std::chrono::steady_clock::now();
    }
    return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return require_handle(is_live_in(events, event));
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    if (!is_live_in(events, start) || !is_live_in(events, end) || !start->is_timed ||
        !end->is_timed || !start->recorded_at || !end->recorded_at) {
        return require_handle(false);
    }
    *milliseconds =
        std::chrono::duration<float, std::milli>(*end->recorded_at - *start->recorded_at).count();
    return cudaSuccess;
}
