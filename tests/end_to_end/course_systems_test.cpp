// The files of Moodle, Canvas, Masaryk University's IS and Gradescope, as those systems write them.
#include "harness/course/course_file.hpp"
#include "harness/intake/delivery.hpp"
#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/zip.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class CourseSystem : public testing::Test {
protected:
    CourseSystem() { desk.must({"init", "."}); }

    Output enrol(const std::string& list) {
        desk.write("list.csv", list);
        return desk.espgrade({"roster", "list.csv"});
    }
    void hand_in(const Words& names) {
        for (const std::string& name : names) {
            desk.write("d/" + name, "void coulomb() {}");
        }
    }
    Output dry_run(const std::string& worksheet) {
        desk.write("w.csv", worksheet);
        return desk.must({"grade", "d", "--dry-run", "--times", "w.csv"});
    }
    Output fill(const std::string& format, const std::string& form,
                const Words& more = {"--part", "project"}) {
        desk.write("form.csv", form);
        return desk.espgrade(Words{"export", "--format", format, "--template", "form.csv"} + more);
    }
    /// The names of each student's sources.
    std::map<std::string, Words> sources_in(const std::string& download) {
        std::map<std::string, Words> names;
        for (const Submission& submission :
             read_delivery({{desk / download}}, read_assignment(desk / ""),
                           read_course(desk / "").encoding,
                           Store(desk / database_file_name).history())
                 .submissions) {
            std::ranges::transform(submission.sources,
                                   std::back_inserter(names[submission.student]),
                                   &SourceFile::name);
        }
        return names;
    }

    Desk desk;
};

using Moodle = CourseSystem;
using Canvas = CourseSystem;
using MasarykIs = CourseSystem;
using Gradescope = CourseSystem;
using LegacyEncodings = CourseSystem;

TEST_F(Moodle, WorksheetsAreReadInAnyLanguageAndWithAnyColumns) {
    hand_in({"Jan Vzor_1_assignsubmission_file/kernel.cu"});
    for (const char* worksheet :
         {"Identifikátor,Celý název,Stav,Známka,Maximum,Změnit,Odevzdáno\nÚčastník1,Jan "
          "Vzor,-,,25,Ano,2027-03-01\n",
          "Identifikátor,Celý název,Stav,Známka,Maximum,Postup,Změnit,Odevzdáno\nÚčastník 1,Jan "
          "Vzor,-,,25,Nehodnoceno,Ano,2027-03-01\n",
          "ID,Vollständiger "
          "Name,Matrikelnummer,Status,Bewerter/"
          "in,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Feedback\n"
          "Teilnehmer/in1,Jan Vzor,4711,Zur Bewertung abgegeben,,\"7,00\",\"25,00\",Ja,\"Montag, "
          "1. März 2027, 09:00\",\"Freitag, 5. März 2027, 09:00\",5\n",
          "Úkol 1;;\n\nIdentifiant;Nom "
          "complet;Statut;Note;Max;Modifiable;Remis;Texte;Noté\nParticipant1;Jan "
          "Vzor;Remis;;25,00;Oui;lundi 1 mars 2027, 09:00;;-\n",
          "Tunniste,Koko nimi,Tila,Arvosana,Maksimi,Muutettavissa,Muokattu\nOsallistuja1,Jan "
          "Vzor,-,,25,Kyllä,2027-03-01\n",
          "Identifier,Full name,Status,Grade,Scale,Last modified (submission)\nParticipant 1,Jan "
          "Vzor,-,,\"no\nyes\",2027-03-01\n"}) {
        EXPECT_THAT(dry_run(worksheet).out, ContainsRegex("Jan Vzor .* 2027-03-01")) << worksheet;
        EXPECT_EQ(enrol(worksheet).status, 0) << worksheet;
        EXPECT_THAT(desk.rows(), ElementsAre(Key("Jan Vzor"))) << worksheet;
    }
}

