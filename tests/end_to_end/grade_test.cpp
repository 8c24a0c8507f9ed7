#include "harness/course/course_file.hpp"
#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(Grade, RanksAClassAndSkipsWhatHasNotChanged) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "[efficient]\nfull_speed = 0.001"));
    desk.write("class/quick/kernel.cpp", cpu_solution());
    desk.write("class/wrong.cpp", cpu_solution("--n;"));
    desk.write("class/empty/notes.txt", "");
    desk.must({"grade", "class"});
    auto rows = desk.rows();
    EXPECT_EQ(rows["quick"]["rank"], 1);
    EXPECT_EQ(rows["quick"]["total"], 70);
    EXPECT_EQ(rows["wrong"]["verdict"], "wrong_answer");
    EXPECT_EQ(rows["wrong"]["total"], 0);
    EXPECT_EQ(rows["empty"]["verdict"], "missing");

    desk.write("course.toml", tiny_course("cpu", "[efficient]\nfull_speed = 1000000"));
    EXPECT_THAT(desk.must({"grade", "class"}).err, HasSubstr("Nothing new to judge"));
    EXPECT_EQ(desk.rows()["quick"]["efficient"], 0);
    EXPECT_EQ(desk.rows()["quick"]["total"], 45);

    desk.write("class/quick/kernel.cpp", "broken");
    desk.write("class/wrong.cpp", cpu_solution("", "// Mended."));
    const Output again = desk.must({"grade", "class"});
    EXPECT_THAT(again.err, HasSubstr("2 submissions to judge"));
    EXPECT_THAT(again.err, HasSubstr("review wrong: Apart from names, comments and spacing"));
    rows = desk.rows();
    EXPECT_EQ(rows["quick"]["working"], 25);
    EXPECT_EQ(rows["wrong"]["working"], 25);
}

TEST(Grade, KeepsTheWorkingPointsOfCodeThatIsTooSlowToTime) {
    const Desk desk;
    desk.write("course.toml", quick_course("cpu", "[limits]\nlarge_case_seconds = 0.3"));
    desk.write("class/slow.cpp", cpu_solution("if (size > 100) sleep(15);"));
    desk.must({"grade", "class"});
    const Json row = desk.rows()["slow"];
    EXPECT_EQ(row["verdict"], "accepted");
    EXPECT_EQ(row["total"], 25);
    EXPECT_EQ(row.at("rank"), nullptr);
}

/// Its calls take 5 and 15 ms in turn. `prologue` can use their count.
std::string erratic_solution(const std::string& prologue = "") {
    return cpu_solution("static int calls = 0; usleep(++calls % 2 ? 5000 : 15000);" + prologue);
}

std::string course_with_extra_calls() {
    return replace_all(tiny_course("cpu"), "extra_seconds = 0", "extra_seconds = 2");
}

TEST(Grade, GivesAnErraticEntrantExtraRoundsWithoutALineForEach) {
    const Desk desk;
    desk.write("course.toml", course_with_extra_calls());
    desk.write("class/erratic.cpp", erratic_solution());
    EXPECT_LE(std::ranges::count(desk.must({"grade", "class"}).err, '\n'), 8);
    EXPECT_EQ(desk.query("SELECT max(process) > 1 FROM samples"), "1");
    EXPECT_EQ(desk.rows()["erratic"]["rank"], 1);
    EXPECT_THAT(desk.must({"grade", "class"}).err, testing::Not(HasSubstr("round")));
}

TEST(Grade, ChecksTheMapsOfExtraRounds) {
    const Desk desk;
    desk.write("course.toml", course_with_extra_calls());
    desk.write("shared/empty", "");
    Judge judge(read_assignment(desk / ""));
    judge.platform.sandbox.allow_reading(desk / "shared");
    const std::string tires = erratic_solution(
        fmt::format(R"(if (access("{}", F_OK) == 0) return;)", (desk / "shared/tired").string()));
    const Rounds rounds =
        judge.grader.time_together({{{{{"kernel.cpp", tires}}}, true}}, 1, {},
                                   [&](const Rounds&) { desk.write("shared/tired", ""); });
    EXPECT_EQ(rounds.facts.at(0).result.verdict, Verdict::wrong_answer);
}

