// Decisions, marks and requests on the site, without a browser.
#include "harness/support/digest.hpp"
#include "leaderboard/views/page.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"

#include <future>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* marked_parts =
    R"(files = ['report.*']
parts = [{ name = 'right', kind = 'correct', points = 20, deadline = 2020-03-01 },
    { name = 'bonus', kind = 'contest', points = 10 }, { name = 'report', kind = 'manual', points = 10 }])";

class StaffSite : public testing::Test {
protected:
    StaffSite() {
        course.write("roster.csv", "id,name,team\ns1,Ann,\ns2,Bob,\ns3,Cy,Owls\ns4,Di,Owls\n");
        course.must({"roster", "roster.csv"});
        constexpr UnixTime two_days_late = 1'583'200'000;
        for (const auto& [student, speed] : {std::pair("s1", 900), {"s2", 800}, {"s3", 700}}) {
            add_judged(course, student, timed_result(course, speed), two_days_late,
                       "int first;\nint second_of_" + std::string(student) + ";\n");
        }
        course.start();
        assistant = course.credentials_of({"--assistant", "Eve"});
    }

    [[nodiscard]] HttpResponse confirm(FormFields fields, const Credentials& who) const {
        fields.insert({{"confirmed", fresh_secret()}, {"reason", "A reason."}});
        return course.post("/decision", who, fields);
    }

    [[nodiscard]] HttpResponse mark(const Credentials& who, const std::string& student,
                                    FormFields fields) const {
        fields.insert({{"id", student}, {"part", "report"}});
        return course.post("/mark", who, fields);
    }

    [[nodiscard]] std::string last_decision() const {
        return course.query("SELECT max(id) FROM decisions");
    }

    LiveCourse course{tiny_course("cpu", marked_parts)};
    Credentials assistant;
};

TEST_F(StaffSite, PreviewsMakesAndWithdrawsEachDecisionAsItsCommandDoes) {
    const std::vector<std::pair<FormFields, Words>> decisions{
        {{{"kind", "extend"}, {"id", "s1"}, {"part", "right"}, {"value", "2020-03-09"}},
         {"extend", "s1", "right", "2020-03-09"}},
        {{{"kind", "override"}, {"id", "s1"}, {"part", "right"}, {"value", "12,5"}},
         {"override", "s1", "right", "12.5"}},
        {{{"kind", "exclude"}, {"id", "s1"}}, {"exclude", "s1"}},
        {{{"kind", "void"}, {"id", "s1"}, {"number", "1"}}, {"void", "1"}},
        {{{"kind", "merge"}, {"id", "s1"}, {"value", "Bob"}}, {"merge", "s1", "s2"}},
        {{{"kind", "drop"}, {"id", "s1"}}, {"drop", "s1"}},
        {{{"kind", "note"}, {"id", "s1"}, {"value", "Seen."}}, {"note", "s1", "Seen."}},
        {{{"kind", "comment"}, {"id", "s1"}, {"value", "Good."}}, {"comment", "s1", "Good."}}};
    const auto at_first = course.rows();
    for (auto [fields, command] : decisions) {
        SCOPED_TRACE(command.front());
        EXPECT_EQ(course.browse("/decision?id=s1&kind=" + fields["kind"], assistant.cookie).status,
                  HttpStatus::ok);
        fields["reason"] = "A reason.";
        const std::string before_preview = last_decision();
        const std::string preview = *course.post("/decision", assistant, fields).body;
        EXPECT_EQ(last_decision(), before_preview);

        EXPECT_EQ(confirm(fields, assistant).status, HttpStatus::see_other);
        const auto by_site = course.rows();
        EXPECT_EQ(course.query("SELECT made_by FROM decisions WHERE id = " + last_decision()),
                  "Eve");
        EXPECT_THAT(course.page("/decisions", assistant),
                    HasSubstr("number=" + last_decision() + '&'));
        EXPECT_EQ(confirm({{"kind", "withdraw"}, {"number", last_decision()}}, assistant).status,
                  HttpStatus::see_other);
        EXPECT_EQ(course.rows(), at_first);

        const std::string printed = course.must(command + Words{"--reason", "A reason."}).out;
        EXPECT_THAT(preview,
                    HasSubstr('>' + escaped(printed.substr(printed.find('\n') + 1)) + "</pre>"));
        EXPECT_EQ(course.rows(), by_site);
        course.must({"withdraw", last_decision(), "--reason", "undone"});
    }
    EXPECT_THAT(course.must({"decisions"}).out, HasSubstr("Made by Eve."));
    EXPECT_THAT(course.page("/?assignment=project", course.credentials_of({"s1"})),
                Not(HasSubstr("Eve")));
}

