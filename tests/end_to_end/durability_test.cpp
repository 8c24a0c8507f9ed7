#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

class Durability : public testing::Test {
protected:
    static constexpr int students = 6;

    Durability() {
        desk.write("course.toml", tiny_course("cpu"));
        for (int i = 0; i < students; ++i) {
            desk.write(fmt::format("class/s{}.cpp", i),
                       cpu_solution(fmt::format("usleep({});", 9000 * i)));
        }
        fs::create_directory(desk / "tmp");
    }

    void expect_complete() const {
        EXPECT_EQ(desk.query("PRAGMA integrity_check"), "ok");
        EXPECT_EQ(desk.query("SELECT count(*) FROM submissions"), std::to_string(students));
        EXPECT_EQ(desk.query("SELECT count(*) FROM results WHERE verdict = 'accepted'"),
                  std::to_string(students));
    }

    /// Of whatever the grader started: their command lines name its scratch folders.
    [[nodiscard]] bool has_survivors() const {
        return std::ranges::any_of(list_folder("/proc"), [&](const fs::path& process) {
            return contains(read_untrusted_file(process / "cmdline", mebibyte).value_or(""),
                            (desk / "tmp").string());
        });
    }

    Desk desk;
    Words grade{
        "env", "TMPDIR=" + (desk / "tmp").string(), espgrade_program(), "grade", "class", "--jobs",
        "1"};
};

TEST_F(Durability, AKilledRunKeepsItsResultsAndResumes) {
    for (const int finished : {0, 1, 2}) {
        const int before =
            finished == 0 ? 0 : std::stoi(desk.query("SELECT count(*) FROM results"));
        Child grader(grade, desk / "");
        ASSERT_TRUE(grader.says(finished == 0 ? "to judge" : fmt::format("[{}/", finished)));
        kill(grader.id(), SIGKILL);
        EXPECT_EQ(grader.wait().status, 128 + SIGKILL);
        EXPECT_GE(std::stoi(desk.query("SELECT count(*) FROM results")), before + finished);
    }
    EXPECT_EQ(desk.run(grade).status, 0);
    expect_complete();
    EXPECT_FALSE(has_survivors());
}

TEST_F(Durability, CtrlCLeavesNothingBehind) {
    Child grader(grade, desk / "");
    ASSERT_TRUE(grader.says("[1/"));
    kill(grader.id(), SIGINT);
    EXPECT_EQ(grader.wait().status, 130);
    EXPECT_TRUE(fs::is_empty(desk / "tmp"));
    EXPECT_FALSE(has_survivors());
    EXPECT_EQ(desk.run(grade).status, 0);
    expect_complete();
}

TEST_F(Durability, TwoGradersDuplicateNothingWhileTheLeaderboardWorks) {
    Child first(grade, desk / "");
    Child second(grade, desk / "");
    ASSERT_TRUE(first.says("Grading on") && second.says("Grading on"));
    EXPECT_EQ(desk.rows().size(), students);
    EXPECT_EQ(first.wait().status, 0);
    EXPECT_EQ(second.wait().status, 0);
    expect_complete();
}

TEST_F(Durability, AFullDiskLosesNothing) {
    const Words own_mounts{"unshare", "--user", "--map-root-user", "--mount"};
    if (desk.run(own_mounts + Words{"mount", "-t", "tmpfs", "none", "tmp"}).status != 0) {
        GTEST_SKIP() << "this user cannot mount a small disk";
    }
    const char* script = R"(mkdir disk && mount -t tmpfs -o size=1m none disk && cp course.toml disk
        "$0" grade --course disk class/s0.cpp || exit 1
        head -c 2000000 /dev/zero > disk/filler
        "$0" grade --course disk class; echo "status $?" >&2
        rm disk/filler && "$0" grade --course disk class && cp disk/espgrade.db .)";
    const Output output = desk.run(own_mounts + Words{"sh", "-c", script, espgrade_program()});
    EXPECT_THAT(output.err,
                testing::HasSubstr("disk is full. Every finished result is kept\nstatus 3"));
    EXPECT_THAT(output.err, testing::HasSubstr("5 submissions to judge"));
    expect_complete();
}

} // namespace
} // namespace espgrade::test
