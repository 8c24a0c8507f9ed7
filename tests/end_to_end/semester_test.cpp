#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/zip.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

// Sleeping sets the speeds: 0.0068 Gevals/s earns everything, and 0.0014 no efficiency points.
constexpr const char* semester_rules = R"(time_zone = "Europe/Prague"
working = { deadline = 2027-03-21 }
efficient = { deadline = 2027-03-27, full_speed = 0.003 }
bonus = { deadline = "2027-04-10 12:00", tie_share = 0.5 }
late = { grace_minutes = 5 })";

constexpr const char* worksheet =
    "\xef\xbb\xbfIdentifier,\"Full name\",Grade,\"Maximum Grade\",\"Last modified "
    "(submission)\"\r\n"
    "\"Participant 11\",\"Alena Nováková\",,50.00,\"Sunday, 21 March 2027, 6:00 PM\"\r\n"
    "\"Participant 12\",\"Bohumil Dvořák\",,50.00,\"Monday, 22 March 2027, 12:03 AM\"\r\n"
    "\"Participant 13\",\"Cyril Král\",,50.00,\"Tuesday, 23 March 2027, 10:00 AM\"\r\n"
    "\"Participant 14\",\"Dana Malá\",,50.00,\"Monday, 1 March 2027, 9:00 AM\"\r\n"
    "\"Participant 15\",\"Emil Horák\",,50.00,\"Monday, 1 March 2027, 9:00 AM\"\r\n"
    "\"Participant 17\",\"=Gita Veselá\",,50.00,\"Monday, 1 March 2027, 9:00 AM\"\r\n";

void play_three_rounds(const Desk& desk) {
    const std::string fast = cpu_solution("usleep(30000);");
    const std::string slow = cpu_solution("usleep(150000);");
    desk.write("sheet.csv", worksheet);
    desk.write(
        "moodle.zip",
        zip_of({{"Alena Nováková_11_assignsubmission_file/kernel.cpp", slow},
                {"Bohumil Dvořák_12_assignsubmission_file/kernel.cpp", slow},
                {"Cyril Král_13_assignsubmission_file/k.zip", zip_of({{"src/kernel.cpp", fast}})},
                {"Dana Malá_14_assignsubmission_file/kernel.cpp", cpu_solution("--n;")},
                {"Emil Horák_15_assignsubmission_file/kernel.cpp", slow},
                {"=Gita Veselá_17_assignsubmission_file/kernel.cpp", fast}}));
    const Output timeless = desk.espgrade({"grade", "moodle.zip"});
    EXPECT_EQ(timeless.status, 2);
    EXPECT_THAT(timeless.err, testing::AllOf(HasSubstr("--times"), HasSubstr("--submitted-at")));
    EXPECT_THAT(desk.must({"grade", "moodle.zip", "--times", "sheet.csv", "--dry-run"}).out,
                testing::ContainsRegex("002 +Bohumil.* 2027-03-22 00:03:00 CET"));
    EXPECT_EQ(desk.query("SELECT count(*) FROM submissions"), "0");
    desk.must({"grade", "moodle.zip", "--times", "sheet.csv"});

    desk.write("canvas.zip", zip_of({{"novakovaalena_91_1_kernel-1.cpp", fast},
                                     {"dvorakbohumil_LATE_92_2_kernel.cpp", fast}}));
    desk.write("late.csv", "id;time\n2;29. 3. 2027 0:30\n");
    desk.must({"grade", "canvas.zip", "--round", "efficient", "--times", "late.csv"});

    desk.write("third/004.cpp", fast);
    desk.must({"grade", "third", "--submitted-at", "2027-04-10 12:06"});
}

