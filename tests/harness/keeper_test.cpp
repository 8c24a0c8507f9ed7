// The keeper in the host's memory, with this test in the worker's place. A card shares the
// protocol, the plans and the code that fills and checks.
#include "harness/run/keeper_process.hpp"

#include "harness/run/worker/shared_memory.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

namespace espgrade::test {
namespace {

template <class Value, std::size_t Size> auto bytes_of(const std::array<Value, Size>& values) {
    return std::as_bytes(std::span<const Value>(values));
}

/// A call with a buffer of every kind: a mask of an odd length, a scratch input, integers past what
/// a float can hold, doubles that are updated in place, and an odd number of bytes in rubbish.
class KeeperOfTypedBuffers : public testing::Test {
protected:
    static constexpr std::size_t mask_at = 64;
    static constexpr std::size_t scratch_at = 128;
    static constexpr std::size_t sums_at = 192;
    static constexpr std::size_t cells_at = 256;
    static constexpr std::size_t marks_at = 320;
    static constexpr std::size_t slot_bytes = 384;
    static constexpr std::size_t calls = 8;

    KeeperOfTypedBuffers() {
        Problem problem;

        const auto add = [&](std::size_t offset, const CaseBuffer& buffer, ByteView input,
                             ByteView expected, std::uint32_t blank_word = 0) {
            layout.buffers.at(layout.count++) = {offset, buffer.bytes(), blank_word,
                                                 buffer.has_input(), buffer.is_output()};
            problem.test_case.buffers.push_back(buffer);
            problem.inputs.push_back(input);
            problem.expected.push_back(expected);
        };
        const ElementType bools{"bool", 1, NumberFormat::uint8};
        const ElementType ints{"int", 4, NumberFormat::int32};
        const ElementType doubles{"double", 8, NumberFormat::float64};
        add(mask_at, {"mask", bools, BufferRole::input, {7}}, bytes_of(mask), {});
        add(scratch_at, {"scratch", ints, BufferRole::scratch, {2}}, bytes_of(sums), {});
        add(sums_at, {"sums", ints, BufferRole::zeroed, {2}}, {}, bytes_of(sum_bounds));
        add(cells_at, {"cells", doubles, BufferRole::updated, {2}}, bytes_of(cells),
            bytes_of(bounds));
        add(marks_at, {"marks", bools, BufferRole::output, {7}}, {}, bytes_of(mask_bounds),
            0xdededede);
        problem.check = [](const Problem&, const Outputs&) { return ""; };
        plan = keeper.store(problem, layout);
        map_new_arena();
    }

    void map_new_arena() {
        arena = map_shared_file(keeper.new_arena(slots_for(calls) * slot_bytes).descriptor.get());
    }

    template <class Value> Value& at(std::size_t call, std::size_t offset) {
        return reinterpret_cast<Value&>(arena[signals.slots.at(call) * slot_bytes + offset]);
    }

    void start() {
        keeper.lower_signals();
        keeper.start_burst(std::vector<const SlotPlan*>(calls, &plan), plan, slot_bytes);
        signals.go.await(Wait::sleeping);
    }

    /// Answers every call rightly, and then has `spoil` change something.
    BurstResult run(const std::function<void()>& spoil = [] {}) {
        start();
        for (std::size_t call = 0; call < calls; ++call) {
            at<std::array<int, 2>>(call, sums_at) = at<std::array<int, 2>>(call, scratch_at);
            at<int>(call, scratch_at) = 0;
            at<double>(call, cells_at + 8) *= 2;
            std::memcpy(&at<char>(call, marks_at), &at<char>(call, mask_at), mask.size());
            signals.returned.at(call) = 100 + call;
        }
        spoil();
        return keeper.end_burst(Seconds(60)).value_or(BurstResult{});
    }

