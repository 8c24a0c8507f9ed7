#include "harness/task/added_cases.hpp"
#include "tests/support/own_task.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

Words names_of(std::span<const Case> cases) {
    Words names;
    std::ranges::transform(cases, std::back_inserter(names), &Case::name);
    return names;
}

std::vector<Case> added_to(const std::string& task, Track track = Track::cuda) {
    return default_assignment(track, built_in_task(task)).cases.added;
}

/// For a task with a table of rows × columns, and these further lines in its task.toml.
std::vector<Case> added_to_table(const std::string& lines) {
    const auto task = std::make_shared<Task>(read_task({{"task.cpp", ""}, {task_file_name, R"toml(
        name = "table"
        signature = "void f(float* table, int rows, int columns, int channels)"
        unit = "G/s"
        work = "rows * columns * channels"
        buffers = [{ name = "table", type = "float", shape = ["rows", "columns // 2"], role = "updated" }]
        parameters = [{ name = "rows" }, { name = "columns" }, { name = "channels", default = 3 }, { name = "spread" }]
        cases.checked = [{ name = "small", rows = 6, columns = 6, spread = 1 }]
        cpu.timed = [{ name = "timed", rows = 300, columns = 300, spread = 900 }]
        )toml" + lines}},
                                                       "table"));
    return default_assignment(Track::cpu, task).cases.added;
}

TEST(AddedCases, SurroundTheUsualMultiplesOfEachSize) {
    EXPECT_THAT(
        names_of(added_to("coulomb")),
        IsSupersetOf({"added-atoms-31", "added-atoms-32", "added-atoms-33", "added-atoms-257",
                      "added-atoms-1025", "added-size-63", "added-size-65"}));
    const Words names = names_of(added_to_table(""));
    EXPECT_THAT(names, IsSupersetOf({"added-rows-1", "added-rows-257", "added-columns-2",
                                     "added-columns-255"}));
    // Not past the largest listed size, and not what is fixed or only steers the generator.
    EXPECT_THAT(names, Not(Contains(testing::ContainsRegex("511|channels|spread"))));
}

TEST(AddedCases, KeepThePromises) {
    EXPECT_THAT(names_of(added_to("averages")),
                IsSupersetOf({"added-students-992", "added-students-1024", "added-students-1056"}));
    const std::vector<Case> squares =
        added_to_table("promises = ['rows == columns', 'rows % 3 == 0']");
    EXPECT_THAT(names_of(squares),
                IsSupersetOf({"added-rows-255", "added-rows-258", "added-like-timed"}));
    for (const Case& square : squares) {
        EXPECT_EQ(square.numbers[0], square.numbers[1]);
        EXPECT_TRUE(square.is_small);
    }
}

TEST(AddedCases, DivideAsTheTimedOnesDoAndAreSanitized) {
    for (const auto& [task, track, description] :
         {std::tuple("averages", Track::cuda, "students = 1024, questions = 1024"),
          {"matrix-product", Track::cuda, "Width = 128"},
          {"matrix-product", Track::opencl, "Width = 32"},
          {"galaxies", Track::cuda, "n = 2000"}}) {
        const Case first = added_to(task, track).at(0);
        EXPECT_EQ(first.description, description);
        EXPECT_TRUE(first.is_sanitized);
    }
}

TEST(AddedCases, CostFewBuildsWhereSizesAreMacros) {
    EXPECT_THAT(added_to("savings"), testing::SizeIs(4));
}

/// A course of the task "scaled", and a solution that is wrong only for 257 elements.
class SizeBug : public testing::Test {
protected:
    SizeBug() {
        desk.write("class/ann.cpp", with_bug(desk.read("scaled/samples/right.cpp")));
        desk.write_course();
    }

    static std::string with_bug(const std::string& source) {
        return replace_all(source, "int n) {", "int n) { n -= n == 257;");
    }

    TaskDesk desk;
};

TEST_F(SizeBug, IsFoundAndRepeatedByTheGivenCommand) {
    fs::remove(desk / "course.toml");
    const Output output =
        desk.espgrade({"check", "class/ann.cpp", "--task", "./scaled", "--emulate"});
    EXPECT_THAT(output.out, HasSubstr("case added-n-257 is wrong"));
    const std::string options = first_group(output.out, "Repeat it: espgrade (.*)");
    EXPECT_EQ(options, "check 'class/ann.cpp' --case=added-n-257 --emulate --task='./scaled'");
    EXPECT_THAT(desk.run({"/bin/sh", "-c", espgrade_program().string() + ' ' + options}).out,
                HasSubstr("case added-n-257 is wrong"));
}

TEST_F(SizeBug, KeepsItsStoredResultUntilItIsRegraded) {
    desk.write_course("[cases]\nadded = false\n");
    desk.must({"grade", "class"});
    desk.write_course();
    desk.must({"grade"});
    EXPECT_EQ(desk.rows()["ann"]["working"], 25);
    const Output preview = desk.must({"regrade"});
    EXPECT_THAT(preview.out, HasSubstr("ann: working 25.0 → 0.0"));
    EXPECT_THAT(preview.err, HasSubstr("ann (1): wrong_answer, in case added-n-257"));
    EXPECT_EQ(desk.rows()["ann"]["working"], 25);
}

TEST_F(SizeBug, CanBeWaived) {
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows()["ann"]["working"], 0);
    desk.must({"waive", "1", "added", "--reason", "The sheet listed other sizes."});
    desk.must({"grade"});
    EXPECT_EQ(desk.rows()["ann"]["working"], 25);
}

TEST_F(SizeBug, IsNoFaultIfTheTasksYardstickHasItToo) {
    desk.write("scaled/yardstick.cpp", with_bug(desk.read("scaled/yardstick.cpp")));
    const Json result = desk.espgrade({"check", "class/ann.cpp", "--json"}).json();
    EXPECT_EQ(result["verdict"], "accepted");
    desk.must({"grade", "class"});
    EXPECT_THAT(desk.must({"report", "ann"}).out, HasSubstr("added cases are left out"));
    EXPECT_THAT(desk.espgrade({"task", "verify", "scaled"}).out,
                HasSubstr("espgrade has added this case"));
}

TEST_F(SizeBug, IsPassedOverIfTheTaskCannotMakeThatSize) {
    desk.edit("scaled/task.cpp", "Random& random) {",
              "Random& random) { if (problem.n == 257) abort();");
    EXPECT_EQ(desk.espgrade({"check", "class/ann.cpp"}).status, 0);
    EXPECT_THAT(desk.espgrade({"task", "verify", "scaled"}).out, HasSubstr("The promises allow"));
}

} // namespace
} // namespace espgrade::test