TEST(Semester, EndsInTheGradesThatTheRulesGive) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", semester_rules));
    desk.write("roster.csv",
               "id,name,completion\n001,Alena Nováková,exam\n002,Bohumil Dvořák,\n003,Cyril "
               "Král,colloquium\n"
               "004,Dana Malá,\n005,Emil Horák,\n006,Filip Tichý,\n007,=Gita Veselá,\n");
    desk.must({"roster", "roster.csv"});
    play_three_rounds(desk);
    EXPECT_EQ(desk.rows()["003"]["working"], 21);
    desk.must({"extend", "Cyril Král", "working", "2027-03-25", "--reason", "illness"});
    desk.must({"override", "4", "working", "10", "--reason", "appeal"});
    desk.must({"exclude", "007", "--reason", "copied"});
    EXPECT_THAT(desk.must({"regrade", "--apply"}).out, HasSubstr("Nobody's points change"));
    desk.must({"freeze", "--force"});
    desk.write("exam.csv", "id;points\n1;30\n2;19,4\n4;50\n5;45\n7;28\n");
    desk.write("resit.csv", "id,points\n005,40.5\n");
    desk.must({"exam", "exam.csv"});
    EXPECT_THAT(desk.must({"exam", "resit.csv"}).err, HasSubstr("005: 40.5 points replace 45"));
    EXPECT_THAT(desk.must({"report", "005"}).out, HasSubstr("the last count: 45, 40.5"));

    // Worked out from the rules. 002 is inside the grace period once; later he is 23.4 hours late,
    // but two started days, as the clocks went forward. 004 is 20 and 14 days late, and misses the
    // bonus by a minute past the grace period.
    const Json expected = Json::parse(R"({
        "001": ["accepted", 25, 25, 20, 30, 100, "A"],
        "002": ["accepted", 25, 21, 20, 19.4, 85.4, "F"],
        "003": ["accepted", 25, 25, 20, null, 70, "pass"],
        "004": ["accepted", 10, 0, 0, 50, 60, "F"],
        "005": ["accepted", 25, 0, 0, 40.5, 65.5, "E"],
        "006": ["missing", 0, 0, 0, null, 0, null],
        "007": ["accepted", 25, 25, 0, 28, 78, "C"]})");
    Json table;
    for (const auto& [student, row] : desk.rows()) {
        for (const char* field :
             {"verdict", "working", "efficient", "bonus", "exam", "total", "grade"}) {
            table[student].push_back(row.at(field));
        }
    }
    EXPECT_EQ(table, expected);

    const Output final = desk.must({"export", "--format", "csv"});
    EXPECT_THAT(final.out, HasSubstr("002,Bohumil Dvořák,,65.4,false,F,25.0,21.0,0.0,19.4\n"));
    EXPECT_THAT(final.out, HasSubstr("007,'=Gita"));
    EXPECT_THAT(final.err, HasSubstr("yet to sit the exam: 006"));
    std::string filled = worksheet;
    for (const char* points : {"50", "46", "50", "10", "25", "50"}) {
        filled.insert(filled.find(",,") + 1, points);
    }
    EXPECT_EQ(
        desk.must({"export", "--format", "moodle", "--part", "project", "--template", "sheet.csv"})
            .out,
        filled);
    EXPECT_THAT(
        desk.must({"report", "004"}).out,
        testing::AllOf(HasSubstr("wrong_answer"), HasSubstr("14 days late"), HasSubstr("appeal")));

    desk.write("course.toml", replace_all(desk.read("course.toml"), "2027-03-27", "2027-03-29"));
    EXPECT_EQ(desk.rows()["002"]["grade"], "B");
}

