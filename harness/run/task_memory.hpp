#pragma once

#include "harness/run/shared_region.hpp"
#include "harness/task/problem.hpp"

namespace espgrade {

/// The shared memory of one request to a task's process. It holds a TaskFrame for each problem, and
/// the buffers that the frames point to. Afterwards the Problem takes this memory over, so that
/// nothing large is copied.
class TaskMemory {
public:
    /// What goes into one frame. Data that is given here is copied in.
    struct Content {
        const Case& test_case;
        std::uint64_t seed = 0;
        bool has_expected =
            true; ///< Makes room for all expected values, and not only for those given.
        std::span<const ByteView> inputs{};
        std::span<const ByteView> expected{};
        const Outputs* got = nullptr;
        std::span<const std::size_t> wanted{};
    };

    explicit TaskMemory(std::span<const Content> contents);

    [[nodiscard]] int descriptor() const { return region_->descriptor(); }
    /// The expected values of a buffer in the first frame.
    [[nodiscard]] std::span<std::byte> expected(std::size_t buffer) const;
    /// Turns the first frame into a problem. No further request can use this memory.
    Problem into_problem(const Case& test_case);

private:
    [[nodiscard]] std::span<std::byte> bytes_of(MemoryPart part) const;

    /// The harness keeps its own copies, because the task's code can change those in the region.
    std::vector<TaskFrame> frames_;
    std::shared_ptr<SharedRegion> region_;
};

} // namespace espgrade
