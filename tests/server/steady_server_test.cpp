// No stored result and no state of course.toml ends the server, and its health tells the truth.
#include "harness/course/course_file.hpp"
#include "harness/course/course_template.hpp"
#include "harness/server/live_settings.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

std::string troubles_of(const LiveCourse& course, const std::string& staff) {
    return json_in(course.get("/api/health", staff))["troubles"].dump();
}

TEST(CutOffSettings, AreToldFromAnEdit) {
    const std::string whole = course_template(default_assignment(Track::cuda));
    for (std::size_t length = 0; length <= whole.find("[slurm]"); ++length) {
        ASSERT_TRUE(looks_cut_off(whole.substr(0, length), whole)) << length;
    }
    EXPECT_TRUE(looks_cut_off(replace_all(whole, "UTC", "Europe/Prague").substr(0, 2048), whole));
    EXPECT_TRUE(looks_cut_off("track = 'cpu'\nleave_o", "track = 'cpu'\nleave_out = ['1']\n"));
    EXPECT_FALSE(looks_cut_off(whole, whole + "extra = []\n"));
    EXPECT_FALSE(looks_cut_off(
        whole.substr(0, whole.find("[slurm]")) + whole.substr(whole.find("[limits]")), whole));
    EXPECT_FALSE(looks_cut_off(replace_all(whole, "top = 0", "top = 10"), whole));
    EXPECT_FALSE(looks_cut_off("", ""));
}

TEST(SteadyServer, KeepsItsSettingsWhileCourseTomlIsEmptyOrOdd) {
    const std::string settings = tiny_course("cpu", "publish = { leave_out = ['s1'] }");
    LiveCourse course(settings);
    add_judged(course, "s1", timed_result(course, 1000));
    const std::string staff = course.token_of({"--staff", "t"});
    const std::string token = course.token_of({"s1"});
    course.start();
    std::string deep_key;
    for (int level = 0; level < 400'000; ++level) {
        deep_key += "a.";
    }
    for (const std::string& text : {std::string(), std::string(4096, '\0'), deep_key + "a = 1",
                                    std::string("\xff\xfe\x01")}) {
        course.write("course.toml", text);
        EXPECT_TRUE(eventually([&] {
            return contains(troubles_of(course, staff), "earlier settings stay in force");
        }));
        EXPECT_EQ(json_in(course.get("/api/ranking"))["rows"].size(), 0);
        EXPECT_EQ(course.upload(token, "int x").status, HttpStatus::created);
        course.write("course.toml", settings);
        EXPECT_TRUE(
            eventually([&] { return !contains(troubles_of(course, staff), "earlier settings"); }));
    }
    EXPECT_EQ(course.result_of(course.upload(token, cpu_solution()), token)["verdict"], "accepted");
    EXPECT_EQ(course.query("SELECT count(DISTINCT settings) FROM setups"), "1");
}

TEST(SteadyServer, SaysSoWhenItsResultsCountForNobody) {
    LiveCourse course(tiny_course("cpu"));
    const std::string staff = course.token_of({"--staff", "t"});
    course.start();
    EXPECT_TRUE(eventually(
        [&] { return json_in(course.get("/api/health", staff))["activity"] == "idle"; }));
    EXPECT_THAT(troubles_of(course, staff), testing::Not(HasSubstr("nobody")));
    add_judged(course, "s1", timed_result(course, 1000, "Another processor"));
    EXPECT_TRUE(
        eventually([&] { return contains(troubles_of(course, staff), "count for nobody"); }));
    EXPECT_THAT(troubles_of(course, staff),
                HasSubstr("only results from 'Another processor' earn points"));
    course.stop(SIGTERM);
    course.start();
    EXPECT_TRUE(course.server().says("count for nobody"));
}

TEST(SteadyServer, ShowsEveryPageWhateverAResultHolds) {
    LiveCourse course(tiny_course("cpu"));
    const std::vector<float> odd{INFINITY, NAN, -INFINITY, NAN};
    const std::vector<Slice> slices{{"", 2, odd, odd, odd},
                                    {"", 2, {1, 2, 3, INFINITY}, odd, odd},
                                    {"", 0},
                                    {"", -1},
                                    {"", 9, odd, odd, odd}};
    for (const Slice& slice : slices) {
        Result result = timed_result(course, 1000);
        result.verdict = Verdict::wrong_answer;
        result.timing.clear();
        result.message =
            "kernel.cu:0 kernel.cu:99999999999999999999 \xff" + std::string(300'000, 'a');
        result.feedback.slice = slice;
        add_judged(course, "s" + std::to_string(&slice - slices.data()), result);
    }
    add_judged(course, "s5", timed_result(course, 1000));
    ASSERT_EQ(
        course.run({"sqlite3", "espgrade.db", "UPDATE results SET feedback = '{' WHERE id = 6"})
            .status,
        0);
    course.must({"publish", "site"});
    course.start();
    const std::string staff = course.log_in(course.token_of({"--staff", "t"}));
    for (const std::string student : {"s0", "s1", "s2", "s3", "s4", "s5"}) {
        EXPECT_EQ(course.browse("/student?id=" + student, staff).status, HttpStatus::ok) << student;
        EXPECT_EQ(course.espgrade({"report", student}).status, 0) << student;
    }
    EXPECT_EQ(course.browse("/overview", staff).status, HttpStatus::ok);
}

} // namespace
} // namespace espgrade::test
