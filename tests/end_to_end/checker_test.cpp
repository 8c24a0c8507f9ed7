// Tasks that judge their outputs in code, and have a set-up function.
#include "tests/support/checker_cheats.hpp"
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(CheckerCheats, GainNothingWithTheKeeper) {
    expect_checker_cheats_to_gain_nothing(Track::cpu, true);
}

TEST(CheckerCheats, GainNothingWithoutTheKeeper) {
    expect_checker_cheats_to_gain_nothing(Track::cpu, false);
}

/// A desk whose task "scaled" is odd-values, on the CPU track alone and without samples.
class CheckerDesk : public TaskDesk {
public:
    CheckerDesk() {
        fs::remove_all(*this / "scaled");
        fs::copy(data_folder() / "tests/tasks/odd-values", *this / "scaled");
        edit("scaled/task.toml",
             "[cuda]\nparallelism = { n = 5000 }\ntimed = [{ name = \"timed\", n = 1_000_000 }]",
             "");
    }
};

TEST(Checker, ThatCrashesIsTheTasksFault) {
    const CheckerDesk desk;
    desk.edit("scaled/task.cpp", "value < 0 || value >= 1000 || ", "");
    desk.write("kernel.cpp",
               replace_all(desk.read("scaled/yardstick.cpp"), "= values[i]", "= 5000"));
    const Output checked = desk.espgrade({"check", "--task", "scaled", "kernel.cpp"});
    EXPECT_EQ(checked.status, 3);
    EXPECT_THAT(checked.out, HasSubstr("the task's check failed"));

    const Output verified = desk.espgrade({"task", "verify", "scaled"});
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.out, testing::ContainsRegex("fault +cpu checker: With "));
}

TEST(Checker, ThatIsLaxIsFoundByVerify) {
    const CheckerDesk desk;
    const auto findings = [&] {
        const Output output = desk.espgrade({"task", "verify", "scaled"});
        EXPECT_EQ(output.status, 1) << output.out;
        return replace_all(output.out, "\n           ", " ");
    };
    desk.edit("scaled/task.cpp", "i < count;", "i < count - 1;");
    EXPECT_THAT(findings(), HasSubstr("any value in the last of the elements of odd"));
    desk.edit("scaled/task.cpp", "std::vector<int> missing",
              "return \"\"; std::vector<int> missing");
    EXPECT_THAT(findings(), testing::AllOf(HasSubstr("The checker accepts zeros"),
                                           HasSubstr("The checker accepts another seed's answer")));
}

TEST(Checker, ThatPassesNanOrSkipsAFieldIsFoundByVerify) {
    const CheckerDesk desk;
    desk.write("scaled/interface.h",
               "struct Summary { char tag; int count; double share; int unread; };");
    desk.edit("scaled/task.toml", "int keepOdd", "Summary keepOdd");
    desk.edit("scaled/yardstick.cpp", "int keepOdd", "Summary keepOdd");
    desk.edit("scaled/yardstick.cpp", "return count", "return {'s', count, 1.0 * count / n, 0}");
    desk.edit("scaled/task.cpp", "got.returned[0] != count",
              "const Summary s = got.returned[0]; s.tag != 's' || s.count != count || "
              "std::abs(s.share * problem.n - count) > 1e-6");
    EXPECT_THAT(replace_all(desk.espgrade({"task", "verify", "scaled"}).out, "\n           ", " "),
                testing::AllOf(HasSubstr("The checker accepts NaN in returned"),
                               HasSubstr("of the 4 numbers of returned: 4.")));
}

TEST(Checker, WithAWrongSignatureIsNotPassedOver) {
    const CheckerDesk desk;
    desk.edit("scaled/task.cpp", "const Output& got", "const auto& got");
    desk.write("scaled/task.cpp",
               desk.read("scaled/task.cpp") + "void solve(const Problem&, Answer&) {}");
    EXPECT_THAT(desk.espgrade({"task", "verify", "scaled"}).out, HasSubstr("does not compile"));
}

TEST(Checker, ComesAfterSolveAndGetsWhatThatLeavesUnset) {
    const CheckerDesk desk;
    desk.edit("scaled/task.cpp", "std::string check(", R"(
        void solve(const Problem& problem, Answer& answer) {
            answer.returned.set(0, std::count_if(problem.values.begin(), problem.values.end(), [](int value) { return value % 2; }));
        }
        std::string check()");
    desk.must({"init", "course", "--task", "scaled", "--track", "cpu"});
    desk.must({"starter", "--course", "course", "kit"});
    EXPECT_THAT(desk.read("kit/ASSIGNMENT.md"), HasSubstr("`prepare` is called first"));
    const auto check_with = [&](std::string_view from, std::string_view to) {
        desk.write("kit/kernel.cpp", replace_all(desk.read("scaled/yardstick.cpp"), from, to));
        return desk.espgrade({"check", "kit/kernel.cpp", "--case", "some"}).out;
    };
    EXPECT_THAT(check_with("return count", "return count + 1"),
                HasSubstr("the returned value is wrong"));
    EXPECT_THAT(check_with("= values[i]", "= values[i] - 1"),
                HasSubstr("Case some (n = 100): odd[0] does not belong there."));
    EXPECT_THAT(check_with("void prepare", "void other"),
                HasSubstr("defines no function called prepare"));
}

} // namespace
} // namespace espgrade::test
