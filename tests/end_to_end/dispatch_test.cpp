#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(Bundles, TakeWorkToASecondMachineAndBack) {
    const Desk home;
    const Desk away;
    home.write(
        "course.toml",
        tiny_course(
            "cpu",
            "efficient = { full_speed = 0.001 }\nmachines = [{ name = 'a', device = 'THREADS=1' },"
            "{ name = 'b', device = 'THREADS=2', full_speed = 1000 }]"));
    home.write("class/right.cpp", cpu_solution());
    home.write("class/wrong.cpp", cpu_solution("--n;"));
    ASSERT_EQ(home.run({"env", "OMP_NUM_THREADS=1", espgrade_program(), "grade", "class"}).status,
              0);
    EXPECT_EQ(home.rows()["right"]["provisional"], true);
    EXPECT_EQ(home.rows()["right"].at("bonus"), nullptr);

    home.must({"pack", "--machine", "b", "--output", away / "job.json"});
    ASSERT_EQ(away.run({"env", "OMP_NUM_THREADS=2", espgrade_program(), "work", "job.json",
                        "--output", "result.json"})
                  .status,
              0);
    home.must({"import", away / "result.json"});
    const std::string stored = home.read("espgrade.db");
    EXPECT_THAT(home.must({"import", away / "result.json"}).err, HasSubstr("imported before"));
    EXPECT_EQ(home.read("espgrade.db"), stored);

    const Json row = home.rows()["right"];
    EXPECT_EQ(row["provisional"], false);
    EXPECT_EQ(row["efficient"], 0);
    EXPECT_EQ(home.rows({"--device", "a"})["right"]["efficient"], 25);
    EXPECT_DOUBLE_EQ(row["speed"],
                     home.rows({"--device", "a"})["right"]["speed"].get<double>() +
                         home.rows({"--device", "b"})["right"]["speed"].get<double>());
    EXPECT_THAT(home.must({"pack", "--machine", "b", "--output", "more.json"}).err,
                HasSubstr("Nothing is left"));

    Json slower = Json::parse(away.read("result.json"));
    slower["name"] = "from a slower node";
    slower["yardstick"] =
        Json::parse(R"([[{"case": "timed", "evaluations": 1, "process": 0, "seconds": 1}]])");
    home.write("slower.json", slower.dump());
    home.write("course.toml", replace_all(home.read("course.toml"), "drift = 1000", "drift = 0.5"));
    EXPECT_THAT(home.espgrade({"import", "slower.json"}).err,
                HasSubstr("% off its usual speed in this course"));
    EXPECT_EQ(home.rows()["right"], row);

    away.must({"init", "other"});
    EXPECT_THAT(away.espgrade({"import", "result.json", "--course", "other"}).err,
                HasSubstr("another course's"));
}

TEST(Bundles, AreSharedOutAmongLocalCards) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const Course course = read_course(desk / "");
    Store store(desk / database_file_name);
    for (const std::string student : {"a", "b", "c", "d"}) {
        desk.write(student + ".cpp", cpu_solution(R"(puts(getenv("CUDA_VISIBLE_DEVICES"));)"));
        store.add_submissions(
            {make_submission(student, read_sources(desk / (student + ".cpp")), 0)});
    }
    const fs::path folder = desk / "";
    const Platform first(course.chosen(""), {.card = "GPU-one"});
    const auto runner = local_runner({folder, course, course.chosen(""), store}, first, {"GPU-two"},
                                     {{}, [](std::string_view) {}});
    judge_all(*runner, store, store.history().submissions, 4);
    EXPECT_THAT(desk.must({"report", "a"}).out,
                testing::AllOf(HasSubstr("accepted"), HasSubstr("GPU-one")));
    EXPECT_THAT(desk.must({"report", "d"}).out,
                testing::AllOf(HasSubstr("accepted"), HasSubstr("GPU-two")));
    EXPECT_FALSE(fs::exists(folder / "espgrade-tasks"));
}

