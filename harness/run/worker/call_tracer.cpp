#include "harness/run/worker/call_tracer.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

namespace espgrade {
namespace {

// CUPTI's records grow at their end with each version. These are the starts that all share, so the
// worker needs none of its headers.

enum CuptiKind : std::uint8_t { cupti_copy = 1, cupti_fill = 2, cupti_kernel = 10 };

/// CUpti_ActivityMemcpy and CUpti_ActivityMemset.
struct CuptiTransfer {
    std::uint32_t kind;
    std::uint8_t direction; ///< Only of a copy.
    std::uint64_t bytes;
    std::int64_t start;
    std::int64_t end;
};

/// CUpti_ActivityKernel4.
struct CuptiKernel {
    std::uint32_t kind;
    std::array<std::uint32_t, 3> cache_and_registers;
    std::int64_t start;
    std::int64_t end;
    std::int64_t completed;
    std::array<std::uint32_t, 3> device_context_and_stream;
    std::array<std::uint32_t, 3> blocks;
    std::array<std::uint32_t, 3> threads;
    std::uint32_t static_shared_bytes;
    std::uint32_t dynamic_shared_bytes;
    std::array<std::uint32_t, 3> local_memory_and_correlation;
    std::int64_t grid;
    const char* name;
};

struct TracedStep {
    const char* kind;
    std::int64_t start; ///< By nanoseconds_now(), as is the end.
    std::int64_t end;
    std::string details;
};

constexpr std::size_t most_traced_steps = 200'000;
std::mutex traced_steps_mutex;
std::vector<TracedStep> traced_steps;
std::int64_t timeline_start = 0;

void* cupti = nullptr;
std::int64_t cupti_clock_lead = 0;

/// Returns false if CUPTI is missing, or the function fails.
template <class... Arguments> bool call_cupti(const char* name, Arguments... arguments) {
    void* function = cupti != nullptr ? dlsym(cupti, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

void add_step(TracedStep step) {
    const std::scoped_lock lock(traced_steps_mutex);
    if (traced_steps.size() < most_traced_steps) {
        traced_steps.push_back(std::move(step));
    }
}

std::string name_as_word(const char* name) {
    return name != nullptr && name[0] != '\0' ? name : "unnamed";
}

std::string launch_details(const char* name, const LaunchShape& shape) {
    std::ostringstream text;
    text << name_as_word(name);
    for (const auto& sizes : {shape.blocks, shape.threads}) {
        text << ' ' << sizes[0] << ' ' << sizes[1] << ' ' << sizes[2];
    }
    text << ' ' << shape.shared_bytes;
    return text.str();
}

void note_host_step(const HostStep& step) {
    const std::int64_t end = nanoseconds_now();
    if (step.launch != nullptr) {
        add_step({"kernel", step.start, end, launch_details(step.name, *step.launch)});
    } else {
        add_step({"host", step.start, end,
                  name_as_word(step.name) + ' ' + std::to_string(step.code_offset)});
    }
}

void note_card_record(const void* record) {
    const auto& transfer = *static_cast<const CuptiTransfer*>(record);
    if (transfer.kind == cupti_kernel) {
        const auto& kernel = *static_cast<const CuptiKernel*>(record);
        add_step({"kernel", kernel.start - cupti_clock_lead, kernel.end - cupti_clock_lead,
                  launch_details(kernel.name,
                                 {kernel.blocks, kernel.threads, kernel.dynamic_shared_bytes})});
    } else if (transfer.kind == cupti_copy || transfer.kind == cupti_fill) {
        // The directions go: host to device, device to host, host to array, array to host.
        const int number = transfer.direction;
        const char* direction = transfer.kind == cupti_fill  ? "fill "
                                : number == 1 || number == 3 ? "to_device "
                                : number == 2 || number == 4 ? "to_host "
                                                             : "on_device ";
        add_step({"copy", transfer.start - cupti_clock_lead, transfer.end - cupti_clock_lead,
                  direction + std::to_string(transfer.bytes)});
    }
}

void lend_buffer(void** buffer, std::size_t* bytes, std::size_t* most_records) {
    *bytes = std::size_t{1} << 20;
    *buffer = std::calloc(*bytes, 1);
    *most_records = 0; // As many as fit.
}

void read_buffer(void* /*context*/, std::uint32_t /*stream*/, void* buffer, std::size_t /*bytes*/,
                 std::size_t used_bytes) {
    for (void* record = nullptr;
         call_cupti("cuptiActivityGetNextRecord", buffer, used_bytes, &record);) {
        note_card_record(record);
    }
    std::free(buffer);
}

} // namespace

void watch_card() {
    if (const char* library = std::getenv(cupti_variable)) {
        cupti = dlopen(library, RTLD_NOW);
        call_cupti("cuptiActivityRegisterCallbacks", lend_buffer, read_buffer);
        for (const int kind : {cupti_copy, cupti_fill, cupti_kernel}) {
            call_cupti("cuptiActivityEnable", kind);
        }
    }
}

void begin_timeline(CallArguments& arguments) {
    // CUPTI keeps its earlier records until the end. After a flush, it would spend a tenth of a
    // millisecond of the call on a new buffer.
    if (std::int64_t cupti_time = 0; call_cupti("cuptiGetTimestamp", &cupti_time)) {
        cupti_clock_lead = cupti_time - nanoseconds_now();
    }
    const std::scoped_lock lock(traced_steps_mutex);
    traced_steps.clear();
    traced_steps.reserve(1000);
    arguments.note_step = note_host_step;
    timeline_start = nanoseconds_now();
}

void write_timeline() {
    const std::int64_t end = nanoseconds_now();
    call_cupti("cuptiActivityFlushAll", 0U);
    const std::scoped_lock lock(traced_steps_mutex);
    std::ofstream file(timeline_file_name);
    file << "call 0 " << end - timeline_start << '\n';
    for (const TracedStep& step : traced_steps) {
        // The two clocks differ by a little, so the middle of a step says best whether it is of
        // this call.
        if (step.start - timeline_start + step.end - timeline_start < 0) {
            continue;
        }
        file << step.kind << ' ' << step.start - timeline_start << ' ' << step.end - timeline_start
             << ' ' << step.details << '\n';
    }
}

} // namespace espgrade
