#include "harness/support/progress.hpp"
#include "harness/support/subprocess.hpp"
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(Progress, TellsTheTimeLeft) {
    EXPECT_EQ(progress_text(0, 100, Seconds(3)), "0 of 100");
    EXPECT_EQ(progress_text(20, 100, Seconds(10)), "20 of 100, about 40 s left");
    EXPECT_EQ(progress_text(1, 100, Seconds(10)), "1 of 100, about 17 min left");
}

TEST(Progress, IsOneBarOnATerminalAndGoesAway) {
    if (!find_program("script")) {
        GTEST_SKIP() << "script is not installed";
    }
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("class/ann.cpp", cpu_solution());
    desk.write("class/bob.cpp", "broken");
    const std::string screen =
        desk.run({"env", "TERM=xterm", "script", "-qec",
                  fmt::format("'{}' grade class", espgrade_program().string()), "/dev/null"})
            .out;
    const std::string bar = "judging [##########          ] 1 of 2, about ";
    ASSERT_THAT(screen, HasSubstr(bar));
    EXPECT_THAT(screen.substr(screen.rfind(bar)), HasSubstr(" left\r\x1b[K"));
}

TEST(Progress, OfALargeClassTakesFewLinesInALog) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("class/ann.cpp", "broken");
    for (int student = 1; student < 40; ++student) {
        desk.write(fmt::format("class/s{}/notes.txt", student), "No solution yet.");
    }
    const std::string log = desk.must({"grade", "class"}).err;
    EXPECT_THAT(log, HasSubstr("40 submissions to judge"));
    EXPECT_THAT(log, testing::Not(testing::AnyOf(HasSubstr("/40]"), HasSubstr("\x1b"))));
}

} // namespace
} // namespace espgrade::test
