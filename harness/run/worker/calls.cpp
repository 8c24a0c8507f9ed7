// Calls the loaded module as the harness asks: once, or in a burst.
#include "harness/run/worker/call_tracer.hpp"
#include "harness/run/worker/worker.hpp"

#include <optional>
#include <utility>

namespace espgrade {
namespace {

/// Waits for the harness's "go". Waking from sleep takes long enough to show in a GPU's timing, so
/// `wait` may ask for spinning.
bool wait_for_go(Wait wait) {
    char go = 0;
    ssize_t count = 0;
    do {
        count = recv(channel_descriptor, &go, sizeof go, wait == Wait::spinning ? MSG_DONTWAIT : 0);
    } while (count < 0 && (errno == EAGAIN || errno == EINTR));
    return count == sizeof go;
}

CallArguments arguments_for(const Request& request, const Buffers& buffers) {
    CallArguments arguments{.numbers = request.numbers, .opencl = buffers.handles()};
    for (std::size_t b = 0; b < request.layout.count; ++b) {
        arguments.bytes[b] = request.layout.buffers[b].bytes;
        arguments.is_replaceable[b] = request.layout.buffers[b].is_replaceable;
        arguments.is_on_host[b] = request.layout.buffers[b].is_on_host;
        arguments.names[b] = request.layout.buffers[b].name.data();
    }
    return arguments;
}

/// The functions of a loaded module.
class Solution {
public:
    explicit Solution(SolutionCode code) : code_(code) {}

    void call(const CallArguments& arguments, const CallOptions& options,
              CallRecord& record) const {
        code_.entry(&arguments, &options, &record);
    }

    void rehearse(const Request& request, const Buffers& buffers) const {
        if (code_.rehearse != nullptr) {
            CallArguments arguments = arguments_for(request, buffers);
            arguments.buffers = buffers.slot(0, request.layout);
            code_.rehearse(arguments);
        }
    }

    /// Calls the set-up function, if there is one and the sizes have changed. This has to come
    /// before the report "prepared", as the inputs are written only after that.
    CallRecord set_up(const Request& request, Buffers& buffers) {
        CallRecord record;
        if (code_.set_up != nullptr &&
            std::exchange(last_numbers_, request.numbers) != request.numbers) {
            CallOptions options = request.options;
            options.forgives_habits = false;
            call({.numbers = request.numbers, .opencl = buffers.handles(), .set_up = code_.set_up},
                 options, record);
            buffers.wait();
        }
        return record;
    }

private:
    SolutionCode code_;
    std::optional<Numbers> last_numbers_;
};

void make_call(Solution& solution, Buffers& buffers, const Request& request, Wait wait) {
    const Layout& layout = request.layout;
    buffers.begin_call(request.options);
    const CallRecord set_up = solution.set_up(request, buffers);
    buffers.prepare(request);
    CallArguments arguments = arguments_for(request, buffers);
    arguments.buffers = buffers.addresses();
    send_report({Step::prepared});
    Report computed{Step::computed};
    if (request.options.emulation == Emulation::without_kernels) {
        solution.call(arguments, request.options, computed.record);
        buffers.end_call();
        return send_report(computed);
    }
    if (!wait_for_go(wait)) {
        return;
    }
    buffers.upload_inputs(layout);
    if (request.options.records_timeline) {
        buffers.wait();
        begin_timeline(arguments);
    }
    if (request.wants_events) {
        buffers.record_start();
    }
    solution.call(arguments, request.options, computed.record);
    if (request.wants_events) {
        buffers.record_end();
    }
    buffers.wait();
    if (request.options.records_timeline) {
        write_timeline();
    }
    if (request.options.emulation == Emulation::traced) {
        buffers.end_call();
    }
    computed.record.add_trouble_of(set_up);
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    send_report(computed);
    buffers.download_outputs(layout);
    send_report({Step::delivered});
    buffers.download_surroundings(layout);
    std::fflush(stdout);
    send_report({Step::inspected});
}

void make_burst(Solution& solution, Buffers& buffers, const Request& request, Wait wait,
                BurstSignals& signals) {
    const Layout& layout = request.layout;
    const CallRecord set_up = solution.set_up(request, buffers);
    buffers.prepare_burst(request);
    CallArguments arguments = arguments_for(request, buffers);
    Report computed{Step::computed};
    send_report({Step::prepared});
    solution.rehearse(request, buffers);
    signals.go.await(wait);
    if (request.wants_events) {
        buffers.record_start();
    }
    CallRecord record;
    for (int call = 0; call < request.calls; ++call) {
        // Most calls are kept apart on the device, and need no wait, which would add the host's
        // delays.
        if (record.needs_wait) {
            buffers.wait();
        }
        arguments.buffers = buffers.slot(signals.slots[call], layout);
        solution.call(arguments, request.options, record);
        buffers.submit();
        signals.returned[call] = record.returned;
        if (!computed.record.shows_trouble()) {
            computed.record = record;
        }
    }
    if (request.wants_events) {
        buffers.record_end();
    }
    buffers.queue_done();
    buffers.wait();
    signals.done.raise();
    computed.record.add_trouble_of(set_up);
    computed.event_seconds = request.wants_events ? buffers.recorded_seconds() : 0;
    std::fflush(stdout);
    send_report(computed);
}

} // namespace

void serve_calls(const CommandLine& command, SolutionCode code, Buffers& buffers,
                 BurstSignals* signals, std::size_t most_managed_bytes) {
    Solution solution(code);
    send_report({Step::loaded});
    const Wait wait = command.has("spinning") ? Wait::spinning : Wait::sleeping;
    for (Request request; TEMP_FAILURE_RETRY(recv(channel_descriptor, &request, sizeof request,
                                                  0)) == sizeof request;) {
        request.options.managed_bytes = std::min(request.options.managed_bytes, most_managed_bytes);
        if (signals != nullptr) {
            make_burst(solution, buffers, request, wait, *signals);
        } else {
            make_call(solution, buffers, request, wait);
        }
    }
}

} // namespace espgrade
