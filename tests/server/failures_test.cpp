// What the server keeps when it, its disk or its machine fails.
#include "harness/support/digest.hpp"
#include "tests/support/damage.hpp"
#include "tests/support/live_course.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

pid_t queue_process_of(const LiveCourse& course) {
    const std::string id = std::to_string(course.server().id());
    const std::string children =
        course.run({"sh", "-c", "grep -ls '^PPid:.'$0'$' /proc/[0-9]*/status", id}).out;
    return std::stoi(first_group(children, R"(/proc/(\d+))"));
}

TEST(LiveFailures, KillsLoseNoHandInAndJudgeNoneTwice) {
    LiveCourse course(
        tiny_course("cpu", "serve = { hand_ins_per_day = 100000, idle_seconds = 3600 }"));
    const Words tokens{course.token_of({"s0"}), course.token_of({"s1"}), course.token_of({"s2"})};
    Random random(fresh_seed());
    std::map<std::string, std::string> acknowledged;
    for (int round = fuzz_rounds(15); round > 0; --round) {
        course.start({}, {"setsid"});
        // The judging is in the server's process group, and a power cut would end both at once.
        const pid_t victim = round % 4 < 2 ? course.server().id() : -course.server().id();
        // Half of the kills meet a stream of hand-ins, and the rest meet their judging.
        const bool is_rush = round % 2 == 0;
        const Seconds life(static_cast<double>(random.below(is_rush ? 60 : 2500)) / 1000);
        std::jthread killer([&] {
            std::this_thread::sleep_for(life);
            kill(victim, SIGKILL);
        });
        try {
            do {
                // Only the first of a round is new work, so that the queue keeps up.
                const std::string source =
                    cpu_solution(fmt::format("n -= {}; // {}", round % 3 == 0 ? 1 : 0, round));
                const HttpResponse response =
                    course.upload(tokens[static_cast<std::size_t>(round) % 3], source);
                ASSERT_EQ(response.status, HttpStatus::created) << *response.body;
                ASSERT_TRUE(
                    acknowledged.try_emplace(json_in(response)["id"].dump(), source).second);
            } while (is_rush);
        } catch (const MachineError& error) {
            EXPECT_THAT(error.what(), HasSubstr("no answer"));
        }
        killer.join();
        course.stop(SIGKILL);
    }
    course.start();
    for (std::string open;
         (open = course.query("SELECT count(*) FROM receipts WHERE state != 'done'")) != "0";) {
        ASSERT_TRUE(eventually([&] {
            return course.query("SELECT count(*) FROM receipts WHERE state != 'done'") != open;
        }));
    }
    EXPECT_GT(acknowledged.size(), 5);
    for (const auto& [id, source] : acknowledged) {
        EXPECT_EQ(
            course.query("SELECT text FROM receipts JOIN source_files USING (submission) JOIN "
                         "hand_in_times USING (submission, submitted_at) WHERE receipts.id = " +
                         id),
            source);
    }
    EXPECT_EQ(course.query("SELECT count(*) FROM submissions WHERE (SELECT count(*) FROM results "
                           "WHERE submission = submissions.id) != 1"),
              "0");
    EXPECT_EQ(
        course.query("SELECT count(*) FROM results JOIN source_files USING (submission) "
                     "WHERE verdict != iif(instr(text, 'n -= 1'), 'wrong_answer', 'accepted')"),
        "0");
    EXPECT_EQ(course.query("PRAGMA integrity_check"), "ok");
    RecordProperty("acknowledged", static_cast<int>(acknowledged.size()));
    RecordProperty("judged", course.query("SELECT count(*) FROM results"));
}

TEST(LiveFailures, AFullDiskGivesNoReceipt) {
    LiveCourse course(tiny_course("cpu"));
    const std::string token = course.token_of({"s1"});
    course.start();
    ASSERT_TRUE(course.server().says("Grading on"));
    rlimit limit{fs::file_size(course / "espgrade.db"), RLIM_INFINITY};
    ASSERT_EQ(prlimit(course.server().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
    const std::string source = cpu_solution("// " + std::string(20'000, 'x'));
    for (const char* target : {"/api/submissions", "/api/trials"}) {
        const HttpResponse response = course.upload(token, source, target);
        EXPECT_EQ(response.status, HttpStatus::unavailable);
        EXPECT_THAT(json_in(response)["error"], HasSubstr("Nothing was stored"));
    }
    EXPECT_EQ(course.get("/api/ranking").status, HttpStatus::ok);
    EXPECT_EQ(
        course.query("SELECT (SELECT count(*) FROM receipts) + (SELECT count(*) FROM submissions)"),
        "0");

    limit.rlim_cur = RLIM_INFINITY;
    prlimit(course.server().id(), RLIMIT_FSIZE, &limit, nullptr);
    EXPECT_EQ(course.upload(token, source).status, HttpStatus::created);
}

TEST(LiveFailures, ACrashOfTheJudgingIsTriedAgain) {
    LiveCourse course(tiny_course("cpu"));
    const std::string token = course.token_of({"s1"});
    course.start();
    const HttpResponse receipt = course.upload(token, cpu_solution("usleep(100000);"));
    ASSERT_TRUE(
        eventually([&] { return course.query("SELECT state FROM receipts") == "running"; }));
    const pid_t judging = queue_process_of(course);
    ASSERT_GT(judging, 0);
    kill(judging, SIGKILL);
    EXPECT_EQ(course.result_of(receipt, token)["verdict"], "accepted");
    EXPECT_EQ(
        json_in(course.get("/api/health", course.token_of({"--staff", "teacher"})))["crashes"], 1);
    EXPECT_EQ(json_in(course.get("/api/status", token))["hand_ins_left"], 29);
}

TEST(LiveFailures, HandInsWaitForAMachineThatCannotJudge) {
    LiveCourse course(tiny_course("cpu"));
    const std::string token = course.token_of({"s1"});
    course.start({}, {"env", "PATH=/nonexistent"});
    const HttpResponse receipt = course.upload(token, cpu_solution());
    EXPECT_TRUE(eventually(
        [&] { return json_in(course.get("/api/submissions/1", token))["stalled"] == true; }));
    EXPECT_EQ(
        json_in(course.get("/api/health", course.token_of({"--staff", "teacher"})))["healthy"],
        false);
    course.stop(SIGTERM);
    course.start();
    EXPECT_EQ(course.result_of(receipt, token)["verdict"], "accepted");
}

} // namespace
} // namespace espgrade::test
