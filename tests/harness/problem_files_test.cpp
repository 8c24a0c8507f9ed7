#include "harness/judge/problem_files.hpp"

#include "tests/support/own_task.hpp"
#include "tests/support/samples.hpp"
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

bool have_same_data(const Problem& one, const Problem& other) {
    return std::ranges::equal(one.inputs, other.inputs, std::ranges::equal) &&
           std::ranges::equal(one.expected, other.expected, std::ranges::equal) &&
           one.rubbish_bits == other.rubbish_bits;
}

class ProblemFiles : public testing::Test {
protected:
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment meanwhile.
    void SetUp() override { setenv("XDG_CACHE_HOME", (desk / "cache").c_str(), 1); }
    void TearDown() override { setenv("XDG_CACHE_HOME", usual_cache.c_str(), 1); }
    // NOLINTEND(concurrency-mt-unsafe)

    std::string usual_cache = environment_variable("XDG_CACHE_HOME");
    Desk desk;
    fs::path folder = desk / "cache/espgrade/problems";
    Assignment assignment = default_assignment(Track::cpu);
    Platform platform{assignment, {}};
    ProblemCache problems{platform, assignment};
    Case test_case = coulomb_case("small", 5, 7, 0.5);
};

TEST_F(ProblemFiles, GiveBackTheProblemOrNothing) {
    const SharedProblem problem = problems.solved(test_case);
    EXPECT_FALSE(read_problem_file("key", test_case));
    write_problem_file("key", *problem);
    EXPECT_TRUE(have_same_data(read_problem_file("key", test_case).value_or(Problem{}), *problem));

    const std::string whole = read_file(folder / "key", mebibyte);
    for (const std::size_t place : {std::size_t{0}, std::size_t{20}, whole.size() - 1}) {
        std::string damaged = whole;
        damaged[place] ^= 1;
        write_file(folder / "key", damaged);
        EXPECT_FALSE(read_problem_file("key", test_case)) << place;
    }
    write_file(folder / "key", whole.substr(0, whole.size() - 4));
    EXPECT_FALSE(read_problem_file("key", test_case));
}

TEST_F(ProblemFiles, MakeRoomByRemovingTheOldest) {
    const SharedProblem problem = problems.solved(test_case);
    write_problem_file("old", *problem);
    fs::resize_file(folder / "old", 1024 * mebibyte);
    write_problem_file("new", *problem);
    EXPECT_THAT(list_folder(folder), testing::ElementsAre(folder / "new"));
}

TEST_F(ProblemFiles, AreKeptByACheckButNeverByAGrading) {
    const TaskDesk own;
    own.write_course();
    own.edit("scaled/task.cpp", "Answer& answer) {",
             "Answer& answer) { if (problem.n == 4099) { "
             "std::this_thread::sleep_for(std::chrono::milliseconds(200)); }");
    own.must({"grade", "scaled/samples/right.cpp"});
    EXPECT_FALSE(fs::exists(folder));
    own.must({"check", "scaled/samples/right.cpp"});
    const std::vector<fs::path> kept = list_folder(folder);
    EXPECT_GE(kept.size(), 1);
    own.must({"check", "scaled/samples/right.cpp"});
    EXPECT_THAT(list_folder(folder), testing::IsSupersetOf(kept));

    // The task now wants other answers, but only in the case whose problems are kept.
    own.edit("scaled/task.cpp", "product + problem.y[i],",
             "product + problem.y[i] + (problem.n == 4099),");
    EXPECT_THAT(own.espgrade({"check", "scaled/samples/right.cpp"}).out,
                testing::HasSubstr("disagrees with task.cpp"));
}

TEST_F(ProblemFiles, AreNotNeededToMakeAProblemAgain) {
    const SharedProblem problem = problems.solved(test_case, 5000);
    const SharedProblem outline =
        without_data(*problem, [&] { return problems.solved(test_case, 5000); });
    EXPECT_THAT(outline->inputs, testing::Each(testing::IsEmpty()));
    EXPECT_NE(with_data(outline), problem);
    EXPECT_TRUE(have_same_data(*with_data(outline), *problem));
}

} // namespace
} // namespace espgrade::test
