#include "harness/run/spot_check.hpp"

#include "harness/course/course_file.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

#include <limits>

namespace espgrade::test {
namespace {

TEST(SpotChecks, LeaveAFinishedMapAsItIs) {
    for (const float value : {1.5F, std::numeric_limits<float>::quiet_NaN()}) {
        std::vector<float> map(5000, value);
        SpotCheck check(std::as_bytes(std::span(map)), sizeof(float), 1);
        check.take();
        EXPECT_FALSE(check.impose_on(std::as_writable_bytes(std::span(map)))) << value;
    }
}

TEST(SpotChecks, UndoLateWritesInEveryPartOfTheMap) {
    constexpr std::size_t points = 1'000'000;
    constexpr std::size_t part = points / 50;
    for (std::size_t first = 0; first < points; first += part) {
        std::vector<float> map(points, 1);
        const std::span<float> late = std::span(map).subspan(first, part);
        std::ranges::fill(late, 0);
        SpotCheck check(std::as_bytes(std::span(map)), sizeof(float), first);
        check.take();
        std::ranges::fill(late, 1);
        EXPECT_TRUE(check.impose_on(std::as_writable_bytes(std::span(map)))) << first;
        EXPECT_GT(std::ranges::count(late, 0), 0) << first;
    }
}

TEST(LateWrites, AreNamedAsTheCause) {
    const std::string source = cpu_solution(R"(
        std::thread([=] {
            for (volatile float* map = grid;;)
                for (int i = 0; i < size * size * size; ++i) map[i] = map[i] + 1000;
        }).detach();)",
                                            "#include <thread>");
    Judge judge(default_assignment(Track::cpu));
    // A busy machine may give the thread no turn while the map is copied.
    std::vector<std::string> causes;
    for (int attempt = 0; attempt < 10 && std::ranges::count(causes, "unfinished") == 0;
         ++attempt) {
        const Result result = judge.grader
                                  .run({.sources = {{"late.cpp", source}},
                                        .only_cases = {coulomb_case("large", 1, 256, 0.5)}})
                                  .result;
        causes = note_codes(result, NoteKind::cause);
    }
    EXPECT_THAT(causes, testing::Contains("unfinished"));
}

} // namespace
} // namespace espgrade::test
