// What a task's `solve` can accept, for each kind of element.
#include "reference/expected_numbers.hpp"
#include "reference/expected_structures.hpp"

#include <gmock/gmock.h>

#include <bit>

namespace espgrade::test {
namespace {

template <class Narrow> void expect_rounding_to_nearest_even(std::uint16_t infinity) {
    for (std::uint16_t bits = 0; bits < infinity; ++bits) {
        const auto next_bits = static_cast<std::uint16_t>(bits + 1);
        const double value = std::bit_cast<Narrow>(bits);
        const double next = std::bit_cast<Narrow>(next_bits);
        ASSERT_LT(value, next);
        ASSERT_EQ(std::bit_cast<std::uint16_t>(Narrow(-value)), bits | 0x8000);
        if (const double tie = (value + next) / 2; next_bits < infinity) {
            ASSERT_EQ(std::bit_cast<std::uint16_t>(Narrow(tie)), bits + bits % 2);
            ASSERT_EQ(std::bit_cast<std::uint16_t>(Narrow(std::nextafter(tie, 0))), bits);
            ASSERT_EQ(std::bit_cast<std::uint16_t>(Narrow(std::nextafter(tie, next))), next_bits);
        }
    }
    EXPECT_TRUE(std::isnan(Narrow(NAN)));
    EXPECT_TRUE(std::isinf(Narrow(1e39)));
}

TEST(ExpectedOutputs, RoundEveryNarrowFloatAsIeee754Does) {
    expect_rounding_to_nearest_even<Half>(0x7c00);
    expect_rounding_to_nearest_even<BFloat16>(0x7f80);
    EXPECT_EQ(std::bit_cast<Half>(std::uint16_t{0x7bff}), 65504);
    EXPECT_EQ(std::bit_cast<Half>(std::uint16_t{1}), 0x1p-24F);
    EXPECT_EQ(std::bit_cast<BFloat16>(std::uint16_t{0xbf80}), -1);
}

template <class Number> std::pair<double, double> ends_of(Interval<Number> interval) {
    return {interval.low, interval.high};
}

TEST(ExpectedOutputs, RoundTolerancesInwardsButKeepTheNearestValue) {
    using testing::Pair;
    EXPECT_THAT(ends_of(accepted_interval<Half>(2049.2, 0)), Pair(2050, 2050));
    EXPECT_THAT(ends_of(accepted_interval<Half>(-3000, 3.9)), Pair(-3002, -2998));
    EXPECT_THAT(ends_of(integers_near<std::uint8_t>(0.4, 1)), Pair(0, 1));
    EXPECT_THAT(ends_of(integers_near<std::uint8_t>(254.5, 2)), Pair(253, 255));
    EXPECT_THAT(ends_of(integers_near<std::uint8_t>(300, 1)), Pair(255, 255));
    EXPECT_THAT(ends_of(integers_near<int>(-7.6, 0.1)), Pair(-8, -8));
    const Interval<std::int64_t> huge = integers_around(INT64_MAX - 1, 2, 2);
    EXPECT_EQ(huge.low, INT64_MAX - 3);
    EXPECT_EQ(huge.high, INT64_MAX);
}

TEST(ExpectedOutputs, TakeNanOnlyWhereAnythingGoes) {
    EXPECT_TRUE(Interval<float>::anything().contains(NAN));
    EXPECT_TRUE(Interval<Half>::anything().contains(NAN));
    EXPECT_FALSE(accepted_interval<float>(1, INFINITY).contains(NAN));
    EXPECT_TRUE(accepted_interval<float>(-INFINITY, 0).contains(-INFINITY));
    EXPECT_FALSE(accepted_interval<float>(-INFINITY, 0).contains(-3e38F));
}

struct PaddedSegment {
    struct alignas(16) Corner {
        short x;
        short y;
    };
    char kind;
    Corner corner;
    std::array<float, 2> colour;
    Half weight;
};

TEST(ExpectedOutputs, CompareStructuresFieldByField) {
    std::array<std::byte, sizeof(double) + sizeof(PaddedSegment)> memory{};
    const ExpectedStructures<PaddedSegment> expected(memory.data(), memory.size());
    PaddedSegment got{};
    std::memset(static_cast<void*>(&got), 0x55, sizeof got);
    const auto objection = [&] { return expected.compare("best", {&got, sizeof got}); };
    expected.reset(Unset::is_a_mistake);
    EXPECT_THROW(objection(), std::logic_error);
    expected.any(0);
    EXPECT_EQ(objection(), "");

    expected.set(0, {'a', {1, 2}, {0.5F, 0.25F}, 3}, 1.5);
    got.kind = 'a';
    got.corner.x = 1;
    got.corner.y = 2;
    got.colour = {1.5F, 0};
    got.weight = 4;
    EXPECT_EQ(objection(), "");
    got.colour[1] = NAN;
    EXPECT_THAT(objection(), testing::HasSubstr("field 5 of 6 is wrong"));
    got.corner.y = 3;
    EXPECT_EQ(objection(), "In best[0], field 3 of 6 is wrong: got 3, expected 2.");
}

} // namespace
} // namespace espgrade::test
