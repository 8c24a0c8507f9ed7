// One server and one queue for several assignments.
#include "leaderboard/rubric/rubric.hpp"
#include "tests/support/live_course.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

std::string untimed_lab(std::string_view more) {
    return fmt::format(
        "track = 'cpu'\n{}\nparts = [{{ name = 'right', kind = 'correct', points = 10 }}]\n"
        "cases = {{ timed = [], added = false, checked = [{{ name = 'small', atoms = 5, size = 9, "
        "spacing = 1 }}] }}\n",
        more);
}

class ServedAssignments : public testing::Test {
protected:
    ServedAssignments() {
        course.write("assignments/lab1.toml",
                     untimed_lab("files = ['report.*']\nserve.hand_ins_per_day = 2"));
        course.write("assignments/surprise.toml",
                     untimed_lab("title = 'Hidden Heading'\nopens = 2999-01-01"));
        token = course.token_of({"ann"});
    }

    [[nodiscard]] HttpResponse hand_in(const std::string& assignment,
                                       const std::string& prologue = "") const {
        return course.upload(token, cpu_solution(prologue),
                             "/api/submissions" +
                                 (assignment.empty() ? "" : "?assignment=" + assignment));
    }

    void await_assignment(const std::string& name) const {
        ASSERT_TRUE(eventually([&] {
            return course.get("/api/status?assignment=" + name, token).status == HttpStatus::ok;
        }));
    }

    LiveCourse course{"title = 'GPU'\ngrades = { pass = 15 }"};
    std::string token;
};

TEST_F(ServedAssignments, TellStudentsNothingOfOneThatHasYetToOpen) {
    course.start();
    EXPECT_EQ(course.result_of(hand_in(""), token)["assignment"], "lab1");
    const std::string cookie = course.log_in(token);
    std::string seen = *hand_in("surprise").body;
    EXPECT_EQ(seen, *hand_in("absent").body);
    for (const std::string query : {"", "?assignment=lab1", "?assignment=surprise"}) {
        for (const std::string path : {"/", "/ranking", "/ranking.csv"}) {
            seen += *course.browse(path + query, cookie).body;
        }
        seen += *course.get("/api/status" + query, token).body +
                *course.get("/api/ranking" + query).body;
    }
    EXPECT_THAT(seen, HasSubstr("lab1"));
    EXPECT_EQ(first_group(replace_all(seen, ",", "\n"), "(surprise|Hidden|2999)"), "");
    const std::string staff = course.log_in(course.token_of({"--staff", "ta"}));
    for (const char* path :
         {"/overview", "/students", "/student?id=ann", "/overview?assignment=surprise",
          "/student?id=ann&assignment=surprise"}) {
        EXPECT_THAT(*course.browse(path, staff).body, HasSubstr("surprise")) << path;
    }

    course.write("assignments/surprise.toml",
                 untimed_lab("opens = '" + Calendar().text(unix_now() + 3) + "'"));
    await_assignment("surprise");
    EXPECT_THAT(json_in(hand_in(""))["error"].dump(), HasSubstr("lab1, surprise"));
    EXPECT_EQ(course.result_of(hand_in("surprise"), token)["verdict"], "accepted");
    EXPECT_EQ(json_in(course.get("/api/status", token))["assignments"],
              (Json{{"lab1", 10.0}, {"surprise", 10.0}}));
}