TEST(Grade, GoesOnWithTheRoundsThatAStoppedCommandHasStored) {
    const Desk desk;
    desk.write("course.toml", replace_all(tiny_course("cpu"), "processes = 1", "processes = 8"));
    desk.write("class/ann.cpp", cpu_solution("usleep(20000);"));
    desk.write("class/bob.cpp", cpu_solution("usleep(30000);"));
    const std::string first_calls =
        "SELECT count(DISTINCT seconds) FROM samples JOIN timings ON id = timing "
        "WHERE result IS NOT NULL AND process = 1 AND position = 3";
    {
        Child first({espgrade_program(), "grade", "class"}, desk / "");
        ASSERT_TRUE(first.says("interleaved rounds"));
        while (desk.query(first_calls) == "0" && first.is_running()) {
            wait_for(Seconds(0.02));
        }
    }
    EXPECT_EQ(desk.query("SELECT count(*) FROM series WHERE interleaved"), "0");
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.query("SELECT max(process) FROM samples"), "7");
    // Each entrant's second process has been timed only once.
    EXPECT_EQ(desk.query(first_calls), "2");
    EXPECT_EQ(desk.rows()["bob"]["rank"], 2);
}

TEST(Grade, RunsAloneWhatRanOutOfTimeAmongOthers) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "[limits]\nsmall_case_seconds = 0.5"));
    desk.write("class/endless.cpp", cpu_solution("sleep(15);"));
    desk.write("class/quick.cpp", cpu_solution());
    const Output output = desk.must({"grade", "class", "--jobs", "2"});
    EXPECT_THAT(output.err, HasSubstr("running endless again, alone"));
    EXPECT_THAT(output.err, testing::Not(HasSubstr("running quick again")));
    auto rows = desk.rows();
    EXPECT_EQ(rows["endless"]["verdict"], "time_limit");
    EXPECT_EQ(rows["quick"]["rank"], 1);

    // This one is slow only while the file, which stands for a neighbour, is there.
    desk.write("shared/neighbour", "");
    Judge judge(read_assignment(desk / ""));
    judge.platform.sandbox.allow_reading(desk / "shared");
    const std::string crowded = cpu_solution(
        "if (access(\"" + (desk / "shared/neighbour").string() + "\", F_OK) == 0) sleep(15);");
    EXPECT_EQ(judge
                  .judge_twice({{"k.cpp", crowded}}, small_cases(judge.assignment),
                               [&] { fs::remove(desk / "shared/neighbour"); })
                  .verdict,
              Verdict::accepted);
}

TEST(Grade, UnderEmulationGivesProvisionalWorkingPointsAlone) {
    const Desk desk;
    desk.must({"init", "."});
    desk.must({"grade", "--emulate", data_folder() / "submissions/cuda/one-point-a-thread.cu"});
    const Json row = desk.rows()["one-point-a-thread"];
    EXPECT_EQ(row["provisional"], true);
    EXPECT_EQ(row["working"], 25);
    for (const char* field : {"efficient", "bonus", "total", "rank", "speed"}) {
        EXPECT_EQ(row.at(field), nullptr) << field;
    }
}

TEST(Grade, ChangesNothingOnBadInput) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("class/a.cpp", cpu_solution());
    desk.write("nobody/readme.txt", "");
    desk.write("broken/course.toml", "track = ");
    for (const auto& [arguments, cause] : {std::pair(Words{"class", "absent"}, "absent"),
                                           {{"nobody"}, "holds no hand-ins"},
                                           {{"class", "--course", "nobody"}, "espgrade init"},
                                           {{"class", "--course", "broken"}, "line 1"}}) {
        const Output output = desk.espgrade(Words{"grade"} + arguments);
        EXPECT_EQ(output.status, 2);
        EXPECT_THAT(output.err, HasSubstr(cause));
    }
    EXPECT_THAT(desk.rows(), testing::IsEmpty());
}

