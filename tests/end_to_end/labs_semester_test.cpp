// A semester of three labs and a project, once through downloads and once through the server.
#include "harness/course/course_file.hpp"
#include "tests/support/live_course.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

constexpr const char* labs_course = R"(title = 'Parallel Programming'
late = { slip_days = 2, percent_per_day = 25, last_day = 3 }
grades = { Distinction = 80, Merit = 60, Pass = 40, Fail = 0 }
serve = { idle_seconds = 0 })";

/// As in ECE408: no timing, and a share for each case. It needs no GPU.
constexpr const char* first_lab = R"(task = 'vector-sum'
deadline = 2021-02-01
checks = { trust_emulator = true }
parts = [{ name = 'right', kind = 'correct', points = 10, partial = true }]
[cases]
timed = []
checked = [{ name = 'a', n = 1 }, { name = 'b', n = 33 }, { name = 'c', n = 256 },
           { name = 'd', n = 300 }, { name = 'e', n = 1000 }])";

/// As in CS149: each scene has 2 points for being right and 7 for its speed. A call earns all of
/// those in under 68 ms, and none in over 123 ms.
constexpr const char* second_lab = R"(track = 'cpu'
deadline = 2021-02-15
timing = { processes = 1, extra_seconds = 0, drift = 1000 }
parts = [{ name = 'right', kind = 'correct', points = 4, partial = true, cases = ['short', 'long'] },
         { name = 'speed', kind = 'speed', points = 14, partial = true, full_speed = 0.003 }]
[cases]
added = false
checked = [{ name = 'small', atoms = 5, size = 9, spacing = 1 }]
timed = [{ name = 'short', atoms = 50, size = 16, spacing = 1 },
         { name = 'long', atoms = 50, size = 17, spacing = 1 }])";

constexpr const char* third_lab = R"(track = 'cpu'
deadline = 2021-03-01
weight = 2
files = ['report.pdf']
parts = [{ name = 'right', kind = 'correct', points = 8 }, { name = 'report', kind = 'manual', points = 2 }]
cases = { timed = [], added = false, checked = [{ name = 'small', atoms = 5, size = 9, spacing = 1 }] })";

constexpr const char* project_rules = R"(deadline = 2021-04-01
parts = [{ name = 'right', kind = 'correct', points = 20 }, { name = 'report', kind = 'manual', points = 10 },
         { name = 'race', kind = 'contest', points = 5 }])";

std::string vector_sum_unless(const std::string& skips) {
    return fmt::format(R"(__global__ void add(const float* a, const float* b, float* c, int n) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && !({})) c[i] = a[i] + b[i];
}}
void vectorSum(const float* a, const float* b, float* c, int n) {{ add<<<(n + 63) / 64, 64>>>(a, b, c, n); }})",
                       skips);
}

/// The parameter says whether students hand in at the server.
class LabsSemester : public testing::TestWithParam<bool> {
protected:
    void hand_in(const std::string& assignment, const std::string& student, const std::string& date,
                 const std::string& source, bool has_report = false) {
        const std::string folder = fmt::format("{}-{}/{}/", assignment, date, student);
        Words files{folder + (assignment == "lab1" ? "kernel.cu" : "kernel.cpp")};
        course.write(files.front(), source);
        if (has_report) {
            course.write(files.emplace_back(folder + "Report (1).PDF"), "%PDF");
        }
        const Words named{"--assignment", assignment};
        if (!GetParam()) {
            said = course.must(Words{"grade", folder, "--submitted-at", date, "--emulate"} + named)
                       .err;
            return;
        }
        said = course.as(course.token_of({student}), Words{"submit"} + files + named).err;
        // The server's clock cannot be set, so the stored times are moved instead.
        for (const char* table : {"receipts", "hand_in_times"}) {
            std::ignore = course.query(fmt::format("UPDATE {0} SET submitted_at = {1} WHERE id = "
                                                   "(SELECT max(id) FROM {0}) RETURNING id",
                                                   table, parse_time(date, {})));
        }
    }

    void play() {
        hand_in("lab1", "ann", "2021-02-01", vector_sum_unless("false"));
        hand_in("lab1", "bob", "2021-01-30", vector_sum_unless("n == 300"));
        hand_in("lab2", "ann", "2021-02-16", cpu_solution("usleep(10000);"));
        hand_in("lab2", "bob", "2021-02-15", cpu_solution("usleep(size == 17 ? 200000 : 10000);"));
        hand_in("lab2", "cy", "2021-02-15", cpu_solution("if (size != 16) --n;"));
        hand_in("lab3", "ann", "2021-03-03", cpu_solution(), true);
        EXPECT_THAT(said, testing::Not(HasSubstr("is missing")));
        hand_in("lab3", "bob", "2021-03-05", cpu_solution());
        EXPECT_THAT(said, HasSubstr("report.pdf is missing"));
        hand_in("lab3", "cy", "2021-03-01", cpu_solution(), true);
        hand_in("project", "bob", "2021-03-30", cpu_solution("usleep(10000);"));
        hand_in("project", "cy", "2021-03-30", cpu_solution("--n;"));
    }

