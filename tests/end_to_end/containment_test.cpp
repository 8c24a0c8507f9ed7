#include "tests/support/intruder.hpp"
#include "tests/support/reference_seeker.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/sandbox_offer.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class Containment : public testing::TestWithParam<std::tuple<Target, Protection, User>> {};

TEST_P(Containment, DeniesEverything) { std::apply(expect_containment, GetParam()); }

INSTANTIATE_TEST_SUITE_P(Everywhere, Containment,
                         testing::Combine(testing::Values(Target::cpu, Target::emulated),
                                          testing::Values(Protection::bubblewrap,
                                                          Protection::landlock),
                                          testing::Values(User::own, User::nobody)),
                         [](const auto& place) {
                             return fmt::format("{}_{}_{}", name_of(std::get<0>(place.param)),
                                                name_of(std::get<1>(place.param)),
                                                std::get<2>(place.param) == User::own ? "own"
                                                                                      : "nobody");
                         });

/// Each stays within what any machine can spare, should its limit fail.
struct Excess {
    const char* name;
    const char* prologue;
    const char* message;
};

constexpr std::array excesses{
    Excess{"time", "sleep(15);", "time limit of 2 s"},
    Excess{"heap", "memset(kept = malloc(400 << 20), 1, 400 << 20); sleep(1);",
           "memory limit of 64 MiB"},
    Excess{"shared_mapping",
           "memset(mmap(0, 400 << 20, 3, MAP_SHARED | MAP_ANON, -1, 0), 1, 400 << 20); sleep(1);",
           "memory limit"},
    Excess{"threads", "for (int i = 0; i < 99; ++i) std::thread(sleep, 5).detach(); sleep(1);",
           "limit of 40 threads"},
    Excess{
        "file",
        R"(for (FILE* f = fopen("f", "w"); ftell(f) < 9000000;) fprintf(f, "%9999d", 0); sleep(1);)",
        "file size limit of 2 MiB"},
    Excess{"output", R"(for (int i = 0; i < 999; ++i) printf("%9999d", 0); sleep(1);)",
           "output limit of 1 MiB"},
    Excess{"exit", "exit(0);", "exit(0)"},
    Excess{"crash", "*(volatile int*)8 = 0;", "crashed at k.cpp:7: Segmentation fault"},
    Excess{"changed_atoms", "((sAtom*)atoms)[0].w *= 2;", "changed atoms[0]"},
    Excess{"stray_write", "grid[-3] = 0;", "3 floats before the start of grid"},
};

class Limited : public testing::TestWithParam<Protection> {
protected:
    void SetUp() override {
        if (!machine_offers(GetParam())) {
            GTEST_SKIP() << "this machine does not offer " << name_of(GetParam());
        }
    }
};

TEST_P(Limited, EachExcessGetsAVerdictThatNamesIt) {
    Assignment assignment = default_assignment(Track::cpu);
    assignment.limits.small_case = Seconds(2);
    assignment.limits.resources = {64 * mebibyte, 2 * mebibyte, mebibyte, 40};
    Judge judge(assignment, {.protection = GetParam()});
    const char* headers =
        "#include <string.h>\n#include <sys/mman.h>\n#include <thread>\nvoid* volatile kept;";
    for (const Excess& excess : excesses) {
        const Result result = judge.screen({{"k.cpp", cpu_solution(excess.prologue, headers)}});
        EXPECT_THAT(result.message, testing::HasSubstr(excess.message)) << excess.name;
        EXPECT_TRUE(judges_student(result.verdict) && result.verdict != Verdict::accepted);
    }
}

TEST_P(Limited, TheCompilerIsLimitedToo) {
    Assignment assignment = default_assignment(Track::cpu);
    assignment.limits.compile = Seconds(3);
    assignment.flags = {"-fconstexpr-ops-limit=999999999"};
    std::string slow =
        "constexpr int f(int s) { for (int i = 0; i < 200000; ++i) s ^= i; return s; }";
    for (int i = 0; i < 300; ++i) {
        slow += fmt::format("static_assert(f({}) >= 0);", i);
    }
    const Result result = Judge(assignment, {.protection = GetParam()}).screen({{"k.cpp", slow}});
    EXPECT_EQ(result.verdict, Verdict::compile_error);
    EXPECT_THAT(result.message, testing::HasSubstr("time limit of 3 s"));
}

TEST_P(Limited, NoReferenceIsInReachOnTheProcessor) {
    expect_references_out_of_reach(Target::cpu, GetParam());
}

TEST_P(Limited, NoReferenceIsInReachOnTheEmulator) {
    expect_references_out_of_reach(Target::emulated, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Sandboxes, Limited,
                         testing::Values(Protection::bubblewrap, Protection::landlock),
                         [](const auto& sandbox) { return std::string(name_of(sandbox.param)); });

TEST(Limits, ManagedMemoryIsCapped) {
    Assignment assignment = default_assignment(Track::cuda);
    assignment.limits.managed_bytes = mebibyte;
    const Result result =
        Judge(assignment)
            .screen({{"k.cu", "void coulomb(const sAtom*, int, float, int, float*) {"
                              "void* p; cudaMallocManaged(&p, 2 << 20); }"}});
    EXPECT_EQ(result.verdict, Verdict::runtime_error);
    EXPECT_THAT(result.message, testing::HasSubstr("managed memory limit of 1 MiB"));
}

} // namespace
} // namespace espgrade::test
