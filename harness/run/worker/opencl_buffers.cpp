#include "harness/run/worker/opencl_buffers.hpp"

#include <fcntl.h>

namespace espgrade {
namespace {

constexpr cl_mem_flags read_and_write = CL_MEM_READ_WRITE;

} // namespace

OpenClBuffers::OpenClBuffers(std::span<std::byte> region, const char* loader, DeviceLayout layout)
    : Buffers(region), context_(loader), is_in_region_(layout == DeviceLayout::in_region) {
    make_queue();
    if (layout == DeviceLayout::guarded) {
        guarded_ =
            ESPGRADE_OPENCL(clCreateBuffer, context_.get(), read_and_write, region.size(), nullptr);
    }
}

OpenClBuffers::OpenClBuffers(std::size_t arena_bytes, const char* loader)
    : Buffers({}), context_(loader), arena_bytes_(arena_bytes) {
    make_queue();
    // The driver takes the descriptor over, and the worker closes its own.
    const std::array<cl_mem_properties, 3> properties{
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
        static_cast<cl_mem_properties>(fcntl(region_descriptor, F_DUPFD_CLOEXEC, 0)), 0};
    guarded_ = ESPGRADE_OPENCL(clCreateBufferWithProperties, context_.get(), properties.data(),
                               read_and_write, arena_bytes, nullptr);
}

// The yardstick's queue needs profiling to calibrate the clock. For fairness, every queue has it.
void OpenClBuffers::make_queue() {
    queue_ = ESPGRADE_OPENCL(clCreateCommandQueue, context_.get(), context_.device(),
                             cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
}

void OpenClBuffers::load(const char* module) { program_ = context_.build_beside(module); }

cl_mem OpenClBuffers::sub_buffer(std::size_t offset, std::size_t bytes) {
    cl_mem& known = sub_buffers_[{offset, bytes}];
    if (known == nullptr) {
        const cl_buffer_region place{offset, bytes};
        known = ESPGRADE_OPENCL(clCreateSubBuffer, guarded_, read_and_write,
                                cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &place);
        // A driver may put off its work for a buffer until the first use, which would be timed.
        ESPGRADE_OPENCL(clEnqueueMigrateMemObjects, queue_, 1U, &known, 0U, 0U, nullptr, nullptr);
    }
    return known;
}

void OpenClBuffers::prepare_burst(const Request& request) {
    const std::size_t slot_bytes = request.layout.slot_bytes();
    // There are fewer decoys than calls.
    const std::size_t end = std::min(arena_bytes_, 2 * slot_bytes * request.calls);
    for (std::size_t start = 0; start + slot_bytes <= end; start += slot_bytes) {
        for (const PlacedBuffer& placed : request.layout.all()) {
            sub_buffer(start + placed.offset, placed.bytes);
        }
    }
    if (request.wants_events) {
        make_empty_kernel();
    }
    wait();
}

Addresses OpenClBuffers::slot(std::size_t number, const Layout& layout) const {
    Addresses addresses{};
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers[b];
        addresses[b] =
            sub_buffers_.at({number * layout.slot_bytes() + placed.offset, placed.bytes});
    }
    return addresses;
}

void OpenClBuffers::submit() { ESPGRADE_OPENCL(clFlush, queue_); }

void OpenClBuffers::make_empty_kernel() {
    if (empty_kernel_ == nullptr) {
        empty_kernel_ = ESPGRADE_OPENCL(
            clCreateKernel, context_.build("kernel void do_nothing() {}", ""), "do_nothing");
        record_event(start_event_);
    }
}

// The event belongs to an empty kernel. A marker would be stamped before the card has switched from
// the keeper's context.
void OpenClBuffers::record_event(cl_event& event) {
    const std::size_t one = 1;
    ESPGRADE_OPENCL(clEnqueueNDRangeKernel, queue_, empty_kernel_, 1U, nullptr, &one, nullptr, 0U,
                    nullptr, &event);
}

double OpenClBuffers::recorded_seconds() const {
    const auto nanoseconds = [](cl_event event, cl_profiling_info moment) {
        cl_ulong time = 0;
        ESPGRADE_OPENCL(clGetEventProfilingInfo, event, moment, sizeof time, &time, nullptr);
        return time;
    };
    return 1e-9 * static_cast<double>(nanoseconds(end_event_, CL_PROFILING_COMMAND_START) -
                                      nanoseconds(start_event_, CL_PROFILING_COMMAND_END));
}

void OpenClBuffers::upload_buffer(void* address, const PlacedBuffer& placed) const {
    ESPGRADE_OPENCL(clEnqueueWriteBuffer, queue_, static_cast<cl_mem>(address), cl_bool{CL_TRUE},
                    0U, placed.bytes, &region_[placed.offset], 0U, nullptr, nullptr);
}

void OpenClBuffers::download_buffer(void* address, const PlacedBuffer& placed) const {
    ESPGRADE_OPENCL(clEnqueueReadBuffer, queue_, static_cast<cl_mem>(address), cl_bool{CL_TRUE}, 0U,
                    placed.bytes, &region_[placed.offset], 0U, nullptr, nullptr);
}

void OpenClBuffers::download_guard_band(std::size_t offset, std::size_t bytes) const {
    if (guarded_ != nullptr) {
        ESPGRADE_OPENCL(clEnqueueReadBuffer, queue_, guarded_, cl_bool{CL_TRUE}, offset, bytes,
                        &region_[offset], 0U, nullptr, nullptr);
    }
}

// The harness has already put the guard bands and the blank outputs into the region.
void OpenClBuffers::prepare(const Request& request) {
    const Layout& layout = request.layout;
    if (guarded_ != nullptr) {
        upload_buffer(guarded_, {0, layout.end});
    }
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers[b];
        if (guarded_ != nullptr) {
            addresses_[b] = sub_buffer(placed.offset, placed.bytes);
            continue;
        }
        if (addresses_[b] != nullptr) {
            ESPGRADE_OPENCL(clReleaseMemObject, static_cast<cl_mem>(addresses_[b]));
        }
        addresses_[b] = ESPGRADE_OPENCL(
            clCreateBuffer, context_.get(),
            read_and_write | (is_in_region_ ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR),
            placed.bytes, &region_[placed.offset]);
    }
    if (request.wants_events) {
        make_empty_kernel();
    }
    wait();
}

void OpenClBuffers::upload_inputs(const Layout& layout) {
    Buffers::upload_inputs(layout);
    // A blocking write may still be under way for another queue.
    wait();
}

void OpenClBuffers::wait() { ESPGRADE_OPENCL(clFinish, queue_); }

} // namespace espgrade
