// The private pages, the overview and the search for copies, on a class of real CUDA files.
#include "harness/support/text.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* markup_in_code =
    "// </code></script><img src=x onerror=alert(1)> {{title}} &amp;\n";

class StaffPages : public testing::Test {
protected:
    StaffPages() {
        desk.write("roster.csv",
                   "id,name,seminar,team\n1,Alena Nováková,Monday,\n2,<img src=x>,Monday,\n3,Cyril "
                   "Král,Friday,Owls\n"
                   "4,Dana Malá,Friday,Owls\n5,Emil Horák,Friday,\n6,Filip Tichý,Monday,\n");
        desk.must({"roster", "roster.csv"});
        Result race{Verdict::data_race, "Threads race in shared memory.",
                    timed_result(desk, 1).machine};
        race.feedback.add(NoteKind::cause, "race",
                          "kernel.cu:12 writes what kernel.cu:15 reads, with no barrier between.");
        store("1", sample("one-point-a-thread"), timed_result(desk, 620), first_round);
        store("1", markup_in_code + sample("missing-barrier"), race, second_round);
        store("2", renamed_copy, timed_result(desk, 2900), second_round);
        store("3", sample("missing-barrier"), race, first_round);
        store("4", original, timed_result(desk, 3289), second_round);
        store("5", sample("host-loop"), race, first_round);
    }

    static std::string sample(const std::string& name) {
        return read_file(data_folder() / "submissions/cuda" / (name + ".cu"), mebibyte);
    }
    void store(const std::string& student, const std::string& source, const Result& result,
               UnixTime time) {
        add_judged(desk, student, result, time, source);
        // As after `grade`, the student's page has the details of a run on the public inputs.
        Store(desk / "espgrade.db")
            .add_public_result(std::stoll(desk.query("SELECT max(id) FROM results")), result);
    }

    static constexpr UnixTime first_round = 1'583'000'000;
    static constexpr UnixTime second_round = 1'585'000'000;
    std::string original = read_file(data_folder() / "reference/coulomb/yardstick.cu", mebibyte);
    std::string renamed_copy =
        markup_in_code + replace_all(replace_all(original, "atom", "particle"), "    ", "\t");
    LiveCourse desk{"title = 'GPU programming'\nworking = { deadline = 2020-03-10 }\nefficient = { "
                    "deadline = 2020-04-10 }"};
};

TEST_F(StaffPages, ReportShowsTheSourceAndWhatChanged) {
    EXPECT_THAT(desk.must({"report", "1", "--source"}).out,
                AllOf(HasSubstr("Submission 2 of Alena"),
                      testing::ContainsRegex("   12 \\| [^\n]*\n      \\^ cause: kernel.cu:12")));
    EXPECT_THAT(
        desk.must({"report", "1", "--diff"}).out,
        AllOf(HasSubstr("from submission 1 to 2"), HasSubstr(std::string("\n+") + markup_in_code)));
    EXPECT_THAT(desk.must({"report", "3", "--diff"}).out, HasSubstr("from submission 4 to 5"));
    EXPECT_EQ(desk.must({"report", "1", "--diff", "--submission", "1"}).out,
              "Submission 1 is their first.\n");
    EXPECT_THAT(desk.espgrade({"report", "1", "--source", "--submission", "3"}).err,
                HasSubstr("not a solution of 1"));
    EXPECT_THAT(desk.espgrade({"report", "6", "--source"}).err,
                HasSubstr("has handed in no solution"));
}

TEST_F(StaffPages, WorkInABrowser) {
    if (!find_program("chromium")) {
        GTEST_SKIP() << "Chromium is not installed";
    }
    desk.must({"comment", "1", "Come to the seminar on Monday."});
    desk.must({"note", "5", "Has been ill."});
    desk.must({"extend", "1", "efficient", "2020-04-20", "--reason", "illness"});
    desk.must({"publish", "site", "--names", "real"});
    Browser browser;
    const auto comes_before = [&](const std::string& first, const std::string& second) {
        const auto top = [&](const std::string& selector) {
            return browser
                .evaluate("document.querySelector('" + selector + "').getBoundingClientRect().top")
                .get<double>();
        };
        return top(first) < top(second);
    };
    browser.open(desk / "site/index.html");
    browser.expect_to_fit("public");
    EXPECT_TRUE(comes_before("table", "svg"));
    EXPECT_THAT(browser.evaluate("document.body.innerText").get<std::string>(),
                AllOf(HasSubstr("The yardstick is"), HasSubstr("± says"), HasSubstr("\n3,000\n")));

    browser.open(desk / "site" / first_group(desk.read("addresses.csv"), "^1,.*(private/.*html)"));
    browser.expect_to_fit("private");
    EXPECT_THAT(
        browser.evaluate("document.querySelector('.outcome').innerText").get<std::string>(),
        AllOf(HasSubstr("data race"), HasSubstr("no barrier between"), HasSubstr("what to do")));
    EXPECT_TRUE(comes_before(".outcome", ".code"));
    EXPECT_EQ(browser.evaluate("[...document.querySelector('.code').querySelectorAll('code')].map("
                               "c => c.textContent + '\\n').join('')"),
              markup_in_code + sample("missing-barrier"));
    EXPECT_EQ(browser.evaluate("document.querySelector('.finding').previousSibling.dataset.line"),
              "12");
    EXPECT_EQ(browser.evaluate("document.querySelector('.added').textContent + '\\n'"),
              markup_in_code);
    EXPECT_EQ(browser.evaluate("document.querySelector('table.history').tBodies[0].rows.length"),
              2);
    EXPECT_EQ(browser.evaluate("document.images.length + document.scripts.length"), 0);

    browser.open(desk / "overview.html");
    browser.expect_to_fit("class-overview");
    const auto filtered = [&](const std::map<std::string, std::string>& choices) {
        return browser.evaluate(
            "document.querySelectorAll('select').forEach(s => { s.value = " + Json(choices).dump() +
            "[s.name] ?? ''; s.dispatchEvent(new Event('change')) }); "
            "[...document.querySelectorAll('#rows tbody tr:not([hidden]) th small')].map(s => "
            "s.textContent[0]).sort().join('')");
    };
    EXPECT_EQ(filtered({}), "123456");
    EXPECT_EQ(filtered({{"Seminar", "Monday"}}), "126");
    EXPECT_EQ(filtered({{"Verdict", "data race"}}), "5");
    EXPECT_EQ(filtered({{"Round", "working"}}), "1345");
    EXPECT_EQ(filtered({{"Round", "working"}, {"Verdict", "missing"}}), "26");
    EXPECT_EQ(filtered({{"Round", "efficient"}, {"Verdict", "accepted"}, {"Seminar", "Friday"}}),
              "34");
    EXPECT_EQ(filtered({{"Flag", "note"}}), "5");
    EXPECT_EQ(browser.evaluate("document.images.length"), 0);
    browser.click("#rows tbody tr:not([hidden]) a");
    EXPECT_THAT(browser.evaluate("document.body.innerText").get<std::string>(),
                AllOf(HasSubstr("Emil Horák (5)"), HasSubstr("Has been ill.")));
    browser.expect_to_fit("for-staff");
    EXPECT_THAT(browser.complaints, IsEmpty());
}

