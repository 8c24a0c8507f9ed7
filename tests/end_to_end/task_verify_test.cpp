#include "harness/support/text.hpp"
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class TaskFolders : public testing::TestWithParam<fs::path> {};

TEST_P(TaskFolders, AreSoundOnTheEmulatorAndTheProcessor) {
    const Output output = Desk().espgrade({"task", "verify", GetParam(), "--emulate"});
    EXPECT_EQ(output.status, 0) << output.out << output.err;
    EXPECT_THAT(output.out, HasSubstr("cuda yardstick.cu: accepted"));
    for (const fs::path& sample : list_folder(GetParam() / "samples")) {
        if (track_of(sample)) {
            EXPECT_THAT(output.out, testing::ContainsRegex("ok +(cuda|cpu) samples/" +
                                                           sample.filename().string()));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(All, TaskFolders, testing::ValuesIn(task_folders()), task_test_name);

TEST(TaskVerify, FindsNoFaultInCoulombOrInANewTask) {
    const Desk desk;
    desk.must({"task", "new", "mine"});
    for (const char* task : {"coulomb", "mine"}) {
        EXPECT_THAT(desk.must({"task", "verify", task, "--emulate"}).out,
                    HasSubstr("cpu yardstick.cpp: accepted"));
    }
    EXPECT_EQ(desk.espgrade({"task", "new", "mine"}).status, 2);
    EXPECT_EQ(desk.espgrade({"task", "verify", "absent"}).status, 2);
}

TEST(TaskVerify, TakesInfiniteAnswers) {
    const TaskDesk desk;
    desk.edit("scaled/task.cpp", "answer.y.set(i,",
              "if (i == 2) answer.y.set(i, INFINITY); else answer.y.set(i,");
    fs::remove_all(desk / "scaled/samples");
    desk.edit("scaled/yardstick.cpp", "+=", "+= i == 2 ? INFINITY :");
    const Output output = desk.espgrade({"task", "verify", "scaled"});
    EXPECT_EQ(output.status, 0) << output.out;
}

struct TaskMistake {
    const char* name;
    const char* file;
    const char* from;
    const char* to;
    Words findings;
};

class TaskMistakes : public testing::TestWithParam<TaskMistake> {};

TEST_P(TaskMistakes, AreFound) {
    const TaskMistake& mistake = GetParam();
    const TaskDesk desk;
    desk.edit(fs::path("scaled") / mistake.file, mistake.from, mistake.to);
    const Output output = desk.espgrade({"task", "verify", "scaled"});
    EXPECT_EQ(output.status, 1) << output.err;
    for (const std::string& finding : mistake.findings) {
        EXPECT_THAT(replace_all(output.out, "\n           ", " "), HasSubstr(finding));
    }
}

std::vector<TaskMistake> task_mistakes() {
    return {
        {"sample",
         "samples/overwrites.cpp",
         "wrong_answer",
         "accepted",
         {"overwrites.cpp: It has to get accepted, but gets wrong_answer"}},
        {"yardstick",
         "yardstick.cpp",
         "+=",
         "-=",
         {"yardstick.cpp: It has to get accepted, but gets wrong_answer"}},
        {"loose",
         "task.cpp",
         "8 * 0x1p-24 * size",
         "9 + size",
         {"accepts zeros for y", "accepts the unchanged input", "accepts another seed's answer",
          "accepts one wrong element"}},
        {"tight", "task.cpp", "8 * 0x1p-24", "1.1 * 0x1p-24", {"It is right, but nearly fails"}},
        {"promise", "task.toml", "n >= 1", "n >= 2", {"line 21: case one breaks"}},
        {"unrepeatable",
         "task.cpp",
         "problem.x[i] = random.uniform()",
         "static std::mt19937 own(std::random_device{}()); problem.x[i] = own() * 1e-9F",
         {"is not repeatable"}},
        {"seeded_by_the_clock",
         "task.cpp",
         "problem.x[i] = random.uniform()",
         "problem.x[i] = random.uniform() + time(nullptr) % 7",
         {"is not repeatable"}},
        {"zeros_are_right",
         "task.cpp",
         "product + problem.y[i], 8 * 0x1p-24 * size",
         "0 * size",
         {"accepts zeros for y", "That is the right answer there"}},
        {"unseeded",
         "task.cpp",
         "random.uniform()",
         "i % 7 + 1",
         {"the same inputs for every seed"}},
        {"short", "task.toml", "400_000", "500", {"too short to rank"}},
        {"misspelt", "task.cpp", "problem.scale", "problem.factor", {"task.cpp:14:"}},
        {"header",
         "interface.h",
         "// This",
         "struct {\nnothing x; };\n// This",
         {"interface.h:2:"}},
        {"constant_output",
         "task.toml",
         " float* y",
         " const float* y",
         {"task.toml:16:", "the signature needs float* y"}},
        {"other_element",
         "task.toml",
         "const float* x",
         "const double* x",
         {"task.toml:15:", "the signature needs float* x"}},
        {"whole_scale",
         "task.toml",
         "float scale",
         "int scale",
         {"task.toml:11:", "the signature needs float scale"}},
        {"unset",
         "task.cpp",
         "answer.y.set",
         "if (i != 5) answer.y.set",
         {"leaves y[5] of case round unset"}},
        {"overrun",
         "task.cpp",
         "i < problem.n",
         "i <= problem.n",
         {"make_inputs failed (it used index 1 of a buffer of 1"}}};
}

INSTANTIATE_TEST_SUITE_P(Each, TaskMistakes, testing::ValuesIn(task_mistakes()),
                         [](const auto& mistake) { return mistake.param.name; });

} // namespace
} // namespace espgrade::test