TEST_F(Moodle, IsNotSeenInAnInstructorsOwnRoster) {
    enrol("id,name,email,year,completion,room,note\ns1,Jan Vzor,j@example.org,2,exam,B,-\n");
    EXPECT_THAT(desk.rows(), ElementsAre(Key("s1")));
}

TEST_F(Moodle, AnonymousMarkingGivesEachParticipantTheirTimeAndLaterTheirName) {
    hand_in({"Participant_7_assignsubmission_file/kernel.cu",
             "Účastník_8_assignsubmission_file_kernel.cu"});
    EXPECT_THAT(sources_in("d"), ElementsAre(Key("Participant 7"), Key("Participant 8")));
    const std::string english = "Identifier,Status,Grade,Maximum Grade,Last modified (submission)\n"
                                "Participant 7,-,,50,2027-03-01\nParticipant 8,-,,50,2027-03-02\n";
    for (const std::string& worksheet :
         {english,
          std::string("Identifikátor,Stav,Známka,Maximum,Změnit,Odevzdáno\n"
                      "Účastník7,-,,50,Ano,2027-03-01\nÚčastník8,-,,50,Ano,2027-03-02\n")}) {
        EXPECT_THAT(dry_run(worksheet).out,
                    AllOf(ContainsRegex("Participant 7 [^\n]* 2027-03-01"),
                          ContainsRegex("Participant 8 [^\n]* 2027-03-02")));
    }
    EXPECT_THAT(enrol(english).err, HasSubstr("marking is anonymous"));
    enrol("id,name\n1001,Jan Vzor\n");
    add_judged(desk, "Participant 7", timed_result(desk, 1000));
    EXPECT_THAT(fill("moodle", english).out, HasSubstr("Participant 7,-,50,50"));
    enrol("Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Jan Vzor,,50\n");
    EXPECT_THAT(desk.rows(), ElementsAre(Key("1001")));
    EXPECT_EQ(desk.rows()["1001"]["working"], 25);
}

TEST_F(Moodle, FoldersAreMatchedThoughTheirNamesWereChanged) {
    hand_in({"Team 1_5_assignsubmission_file/kernel.cu",
             "RD fast_6_assignsubmission_file/kernel.cu",
             "xkral Petr Král_13_assignsubmission_file/kernel.cu",
             "Default group_assignsubmission_file/kernel.cu"});
    const Output output =
        dry_run("Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)\n"
                "Participant 11,Jan Vzor,Team_1,,25,2020-03-01\nParticipant 12,Eva Malá,R&D: "
                "fast,,25,2020-03-02\n"
                "Participant 13,Petr Král,,,25,2020-03-03\n");
    for (const char* line : {"\nJan Vzor +Team 1[^\n]*03-01", "\nEva Malá +RD[^\n]*03-02",
                             "\nPetr Král +xkral[^\n]*03-03"}) {
        EXPECT_THAT(output.out, ContainsRegex(line));
    }
    EXPECT_THAT(output.err, HasSubstr("Moodle's default group"));
}

TEST_F(Moodle, DraftsAreNamed) {
    hand_in({"Jan Vzor_1_assignsubmission_file/kernel.cu",
             "Eva Malá_2_assignsubmission_file/kernel.cu"});
    for (const char* worksheet :
         {"Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
          "Participant 1,Jan Vzor,Draft (not submitted) - 2 days late,,25,2027-03-01\n"
          "Participant 2,Eva Malá,Submitted for grading - Graded (follow-up),,25,2027-03-01\n",
          "Identifikátor,Celý název,Stav,Známka,Maximum,Změnit,Odevzdáno\n"
          "Účastník1,Jan Vzor,Návrh (neodesláno),,25,Ano,2027-03-01\n"
          "Účastník2,Eva Malá,Odesláno k hodnocení,,25,Ano,2027-03-01\n"}) {
        EXPECT_THAT(dry_run(worksheet).err,
                    AllOf(HasSubstr("Jan Vzor: Moodle lists this as a draft"),
                          Not(HasSubstr("Eva Malá: "))));
    }
}