class Slurm : public testing::Test {
protected:
    void SetUp() override {
        if (!find_program("slurmctld", {"/usr/sbin"}) || !find_program("ip", {"/usr/sbin"}) ||
            desk.run({"unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", "true"})
                    .status != 0) {
            GTEST_SKIP() << "Slurm, or the right to make namespaces, is missing";
        }
        desk.write("course.toml", tiny_course("cpu", cluster));
        for (int i = 0; i < 3; ++i) {
            desk.write(fmt::format("class/s{}.cpp", i),
                       cpu_solution(fmt::format("usleep({});", 20000 + 100000 * i)));
        }
    }

    /// In `script`, $0 is espgrade, and `started` waits until task 0 is at work.
    [[nodiscard]] Output on_cluster(const std::string& script) const {
        return desk.run({"sh", data_folder() / "tests/cluster/with-slurm.sh", "timeout", "240",
                         "sh", "-c",
                         "started() { until grep -qs Grading espgrade-tasks/log-0.txt; do sleep "
                         "0.05; done; }\n" +
                             script,
                         espgrade_program()});
    }

    static constexpr const char* cluster =
        "slurm = { partition = 'course', cores = 1, submissions_per_task = 1 }";
    Desk desk;
};

TEST_F(Slurm, GradesAClassAndTriesAKilledTaskAgain) {
    const Output output = on_cluster(R"sh("$0" grade class --slurm & grader=$!
        started; scancel --batch --signal=KILL "$(cat espgrade-tasks/job)_0"; wait $grader)sh");
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.err, HasSubstr("sent 3 submissions in 2 tasks")); // The cluster's limit.
    EXPECT_THAT(output.err, HasSubstr("task 0 ended without a result"));
    EXPECT_EQ(desk.query("SELECT count(*) FROM results WHERE verdict = 'machine_error'"), "2")
        << output.err << desk.query("SELECT group_concat(message) FROM results");
    EXPECT_EQ(desk.query("SELECT message FROM results WHERE verdict = 'machine_error'"),
              "Not judged: its job on the cluster ended without a result.");
    EXPECT_EQ(desk.query("SELECT count(*) FROM series WHERE interleaved"), "1");
    EXPECT_EQ(desk.rows()["s2"]["rank"], 3);
}

TEST_F(Slurm, CollectsAfterALostConnectionUnderEmulation) {
    desk.write("course.toml", tiny_course("cuda", cluster));
    const Output output = on_cluster(fmt::format(
        R"sh("$0" grade '{}/one-point-a-thread.cu' '{}/swapped-axes.cu' --slurm --emulate & grader=$!
        started; kill -HUP $grader; wait $grader; "$0" grade --slurm --emulate)sh",
        (data_folder() / "submissions/cuda").string(),
        (data_folder() / "submissions/cuda").string()));
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.err, HasSubstr("collecting the tasks of an earlier run"));
    EXPECT_EQ(
        desk.query(
            "SELECT group_concat(verdict) FROM (SELECT verdict FROM results ORDER BY submission)"),
        "accepted,wrong_answer");
}

TEST_F(Slurm, JudgesWhatTheServerIsHanded) {
    desk.write("wrong.cpp", cpu_solution("puts(\"output\"); --n;", "#include <cstdio>"));
    const Output output = on_cluster(R"sh("$0" serve --slurm 2>served & server=$!
        export ESPGRADE_SERVER=http://127.0.0.1:8080 ESPGRADE_TOKEN=$("$0" token s1)
        until grep -qs Serving served; do sleep 0.05; done
        "$0" submit wrong.cpp; echo "status $?"; "$0" check --remote class/s0.cpp; echo "status $?"
        kill $server; wait $server; cat served >&2)sh");
    EXPECT_THAT(output.out,
                testing::ContainsRegex(
                    "wrong_answer.*[|] output.*status 1.*accepted.*of the yardstick.*status 0"))
        << output.err;
    EXPECT_EQ(desk.query("SELECT group_concat(verdict) FROM results"), "wrong_answer");
    EXPECT_FALSE(fs::exists(desk / "espgrade-trials"));
}

TEST_F(Slurm, CancelsItsTasksWhenInterrupted) {
    const Output output = on_cluster(R"sh("$0" grade class --slurm & grader=$!
        started; kill -INT $grader; wait $grader; echo "status $?"
        while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done; scontrol show job)sh");
    EXPECT_THAT(output.out,
                testing::AllOf(HasSubstr("status 130"), HasSubstr("JobState=CANCELLED")));
}

} // namespace
} // namespace espgrade::test