    const std::array<bool, 7> mask{true, false, true, true, false, false, true};
    const std::array<int, 2> sums{(1 << 30) + 1, -7};
    const std::array<int, 4> sum_bounds{sums[0], sums[0], sums[1], sums[1]};
    const std::array<std::uint8_t, 14> mask_bounds{1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1};
    const std::array<double, 2> cells{1, 3};
    const std::array<double, 4> bounds{1, 1, 6 - 1e-12, 6 + 1e-12};
    Platform platform{default_assignment(Track::cpu), {}};
    KeeperProcess keeper{platform};
    BurstSignals& signals =
        *reinterpret_cast<BurstSignals*>(map_shared_file(keeper.signals_descriptor()).data());
    Layout layout{.end = slot_bytes};
    SlotPlan plan;
    std::span<std::byte> arena;
};

TEST_F(KeeperOfTypedBuffers, AcceptsRightOutputsAndGivesTheReturnedValues) {
    const BurstResult result = run([] { std::this_thread::sleep_for(Seconds(0.02)); });
    EXPECT_FALSE(result.wrong_output);
    EXPECT_FALSE(result.wrong_elsewhere);
    EXPECT_GE(result.time.count(), 0.02);
    EXPECT_THAT(result.returned, testing::ElementsAre(100, 101, 102, 103, 104, 105, 106, 107));
}

TEST_F(KeeperOfTypedBuffers, BlanksTheOutputsForEachBurst) {
    run();
    start();
    EXPECT_EQ(at<int>(0, sums_at), 0);
    EXPECT_EQ(at<std::uint8_t>(0, marks_at + 6), 0xde);
    EXPECT_EQ(at<double>(0, cells_at + 8), 3);
    EXPECT_TRUE(keeper.end_burst(Seconds(60)).value_or(BurstResult{}).wrong_output);
}

TEST_F(KeeperOfTypedBuffers, NoticesAChangeOfAnyByteButTheScratchInputsAndTheTolerance) {
    for (std::size_t offset = 0; offset < slot_bytes; ++offset) {
        const std::size_t call = offset % calls;
        const BurstResult result = run([&] { at<char>(call, offset) ^= 1; });
        const auto is_in = [&](std::size_t start, std::size_t bytes) {
            return offset >= start && offset < start + bytes;
        };
        const bool is_free = is_in(scratch_at, 8) || is_in(cells_at + 8, 2);
        const bool is_output = is_in(sums_at, 8) || is_in(cells_at, 16) || is_in(marks_at, 7);
        const BurstFault fault =
            (is_output ? result.wrong_output : result.wrong_elsewhere).value_or(BurstFault{});
        EXPECT_EQ(fault.call, is_free ? std::nullopt : std::optional(call)) << offset;
    }
}

TEST_F(KeeperOfTypedBuffers, RefusesNanAndKeepsItOverALateCorrection) {
    const BurstResult result = run([&] { at<double>(5, cells_at) = std::nan(""); });
    at<double>(5, cells_at) = 1;
    std::array<double, slot_bytes / 8> slot{};
    EXPECT_TRUE(keeper.fetch_slot(result.wrong_output.value_or(BurstFault{}), layout,
                                  std::as_writable_bytes(std::span(slot))));
    EXPECT_TRUE(std::isnan(slot[cells_at / 8]));
}

TEST_F(KeeperOfTypedBuffers, KeepsTheOutputsForACheckerAsTheyWereWhenTheClockStopped) {
    run([&] { at<int>(3, sums_at) = 1234; });
    at<int>(3, sums_at) = sums[0];
    const Outputs outputs = keeper.fetch_mirrored(3, layout);
    EXPECT_THAT(outputs.at(2), testing::ElementsAreArray(bytes_of(std::array{1234, sums[1]})));
    EXPECT_THAT(outputs.at(4), testing::ElementsAreArray(bytes_of(mask)));
}

TEST_F(KeeperOfTypedBuffers, ShufflesTheSlotsAndNoticesWorkInADecoy) {
    std::set<SlotOrder> orders;
    for (int burst = 0; burst < 5; ++burst) {
        const BurstResult result = run([&] {
            std::size_t decoy = 0;
            while (std::ranges::count(std::span(signals.slots).first(calls), decoy) > 0) {
                ++decoy;
            }
            std::memcpy(&arena[decoy * slot_bytes + sums_at], sums.data(), sizeof sums);
        });
        EXPECT_EQ(result.wrong_elsewhere.value_or(BurstFault{0}).call, std::nullopt);
        orders.insert(signals.slots);
    }
    EXPECT_GT(orders.size(), 2);
}

TEST_F(KeeperOfTypedBuffers, LeavesTheNextWorkerNothingOfTheLast) {
    run();
    map_new_arena();
    EXPECT_THAT(arena, testing::Each(std::byte{}));
    EXPECT_THAT(signals.returned, testing::Each(0));
}

} // namespace
} // namespace espgrade::test
