// Outputs beside what is expected of them, and the patterns that are named in wrong ones.
#include "harness/judge/patterns.hpp"
#include "reference/interval.hpp"
#include "reference/random.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

template <class Value> Outputs as_outputs(const std::vector<Value>& values) {
    const ByteView bytes = std::as_bytes(std::span(values));
    return {{bytes.begin(), bytes.end()}};
}

/// One output of floats between 1 and 2, each with a tolerance of 10⁻⁵.
struct FloatOutput {
    explicit FloatOutput(std::vector<std::size_t> shape) {
        problem.test_case.buffers.push_back(
            {"out", {"float", 4, NumberFormat::float32}, BufferRole::output, std::move(shape)});
        for (Random random(1); right.size() < problem.test_case.output_elements();) {
            accepted.push_back(
                accepted_interval<float>(right.emplace_back(1 + random.uniform()), 1e-5));
        }
        problem.inputs.emplace_back();
        problem.expected.push_back(std::as_bytes(std::span(accepted)));
    }

    /// Its code, or nothing.
    [[nodiscard]] std::string pattern_in(const std::vector<float>& got) const {
        const WrongAnswer wrong{std::make_shared<const Problem>(problem), as_outputs(got),
                                compare(problem, as_outputs(got)).value_or(Mismatch{})};
        return pattern_of(wrong).value_or(Note{}).code;
    }

    std::vector<float> right;
    std::vector<Interval<float>> accepted;
    Problem problem;
};

TEST(Comparison, FindsOneBadElementOfAnyKind) {
    FloatOutput output({9, 9, 9});
    std::ranges::transform(output.accepted, output.right.begin(), &Interval<float>::high);
    EXPECT_FALSE(compare(output.problem, as_outputs(output.right)));
    for (const float bad : {std::nextafter(output.right[500], INFINITY), NAN, INFINITY}) {
        output.right[500] = bad;
        const Mismatch mismatch =
            compare(output.problem, as_outputs(output.right)).value_or(Mismatch{});
        EXPECT_EQ(mismatch.wrong_elements, 1);
        EXPECT_EQ(mismatch.worst_index, 500);
        EXPECT_THAT(mismatch.first, testing::ElementsAre(6, 1, 5));
    }
}

TEST(Comparison, LeavesNoGapBetweenTheThreadsOfALargeOutput) {
    FloatOutput output({107, 107, 107});
    std::vector<float>& values = output.right;
    for (std::size_t third = 0; third < 3; ++third) {
        for (const std::size_t i :
             {values.size() * third / 3, values.size() * (third + 1) / 3 - 1}) {
            values[i] = -values[i];
            EXPECT_EQ(compare(output.problem, as_outputs(values))
                          .value_or(Mismatch{.worst_index = 1})
                          .worst_index,
                      i);
            values[i] = -values[i];
        }
    }
}

TEST(Comparison, TellsIntegersApartThatNoDoubleCan) {
    const std::vector<long long> right{(1LL << 60) + 1, -1};
    const std::vector<long long> bounds{right[0], right[0], right[1], right[1]};
    const Problem problem{
        {.buffers = {{"out", {"long long", 8, NumberFormat::int64}, BufferRole::zeroed, {2}}}},
        {{}},
        {std::as_bytes(std::span(bounds))}};
    EXPECT_FALSE(compare(problem, as_outputs(right)));
    EXPECT_TRUE(compare(problem, as_outputs(std::vector<long long>{1LL << 60, -1})));
}

TEST(Patterns, AreNamedOnlyWhereEveryElementFits) {
    constexpr std::size_t rows = 20;
    constexpr std::size_t columns = 35;
    const FloatOutput output({rows, columns});
    const std::vector<float>& right = output.right;
    const auto rubbish = std::bit_cast<float>(output.problem.blank_word(0));
    using Element = std::function<float(std::size_t)>;
    for (const auto& [code, element] : std::vector<std::pair<std::string, Element>>{
             {"nothing_written", [&](std::size_t) { return rubbish; }},
             {"not_finite", [&](std::size_t i) { return i % 7 == 0 ? NAN : right[i]; }},
             {"added_to_rubbish", [&](std::size_t i) { return rubbish + right[i]; }},
             {"transposed", [&](std::size_t i) { return right[i % rows * columns + i / rows]; }},
             {"constant_factor", [&](std::size_t i) { return right[i] / 3; }},
             {"tail_wrong", [&](std::size_t i) { return i % columns < 32 ? right[i] : rubbish; }},
             {"rim_wrong", [&](std::size_t i) { return i % columns == 0 ? 0 : right[i]; }},
             {"rim_wrong", [&](std::size_t i) { return i % columns < 2 ? 0 : right[i]; }},
             {"", [&](std::size_t i) { return i == columns + 1 ? 0 : right[i]; }},
             {"elements_unwritten", [&](std::size_t i) { return i % 2 == 0 ? rubbish : right[i]; }},
             {"", [&](std::size_t i) { return right[i] * right[i]; }},
             {"", [&](std::size_t i) { return i == 77 ? 5 : right[i] / 3; }}}) {
        std::vector<float> got(right.size());
        for (std::size_t i = 0; i < got.size(); ++i) {
            got[i] = element(i);
        }
        EXPECT_EQ(output.pattern_in(got), code);
    }
}

TEST(Patterns, BlameTheLastBlockOnlyIfOverHalfIsRight) {
    const FloatOutput output({511});
    const auto right_up_to = [&](std::size_t count, float beyond) {
        std::vector<float> got(output.right.size(), beyond);
        std::copy_n(output.right.begin(), count, got.begin());
        return output.pattern_in(got);
    };
    EXPECT_EQ(right_up_to(256, 0), "tail_wrong");
    EXPECT_EQ(right_up_to(255, 0), "");
    EXPECT_EQ(right_up_to(1, 0), "");
    EXPECT_EQ(right_up_to(32, std::bit_cast<float>(output.problem.blank_word(0))),
              "elements_unwritten");
}

} // namespace
} // namespace espgrade::test
