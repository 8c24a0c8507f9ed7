#include "harness/intake/tables/csv.hpp"
#include "harness/support/text.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* markup = "<img src=x onerror=alert(1)>";

class Publish : public testing::Test {
protected:
    Publish() {
        desk.must({"init", "."});
        desk.write(
            "roster.csv",
            std::string("id,name,email,nickname\nxid1,Žofie Rychlá,zr@example.org,=Zoom\nxid2,") +
                markup +
                ",mk@example.org,\nxid3,Adam Pomalý,ap@example.org,\nxid4,Failing "
                "Fred,ff@example.org,\n");
        desk.must({"roster", "roster.csv"});
        add_judged(desk, "xid1", timed_result(desk, 1000));
        add_judged(desk, "xid2", timed_result(desk, 900));
        add_judged(desk, "xid3", timed_result(desk, 95));
        Result failure{Verdict::compile_error, markup, timed_result(desk, 1).machine};
        failure.feedback.compiler_log = markup;
        add_judged(desk, "xid4", failure);
    }

    [[nodiscard]] Json published(const Words& options = {}) const {
        desk.must(Words{"publish", "site"} + options);
        return Json::parse(desk.read("site/ranking.json"));
    }

    [[nodiscard]] std::string private_page(std::size_t row) const {
        return "site/" + parse_csv(desk.read("addresses.csv"), ',').at(row).cells.at(4).text;
    }

    Desk desk;
};

TEST_F(Publish, ShowsThePublicNoIdentity) {
    EXPECT_EQ(published()["rows"].size(), 3);
    Words secrets{"secret_source",
                  "compile_error",
                  "example.org",
                  "xid",
                  "Žofie",
                  "Rychl",
                  "Pomal",
                  "Fred",
                  "Zoom",
                  "onerror",
                  desk.query("SELECT secret FROM course")};
    for (std::size_t row = 1; row <= 4; ++row) {
        secrets.push_back(fs::path(private_page(row)).stem());
    }
    int public_files = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(desk / "site")) {
        if (entry.is_regular_file() &&
            std::ranges::find(secrets, entry.path().stem().string()) == secrets.end()) {
            ++public_files;
            for (const std::string& secret : secrets) {
                EXPECT_THAT(desk.read(entry), Not(HasSubstr(secret))) << entry;
            }
        }
    }
    EXPECT_EQ(public_files, 5);
    EXPECT_THAT(desk.read(private_page(1)),
                testing::AllOf(HasSubstr("Žofie Rychlá"), HasSubstr("25.0 of 25")));
    EXPECT_THAT(desk.read("overview.html"), HasSubstr("compile error"));
}

TEST_F(Publish, KeepsPseudonymsAndShowsMovement) {
    const Json before = published();
    const std::string address = private_page(3);
    desk.write("site/stale.html", "");
    desk.write("site/.git/HEAD", "kept");
    add_judged(desk, "xid3", timed_result(desk, 2000));
    desk.must({"freeze"});
    const Json after = published();
    EXPECT_EQ(before["final"], false);
    EXPECT_EQ(after["final"], true);
    EXPECT_EQ(after["rows"][0]["name"], before["rows"][2]["name"]);
    EXPECT_EQ(after["rows"][0]["places_gained"], 2);
    EXPECT_EQ(private_page(1), address);
    EXPECT_FALSE(fs::exists(desk / "site/stale.html"));
    EXPECT_EQ(desk.read("site/.git/HEAD"), "kept");
}

TEST_F(Publish, NamesAndLeavesOutWhomItIsTold) {
    const Json rows =
        published({"--names", "nickname", "--top", "2", "--leave-out", "xid2"})["rows"];
    ASSERT_EQ(rows.size(), 1);
    EXPECT_EQ(rows[0]["name"], "=Zoom");
    EXPECT_THAT(desk.read("site/ranking.csv"), HasSubstr(",'=Zoom,"));
    EXPECT_EQ(desk.espgrade({"publish", "site", "--leave-out", "xid9"}).status, 2);
}

TEST_F(Publish, HasARankingForEachMachine) {
    add_judged(desk, "xid1", timed_result(desk, 50, "Old GPU"));
    EXPECT_EQ(published()["rows"].back()["device"], "Old GPU");
}

TEST_F(Publish, RefusesAFolderThatItDidNotMake) {
    desk.write("thesis/chapter.tex", "years of work");
    EXPECT_EQ(desk.espgrade({"publish", "thesis"}).status, 2);
    EXPECT_EQ(desk.espgrade({"publish", "."}).status, 2);
    EXPECT_EQ(list_folder(desk / "thesis").size(), 1);
}

TEST_F(Publish, WorksInABrowser) {
    if (!find_program("chromium")) {
        GTEST_SKIP() << "chromium is not installed";
    }
    desk.must({"publish", "site", "--names", "real"});
    Browser browser;
    browser.send("Emulation.setDeviceMetricsOverride",
                 {{"width", 360}, {"height", 700}, {"deviceScaleFactor", 1}, {"mobile", false}});
    browser.open(desk / "site/index.html");
    const auto names = [&] {
        return browser
            .evaluate("[...document.querySelectorAll('tbody th')].filter(n => "
                      "n.offsetParent).map(n => n.textContent)")
            .get<Words>();
    };
    const auto press_enter_on = [&](const std::string& column) {
        browser.evaluate("document.querySelectorAll('thead button')[" + column + "].focus()");
        browser.send("Input.dispatchKeyEvent",
                     {{"type", "keyDown"}, {"key", "Enter"}, {"text", "\r"}});
    };
    EXPECT_THAT(names(), ElementsAre("Žofie Rychlá", markup, "Adam Pomalý"));
    press_enter_on("1");
    EXPECT_THAT(names(), ElementsAre(markup, "Adam Pomalý", "Žofie Rychlá"));
    press_enter_on("2");
    press_enter_on("2");
    EXPECT_THAT(names(), ElementsAre("Adam Pomalý", markup, "Žofie Rychlá"));
    browser.evaluate("document.querySelector('input').focus()");
    browser.send("Input.insertText", {{"text", "zofie"}});
    EXPECT_THAT(names(), ElementsAre("Žofie Rychlá"));

    for (const std::string& page : {"site/index.html" + std::string(), private_page(2),
                                    private_page(4), std::string("overview.html")}) {
        browser.open(desk / page);
        EXPECT_EQ(browser.evaluate("document.images.length"), 0) << page;
        EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), 360) << page;
    }
    EXPECT_THAT(browser.complaints, testing::IsEmpty());
    EXPECT_THAT(browser.requests,
                testing::Each(testing::StartsWith("file://" + (desk / "").string())));

    browser.send("Emulation.setScriptExecutionDisabled", {{"value", true}});
    browser.open(desk / "site/index.html");
    EXPECT_EQ(names().size(), 3);
}

} // namespace
} // namespace espgrade::test
