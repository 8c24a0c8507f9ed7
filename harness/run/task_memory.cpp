#include "harness/run/task_memory.hpp"

#include "harness/support/digest.hpp"

#include <algorithm>

namespace espgrade {

TaskMemory::TaskMemory(std::span<const Content> contents) {
    constexpr std::size_t alignment = 64;
    std::size_t end = contents.size() * sizeof(TaskFrame);
    std::vector<std::pair<MemoryPart, ByteView>> copies;
    const auto place = [&](std::size_t bytes, ByteView data) {
        const MemoryPart part{(end + alignment - 1) / alignment * alignment, bytes};
        end = part.offset + bytes;
        copies.emplace_back(part, data);
        return part;
    };
    const auto place_all = [&](const auto& data) {
        const ByteView bytes = std::as_bytes(std::span(data));
        return place(bytes.size(), bytes);
    };
    for (const Content& content : contents) {
        const Case& test_case = content.test_case;
        TaskFrame& frame = frames_.emplace_back(TaskFrame{test_case.numbers, content.seed});
        for (std::size_t b = 0; b < test_case.buffers.size(); ++b) {
            const CaseBuffer& buffer = test_case.buffers[b];
            frame.inputs.at(b) = place(buffer.has_input() ? buffer.bytes() : 0,
                                       content.inputs.empty() ? ByteView() : content.inputs[b]);
            const ByteView expected = content.expected.empty() ? ByteView() : content.expected[b];
            frame.expected.at(b) =
                place(content.has_expected ? buffer.expected_bytes() : expected.size(), expected);
            frame.got.at(b) = content.got != nullptr ? place_all((*content.got)[b]) : MemoryPart{};
        }
        frame.case_name = place_all(test_case.name);
        frame.file = test_case.file ? place_all(*test_case.file) : MemoryPart{};
        if (test_case.photograph.valid()) {
            frame.photograph = place_all(test_case.photograph.get().pixels);
            frame.photograph_width = test_case.photograph.get().width;
        }
        frame.wanted = place_all(content.wanted);
    }
    region_ = std::make_shared<SharedRegion>(
        end, contents.front().wanted.empty() ? Paging::at_once : Paging::on_demand);
    std::ranges::copy(std::as_bytes(std::span(frames_)), region_->bytes().begin());
    for (const auto& [part, data] : copies) {
        std::ranges::copy(data, bytes_of(part).begin());
    }
}

std::span<std::byte> TaskMemory::bytes_of(MemoryPart part) const {
    return region_->bytes().subspan(part.offset, part.bytes);
}

std::span<std::byte> TaskMemory::expected(std::size_t buffer) const {
    return bytes_of(frames_.front().expected.at(buffer));
}

Problem TaskMemory::into_problem(const Case& test_case) {
    // Short cases have thousands of problems, and a process may open only about a thousand files.
    region_->close_descriptor();
    const TaskFrame& frame = frames_.front();
    // The worker sees the rubbish in its outputs before the clock starts, so that must not reveal
    // the seed.
    Problem problem{test_case, {}, {}, seed_from({"rubbish", std::to_string(frame.seed)}), region_};
    for (std::size_t b = 0; b < test_case.buffers.size(); ++b) {
        problem.inputs.emplace_back(bytes_of(frame.inputs.at(b)));
        problem.expected.emplace_back(expected(b));
    }
    return problem;
}

} // namespace espgrade