TEST(Semester, WithTeamsGoesFromACzechMoodleAndBack) {
    const Desk desk;
    desk.write("course.toml",
               tiny_course("cpu", replace_all(semester_rules, "2027", "2021") +
                                      "\npublish = { url = 'https://example.org' }"));
    desk.write("roster.csv", "učo;příjmení;jméno\n1;Nováková;Alena\n2;Dvořák;Bohumil\n3;Král;"
                             "Cyril\n4;Malá;Dana\n5;Horák;Emil\n6;Tichý;Filip\n");
    desk.must({"roster", "roster.csv"});
    const auto sheet = [](const std::array<std::string, 6>& grades,
                          const std::array<std::string, 6>& feedback) {
        std::string text = "\xef\xbb\xbfIdentifikátor,\"Celý "
                           "název\",Stav,Skupina,Známka,\"Nejvyšší známka\",\"Stav známkování\","
                           "\"Známka může být změněna\",\"Poslední změna (odevzdaný "
                           "úkol)\",\"Poslední změna (hodnocení)\",\"Komentář učitele\"\r\n";
        std::size_t i = 0;
        for (const auto& [name, group, time] :
             {std::tuple("Alena Nováková", "Sovy", "\"pondělí, 22. března 2021, 18.00\""),
              {"Bohumil Dvořák", "Sovy", "\"pondělí, 22. března 2021, 18.00\""},
              {"Cyril Král", "Rysi", "\"neděle, 21. března 2021, 9.15\""},
              {"Dana Malá", "Rysi", "\"neděle, 21. března 2021, 9.15\""},
              {"Emil Horák", "\"Výchozí skupina\"", "-"},
              {"Filip Tichý", "\"Výchozí skupina\"", "-"}}) {
            text += fmt::format("Účastník{},\"{}\",-,{},{},\"50,00\",Nehodnoceno,Ano,{},-,{}\r\n",
                                71 + i, name, group, grades.at(i), time, feedback.at(i));
            ++i;
        }
        return text;
    };
    desk.write("sheet.csv", sheet({}, {}));
    desk.write("moodle.zip",
               zip_of({{"Sovy_31_assignsubmission_file/kernel.cpp", cpu_solution("usleep(30000);")},
                       {"Rysi_32_assignsubmission_file/kernel.cpp", cpu_solution("--n;")}}));
    desk.must({"grade", "moodle.zip", "--times", "sheet.csv"});
    desk.write("moved.csv", "id,team\n4,\n");
    desk.must({"roster", "moved.csv"});
    desk.must({"grade", "moodle.zip", "--times", "sheet.csv"});
    EXPECT_EQ(desk.rows()["4"]["team"], nullptr);
    desk.write("xhorak.cpp", cpu_solution("usleep(150000);"));
    desk.must({"grade", "xhorak.cpp", "--submitted-at", "2021-03-20"});
    desk.must({"merge", "xhorak", "Emil Horák", "--reason", "his login"});
    desk.must({"extend", "2", "working", "2021-03-25", "--reason", "illness"});
    desk.must({"drop", "4", "--reason", "left"});
    desk.must({"freeze"});
    desk.must({"publish", "site"});

    // The team Sovy is a day late, which only Bohumil is forgiven, and is one entrant.
    auto rows = desk.rows();
    EXPECT_EQ(rows.size(), 5);
    EXPECT_EQ(
        Json::array({rows["1"]["rank"], rows["2"]["rank"], rows["5"]["rank"], rows["6"]["rank"]})
            .dump(),
        "[1,1,2,null]");
    const auto feedback = [&](const std::string& student, const char* verdict) {
        return fmt::format(
            "\"[espgrade: {}. Your page: {} ]\"", verdict,
            first_group(desk.read("addresses.csv"), ('^' + student + ",.*(https.*html)").c_str()));
    };
    EXPECT_EQ(
        desk.must({"export", "--format", "moodle", "--part", "project", "--template", "sheet.csv"})
            .out,
        sheet({"48", "50", "0", "", "25", "0"},
              {feedback("1", "accepted"), feedback("2", "accepted"), feedback("3", "wrong_answer"),
               "", feedback("5", "accepted"), feedback("6", "missing")}));
}

TEST(Decisions, CanBeWithdrawnAndWarnWhenOutgrown) {
    const Desk desk;
    desk.must({"init", "."});
    add_judged(desk, "copier", timed_result(desk, 2000));
    add_judged(desk, "honest", timed_result(desk, 1000));
    add_judged(desk, "slow", timed_result(desk, 100));
    EXPECT_THAT(desk.must({"void", "1", "--reason", "copied"}).out,
                HasSubstr("honest: bonus 19.0 → 20.0"));
    EXPECT_EQ(desk.rows()["copier"]["verdict"], "missing");
    EXPECT_THAT(desk.espgrade({"void", "1", "--reason", "again"}).err,
                HasSubstr("says so already"));
    desk.must({"withdraw", "1", "--reason", "it was not"});
    EXPECT_EQ(desk.rows()["copier"]["rank"], 1);
    EXPECT_THAT(desk.must({"decisions"}).out, HasSubstr("decision 1 (withdrawn)"));

    desk.must({"override", "slow", "efficient", "12,5", "--reason", "effort"});
    add_judged(desk, "slow", timed_result(desk, 900));
    EXPECT_THAT(desk.must({"leaderboard"}).err,
                HasSubstr("slow has since earned 25.0 efficient points"));
    for (const Words& bad : {Words{"override", "slow", "bonus", "21"},
                             {"exclude", "nobody"},
                             {"void", "99"},
                             {"withdraw", "1"},
                             {"waive", "1", "timed-1"},
                             {"extend", "slow", "bonus", "2027-01-01"}}) {
        EXPECT_EQ(desk.espgrade(bad + Words{"--reason", "x"}).status, 2) << bad[0];
    }
    EXPECT_EQ(desk.query("SELECT count(*) FROM decisions"), "3");
}

