#include "harness/run/worker/opencl_library.hpp"
#include "harness/run/worker/worker.hpp"

#include <map>

namespace espgrade {
namespace {

constexpr cl_mem_flags read_and_write = CL_MEM_READ_WRITE;

/// A buffer's address is its cl_mem. With guard bands, each is a sub-buffer of one allocation.
class OpenClBuffers : public Buffers {
public:
    OpenClBuffers(std::span<std::byte> region, const char* loader, DeviceLayout layout)
        : Buffers(region), context_(loader), is_in_region_(layout == DeviceLayout::in_region) {
        make_queue();
        if (layout == DeviceLayout::guarded) {
            guarded_ = ESPGRADE_OPENCL(clCreateBuffer, context_.get(), read_and_write,
                                       region.size(), nullptr);
        }
    }

    /// For calls that the keeper times.
    explicit OpenClBuffers(const char* loader) : Buffers({}), context_(loader) { make_queue(); }

    void attach_arena(int descriptor, std::size_t bytes) override {
        arena_bytes_ = bytes;
        // The driver takes the descriptor over, and the worker closes its own.
        const std::array<cl_mem_properties, 3> properties{
            CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
            static_cast<cl_mem_properties>(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)), 0};
        guarded_ = ESPGRADE_OPENCL(clCreateBufferWithProperties, context_.get(), properties.data(),
                                   read_and_write, bytes, nullptr);
    }

    void load(const char* module) override { program_ = context_.build_beside(module); }

    [[nodiscard]] OpenClHandles handles() const override {
        return {queue_, program_, is_in_region_};
    }
    [[nodiscard]] std::string device_name() const { return context_.device_name(); }

    void prepare_burst(const Request& request) override {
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

    void submit() override { ESPGRADE_OPENCL(clFlush, queue_); }

    void record_start() override { record_event(start_event_); }
    void record_end() override { record_event(end_event_); }
    [[nodiscard]] double recorded_seconds() const override {
        const auto nanoseconds = [](cl_event event, cl_profiling_info moment) {
            cl_ulong time = 0;
            ESPGRADE_OPENCL(clGetEventProfilingInfo, event, moment, sizeof time, &time, nullptr);
            return time;
        };
        return 1e-9 * static_cast<double>(nanoseconds(end_event_, CL_PROFILING_COMMAND_START) -
                                          nanoseconds(start_event_, CL_PROFILING_COMMAND_END));
    }

    // The harness has already put the guard bands and the blank outputs into the region.
    void prepare(const Request& request) override {
        const Layout& layout = request.layout;
        if (guarded_ != nullptr) {
            upload_buffer(guarded_, {0, layout.end});
        }
        for (std::size_t b = 0; b < layout.count; ++b) {
            const PlacedBuffer& placed = layout.buffers[b];
            if (placed.is_on_host) {
                addresses_[b] = &region_[placed.offset];
                continue;
            }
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

    void upload_inputs(const Layout& layout) override {
        Buffers::upload_inputs(layout);
        // A blocking write may still be under way for another queue.
        wait();
    }

    void wait() override { ESPGRADE_OPENCL(clFinish, queue_); }

private:
    [[nodiscard]] bool lies_in_region(const PlacedBuffer& placed) const override {
        return placed.is_on_host;
    }

    [[nodiscard]] void* device_buffer(std::size_t offset, std::size_t bytes) const override {
        return sub_buffers_.at({offset, bytes});
    }

    // The yardstick's queue needs profiling to calibrate the clock. For fairness, every queue has
    // it.
    void make_queue() {
        queue_ = ESPGRADE_OPENCL(clCreateCommandQueue, context_.get(), context_.device(),
                                 cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
    }

    void make_empty_kernel() {
        if (empty_kernel_ == nullptr) {
            empty_kernel_ = ESPGRADE_OPENCL(
                clCreateKernel, context_.build("kernel void do_nothing() {}", ""), "do_nothing");
            record_event(start_event_);
        }
    }

    /// Returns a sub-buffer of the guarded allocation. Each is made once, and kept.
    cl_mem sub_buffer(std::size_t offset, std::size_t bytes) {
        cl_mem& known = sub_buffers_[{offset, bytes}];
        if (known == nullptr) {
            const cl_buffer_region place{offset, bytes};
            known = ESPGRADE_OPENCL(clCreateSubBuffer, guarded_, read_and_write,
                                    cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &place);
            // A driver may put off its work for a buffer until the first use, which would be timed.
            ESPGRADE_OPENCL(clEnqueueMigrateMemObjects, queue_, 1U, &known, 0U, 0U, nullptr,
                            nullptr);
        }
        return known;
    }

    // The event belongs to an empty kernel. A marker would be stamped before the card has switched
    // from the keeper's context.
    void record_event(cl_event& event) {
        const std::size_t one = 1;
        ESPGRADE_OPENCL(clEnqueueNDRangeKernel, queue_, empty_kernel_, 1U, nullptr, &one, nullptr,
                        0U, nullptr, &event);
    }

    void upload_buffer(void* address, const PlacedBuffer& placed) const override {
        ESPGRADE_OPENCL(clEnqueueWriteBuffer, queue_, static_cast<cl_mem>(address),
                        cl_bool{CL_TRUE}, 0U, placed.bytes, &region_[placed.offset], 0U, nullptr,
                        nullptr);
    }

    void download_buffer(void* address, const PlacedBuffer& placed) const override {
        ESPGRADE_OPENCL(clEnqueueReadBuffer, queue_, static_cast<cl_mem>(address), cl_bool{CL_TRUE},
                        0U, placed.bytes, &region_[placed.offset], 0U, nullptr, nullptr);
    }

    void download_guard_band(std::size_t offset, std::size_t bytes) const override {
        if (guarded_ != nullptr) {
            ESPGRADE_OPENCL(clEnqueueReadBuffer, queue_, guarded_, cl_bool{CL_TRUE}, offset, bytes,
                            &region_[offset], 0U, nullptr, nullptr);
        }
    }

    OpenClContext context_;
    bool is_in_region_ = false;
    cl_command_queue queue_ = nullptr;
    cl_program program_ = nullptr;
    cl_mem guarded_ = nullptr;
    std::size_t arena_bytes_ = 0;
    std::map<std::pair<std::size_t, std::size_t>, cl_mem> sub_buffers_;
    cl_kernel empty_kernel_ = nullptr;
    cl_event start_event_ = nullptr;
    cl_event end_event_ = nullptr;
};

} // namespace

std::unique_ptr<Buffers> opencl_buffers(const CommandLine& command) {
    auto buffers = command.has("kept")
                       ? std::make_unique<OpenClBuffers>(command.driver())
                       : std::make_unique<OpenClBuffers>(map_shared_file(region_descriptor),
                                                         command.driver(), command.layout());
    if (command.has("sanitized")) {
        if (!buffers->device_name().starts_with("Oclgrind")) {
            throw std::runtime_error("it did not attach");
        }
        // Oclgrind reports on this process's own stderr.
        silence(STDOUT_FILENO);
    }
    return buffers;
}

} // namespace espgrade