TEST_F(Moodle, FeedbackKeepsWhatATeacherWrote) {
    desk.write("course.toml", "publish = { url = 'https://example.org/gpu' }");
    add_judged(desk, "Jan Vzor", timed_result(desk, 1000));
    const std::string form =
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        "Participant 1,Jan Vzor,,50,-,\"Nice, \"\"tidy\"\".\"\nParticipant 2,Eva Malá,,50,-,\n";
    const Output early = fill("moodle", form);
    EXPECT_THAT(early.err, HasSubstr("run `espgrade publish` first"));
    desk.must({"publish", "site"});
    const std::string address = first_group(desk.read("addresses.csv"), "(https://.*html)");
    const std::string filled = fill("moodle", early.out).out;
    EXPECT_EQ(filled, replace_all(replace_all(form, "Vzor,,", "Vzor,50,"), "\"\".\"",
                                  "\"\". [espgrade: accepted. Your page: " + address + " ]\""));
    EXPECT_EQ(fill("moodle", filled).out, filled);
    add_judged(desk, "Eva Malá", {Verdict::wrong_answer, "", {Target::emulated}});
    EXPECT_THAT(fill("moodle", form).out,
                HasSubstr("Malá,,50,-,\"[espgrade: wrong_answer, so far."));
}

TEST_F(Canvas, PointsNeverGoToAGuessedColumnThatMayBeAnothers) {
    enrol("id,name\n1001,Jan Vzor\n");
    add_judged(desk, "1001", timed_result(desk, 1000));
    desk.write("exam.csv", "id,points\n1001,40\n");
    desk.must({"exam", "exam.csv"});
    const auto gradebook = [](const std::string& titles, const std::string& cells) {
        return "Student,ID,SIS User ID,Section," + titles + "\n\"Vzor, Jan\",55,1001,A," + cells +
               '\n';
    };
    for (const auto& [titles, cells, part] :
         {std::tuple("GPU project (11),Final exam (12)", ",40", "final"),
          {"GPU project (11),Final report (12)", ",", "final"},
          {"Map (11),Bonus quiz (12)", ",", "bonus"},
          {"Map (11),Project proposal (12)", ",10", "project"},
          {"Final exam (12),Current Score", "40,80", "project"}}) {
        const Output output = fill("canvas", gradebook(titles, cells), {"--part", part});
        EXPECT_EQ(output.status, 2) << titles;
        EXPECT_THAT(output.err, HasSubstr("--column")) << titles;
    }
    const std::string both = "Notes,GPU project (11),Final exam (12)";
    EXPECT_EQ(fill("canvas", gradebook(both, "x,,40")).out, gradebook(both, "x,50,40"));
    EXPECT_EQ(fill("canvas", gradebook(both, "x,3,40"), {"--column", "gpu"}).out,
              gradebook(both, "x,110,40"));
}

TEST_F(Canvas, GradebooksMayHaveTwoColumnsForTheName) {
    const std::string gradebook =
        "LastName,FirstName,ID,SIS User ID,Section,Map (11)\n    Points Possible,,,,,50\n"
        "Student,Test,9,,A,\nVzor,Jan,55,1001,A,";
    enrol(gradebook);
    EXPECT_THAT(desk.rows(), ElementsAre(Key("1001")));
    EXPECT_EQ(desk.rows()["1001"]["name"], "Jan Vzor");
    add_judged(desk, "1001", timed_result(desk, 1000));
    EXPECT_EQ(fill("canvas", gradebook).out, gradebook + "50");
}

TEST_F(Canvas, FileNamesMayBeAnonymousOrHaveUnderscores) {
    enrol("Student,ID,SIS User ID,Section\n\"Vzor_Nový, Jan\",55,1001,A\n\"Malá, "
          "Eva\",56,1002,A\n\"Král, Petr\",57,1003,A\n");
    desk.write("d/anon_Qw7Rt_902_kernel.cu", "#include \"util.h\"\nvoid coulomb() {}");
    hand_in({"anon_Qw7Rt_903_util.h", "LATE_anon_Zx81p_905_kernel.cu",
             "vzor_novyjan_55_904_kernel.cu", "team_2_56_906_kernel.cu",
             "hw_one_1003_2_kernel.cu"});
    EXPECT_EQ(sources_in("d").at("anon_Qw7Rt"), (Words{"kernel.cu", "util.h"}));
    const std::string table = desk.must({"grade", "d", "--dry-run", "--round", "working"}).out;
    for (const char* line :
         {"\nanon_Qw7Rt [^\n]* on time", "\nanon_Zx81p [^\n]* late", "\n1001 [^\n]* on time",
          "\n1002 [^\n]* kernel.cu +on time", "\n1003 [^\n]* +unknown"}) {
        EXPECT_THAT(table, ContainsRegex(line));
    }
}