TEST(Decisions, AWaiverGetsASubmissionTimedAndSurvivesARegrade) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("a.cpp", cpu_solution("grid[-1] = 0;"));
    desk.must({"grade", "a.cpp"});
    desk.must({"waive", "1", "memcheck", "--reason", "harmless"});
    desk.must({"regrade", "a", "--apply"});
    EXPECT_EQ(desk.rows()["a"]["rank"], 1);
    desk.must({"withdraw", "1", "--reason", "it was not"});
    EXPECT_EQ(desk.rows()["a"]["verdict"], "memory_error");
}

TEST(Regrade, ShowsChangesAndStoresThemOnlyWhenAsked) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("a.cpp", cpu_solution("if (size == 11) return;"));
    desk.must({"grade", "a.cpp"});
    desk.write("course.toml", replace_all(tiny_course("cpu"), "size = 9", "size = 11"));
    EXPECT_EQ(desk.rows()["a"]["outdated"], true);
    EXPECT_THAT(desk.must({"regrade"}).out,
                testing::AllOf(HasSubstr("working 25.0 → 0.0"), HasSubstr("is wrong_answer")));
    EXPECT_EQ(desk.rows()["a"]["working"], 25);
    desk.must({"regrade", "--apply"});
    EXPECT_EQ(desk.rows()["a"]["working"], 0);
    EXPECT_EQ(desk.query("SELECT count(*) FROM results"), "2");
}

TEST(Export, FillsTemplatesAndLeavesTheRestAsItWas) {
    const Desk desk;
    desk.must({"init", "."});
    add_judged(desk, "novakjan_91", timed_result(desk, 625));
    add_judged(desk, "../2", {Verdict::accepted, "", {Target::emulated}});
    desk.write("roster.csv", "id,name\n123,Jan Novák\n");
    desk.must({"roster", "roster.csv"});
    const auto filled = [&](const std::string& format, const std::string& form,
                            const Words& more = {}) {
        desk.write("form", form);
        return desk.must(
            Words{"export", "--format", format, "--part", "project", "--template", "form"} + more);
    };
    const std::string canvas = "Student,ID,Section,Quiz (1),Map (2)\n    Points "
                               "Possible,,,5,50\n\"Nov\xe1k, Jan\",91,A,4,";
    const Output to_canvas =
        filled("canvas", canvas + "1\n", {"--column", "map", "--encoding", "windows-1250"});
    EXPECT_EQ(to_canvas.out, canvas + "37.5\n");
    EXPECT_THAT(to_canvas.err, HasSubstr("provisional: ../2"));
    EXPECT_EQ(filled("is", "123:5:Novák:Jan:FI:zk:a1b2:*3\r\n").out,
              "123:5:Novák:Jan:FI:zk:a1b2:*37.5\r\n");
    EXPECT_EQ(desk.espgrade({"export", "--format", "moodle", "--template", "form"}).status, 2);
    EXPECT_EQ(desk.espgrade({"export", "--output", "espgrade.db"}).status, 2);

    const Json gradescope =
        desk.must({"export", "--format", "gradescope", "--student", "123"}).json();
    EXPECT_EQ(gradescope["score"], 37.5);
    EXPECT_EQ(gradescope["leaderboard"][0]["value"], 625);
    desk.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_THAT(desk.read("sources/123/kernel.cu"), HasSubstr("secret_source"));
    EXPECT_TRUE(fs::exists(desk / "sources/_.._2/kernel.cu"));
}

} // namespace
} // namespace espgrade::test
