#include "tests/gpu/gpu_test.hpp"
#include "tests/support/own_task.hpp"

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

} // namespace
} // namespace espgrade::test
