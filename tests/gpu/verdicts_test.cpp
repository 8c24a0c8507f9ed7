#include "harness/intake/sources.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/store/store.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/intruder.hpp"
#include "tests/support/reference_seeker.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

TEST_F(Gpu, GradesTheSampleClassAndCompletesAnEmulatedRun) {
    std::string settings = "[limits]\nsmall_case_seconds = 3\n[timing]\nextra_seconds = 5\n";
    if (const fs::path protein = molecule_folder() / "achbp.pqr"; fs::exists(protein)) {
        settings += fmt::format("[cases]\nmolecules = ['{}']\n", protein.string());
    }
    desk.write("course.toml", settings);
    const fs::path samples = data_folder() / "submissions/cuda";
    desk.must({"grade", samples, "--emulate"});
    auto emulated = desk.rows();
    std::cout << desk.must({"grade", samples}).out;

    auto rows = desk.rows();
    Store store(desk / "espgrade.db");
    for (const SubmissionHistory& submission : store.history().submissions) {
        const SampleFile sample{samples / (submission.student + ".cu")};
        const Result result = store.result(submission.results.back().id);
        expect_as_stated(sample, result);
        EXPECT_EQ(note_codes(result, NoteKind::hint), sample.stated_words("hints"))
            << sample.name();
        EXPECT_EQ(emulated[sample.name()]["verdict"], rows[sample.name()]["verdict"]);
        // A speed on the slope of the efficiency points may be too unsteady to be final.
        EXPECT_THAT(rows[sample.name()]["doubts"], testing::AnyOf("", "uncertain"))
            << sample.name();
    }
    EXPECT_EQ(rows["one-point-a-thread"]["working"], 25);
    EXPECT_TRUE(rows["tuned-shared-distances"]["rank"].is_number());
}

TEST_F(Gpu, AgreesWithTheEmulatorOnEveryStyle) {
    const std::vector<SampleFile> styles = samples_in("tests/styles");
    for_each_parallel(styles.size(), usable_cores(), [&](std::size_t i) {
        const Sources sources = read_sources(styles[i].path);
        expect_as_stated(styles[i], styles[i].stated("task")
                                        ? Judge(styles[i].assignment()).screen(sources)
                                        : judge.screen(sources));
    });
}

TEST_F(Gpu, RunsTheStarterKitsProgram) {
    if (!find_program("make")) {
        GTEST_SKIP() << "make is not installed";
    }
    desk.must({"init", "course"});
    desk.must({"starter", "--course", "course", "kit"});
    desk.write("kit/kernel.cu",
               read_file(data_folder() / "submissions/cuda/one-point-a-thread.cu", mebibyte));
    for (const char* setting : {"DEBUG=", "DEBUG=1"}) {
        const Output output = desk.make("kit", {"run", setting});
        EXPECT_THAT(output.out, testing::HasSubstr("grid is right.")) << output.err;
    }
}

TEST_F(Gpu, GivesTheEmulatorsErrorCodes) {
    const Sources misuse = read_sources(data_folder() / "tests/styles/error-codes.cu");
    const std::string real = judge.screen(misuse).feedback.program_output;
    EXPECT_THAT(real, testing::HasSubstr(":1 "));
    EXPECT_EQ(Judge(judge.assignment, {.emulate = true}).screen(misuse).feedback.program_output,
              real);
}

TEST_F(Gpu, GivesTheEmulatorsValuesForPackedIntegers) {
    const SampleFile sample{data_folder() / "tests/styles/packed-bytes.cu"};
    const Sources sources = read_sources(sample.path);
    const std::string real = Judge(sample.assignment()).screen(sources).feedback.program_output;
    EXPECT_THAT(real, testing::HasSubstr("__vcmpeq4"));
    EXPECT_EQ(Judge(sample.assignment(), {.emulate = true}).screen(sources).feedback.program_output,
              real);
}

TEST_F(Gpu, HasReferencesThatAreRightAtAnySize) {
    for (int size = 1; size <= 40; ++size) {
        judge.assignment.cases.checked.push_back(
            coulomb_case(fmt::format("size-{}", size), 7 * size, size, 0.37));
    }
    for (const char* name : {"gpu-naive", "gpu-tuned", "gpu-fastest"}) {
        judge.expect_right(name, all_cases(judge.assignment));
    }
}

TEST_F(Gpu, WillNotTimeBesideAnotherProgram) {
    const std::vector<Case> cases{small_cases(judge.assignment).back()};
    const WorkerProcess other(judge.platform, judge.assignment.limits,
                              judge.platform.reference("gpu-tuned"), cases);
    desk.write("course.toml", "");
    const Output output =
        desk.espgrade({"grade", data_folder() / "submissions/cuda/atomic-adds.cu"});
    EXPECT_EQ(output.status, 3);
    EXPECT_THAT(output.err, testing::HasSubstr("another program is using the GPU"));
}

TEST_F(Gpu, HidesTheReferencesUnderBubblewrap) {
    expect_references_out_of_reach(Target::gpu, Protection::bubblewrap);
}
TEST_F(Gpu, HidesTheReferencesUnderLandlock) {
    expect_references_out_of_reach(Target::gpu, Protection::landlock);
}

TEST_F(Gpu, ContainsUnderBubblewrap) {
    expect_containment(Target::gpu, Protection::bubblewrap, User::own);
}
TEST_F(Gpu, ContainsUnderLandlock) {
    expect_containment(Target::gpu, Protection::landlock, User::own);
}
TEST_F(Gpu, ContainsUnderBubblewrapAsNobody) {
    expect_containment(Target::gpu, Protection::bubblewrap, User::nobody);
}
TEST_F(Gpu, ContainsUnderLandlockAsNobody) {
    expect_containment(Target::gpu, Protection::landlock, User::nobody);
}

} // namespace
} // namespace espgrade::test