TEST_F(ServedAssignments, HaveQuotasAndFurtherFilesOfTheirOwnAndKitsThatKnowThem) {
    course.write("assignments/lab2.toml", untimed_lab(""));
    course.start();
    course.must({"starter", "kit", "--assignment", "lab1"});
    course.write("kit/kernel.cpp", cpu_solution());
    course.write("kit/Report.odt", "text");
    EXPECT_THAT(course.as(token, {"submit", "kit/kernel.cpp"}).err,
                testing::AllOf(HasSubstr("for lab1"), HasSubstr("report.* is missing")));
    EXPECT_THAT(*course.browse("/?assignment=lab1", course.log_in(token)).body,
                HasSubstr("report.* is missing"));
    EXPECT_EQ(course.as(token, {"submit", "kit/kernel.cpp", "kit/Report.odt"}).status, 0);
    EXPECT_EQ(json_in(course.get("/api/status?assignment=lab1", token))["missing_files"],
              Json::array());
    EXPECT_EQ(hand_in("lab1").status, HttpStatus::too_many);
    // This is the third upload, and a new submission takes the number of its receipt.
    const Json third = course.result_of(hand_in("lab2"), token);
    EXPECT_EQ(third["id"], 3);
    EXPECT_EQ(third["submission"], 3);
    EXPECT_THAT(course.as(token, {"status"}).out, testing::ContainsRegex("lab2 +10.0 of 10"));
}

TEST_F(ServedAssignments, GoOnWhileAnotherCannotBeJudgedOrIsEdited) {
    course.write("assignments/lab2.toml", "track = 'opencl'\nopencl_device = 'no such device'");
    course.write("assignments/lab3.toml", untimed_lab(""));
    course.start();
    const std::string staff = course.token_of({"--staff", "ta"});
    ASSERT_TRUE(eventually([&] {
        return contains(*course.get("/api/health", staff).body, "Judging is paused: lab2");
    }));

    const HttpResponse first = hand_in("lab1", "sleep(2);");
    const HttpResponse other = course.upload(course.token_of({"bob"}), cpu_solution("sleep(2);"),
                                             "/api/submissions?assignment=lab3");
    ASSERT_TRUE(eventually(
        [&] { return course.query("SELECT count(*) FROM jobs WHERE state = 'running'") != "0"; }));
    course.write("assignments/lab3.toml", untimed_lab("limits.threads = 99"));
    EXPECT_EQ(course.result_of(first, token)["verdict"], "accepted");
    EXPECT_EQ(course.result_of(other, staff)["verdict"], "accepted");
    EXPECT_EQ(course.query("SELECT sum(failures) FROM receipts"), "0");
}

TEST_F(ServedAssignments, AreJudgedAgainWhileAnothersHandInsAreHeldBack) {
    course.write("assignments/lab2.toml", tiny_course("cpu"));
    course.write("ann.cpp", cpu_solution());
    course.must({"grade", "ann.cpp", "--assignment", "lab2"});
    course.must({"grade", "ann.cpp", "--assignment", "lab1"});
    course.must({"freeze", "--assignment", "lab2"});
    course.write("assignments/lab2.toml", tiny_course("cpu", "limits.threads = 99"));
    course.write("course.toml", "serve.idle_seconds = 1");
    course.start();
    ASSERT_EQ(hand_in("lab2", "sleep(0);").status, HttpStatus::created);
    course.write("assignments/lab1.toml", untimed_lab("limits.threads = 99"));
    EXPECT_TRUE(eventually(
        [&] { return course.rows({"--assignment", "lab1"})["ann"]["outdated"] == false; }));
}

TEST_F(ServedAssignments, GoToAnotherMachineInBundles) {
    course.write("assignments/lab2.toml", tiny_course("cpu"));
    course.write("ann.cpp", cpu_solution());
    course.must({"grade", "ann.cpp", "--assignment", "lab2"});
    course.write("assignments/lab2.toml", tiny_course("cpu", "limits.threads = 99"));
    course.must({"pack", "--assignment", "lab2", "--output", "job.json"});
    course.must({"work", "job.json", "--output", "result.json"});
    EXPECT_EQ(course.espgrade({"import", "result.json", "--assignment", "lab1"}).status, 2);
    course.must({"import", "result.json"});
    EXPECT_EQ(course.rows({"--assignment", "lab2"})["ann"]["outdated"], false);
}

} // namespace
} // namespace espgrade::test
