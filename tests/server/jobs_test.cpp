// Each job ends by itself, whatever its neighbours in the queue do.
#include "tests/support/live_course.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

std::string state_of(const LiveCourse& course, int receipt) {
    return course.query(fmt::format("SELECT state FROM jobs WHERE receipt = {}", receipt));
}

TEST(LiveJobs, AnEndlessLoopHoldsUpNobodyElse) {
    LiveCourse course(tiny_course("cpu", "limits = { small_case_seconds = 19 }"));
    course.start({"--jobs", "2"});
    const std::string token = course.token_of({"s2"});
    std::ignore = course.upload(course.token_of({"s1"}), cpu_solution("sleep(20);"));
    ASSERT_TRUE(eventually([&] { return state_of(course, 1) == "running"; }));
    for (const char* target : {"/api/submissions", "/api/trials"}) {
        EXPECT_EQ(course.result_of(course.upload(token, "broken", target), token)["verdict"],
                  "compile_error");
    }
    EXPECT_EQ(state_of(course, 1), "running");
}

TEST(LiveJobs, ACommandGetsItsTurnThoughHandInsKeepComing) {
    LiveCourse course(tiny_course("cpu", "serve = { hand_ins_per_day = 100000 }"));
    course.start({"--jobs", "2"});
    for (const char* student : {"s1", "s2"}) {
        const std::string token = course.token_of({student});
        for (int i = 0; i < 30; ++i) {
            std::ignore = course.upload(token, cpu_solution(fmt::format("n -= {};", i + 1)));
        }
    }
    ASSERT_TRUE(eventually([&] { return course.query("SELECT count(*) FROM results") != "0"; }));
    course.must({"override", "s1", "working", "1", "--reason", "x"});
    EXPECT_NE(course.query("SELECT count(*) FROM jobs"), "0");
}

TEST(LiveJobs, ThatAKilledGradeLeftRunningAreTakenOver) {
    LiveCourse course(tiny_course("cpu", "serve = { idle_seconds = 3600 }"));
    course.start();
    ASSERT_TRUE(course.server().says("Grading on"));
    course.write("a.cpp", cpu_solution("usleep(200000);"));
    Child grader({espgrade_program(), "grade", "a.cpp"}, course / "");
    ASSERT_TRUE(
        eventually([&] { return course.query("SELECT max(state) FROM jobs") == "running"; }));
    kill(grader.id(), SIGKILL);
    EXPECT_TRUE(
        eventually([&] { return course.query("SELECT max(verdict) FROM results") == "accepted"; }));
}

TEST(LiveJobs, OutlastAMomentWithoutTheSettings) {
    LiveCourse course(tiny_course("cpu"));
    course.start();
    const std::string token = course.token_of({"s1"});
    const HttpResponse receipt = course.upload(token, cpu_solution("usleep(200000);"));
    ASSERT_TRUE(eventually([&] { return state_of(course, 1) == "running"; }));
    fs::remove(course / "course.toml");
    ASSERT_TRUE(course.server().says("Judging is paused"));
    EXPECT_EQ(course.result_of(receipt, token)["verdict"], "accepted");
}

TEST(LiveJobs, ATrialCostsTheSettlingOfRanksNoRound) {
    LiveCourse course(replace_all(tiny_course("cpu", "serve = { idle_seconds = 0 }"),
                                  "processes = 1", "processes = 6"));
    course.start();
    const std::string token = course.token_of({"s1"});
    std::ignore = course.upload(token, cpu_solution("usleep(100000);"));
    const std::string first_calls =
        "SELECT count(DISTINCT seconds) FROM samples JOIN timings ON id = timing "
        "WHERE result IS NOT NULL AND position = 0";
    // One is from the first timing, and one from the first round.
    ASSERT_TRUE(eventually([&] { return course.query(first_calls) == "2"; }));
    EXPECT_EQ(
        course.result_of(course.upload(token, cpu_solution(), "/api/trials"), token)["verdict"],
        "accepted");
    ASSERT_TRUE(eventually(
        [&] { return course.query("SELECT count(*) FROM series WHERE interleaved") == "1"; }));
    EXPECT_EQ(course.query(first_calls), "2");
}

TEST(LiveJobs, ALaterHandInMeetsOtherTimedInputsThoughTheServerStaysBusy) {
    LiveCourse course(tiny_course("cpu", "serve = { idle_seconds = 3600 }"));
    course.start({"--jobs", "2"});
    const std::string token = course.token_of({"s1"});
    // One student's uploads run one after the other, and the trials keep the server from resting.
    for (const char* student : {"s2", "s3", "s4"}) {
        std::ignore = course.upload(course.token_of({student}), cpu_solution("usleep(100000);"),
                                    "/api/trials");
    }
    for (const int pause : {10000, 10001}) {
        std::ignore = course.upload(
            token, cpu_solution(fmt::format(
                       R"(usleep({}); if (size == 16) printf("%a ", atoms[1].x);)", pause)));
    }
    ASSERT_TRUE(eventually([&] { return course.query("SELECT count(*) FROM results") == "2"; }));
    EXPECT_EQ(course.query("SELECT count(DISTINCT substr(feedback ->> 'program_output', 1, 12)) "
                           "FROM results WHERE verdict = 'accepted'"),
              "2");
}

} // namespace
} // namespace espgrade::test