TEST_F(StaffPages, CopiesSayWhatToInstall) {
    const Output output = desk.run({"env", "PATH=/nowhere", espgrade_program(), "copies"});
    EXPECT_EQ(output.status, 3);
    EXPECT_THAT(output.err, HasSubstr("pipx install compare50"));
}

class Copies : public StaffPages {
protected:
    void SetUp() override {
        if (!find_program("compare50")) {
            GTEST_SKIP() << "compare50 is not installed";
        }
    }
};

TEST_F(Copies, AreFoundAmongClassmatesAndEarlierYears) {
    const auto rows = desk.rows();
    const auto first_pair = [](const Output& output) {
        return std::string(split(output.out, '\n').at(1));
    };
    EXPECT_THAT(first_pair(desk.must({"copies"})),
                AllOf(HasSubstr("team Owls"), HasSubstr("<img src=x> (2)"),
                      testing::ContainsRegex("(9[0-9]|100)%")));
    EXPECT_EQ(desk.rows(), rows);

    desk.must({"drop", "2", "--reason", "left"});
    desk.write("2019/[old]*/kernel.cu", renamed_copy);
    EXPECT_THAT(first_pair(desk.must({"copies", "--earlier", "2019"})),
                AllOf(HasSubstr("team Owls"), HasSubstr("[old]*, of 2019")));
    const Desk last_year;
    last_year.must({"init", "."});
    add_judged(last_year, "senior", timed_result(last_year, 1), 0, renamed_copy);
    EXPECT_THAT(first_pair(desk.must({"copies", "--pairs", "1", "--earlier", last_year / ""})),
                HasSubstr("senior, of "));
    EXPECT_FALSE(fs::exists(desk / "overview-copies/match_2.html"));

    desk.must({"publish", "site"});
    EXPECT_THAT(desk.read("overview.html"), HasSubstr("overview-copies/match_1.html"));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(desk / "site")) {
        EXPECT_TRUE(entry.is_directory() || !contains(desk.read(entry), "senior")) << entry;
    }
}

TEST_F(Copies, AreNotSeenInTheSkeleton) {
    const Desk fresh;
    fresh.must({"init", "."});
    fresh.must({"starter", "kit"});
    for (const auto& [student, own] : {std::pair("a", "int a;"), {"b", "float b = 2;"}}) {
        add_judged(fresh, student, timed_result(fresh, 1), 0, fresh.read("kit/kernel.cu") + own);
    }
    EXPECT_THAT(fresh.must({"copies"}).out, HasSubstr("No two solutions have"));
}

TEST_F(Copies, AreShownSideBySideToStaff) {
    if (!find_program("chromium")) {
        GTEST_SKIP() << "Chromium is not installed";
    }
    desk.must({"copies"});
    desk.start();
    Browser browser;
    browser.visit(desk.url + "/login?token=" + desk.token_of({"--staff", "teacher"}));
    for (const std::string& overview :
         {desk.url + "/overview", "file://" + (desk / "overview.html").string()}) {
        browser.visit(overview);
        browser.expect_to_fit("pairs");
        browser.click("#pairs td:last-child a");
        EXPECT_TRUE(browser.comes_true("document.body.innerText.includes('<img src=x onerror')"));
        EXPECT_EQ(browser.evaluate("document.images.length"), 0);
        EXPECT_EQ(browser.evaluate("window.origin"), "null");
    }
    EXPECT_THAT(browser.complaints, IsEmpty());
    EXPECT_EQ(desk.browse("/copies/match_1.html", desk.log_in(desk.token_of({"1"}))).status,
              HttpStatus::forbidden);
}

} // namespace
} // namespace espgrade::test
