#pragma once

#include "harness/run/worker/opencl_library.hpp"
#include "harness/run/worker/worker.hpp"

#include <map>

namespace espgrade {

/// A buffer's address is its cl_mem. With guard bands, each is a sub-buffer of one allocation.
class OpenClBuffers : public Buffers {
public:
    OpenClBuffers(std::span<std::byte> region, const char* loader, DeviceLayout layout);
    /// Imports the keeper's arena, whose descriptor comes in place of the region's.
    OpenClBuffers(std::size_t arena_bytes, const char* loader);

    void load(const char* module) override;
    [[nodiscard]] OpenClHandles handles() const override {
        return {queue_, program_, is_in_region_};
    }
    [[nodiscard]] std::string device_name() const { return context_.device_name(); }

    void prepare_burst(const Request& request) override;
    [[nodiscard]] Addresses slot(std::size_t number, const Layout& layout) const override;
    void submit() override;
    void record_start() override { record_event(start_event_); }
    void record_end() override { record_event(end_event_); }
    [[nodiscard]] double recorded_seconds() const override;

    void prepare(const Request& request) override;
    void upload_inputs(const Layout& layout) override;
    void wait() override;

private:
    void make_queue();
    void make_empty_kernel();
    /// Returns a sub-buffer of the guarded allocation. Each is made once, and kept.
    cl_mem sub_buffer(std::size_t offset, std::size_t bytes);
    void record_event(cl_event& event);
    void upload_buffer(void* address, const PlacedBuffer& placed) const override;
    void download_buffer(void* address, const PlacedBuffer& placed) const override;
    void download_guard_band(std::size_t offset, std::size_t bytes) const override;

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

} // namespace espgrade