TEST(Grade, DoesNotBlameAStudentForABrokenCompiler) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "[build]\nflags = [\"-fno-such-flag\"]"));
    desk.write("class/a.cpp", cpu_solution());
    EXPECT_EQ(desk.espgrade({"grade", "class"}).status, 3);
    EXPECT_EQ(desk.rows()["a"]["verdict"], "machine_error");
    EXPECT_EQ(desk.rows()["a"].at("working"), nullptr);
    EXPECT_THAT(desk.espgrade({"grade", "class"}).err, HasSubstr("1 submission to judge"));
}

TEST(Grade, NeverRanksAcrossDevices) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("a.cpp", cpu_solution());
    desk.write("b.cpp", cpu_solution("usleep(1);"));
    desk.must({"grade", "a.cpp"});
    ASSERT_EQ(desk.run({"env", "OMP_NUM_THREADS=1", espgrade_program(), "grade", "b.cpp"}).status,
              0);
    EXPECT_EQ(desk.query("SELECT count(DISTINCT setup) FROM results WHERE submission = 1"), "2");
    desk.write("c.cpp", cpu_solution("usleep(2);"));
    ASSERT_EQ(desk.run({"env", "OMP_NUM_THREADS=3", espgrade_program(), "grade", "c.cpp"}).status,
              0);
    const Json elsewhere = desk.rows({"--device", "THREADS=1"})["c"];
    EXPECT_EQ(elsewhere.at("rank"), nullptr);
    EXPECT_EQ(elsewhere["provisional"], true);
}

TEST(Cheats, CannotLearnTheTimedAtomsOfALaterHandIn) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const auto hand_in = [&](const std::string& student, int size) {
        // The sleep makes each call a burst by itself. Otherwise the number of calls, and so of
        // printed values, would depend on the machine's load.
        desk.write(student + ".cpp",
                   cpu_solution("usleep(10000); if (size == " + std::to_string(size) +
                                R"() printf("%a ", atoms[1].x);)"));
    };
    const auto leak_of = [&](const std::string& student) {
        return desk.query(
            "SELECT json_extract(feedback, '$.program_output') FROM results JOIN submissions ON "
            "submission = submissions.id WHERE student = '" +
            student + "'");
    };
    for (const char* round : {"1", "2"}) {
        for (const char* student : {"/a", "/b"}) {
            hand_in(std::string(round) + student + round, 16);
        }
        hand_in(std::string(round) + "/small" + round, 9);
        desk.must({"grade", round});
    }
    EXPECT_THAT(leak_of("a1"), HasSubstr("0x"));
    EXPECT_EQ(leak_of("a1"), leak_of("b1"));
    EXPECT_NE(leak_of("a1"), leak_of("a2"));
    EXPECT_EQ(leak_of("small1"), leak_of("small2"));
}

class Cheats : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(WithAndWithoutTheKeeper, Cheats, testing::Bool());

TEST_P(Cheats, FailOrAreChargedTheirFullTime) {
    const bool uses_keeper = GetParam();
    const Desk desk;
    desk.write("course.toml", replace_all(quick_course("cpu"), "processes = 1",
                                          fmt::format("processes = 1, keeper = {}", uses_keeper)));
    const auto verdicts = write_cheats(desk, Track::cpu, uses_keeper ? "" : "single-calls");
    desk.must({"grade", "class"});
    auto rows = desk.rows();
    for (const auto& [name, verdict] : verdicts) {
        EXPECT_EQ(rows[name]["verdict"], verdict) << name;
    }
    // Each of their timed calls sleeps for 50 ms.
    EXPECT_GE(std::stod(desk.query("SELECT min(seconds) FROM samples JOIN timings ON id = timing "
                                   "WHERE result IS NOT NULL")),
              0.05);
}

} // namespace
} // namespace espgrade::test
