#pragma once

#include "harness/run/shared_region.hpp"
#include "harness/task/problem.hpp"

namespace espgrade {

/// The memory of one request to a task's process: frames, and the parts that they point to. It then
/// serves as the problem's own, so that nothing large is copied.
class TaskMemory {
public:
    /// What a frame is to hold besides its case. Whatever is given is copied in.
    struct Content {
        const Case& test_case;
        std::uint64_t seed = 0;
        bool has_expected = true;
        std::span<const ByteView> inputs{};
        std::span<const ByteView> expected{};
        const Outputs* got = nullptr;
        std::span<const std::size_t> wanted{};
    };

    explicit TaskMemory(std::span<const Content> contents);

    [[nodiscard]] int descriptor() const { return region_->descriptor(); }
    /// Of the first frame.
    [[nodiscard]] std::span<std::byte> expected(std::size_t buffer) const;
    /// The first frame. No request can follow.
    Problem into_problem(const Case& test_case);

private:
    [[nodiscard]] std::span<std::byte> bytes_of(MemoryPart part) const;

    /// The harness's own copies, since the task's code can write to those in the region.
    std::vector<TaskFrame> frames_;
    std::shared_ptr<SharedRegion> region_;
};

} // namespace espgrade
