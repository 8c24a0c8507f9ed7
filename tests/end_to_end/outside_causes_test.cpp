// A process that is killed from outside, or starved by a neighbour, is run again.
#include "harness/course/course_file.hpp"
#include "harness/grading/job_pool.hpp"
#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(Keepers, ThatDieCostOnlyTheTimingInHand) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const Assignment assignment = read_assignment(desk / "");
    const Platform platform(assignment, {});
    const std::vector<Job> jobs(3, {{{"kernel.cpp", cpu_solution("usleep(20000);")}}});
    std::vector<Verdict> verdicts;
    run_jobs(std::make_shared<Grader>(platform, assignment), jobs, 3,
             [&](std::size_t, const Facts& facts) {
                 if (const pid_t keeper = descendant_named(getpid(), "keeper");
                     keeper != 0 && verdicts.empty()) {
                     kill(keeper, SIGKILL);
                 }
                 verdicts.push_back(facts.result.verdict);
             });
    EXPECT_THAT(verdicts,
                testing::ElementsAre(Verdict::accepted,
                                     testing::AnyOf(Verdict::machine_error, Verdict::accepted),
                                     Verdict::accepted));
}

class OutsideCauses : public testing::Test {
protected:
    OutsideCauses() { desk.write("course.toml", tiny_course("cpu")); }

    /// Grades it, and sends the signal to the first so many of its processes with that name.
    [[nodiscard]] Output grade_and_kill(const Words& arguments, const std::string& name, int signal,
                                        std::size_t times) const {
        Child grader(Words{espgrade_program(), "grade"} + arguments, desk / "");
        std::set<pid_t> killed;
        while (grader.is_running() && killed.size() < times) {
            if (const pid_t victim = descendant_named(grader.id(), name); victim != 0) {
                kill(victim, signal);
                killed.insert(victim);
            }
        }
        EXPECT_FALSE(killed.empty());
        return grader.wait();
    }

    /// It is called "victim" once it has reached the case of this size.
    void hand_in_victim(int size) const {
        desk.write("a.cpp",
                   cpu_solution(fmt::format(R"(static bool named; if (size == {} && !named) {{
            named = true; prctl(PR_SET_NAME, "victim"); usleep(700000); }})",
                                            size),
                                "#include <sys/prctl.h>"));
    }

    Desk desk;
};

TEST_F(OutsideCauses, AKilledWorkerIsTriedAgain) {
    for (const auto& [size, signal] : {std::pair(9, SIGKILL), {9, SIGTERM}, {16, SIGKILL}}) {
        fs::remove(desk / "espgrade.db");
        hand_in_victim(size);
        EXPECT_EQ(grade_and_kill({"a.cpp"}, "victim", signal, 1).status, 0);
        EXPECT_EQ(desk.rows()["a"]["rank"], 1) << size << ' ' << signal;
    }
}

TEST_F(OutsideCauses, AKilledEmulatorIsTriedAgain) {
    desk.write("course.toml", tiny_course("cuda"));
    desk.write("a.cu",
               "#include <sys/prctl.h>\n#include <unistd.h>\n"
               "int start = prctl(PR_SET_NAME, \"victim\") + usleep(700000);\n" +
                   read_file(data_folder() / "submissions/cuda/one-point-a-thread.cu", mebibyte));
    EXPECT_EQ(grade_and_kill({"a.cu", "--emulate"}, "victim", SIGKILL, 1).status, 0);
    EXPECT_EQ(desk.rows()["a"]["verdict"], "accepted");
}

TEST_F(OutsideCauses, AWorkerThatIsKilledEveryTimeStaysUnjudged) {
    hand_in_victim(9);
    EXPECT_EQ(grade_and_kill({"a.cpp"}, "victim", SIGKILL, 99).status, 3);
    EXPECT_EQ(desk.rows()["a"]["verdict"], "machine_error");
    desk.must({"grade"});
    EXPECT_EQ(desk.rows()["a"]["verdict"], "accepted");
}

TEST_F(OutsideCauses, AKilledCompilerIsTriedAgain) {
    desk.write("a.cpp", cpu_solution("", "#include <regex>"));
    EXPECT_EQ(grade_and_kill({"a.cpp"}, "cc1plus", SIGKILL, 1).status, 0);
    EXPECT_EQ(desk.rows()["a"]["verdict"], "accepted");
}

TEST_F(OutsideCauses, CodeThatAlwaysKillsItselfFails) {
    desk.write("class/a.cpp", cpu_solution("raise(SIGKILL);", "#include <signal.h>"));
    desk.write("class/b.cpp", cpu_solution("kill(getpid(), SIGKILL);", "#include <signal.h>"));
    desk.write("class/c.cpp", cpu_solution("raise(SIGTERM);", "#include <signal.h>"));
    desk.write("class/d.cpp", cpu_solution("rlimit none{}; setrlimit(RLIMIT_CPU, &none);"
                                           "for (volatile int i = 0; i < 9e7; i = i + 1); abort();",
                                           "#include <sys/resource.h>"));
    desk.must({"grade", "class"});
    for (const auto& [student, row] : desk.rows()) {
        EXPECT_EQ(row["verdict"], "runtime_error") << student;
    }
    EXPECT_THAT(desk.must({"report", "a"}).out, HasSubstr("killed itself"));
}

TEST_F(OutsideCauses, AFailedAllocationAmongOthersGetsARunAlone) {
    desk.write("course.toml", tiny_course("cuda"));
    desk.write("class/greedy.cu", "void coulomb(const sAtom*, int, float, int, float*) {"
                                  "char* p = nullptr; cudaMalloc(&p, size_t{1} << 50); }");
    desk.write("class/wrong.cu", "void coulomb(const sAtom*, int, float, int, float*) {}");
    EXPECT_THAT(desk.must({"grade", "class", "--emulate"}).err,
                testing::AllOf(HasSubstr("running greedy again, alone"),
                               testing::Not(HasSubstr("running wrong again"))));
    EXPECT_EQ(desk.rows()["greedy"]["verdict"], "runtime_error");
}

} // namespace
} // namespace espgrade::test