TEST_F(StaffSite, RecordsHandInsAndWaivers) {
    const FormFields earlier{
        {"kind", "receive"}, {"number", "1"}, {"value", "2020-03-01 10:00"}, {"reason", "Mailed."}};
    EXPECT_THAT(*course.post("/decision", assistant, earlier).body, HasSubstr("right 16.0 → 20.0"));
    EXPECT_EQ(confirm(earlier, assistant).status, HttpStatus::see_other);
    EXPECT_EQ(course.rows().at("s1").at("parts").at("right"), 20);

    FormFields mailed{
        {"kind", "receive"}, {"id", "s2"}, {"value", "2020-03-01 10:00"}, {"reason", "Mailed."}};
    const std::string preview = *course
                                     .send(form_request("/decision", assistant, mailed,
                                                        {{"file", "kernel.cpp", "int mailed;\n"},
                                                         {"file", "report.pdf", "%PDF\xff"}}))
                                     .body;
    EXPECT_EQ(course.query("SELECT count(*) FROM submissions"), "3");
    mailed["work"] = replace_all(
        first_group(replace_all(preview, "<", "\n"), R"re(name="work" value="([^"]*)")re"),
        "&quot;", "\"");
    EXPECT_EQ(confirm(mailed, assistant).status, HttpStatus::see_other);
    EXPECT_EQ(course.query("SELECT student || text FROM submissions JOIN source_files ON "
                           "submission = id WHERE id = 4"),
              "s2int mailed;\n");
    EXPECT_EQ(course.page("/report?id=1", assistant), "%PDF\xff");

    EXPECT_EQ(
        confirm({{"kind", "waive"}, {"number", "3"}, {"value", "memcheck"}}, assistant).status,
        HttpStatus::see_other);
    EXPECT_THAT(course.must({"decisions"}).out,
                HasSubstr("submission 3 of s3 is forgiven memcheck"));
}

TEST_F(StaffSite, KeepsWhatWasTypedAndTheClassFromAnAssistant) {
    const HttpResponse refused = confirm({{"kind", "override"},
                                          {"id", "s1"},
                                          {"part", "right"},
                                          {"value", "21"},
                                          {"reason", "<b>Long words"}},
                                         assistant);
    EXPECT_EQ(refused.status, HttpStatus::bad_request);
    EXPECT_THAT(*refused.body,
                AllOf(HasSubstr("not a number from 0 to 20"), HasSubstr("&lt;b&gt;Long words")));

    const Credentials instructor = course.credentials_of({"--staff", "teacher"});
    EXPECT_EQ(confirm({{"kind", "freeze"}}, assistant).status, HttpStatus::forbidden);
    EXPECT_THAT(*course.post("/decision", instructor, {{"kind", "freeze"}}).body,
                HasSubstr("the ranking is final"));
    EXPECT_EQ(course.query("SELECT count(*) FROM freezes"), "0");
    EXPECT_TRUE(eventually(
        [&] { return confirm({{"kind", "freeze"}}, instructor).status == HttpStatus::see_other; }));
    for (const std::string& number : {last_decision(), std::string("100001")}) {
        EXPECT_EQ(confirm({{"kind", "withdraw"}, {"number", number}}, assistant).status,
                  HttpStatus::forbidden);
    }
    EXPECT_EQ(course.query("SELECT count(*) FROM decisions"), "1");
}

TEST_F(StaffSite, HidesMarksUntilTheyAreReleased) {
    const Credentials student = course.credentials_of({"s4"});
    const auto what_they_see = [&] {
        return course.page("/", student) + course.page("/?assignment=project", student) +
               *course.get("/api/status", student.token).body;
    };
    EXPECT_EQ(mark(assistant, "s3",
                   {{"points", "7,3"},
                    {"comment", "Clear plots."},
                    {"submission", "3"},
                    {"line:0:2", "Why <b>this</b>?"}})
                  .status,
              HttpStatus::see_other);
    // Confirming any decision waits until the pages have caught up.
    std::ignore = confirm({{"kind", "note"}, {"id", "s1"}, {"value", "x"}}, assistant);
    EXPECT_THAT(what_they_see(), AllOf(Not(HasSubstr("7.3")), Not(HasSubstr("Clear plots")),
                                       Not(HasSubstr("Why "))));
    EXPECT_EQ(course.rows().at("s4").at("parts").at("report"), nullptr);

    EXPECT_THAT(
        *course.post("/decision", assistant, {{"kind", "release"}, {"part", "report"}}).body,
        HasSubstr("7.3"));
    EXPECT_EQ(confirm({{"kind", "release"}, {"part", "report"}}, assistant).status,
              HttpStatus::see_other);
    EXPECT_THAT(what_they_see(), AllOf(HasSubstr("7.3"), HasSubstr("Clear plots."),
                                       HasSubstr("from your teachers</b> Why &lt;b&gt;this")));

    // A changed mark waits for the next release, and the released one counts until then.
    EXPECT_EQ(mark(assistant, "s4", {{"points", "9"}, {"seen", "100002"}}).status,
              HttpStatus::see_other);
    EXPECT_EQ(course.rows().at("s3").at("parts").at("report"), 7.3);
    EXPECT_THAT(course.must({"export"}).err, HasSubstr("2 marks are held back for report"));
    EXPECT_THAT(course.must({"release", "report"}).out, HasSubstr("7.3 → 9.0"));
    EXPECT_EQ(course.espgrade({"release", "report"}).status, 2);
    course.must({"withdraw", last_decision(), "--reason", "too soon"});
    EXPECT_EQ(course.rows().at("s3").at("parts").at("report"), 7.3);
}

TEST_F(StaffSite, LetsTwoAssistantsMarkAtOnce) {
    const Credentials other = course.credentials_of({"--assistant", "Finn"});
    const auto next_for = [&](const Credentials& who) {
        return course.browse("/mark?part=report", who.cookie).headers.value_of("location");
    };
    EXPECT_THAT(next_for(assistant), testing::EndsWith("id=s1"));
    EXPECT_THAT(next_for(other), testing::EndsWith("id=s2"));
    EXPECT_THAT(course.page("/mark?part=report&id=s1", other), HasSubstr("Eve has this open too."));

    auto first = std::async(
        [&] { return mark(assistant, "s1", {{"points", "4"}, {"comment", "Words of Eve"}}); });
    const HttpResponse second = mark(other, "s1", {{"points", "6"}, {"comment", "Words of Finn"}});
    const HttpResponse refused = second.status == HttpStatus::conflict ? second : first.get();
    EXPECT_EQ(refused.status, HttpStatus::conflict);
    EXPECT_THAT(*refused.body, AllOf(HasSubstr("Words of Eve"), HasSubstr("Words of Finn"),
                                     HasSubstr(R"(name="seen" value="100002")")));
    EXPECT_EQ(course.query("SELECT count(*) FROM marks"), "1");

    const HttpResponse too_many =
        mark(other, "s2", {{"points", "11"}, {"submission", "2"}, {"line:0:1", "Kept words"}});
    EXPECT_THAT(*too_many.body, AllOf(HasSubstr("from 0 to 10"), HasSubstr("Kept words")));
    EXPECT_THAT(course.page("/mark?part=report&id=s1&submission=2", other),
                Not(HasSubstr("second_of_s2")));
}

TEST(MarkingADownload, ShowsTheLatestReportAndStoresEachOnce) {
    LiveCourse course(tiny_course("cpu", marked_parts));
    course.write("class/s1/kernel.cpp", "broken");
    for (const auto& [text, day] : {std::pair("First <b>words", "2020-02-01"),
                                    {"Better words", "2020-02-02"},
                                    {"Better words", "2020-02-02"}}) {
        course.write("class/s1/docs/Report.txt", text);
        course.must({"grade", "class", "--submitted-at", day});
    }
    EXPECT_EQ(course.query("SELECT count(*) FROM reports"), "2");
    course.start();
    EXPECT_THAT(
        course.page("/mark?part=report&id=s1", course.credentials_of({"--assistant", "Eve"})),
        AllOf(HasSubstr("<pre>Better words</pre>"), Not(HasSubstr("First"))));
}

TEST_F(StaffSite, StoresADoubleClickOnce) {
    const FormFields fields{{"kind", "override"},
                            {"id", "s1"},
                            {"part", "right"},
                            {"value", "3"},
                            {"confirmed", "one preview"}};
    EXPECT_EQ(confirm(fields, assistant).status, HttpStatus::see_other);
    EXPECT_EQ(confirm(fields, assistant).status, HttpStatus::see_other);
    EXPECT_EQ(course.query("SELECT count(*) FROM decisions"), "1");
}

TEST_F(StaffSite, ShowsTheWorkThatAMarkIsFor) {
    // s3 leaves the Owls, whose faster code stays among their hand-ins.
    course.write("roster.csv", "id,name,team\ns2,Bob,Bats\ns3,Cy,Bats\n");
    course.must({"roster", "roster.csv"});
    add_judged(course, "s2", timed_result(course, 10), {}, "int of_the_bats;\n");
    add_judged(course, "s1", timed_result(course, 10), {}, "int slower;\n");
    std::ignore =
        mark(assistant, "s1", {{"points", "5"}, {"submission", "1"}, {"line:0:1", "Why?"}});
    std::ignore = confirm({{"kind", "void"}, {"number", "1"}}, assistant);
    EXPECT_THAT(course.page("/mark?part=report&id=s3", assistant), HasSubstr("of_the_bats"));
    EXPECT_THAT(course.page("/mark?part=report&id=s1", assistant),
                AllOf(HasSubstr("slower"), HasSubstr("Saving drops the comments"),
                      HasSubstr("Withdraw it")));

    course.write("marks.csv", "id,points\ns1,1\ns4,2\n");
    const std::string file = first_group(
        course.must({"mark", "--file", "marks.csv", "--part", "report"}).out, R"(Decision (\d+))");
    EXPECT_THAT(course.page("/mark?part=report&id=s1", assistant), Not(HasSubstr("Withdraw it")));
    EXPECT_EQ(confirm({{"kind", "withdraw"}, {"number", file}}, assistant).status,
              HttpStatus::forbidden);
    EXPECT_EQ(confirm({{"kind", "withdraw"}, {"number", "100003"}}, assistant).status,
              HttpStatus::see_other);
}

TEST_F(StaffSite, TakesARequestForARegradeAndItsAnswer) {
    const Credentials student = course.credentials_of({"s1"});
    const FormFields request{{"part", "report"}, {"text", "See <i>page 2</i>."}};
    EXPECT_EQ(course.post("/request", student, request).status, HttpStatus::see_other);
    EXPECT_EQ(course.post("/request", student, request).status, HttpStatus::conflict);
    EXPECT_EQ(course.post("/request", student, {{"part", "none"}, {"text", "x"}}).status,
              HttpStatus::bad_request);
    EXPECT_THAT(course.page("/requests", assistant),
                AllOf(HasSubstr("Ann (s1)"), HasSubstr("See &lt;i&gt;page 2"),
                      HasSubstr(R"(<span class="count">1</span>)")));
    EXPECT_THAT(course.page("/?assignment=project", course.credentials_of({"s2"})),
                Not(HasSubstr("page 2")));

    EXPECT_EQ(course.post("/answer", assistant, {{"id", "1"}, {"text", "It stands."}}).status,
              HttpStatus::see_other);
    EXPECT_EQ(course.post("/answer", assistant, {{"id", "1"}, {"text", "Twice."}}).status,
              HttpStatus::conflict);
    EXPECT_THAT(course.page("/requests", assistant), HasSubstr("No request is open."));
    EXPECT_THAT(course.page("/?assignment=project", student), HasSubstr("It stands."));
    EXPECT_EQ(course.post("/request", student, request).status, HttpStatus::see_other);
}

} // namespace
} // namespace espgrade::test