TEST_F(Canvas, ALoginIsOneMoreNameOfTheStudent) {
    const std::array<std::string, 2> lists{
        "id,login,name\n1001,xvzor,Jan Vzor\n",
        "Student,ID,SIS Login ID,Section\n\"Vzor, Honza\",55,xvzor,A\n"};
    hand_in({"xvzor/kernel.cu"});
    for (const auto& [first, student] : {std::pair(0, "1001"), {1, "xvzor"}}) {
        fs::remove(desk / database_file_name);
        enrol(lists.at(first));
        enrol(lists.at(1 - first));
        EXPECT_THAT(desk.rows(), ElementsAre(Key(student)));
        EXPECT_THAT(sources_in("d"), ElementsAre(Key(student)));
        for (const char* name : {"1001", "XVzor"}) {
            EXPECT_THAT(desk.must({"report", name}).out, HasSubstr(student));
        }
    }
    enrol("login,name\nxvzor2,Jan Vzor\n");
    EXPECT_EQ(desk.rows().size(), 2);
}

TEST_F(Canvas, ListOfGroupsGivesTheTeams) {
    enrol("name,sortable_name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,"
          "group_id\n"
          "Jan Vzor,\"Vzor, Jan\",55,1001,xvzor,A,Owls,3,\nEva Malá,\"Malá, "
          "Eva\",56,1002,xmala,A,,,\n");
    EXPECT_EQ(desk.rows()["1001"]["team"], "Owls");
    EXPECT_EQ(desk.rows()["1002"]["team"], nullptr);
}

TEST_F(MasarykIs, NotebooksGiveTheNameAndTheCompletion) {
    const Output output = enrol("100001:Vzor, Jan:INF:PV000:opak:k:100001/PV000/x:\n100002:Li, "
                                "Na:INF:PV000::z:100002/PV000/x:*3\n");
    EXPECT_THAT(output.err, HasSubstr("line 2: the completion 'z'"));
    add_judged(desk, "100001", timed_result(desk, 1000));
    auto rows = desk.rows();
    EXPECT_EQ(rows["100001"]["name"], "Vzor, Jan");
    EXPECT_EQ(rows["100001"]["grade"], "pass");
    EXPECT_EQ(rows["100002"]["name"], "Li, Na");
}

TEST_F(MasarykIs, HeadersAreFoundUnderWhatWasAddedToTheirNames) {
    enrol("id\n100001\n100002\n100003\n");
    const std::string solution =
        "#include <math.h>\n#include \"my_math.h\"\n#include \"a-b.h\"\n#include \"b.h\"\n";
    for (const auto& [before, after] : {std::pair<std::string, std::string>("100001_Vzor_Jan_", ""),
                                        {"100002-Mala_Eva-", ""},
                                        {"", "_100003"}}) {
        desk.write(fmt::format("d/{}kernel{}.cu", before, after), solution);
        for (const char* header : {"my_math", "a-b", "b"}) {
            desk.write(fmt::format("d/{}{}{}.h", before, header, after), header);
        }
    }
    const Delivery delivery =
        read_delivery({{desk / "d"}}, read_assignment(desk / ""), read_course(desk / "").encoding,
                      Store(desk / database_file_name).history());
    ASSERT_EQ(delivery.submissions.size(), 3);
    for (const Submission& submission : delivery.submissions) {
        ASSERT_EQ(submission.sources.size(), 4) << submission.student;
        for (const SourceFile& header : std::span(submission.sources).subspan(1)) {
            EXPECT_EQ(header.name, header.text + ".h");
        }
    }
}