    LiveCourse course{labs_course};
    std::string said;
};

TEST_P(LabsSemester, EndsInTheGradesThatTheRulesGive) {
    course.write("assignments/lab1.toml", first_lab);
    course.write("assignments/lab2.toml", second_lab);
    course.write("assignments/lab3.toml", third_lab);
    course.write("assignments/project.toml", tiny_course("cpu", project_rules));
    course.write("roster.csv", "id,name\nann,Ann A\nbob,Bob B\ncy,Cy C\n");
    course.write("teams.csv", "id,team\nann,Owls\nbob,Owls\n");
    course.must({"roster", "roster.csv"});
    course.must({"roster", "teams.csv", "--assignment", "project"});
    if (GetParam()) {
        course.start({"--emulate"});
    }
    play();
    course.must({"grade", "--emulate"});
    EXPECT_EQ(course.rows()["ann"]["total"], nullptr);

    course.write("marks.csv", "id;points;comment\nann;2;Clear.\nbob;0;\ncy;1,5;\n");
    course.must({"mark", "--file", "marks.csv", "--part", "report", "--assignment", "lab3"});
    course.must({"mark", "Owls", "report", "9", "--assignment", "project"});
    course.must({"mark", "cy", "report", "5", "--assignment", "project"});
    course.must({"freeze", "--assignment", "lab2"});
    course.must({"freeze", "--assignment", "project"});

    // Ann's slip days cover lab 2 and one of her two late days in lab 3, so 8 points there
    // become 6. Bob fails one of five cases in lab 1, is slow on one of two scenes, and is past lab
    // 3's last day. Cy is right on one scene of lab 2. Lab 3 counts twice.
    const Json expected = Json::parse(R"({
        "ann": [{"lab1": 10, "lab2": 18, "lab3": 8, "project": 34}, 0, 78, "Merit"],
        "bob": [{"lab1": 8, "lab2": 11, "lab3": 0, "project": 34}, 2, 53, "Pass"],
        "cy": [{"lab1": 0, "lab2": 2, "lab3": 9.5, "project": 5}, 2, 26, "Fail"]})");
    Json table;
    for (const auto& [student, row] : course.rows()) {
        table[student] = {row["assignments"], row["slip_days_left"], row["total"], row["grade"]};
    }
    EXPECT_EQ(table, expected) << course.must({"leaderboard"}).out;

    const std::string titles = "Student,ID,Section,Lab 1: Sums (11),Lab 10 (12),Lab 2 (13),Lab 3 "
                               "(14),Final project (15)\n";
    course.write("canvas.csv", titles + "\"A, Ann\",1,X,,7,,,\n\"C, Cy\",3,X,,,,,\n");
    EXPECT_EQ(course.must({"export", "--format", "canvas", "--template", "canvas.csv"}).out,
              titles + "\"A, Ann\",1,X,10,7,18,8,34\n\"C, Cy\",3,X,0,,2,9.5,5\n");
    EXPECT_THAT(course.must({"export"}).out,
                HasSubstr("bob,Bob B,,53.0,false,Pass,8.0,11.0,0.0,34.0\n"));

    course.must({"publish", "site"});
    const std::string page =
        course.read("site/" + first_group(course.read("addresses.csv"), "^ann,.*(private.*html)"));
    std::string all_text = page + course.read("site/assignments/project/index.html") +
                           course.read("overview.html") + course.must({"leaderboard"}).out +
                           course.must({"export"}).out;
    EXPECT_THAT(page, testing::AllOf(HasSubstr("Used: 1 for lab2, 1 for lab3."),
                                     HasSubstr("Marked by staff: Clear.")));
    for (const std::string name : {"lab1", "lab2", "lab3", "project"}) {
        course.must({"starter", name, "--assignment", name});
        all_text += course.read(name + "/ASSIGNMENT.md") +
                    course.must({"report", "bob", "--assignment", name}).out +
                    course.must({"leaderboard", "--assignment", name}).out;
    }
    for (const char* absent : {"exam ", "exam,", "colloquium", "bonus", "efficien", "working"}) {
        EXPECT_EQ(ascii_lower(all_text).find(absent), std::string::npos) << absent;
    }
}

INSTANTIATE_TEST_SUITE_P(Ways, LabsSemester, testing::Bool(),
                         [](const auto& way) { return way.param ? "Server" : "Downloads"; });

} // namespace
} // namespace espgrade::test
