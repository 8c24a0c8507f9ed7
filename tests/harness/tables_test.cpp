#include "harness/course/course_file.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade {
namespace {

std::vector<Person> people_from(std::string_view bytes, const Roster& roster = {},
                                const std::string& encoding = "") {
    return people_in({decode_text(bytes, "list", encoding), "list"}, roster,
                     [](std::string_view) {});
}

TEST(Tables, ReadARosterHoweverItWasSaved) {
    using namespace std::string_literals;
    for (
        const std::string& bytes :
        {"id,name,completion\n007,\"Dvořák, Jan\",colloquium\n"s,
         "\xef\xbb\xbfPV197;;\r\n;;\r\nCompletion;NAME;Id\r\n Colloquium ;Dvořák, Jan;007\r\n;;\r\n"s,
         "sep=\t\nid\tname\tcompletion\n=\"007\"\tDvo\xf8\xe1k, Jan\tk"s}) {
        const std::vector<Person> people = people_from(bytes, {}, "windows-1250");
        ASSERT_EQ(people.size(), 1);
        EXPECT_EQ(people[0].student, "007");
        EXPECT_EQ(people[0].name, "Dvořák, Jan");
        EXPECT_EQ(people[0].completion, Completion::colloquium);
    }
}

TEST(Tables, FindOneStudentInEachCourseSystemsList) {
    const Roster roster(people_from("id,name,email\n007,Jan Dvořák,jd@example.org\n8,Eva Malá,\n"));
    for (const char* list : {"Student,ID,SIS User ID,Section,Project (5)\nPoints "
                             "Possible,,,,50\n\"Dvořák, Jan\",91,,A,\n",
                             "Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant "
                             "5,J. D.,JD@example.org,,50\n",
                             "Identifikátor,Celý název,Stav,Známka,Nejvyšší,Lze "
                             "měnit,Změněno\nÚčastník 5,Jan Dvořák,x,,\"50,00\",Ano,-\n",
                             "7:1:Dvořák:Jan:FI:zk:abc:\n"}) {
        const std::vector<Person> people = people_from(list, roster);
        ASSERT_EQ(people.size(), 1) << list;
        EXPECT_EQ(people[0].student, "007") << list;
    }
    EXPECT_EQ(people_from("id,name\n9,Jan Dvořák\n", roster)[0].student, "9");
}

TEST(Tables, NameEachBadRow) {
    for (const auto& [text, cause] :
         {std::pair("id,name\n1,A\n\n1,B\n,C",
                    "Line 4: 1 is on line 2 too. Line 5: its id is empty"),
          {"id,completion\n1,maybe", "Line 2: the completion 'maybe'"},
          {"id,name\n1,Novák, Jan", "Line 2: it has more cells"},
          {"id,name\n1,\"A\n2,B", "Line 2: a quotation mark"},
          {"id,name\n1,A\n---,---", "Line 3: '---' has no letter or digit"},
          {"1,A\n2,B", "no row is a header"},
          {"id,name", "lists nobody"}}) {
        EXPECT_THAT([input = text] { people_from(input); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }
}

TEST(Tables, ReadExamPoints) {
    const Roster roster(people_from("id,name\n007,Jan\n8,Eva\n"));
    const auto attempts = [&](const char* text) {
        return exam_attempts_in({text, "exam"}, roster, 50, [](std::string_view) {});
    };
    EXPECT_THAT(attempts("Points;ID\n12,5;7\n;8\n"),
                testing::ElementsAre(ExamAttempt{"007", 12.5, "7"}));
    for (const char* text : {"id,points\n8,51", "id,points\n8,nan", "id,points\n9,1",
                             "id,points\n8,12,5", "id,name\n8,Eva"}) {
        EXPECT_THROW(attempts(text), InputError) << text;
    }
}

class Lists : public testing::Test {
protected:
    using Attempts = std::vector<std::pair<std::string, double>>;

    Attempts exam(const std::string& text) {
        Attempts attempts;
        for (const ExamAttempt& attempt : exam_attempts_in({text, "exam"}, roster, 50, warn)) {
            attempts.emplace_back(attempt.student, attempt.points);
        }
        return attempts;
    }
    static auto refusal(const char* cause) {
        return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
    }

    Roster roster{people_from("id,name,email,completion\n1,Alena Vzorná,a@example.org,exam\n"
                              "4,Dana Malá,d@example.org,\n5,Dana Malá,,\n")};
    std::string warnings;
    Notify warn = [this](std::string_view text) { warnings += text; };
};

TEST_F(Lists, RefuseTwoColumnsOfOneMeaningThatDiffer) {
    EXPECT_THAT([&] { exam("id,score,exam\n1,12,45"); },
                refusal("column 2, 'score', and column 3, 'exam'"));
    EXPECT_THAT([&] { exam("id,points,points\n1,,45"); }, refusal("differ on line 2"));
    EXPECT_THAT(
        [&] { times_in({"id,time,submitted\n1,2026-01-01,2026-01-02", "t"}, roster, {}, warn); },
        refusal("'time', and column 3, 'submitted'"));
    EXPECT_EQ(exam("id,score,exam\n1,45,45"), (Attempts{{"1", 45}}));
    EXPECT_EQ(warnings, "");
    exam("id,student id,points\n1,4,45");
    EXPECT_THAT(warnings, testing::HasSubstr("the first counts"));
}

TEST_F(Lists, RefuseARowWithAClassmatesNameOrAddress) {
    EXPECT_THAT([&] { exam("id,name,points\n1,Dana Malá,40"); },
                refusal("Line 2: 1 is Alena Vzorná on the roster, not Dana Malá"));
    EXPECT_THAT([&] { exam("id,email,points\n1,D@example.org,40"); }, refusal("who is 4"));
    EXPECT_THAT([&] { exam("email,name,points\na@example.org,Dana Malá,40"); },
                refusal("who is 4 or 5"));
    EXPECT_THAT([&] { people_from("id,name\n1,Dana Malá", roster); }, refusal("sorted by itself"));
    EXPECT_THAT([&] { times_in({"id,name,time\n1,Dana Malá,2026-01-01", "t"}, roster, {}, warn); },
                refusal("not Dana Malá"));
    EXPECT_EQ(exam("id,name,points\n1,\"VZORNA, Alena\",40\n5,Dana Mala,1").size(), 2);
    EXPECT_EQ(warnings, "");
}

TEST_F(Lists, WarnOfTimesThatBelongToNobody) {
    EXPECT_EQ(times_in({"id,time\n1,2026-01-01\n77,", "t"}, roster, {}, warn).size(), 1);
    EXPECT_EQ(warnings, "");
    const StudentTable table("id,time\n1,2026-01-01\n4.5,2026-01-02\n55,2026-01-03", "t");
    EXPECT_THAT(times_in(table, roster, {}, warn), testing::ElementsAre(testing::Key("1")));
    EXPECT_THAT(warnings, testing::HasSubstr("no student or hand-in matches 2 rows (4.5, 55)"));
}

TEST_F(Lists, TakeAnIdThatASpreadsheetHasGivenDecimals) {
    EXPECT_EQ(exam("id;points\n1.0;3\n4,00;5"), (Attempts{{"1", 3}, {"4", 5}}));
    EXPECT_EQ(people_from("id\n77.0").at(0).student, "77");
    EXPECT_THAT([&] { exam("id,points\n1.000,3"); }, refusal("no student '1.000'"));
}

TEST_F(Lists, WarnOfTeamsThatAreSpeltAlike) {
    people_in({"id,team\n1,Owls\n4,Owls.", "list"}, roster, warn);
    EXPECT_THAT(warnings, testing::HasSubstr("'Owls' and 'Owls.' are taken for two teams"));
}

TEST_F(Lists, MakeNoTeamOfAPlaceholder) {
    for (const std::string cell :
         {"0",           "0.0",          "-",   "—",    "–",     "?",    "TBD", "t.b.d.", "no team",
          "No Team Yet", "unassigned",   "N/A", "#N/A", "#REF!", "NULL", "NaN", "FALSE",  "(none)",
          "žádný",       "Default group"}) {
        for (const Person& person : people_from(fmt::format("id,team\n1,{0}\n2,{0}", cell))) {
            EXPECT_EQ(person.team, "") << cell;
        }
    }
    for (const std::string cell :
         {"1", "10", "A", "Team 0", "🦉", "猫", "No Sleep", "Solo Flyers"}) {
        EXPECT_EQ(people_from("id,team\n1," + cell).at(0).team, cell);
    }
    people_in({"id,team\n1,0\n4,0", "list"}, roster, warn);
    EXPECT_THAT(warnings,
                testing::HasSubstr("'0' is taken for no team, so its 2 students work alone"));
}

TEST_F(Lists, WarnOfATeamThatIsFarLargerThanTheOthers) {
    people_in({"id,team\na,Owls\nb,Owls\nc,Bats\nd,Bats\ne,Bats", "list"}, roster, warn);
    EXPECT_EQ(warnings, "");
    people_in({"id,team\na,Owls\nb,Owls\nc,ask\nd,ask\ne,ask\nf,ask", "list"}, roster, warn);
    EXPECT_THAT(warnings, testing::HasSubstr("team 'ask' has 4 members, far more than is usual"));
}

TEST_F(Lists, KeepNamesakesApart) {
    const Roster canvas(
        people_from("Student,ID,SIS User ID,SIS Login ID,Section\n\"Lin, Wei\",9000,111,lin1,A"));
    for (const std::string title : {"SID", "UIN", "Student No.", "Matrikelnummer"}) {
        EXPECT_EQ(
            people_from("First Name,Last Name," + title + "\nWei,Lin,222", canvas).at(0).student,
            "222");
    }
    EXPECT_THAT([&] { people_from("name,Kennung\nWei Lin,222", canvas); },
                refusal("If the column 'Kennung' holds ids"));
    EXPECT_THAT(
        [&] { exam_attempts_in({"name,Kennung,points\nWei Lin,222,5", "exam"}, canvas, 50, warn); },
        refusal("looks like another id"));
    EXPECT_EQ(people_from("name,Kennung\nWei Lin,111", canvas).at(0).student, "111");
    EXPECT_EQ(people_from("name,email\nWei Lin,lin1@example.org", canvas).at(0).student, "111");

    EXPECT_THAT([&] { people_from("name,email\nAlena Vzorná,other@example.org", roster); },
                refusal("but not their address"));
    EXPECT_THAT([&] { people_from("name,login\nAlena Vzorná,xvzorna", roster); },
                refusal("could be a namesake"));
    EXPECT_EQ(people_from("name,team\nAlena Vzorná,Owls", roster).at(0).student, "1");
    EXPECT_THAT([&] { people_from("id,name,email\n1,Zoe Nová,z@example.org", roster); },
                refusal("this is someone else"));
    people_in({"name,Kennung\nZoe Nová,k333", "list"}, roster, warn);
    EXPECT_THAT(warnings, testing::HasSubstr("the column 'Kennung' is not used"));
}

TEST_F(Lists, WarnOfWhatDiffersOrIsSaidTwice) {
    EXPECT_EQ(exam("id,name,points\n1,Alena Nová,40\n01,,10").back().second, 10);
    people_in({"id,email,completion\n1,,colloquium\n9,d@example.org,", "list"}, roster, warn);
    for (const char* warning :
         {"line 2: 1 is Alena Vzorná on the roster, not Alena Nová", "line 3: 1 is on line 2 too",
          "1 now finishes by colloquium", "9 has the same e-mail address as 4"}) {
        EXPECT_THAT(warnings, testing::HasSubstr(warning));
    }
}

TEST_F(Lists, TakeNoStrayQuoteOrFooterForAStudent) {
    EXPECT_THAT([] { people_from("id,name\n1,\"Jan Vzor\n2,Eva Malá\n3,\"Petr K\"\n"); },
                refusal("Line 2: a quotation mark"));
    EXPECT_THAT([] { people_from("id,name,note\n1,Jan,\"ill\n2,Eva,\n3,Petr,\"x\"\n"); },
                refusal("Line 2: a quotation mark"));
    EXPECT_THAT([] { people_from("id,name\n1,\"Jan\n2,Eva\"\n"); },
                refusal("Line 2: a cell runs over"));
    EXPECT_THAT([] { people_from("id,name\n1,Jan\nSomme,1\n"); },
                refusal("Line 3: the name '1' is a number"));
    EXPECT_EQ(people_from("id,name,note\n1,Jan,\"two\nlines\"\nTotal,1\n,Celkem: 1\n").size(), 1);
    EXPECT_EQ(people_from("id,name\n8,Su M\n9,Mean\ncount,Count Basie").size(), 3);
    EXPECT_EQ(exam("id,points\n1,40\nAverage,40").size(), 1);
    EXPECT_THAT(warnings, testing::HasSubstr("line 3: it was skipped"));
}

TEST_F(Lists, HaveLimits) {
    const auto repeated = [](std::string_view text, int times) {
        std::string all = "id,name\n1,A\n";
        for (int i = 0; i < times; ++i) {
            all += text;
        }
        return all;
    };
    EXPECT_THAT([&] { people_from(repeated(",", 15'000'000)); },
                refusal("line 3: the table is over the limit of 20000 columns"));
    EXPECT_THAT([&] { people_from(repeated("2\n", 300'000)); }, refusal("200000 rows"));
    EXPECT_THAT([&] { people_from(repeated("2" + std::string(999, ',') + '\n', 3000)); },
                refusal("2000000 cells"));
    EXPECT_THAT([] { people_from("id,name\n1," + std::string(2000, 'x')); },
                refusal("limit of 1000 bytes"));
    EXPECT_EQ(people_from(repeated(",,,\r\n", 1'000'000)).size(), 1);
}

TEST(Times, AreReadAsPeopleAndCourseSystemsWriteThem) {
    const Calendar prague = Calendar::of_zone("Europe/Prague").value_or(Calendar());
    for (const char* text :
         {"2027-03-21 18:00", "2027-03-21T17:00:00.123Z", "2027-03-21T10:00:00-07:00",
          "21. 3. 2027 18:00", "Sunday, 21 March 2027, 6:00 PM", "Sunday, March 21, 2027, 6:00 pm",
          "neděle, 21. března 2027, 18.00"}) {
        EXPECT_EQ(parse_time(text, prague), 1'805'648'400) << text;
    }
    EXPECT_EQ(prague.text(parse_time("2027-07-01", prague)), "2027-07-01 23:59:59 CEST");
    for (const char* text : {"2027-02-30", "2027-03-21 25:00", "3/4/2027", "soon", ""}) {
        EXPECT_THROW(parse_time(text, prague), InputError) << text;
    }
    EXPECT_FALSE(Calendar::of_zone("Europe/Prag"));
}

TEST(Times, TellEveryMonthFromItsNeighbours) {
    for (const auto& [text, day] : {std::pair("7. červen 2027, 18.00", "2027-06-07"),
                                    {"7. června 2027", "2027-06-07"},
                                    {"7. červenec 2027", "2027-07-07"},
                                    {"7. července 2027", "2027-07-07"},
                                    {"7. březen 2027", "2027-03-07"},
                                    {"7. listopad 2027", "2027-11-07"},
                                    {"7 Jun 2027", "2027-06-07"},
                                    {"Sept 7, 2027", "2027-09-07"},
                                    {"Sonntag, 7. März 2027, 18:00", "2027-03-07"},
                                    {"mercredi 7 juillet 2027, 18:00", "2027-07-07"},
                                    {"lunes, 7 de junio de 2027, 18:00", "2027-06-07"}}) {
        EXPECT_THAT(Calendar().text(parse_time(text, {})), testing::StartsWith(day)) << text;
    }
    for (const char* text : {"7. čer 2027", "7. červ 2027", "7 jui 2027"}) {
        EXPECT_THAT([&] { parse_time(text, {}); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr("either of two")));
    }
}

TEST(Times, CountDaysByTheClocksAcrossSummerTime) {
    const Calendar prague = Calendar::of_zone("Europe/Prague").value_or(Calendar());
    const auto late = [&](const char* deadline, const char* time) {
        return prague.days_late(parse_time(deadline, prague), parse_time(time, prague));
    };
    EXPECT_EQ(late("2027-03-27", "2027-03-27 23:59:59"), 0);
    EXPECT_EQ(late("2027-03-27", "2027-03-28 00:00"), 1);
    EXPECT_EQ(late("2027-03-27", "2027-03-29 00:00"), 2);
    EXPECT_EQ(late("2027-10-30", "2027-10-31 23:59"), 1);
}

} // namespace
} // namespace espgrade