TEST_F(Gradescope, AlwaysGetsAScore) {
    const auto results = [&] { return desk.must({"export", "--format", "gradescope"}).json(); };
    EXPECT_EQ(results()["score"], 0);
    EXPECT_THAT(results()["output"].get<std::string>(), HasSubstr("kernel.cu is missing"));
    for (const auto& [verdict, score] :
         {std::pair(Verdict::compile_error, 0), {Verdict::accepted, 25}}) {
        add_judged(desk, "student", {verdict, "", {Target::emulated}});
        EXPECT_EQ(results()["score"], score);
        EXPECT_EQ(results()["tests"][0]["score"], score);
        EXPECT_THAT(results()["output"].get<std::string>(), HasSubstr("provisional"));
    }
}

TEST_F(LegacyEncodings, GiveARosterItsTrueNamesOrARefusal) {
    EXPECT_THAT(enrol("id,name\n1,\xa9\xe1rka \xae\xe1kov\xe1\n").err,
                AllOf(HasSubstr("line 2"), HasSubstr("--encoding")));
    EXPECT_EQ(desk.rows().size(), 0);
    EXPECT_EQ(desk.espgrade({"roster", "list.csv", "--encoding", "latin-99"}).status, 2);
    desk.must({"roster", "list.csv", "--encoding", "ISO-8859-2"});
    EXPECT_EQ(desk.rows()["1"]["name"], "Šárka Žáková");

    desk.write("course.toml", "encoding = 'windows-1250'");
    EXPECT_EQ(enrol("id,name\n2,\x8aimon Ku\xe8"
                    "era\n")
                  .status,
              0);
    EXPECT_EQ(enrol("id,name\n3,Hélène Modèle\n").status, 0);
    EXPECT_EQ(desk.rows()["2"]["name"], "Šimon Kučera");
    EXPECT_EQ(desk.rows()["3"]["name"], "Hélène Modèle");
    desk.write("exam.csv", "name,points\n\x8aimon Ku\xe8"
                           "era,7\n");
    desk.must({"exam", "exam.csv"});
    EXPECT_EQ(desk.rows()["2"]["exam"], 7);
}

TEST_F(LegacyEncodings, OfZipNamesHaveToBeNamedWhereTheySayWhoseAFileIs) {
    enrol("id,name\n1001,Řehoř Vzorný\n");
    desk.write("class.zip", zip_of({{"\xfc"
                                     "eho\xfd Vzorn\xec/kernel.cu",
                                     "void coulomb() {}"}}));
    const Output refused = desk.espgrade({"grade", "class.zip", "--dry-run"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("is not UTF-8"), HasSubstr("--encoding")));
    EXPECT_THAT(desk.must({"grade", "class.zip", "--dry-run", "--encoding", "cp852"}).out,
                ContainsRegex("1001 +Řehoř Vzorný"));

    desk.write("ids.zip", zip_of({{"1001_Vzorn\xec/kernel.cu", "void coulomb() {}"},
                                  {"1001_Vzorn\xec/zpr\xa0va.pdf", ""}}));
    EXPECT_THAT(sources_in("ids.zip"), ElementsAre(Key("1001")));
}

TEST_F(LegacyEncodings, InCourseTomlMatterOnlyOutsideComments) {
    desk.write("course.toml", "# Pr\xfc"
                              "fung\ntitle = 'GPU'\n");
    EXPECT_EQ(read_course(desk / "").title, "GPU");
    desk.write("course.toml", "\ntitle = 'Cvi\xe8"
                              "en\xed'\n");
    EXPECT_THAT(desk.espgrade({"leaderboard"}).err, HasSubstr("line 2: this is not UTF-8"));
    desk.write("course.toml", desk.read("course.toml") + "encoding = 'windows-1250'");
    EXPECT_EQ(read_course(desk / "").title, "Cvičení");
}

} // namespace
} // namespace espgrade::test
