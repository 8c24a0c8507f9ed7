// What a student did not cause must not lower their points. A run under `nice` stands for a noisy
// moment, which the submissions here can see as NICE.
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// A call of 100 ms earns everything, and one of 400 ms no efficiency points.
constexpr const char* sleeping_rules =
    "efficient = { full_speed = 0.0012 }\nbonus = { tie_share = 0.3 }";

class Noise : public testing::Test {
protected:
    Noise() { desk.write("course.toml", tiny_course("cpu", sleeping_rules)); }

    void hand_in(const std::string& student, const std::string& prologue) const {
        desk.write(student + ".cpp",
                   cpu_solution("if (size == 16) { " + prologue + " }",
                                fmt::format("#include <sys/resource.h>\n"
                                            "#define NICE (getpriority(PRIO_PROCESS, 0) != {})",
                                            getpriority(PRIO_PROCESS, 0))));
    }

    Output nicely(const Words& arguments) const { // NOLINT(modernize-use-nodiscard)
        Output output = desk.run(Words{"nice", "-n", "1", espgrade_program()} + arguments);
        EXPECT_EQ(output.status, 0) << output.err;
        return output;
    }

    Desk desk;
};

TEST_F(Noise, AFailedRetimingKeepsTheVerdictAndIsFlagged) {
    hand_in("a", "if (NICE) abort(); usleep(100000);");
    hand_in("b", "usleep(100000);");
    desk.must({"grade", "a.cpp"});
    EXPECT_THAT(nicely({"grade", "b.cpp"}).err,
                HasSubstr("review a: Submission 1 keeps its verdict and speed, but failed"));
    EXPECT_EQ(desk.rows()["a"]["total"], 70);
    EXPECT_THAT(nicely({"grade"}).err, Not(HasSubstr("interleaved")));
    nicely({"regrade", "a", "--apply"});
    EXPECT_EQ(desk.rows()["a"]["verdict"], "runtime_error");
}

TEST_F(Noise, AFailedRetimingOnAnotherMachineKeepsTheVerdictToo) {
    hand_in("a", "if (NICE) abort(); usleep(100000);");
    hand_in("b", "usleep(100000);");
    desk.must({"grade", "a.cpp"});
    EXPECT_EQ(
        desk.run({"env", "PATH=/nonexistent", espgrade_program(), "grade", "b.cpp", "--slurm"})
            .status,
        3);
    for (int trip = 0; trip < 2; ++trip) {
        desk.must({"pack", "--output", "job.json"});
        nicely({"work", "job.json", "--output", "result.json"});
        desk.must({"import", "result.json"});
    }
    EXPECT_EQ(desk.rows()["a"]["total"], 70);
    EXPECT_THAT(desk.must({"report", "a"}).out, HasSubstr("keeps its verdict"));
    EXPECT_THAT(desk.must({"pack", "--output", "job.json"}).err, HasSubstr("Nothing is left"));
}

TEST_F(Noise, RanksSettleThoughAStudentHasManyVersions) {
    for (int version = 0; version < 5; ++version) {
        hand_in("a", fmt::format("usleep(NICE ? 200000 : {});", 100000 + version));
        desk.must({"grade", "a.cpp"});
    }
    hand_in("b", "usleep(100000);");
    EXPECT_THAT(nicely({"grade", "b.cpp"}).err, Not(HasSubstr("unsettled")));
    EXPECT_THAT(nicely({"grade"}).err, Not(HasSubstr("interleaved")));
    EXPECT_EQ(desk.rows()["a"]["rank"], 2);
}

TEST_F(Noise, ASpeedIsMeasuredAgainstTheYardstickOfItsOwnDay) {
    desk.write("course.toml", tiny_course("cpu"));
    hand_in("a", "usleep(20000);");
    hand_in("b", "usleep(40000);");
    desk.must({"grade", "a.cpp", "b.cpp"});
    desk.write("course.toml",
               tiny_course("cpu", "efficient = { full_share = 0.001, zero_share = 0.0009 }"));
    ASSERT_EQ(
        desk.run({"sqlite3", "espgrade.db", "UPDATE timings SET speed = 1000 * speed"}).status, 0);
    hand_in("c", "");
    desk.must({"grade", "c.cpp"});
    EXPECT_EQ(desk.rows()["c"]["efficient"], 25);
}

TEST_F(Noise, CommentsAndSpacingBuyNoNewDraw) {
    hand_in("a", "usleep(NICE ? 100000 : 400000);");
    desk.must({"grade", "a.cpp"});
    const Json before = desk.rows()["a"];
    EXPECT_EQ(before["efficient"], 0);
    hand_in("a", "usleep( NICE ? 100000 : 400000 ); /* Once more. */");
    hand_in("copy", "usleep(NICE?100000:400000);");
    nicely({"grade", "a.cpp", "copy.cpp"});
    for (const auto& [student, row] : desk.rows()) {
        EXPECT_EQ(row["total"], before["total"]) << student;
        EXPECT_EQ(row["measured_speed"], before["measured_speed"]);
    }
}

TEST_F(Noise, EqualFilesGetEqualPoints) {
    desk.write("course.toml", tiny_course("cpu", "efficient = { full_speed = 0.025 }"));
    for (const char* student : {"class/a", "class/b", "class/c", "class/d"}) {
        hand_in(student, "timespec t; clock_gettime(0, &t); usleep(6000 + t.tv_nsec % 6000);");
        desk.write(std::string(student) + ".cpp",
                   "#include <time.h>\n" + desk.read(std::string(student) + ".cpp"));
    }
    desk.must({"grade", "class"});
    auto rows = desk.rows();
    for (const char* student : {"b", "c", "d"}) {
        for (const char* field : {"total", "rank", "measured_speed", "provisional"}) {
            EXPECT_EQ(rows[student][field], rows["a"][field]) << student << ' ' << field;
        }
    }
}

TEST_F(Noise, APreviewShowsWhatApplyDoesAndAReportOneSpeed) {
    hand_in("a", "usleep(100000);");
    hand_in("b", "usleep(NICE ? 400000 : 100000);");
    desk.must({"grade", "a.cpp", "b.cpp"});
    const std::string stored = desk.read("espgrade.db");
    const char* loss = "b: efficient 25.0 → 0.0, bonus 20.0 → 0.0";
    EXPECT_THAT(nicely({"regrade", "a"}).out, HasSubstr(loss));
    EXPECT_EQ(desk.read("espgrade.db"), stored);
    EXPECT_THAT(nicely({"regrade", "a", "--apply"}).out, HasSubstr(loss));

    const std::string speed = fmt::format("{:#.3g}", desk.rows()["b"]["speed"].get<double>());
    EXPECT_THAT(desk.must({"report", "b"}).out, HasSubstr("speed       " + speed + " Gevals/s is"));
}

TEST_F(Noise, TheFirstDeviceIsAnnouncedOnce) {
    hand_in("a", "");
    hand_in("b", "usleep(1);");
    EXPECT_THAT(desk.must({"grade", "a.cpp"}).err, HasSubstr("set `device` under [timing]"));
    EXPECT_THAT(desk.must({"grade", "b.cpp"}).err, Not(HasSubstr("[timing]")));
}

} // namespace
} // namespace espgrade::test
