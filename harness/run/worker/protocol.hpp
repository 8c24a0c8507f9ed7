// What the harness and a worker say to each other. A single call's buffers travel in a shared
// region. The harness starts its clock, writes the inputs and says "go":
//
//   worker   opened       ready  loaded          prepared       computed  delivered  inspected
//   harness          Load                Request           "go"
//                                        └──────────────── once for each call ───────────────┘
//
// A worker that is timed by the keeper has the keeper's arena instead of the region:
//
//   worker   opened       ready  loaded          prepared          done  computed
//   harness          Load                Request
//   keeper                                                 fill go       check
//                                        └────────────── once for each burst ─────┘
//
// Opening the device takes long, so workers may be started ahead, and then wait for `Load`.
// Until `ready` no student code has run, so a failure before it is the machine's; after it, nothing
// that the worker says is trusted.
#pragma once

#include "harness/run/worker/call_record.hpp"
#include <cstddef>
#include <span>
#include <sys/socket.h>

namespace espgrade {

constexpr int channel_descriptor = 4;
/// With a keeper, this is the page of signals.
constexpr int region_descriptor = 5;

/// The driver's name for the error with which a display's watchdog ends a kernel.
constexpr const char* watchdog_code = "CUDA_ERROR_LAUNCH_TIMEOUT";

/// The word that fills the guard bands. It is a signalling NaN: no arithmetic produces it, and
/// adding even zero changes it.
constexpr std::uint32_t guard_word = 0x7fa5a5a5;
constexpr std::size_t guard_bytes = std::size_t{64} * 1024;

struct PlacedBuffer {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::uint32_t blank_word = 0; ///< Fills the buffer if it has no input.
    bool has_input = false;
    bool is_output = false;
    bool is_replaceable = false;
    bool is_on_host = false; ///< It has no copy on the device.
    FixedText<32> name{};

    [[nodiscard]] std::size_t end() const { return offset + bytes; }
};

/// A buffer with its share of the guard bands on either side, all of which lie in the same memory.
struct Territory {
    std::size_t start = 0;
    std::size_t end = 0;
};

/// guard | buffer | guard | buffer | guard. The device's memory is laid out like the region.
struct Layout {
    std::array<PlacedBuffer, most_call_buffers> buffers{};
    std::size_t count = 0;
    std::size_t end = guard_bytes;

    [[nodiscard]] std::span<const PlacedBuffer> all() const { return {buffers.data(), count}; }
    /// Two neighbouring buffers share the guard band between them, half each.
    [[nodiscard]] Territory territory(std::size_t b) const {
        const auto border = [&](std::size_t next) {
            constexpr std::size_t alignment = 8;
            return (buffers[next - 1].end() + buffers[next].offset) / 2 / alignment * alignment;
        };
        return {b == 0 ? 0 : border(b), b + 1 == count ? end : border(b + 1)};
    }
    /// In the keeper's arena, each call has a slot with this layout.
    [[nodiscard]] std::size_t slot_bytes() const {
        return (end + guard_bytes - 1) / guard_bytes * guard_bytes;
    }
};

/// The module is there. If the keeper times the calls, its arena's descriptor is attached.
struct Load {
    std::size_t arena_bytes = 0;
    /// A second Load follows, with the descriptor of the arena for buffers in the host's memory.
    bool has_host_arena = false;
};

struct Request {
    Numbers numbers{};
    CallOptions options;
    int calls = 1; ///< How many calls a burst has.
    /// Asks for Report::event_seconds.
    bool wants_events = false;
    Layout layout{};
};

enum class Step : std::uint8_t {
    ready,
    loaded,
    prepared,
    computed,  ///< All streams are idle.
    delivered, ///< The outputs are in the region.
    inspected, ///< The guard bands and the inputs are in the region too, as the call left them.
    finding,   ///< Something was seen, and `code` says what. The call goes on.
    failed,    ///< `code` is a CUDA error or a signal's cause. The worker ends.
    opened,    ///< The device is open, and the worker waits for a Load.
};

/// The finding that the device had no memory left for an allocation or a launch. It is sent at
/// once, since the program may not live to the end of the call.
constexpr const char* refused_memory_code = "refused_memory";

/// The finding that a launch has failed, with the record so far. Error checks often end the program
/// there.
constexpr const char* launch_failure_code = "launch_failure";

struct Report {
    Step step = Step::failed;
    CallRecord record{};
    FixedText<48> code{};
    FixedText<400> text{};
    /// Places in the submission's code, which `text` refers to as {0} and {1}.
    std::array<std::uint64_t, 2> code_offsets{};
    double event_seconds = 0; ///< Between CUDA events around the call or the burst.
};

/// Sends a report from the worker's process. It is safe in a signal handler.
inline void send_report(const Report& report) {
    send(channel_descriptor, &report, sizeof report, MSG_NOSIGNAL);
}

/// After a fatal finding, the caller has to end the worker.
inline void send_finding(bool is_fatal, const char* code, const char* text,
                         std::array<std::uint64_t, 2> code_offsets) {
    Report report{.step = is_fatal ? Step::failed : Step::finding, .code_offsets = code_offsets};
    set_text(report.code, code);
    set_text(report.text, text);
    send_report(report);
}

} // namespace espgrade
