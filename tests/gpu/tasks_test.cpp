#include "tests/gpu/gpu_test.hpp"
#include "tests/support/checker_cheats.hpp"
#include "tests/support/own_task.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class GpuTasks : public Gpu, public testing::WithParamInterface<fs::path> {};

TEST_P(GpuTasks, AreSound) {
    const Output output = desk.espgrade({"task", "verify", GetParam()});
    std::cout << output.out;
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.out, testing::HasSubstr("cuda timed cases: The yardstick takes"));
}

// The prefix lets the filter "Gpu*" pick these along with the others.
INSTANTIATE_TEST_SUITE_P(Gpu, GpuTasks, testing::ValuesIn(task_folders()), task_test_name);

INSTANTIATE_TEST_SUITE_P(GpuExamples, GpuTasks, testing::ValuesIn(example_folders()),
                         task_test_name);

class GpuLabs : public Gpu, public testing::WithParamInterface<fs::path> {};

TEST_P(GpuLabs, TieCopiesOfTheYardstick) {
    desk.write("course.toml", fmt::format("task = '{}'", GetParam().string()));
    // Code that is the same would share one speed without being timed twice.
    for (const std::string name : {"a", "b", "c"}) {
        desk.write("class/" + name + ".cu",
                   read_file(GetParam() / "yardstick.cu", mebibyte) + "int copy_" + name + ";\n");
    }
    std::cout << desk.must({"grade", "class"}).out;
    for (const auto& [name, row] : desk.rows()) {
        EXPECT_EQ(row["rank"], 1) << row;
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuLabs, testing::ValuesIn(example_folders()), task_test_name);

TEST_F(Gpu, AcceptsCodeThatReliesOnItsHostBuffersBeingPageable) {
    const fs::path lab = data_folder() / "reference/examples/first-lab";
    // A copy into ordinary memory is over when even cudaMemcpyAsync returns.
    desk.write("kernel.cu", replace_all(read_file(lab / "yardstick.cu", mebibyte),
                                        "cudaMemcpy(c, both, bytes, cudaMemcpyDeviceToHost);",
                                        "cudaMemcpyAsync(c, both, bytes, cudaMemcpyDeviceToHost); "
                                        "if (c[n - 1] != a[n - 1] + b[n - 1]) exit(1);"));
    const Json result = desk.must({"check", "--task", lab, "kernel.cu", "--json"}).json();
    EXPECT_THAT(note_codes(result), testing::Contains("timed_as_written"));
}

TEST_F(Gpu, GivesCheatsAtTheCheckerAndTheSetUpNothing) {
    expect_checker_cheats_to_gain_nothing(Track::cuda, true);
}

TEST_F(Gpu, VerifiesCoulomb) {
    const Output output = desk.espgrade({"task", "verify", "coulomb"});
    EXPECT_EQ(output.status, 0) << output.out << output.err;
}

TEST_F(Gpu, GivesASpeedAsAShareOfTheCardsBandwidth) {
    const fs::path sample = data_folder() / "reference/vector-sum/samples/grid-stride.cu";
    EXPECT_THAT(note_codes(desk.must({"check", "--task", "vector-sum", sample, "--json"}).json()),
                testing::Contains("bandwidth"));
}

TEST_F(Gpu, ChargesTheCopyNothingForLeavingTheOutputsWrong) {
    // Its calls take microseconds, so that any time from the check would swamp them.
    const Json rows = desk.must({"bench", "--task", "averages", "--json"}).json()["rows"];
    std::cout << rows.dump() << '\n';
    EXPECT_LT(rows[0]["share_of_copy"].get<double>(), 1.2);
}

TEST_F(Gpu, BlamesNoStudentWhenATasksTwoSolutionsDisagree) {
    fs::copy(data_folder() / "reference/galaxies", desk / "task", fs::copy_options::recursive);
    desk.write("task/task.cpp",
               replace_all(desk.read("task/task.cpp"), "std::reduce", "1.01 * std::reduce"));
    const Output output =
        desk.espgrade({"check", "--task", "task", "task/yardstick.cu", "--case", "past-16-bits"});
    EXPECT_EQ(output.status, 3);
    EXPECT_THAT(output.out + output.err, testing::HasSubstr("expected.cu and task.cpp disagree"));
}

TEST_F(Gpu, TellsAHangFromSlowCode) {
    // The "endless" kernel stops by itself, so that a shared card is never stuck.
    const std::string wait = R"(
        __global__ void wait(long long nanoseconds) {
            long long start, now;
            asm volatile("mov.u64 %0, %globaltimer;" : "=l"(start));
            do {
                asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
            } while (now - start < nanoseconds);
        }
    )";
    struct Trial {
        std::string task;
        std::string sample;
        std::string launch;
        std::string nanoseconds;
        std::string verdict;
    };
    for (const Trial& trial :
         {Trial{"vector-sum", "one-element-a-thread", "add<<<", "n > 1500000 ? 8e9 : 0",
                "time_limit"},
          {"vector-sum", "one-element-a-thread", "add<<<", "150.0 * n", "accepted"},
          {"savings", "by-the-macros", "accumulate<<<", "CLIENTS == 4096 ? 8e9 : 0",
           "time_limit"}}) {
        desk.write("course.toml",
                   fmt::format("task = '{}'\nlimits.large_case_seconds = 1", trial.task));
        const std::string sample =
            read_file(data_folder() / "reference" / trial.task / "samples" / (trial.sample + ".cu"),
                      mebibyte);
        desk.write("kernel.cu", wait + replace_all(sample, trial.launch,
                                                   fmt::format("wait<<<1, 1>>>({});\n{}",
                                                               trial.nanoseconds, trial.launch)));
        const Json result = desk.espgrade({"check", "kernel.cu", "--json"}).json();
        EXPECT_EQ(result["verdict"], trial.verdict) << result["message"] << result["notes"];
        EXPECT_EQ(result["speed"], nullptr);
    }
}

} // namespace
} // namespace espgrade::test
