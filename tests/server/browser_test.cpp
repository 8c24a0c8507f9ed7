// The served pages in Chromium. ESPGRADE_SCREENSHOTS names a folder for pictures of them.
#include "tests/support/browser.hpp"
#include "tests/support/live_course.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class LivePages : public testing::Test {
protected:
    void SetUp() override {
        if (!find_program("chromium")) {
            GTEST_SKIP() << "Chromium is not installed";
        }
        course.write("roster.csv", "id,name\ns1,Alena Nováková\ns2,<script>alert(1)</script>\n");
        course.must({"roster", "roster.csv"});
        course.write("wrong.cpp", cpu_solution("--n;"));
        course.write("kernel.cpp", cpu_solution());
        course.start();
    }

    static std::string shows(const std::string& text) {
        return "document.body.innerText.includes('" + text + "')";
    }

    /// At the width of a desktop and of a phone.
    static void expect_to_fit(Browser& browser, const std::string& name) {
        const fs::path folder = environment_variable("ESPGRADE_SCREENSHOTS");
        for (const int width : {1100, 360}) {
            browser.send("Emulation.setDeviceMetricsOverride", {{"width", width},
                                                                {"height", 700},
                                                                {"deviceScaleFactor", 1},
                                                                {"mobile", width < 500}});
            EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), width) << name;
            if (std::string picture; !folder.empty()) {
                absl::Base64Unescape(
                    browser
                        .send("Page.captureScreenshot", {{"captureBeyondViewport", true}})["data"]
                        .get<std::string>(),
                    &picture);
                write_file(folder / fmt::format("{}-{}.png", name, width), picture);
            }
        }
    }

    LiveCourse course{tiny_course("cpu", "title = 'GPU programming'\npublish = { names = 'real' "
                                         "}\nbonus = { deadline = 2099-05-09 }")};
};

TEST_F(LivePages, AStudentHandsInAndTheRankingMoves) {
    const std::string classmate = course.token_of({"s2"});
    std::ignore =
        course.result_of(course.upload(classmate, cpu_solution("usleep(3000);")), classmate);
    Browser watcher;
    watcher.visit(course.url + "/ranking");
    watcher.evaluate("document.querySelectorAll('th button')[1].click(); "
                     "document.querySelectorAll('th button')[1].click()");

    Browser student;
    student.visit(course.url + "/");
    expect_to_fit(student, "login");
    student.visit(course.url + "/login?token=" + course.token_of({"s1"}));
    EXPECT_EQ(student.evaluate("location.href + document.cookie"), course.url + '/');
    expect_to_fit(student, "first-visit");
    for (const auto& [file, button, outcome] : {std::tuple("wrong.cpp", "#trial", "wrong_answer"),
                                                {"kernel.cpp", "#hand-in", "accepted"}}) {
        student.choose_file("[type=file]", course / file);
        student.click(button);
        expect_to_fit(student, "waiting");
        EXPECT_TRUE(student.comes_true(shows(outcome)));
        expect_to_fit(student, outcome);
        student.click("nav a");
    }
    EXPECT_EQ(student.evaluate("document.querySelector('.figures b').textContent"), "25.0");
    expect_to_fit(student, "home");

    EXPECT_TRUE(watcher.comes_true(shows("Alena")));
    EXPECT_EQ(watcher.evaluate("document.querySelector('[aria-sort=descending]').textContent + "
                               "document.querySelector('tbody tr').cells[0].dataset.key"),
              "Name1");
    expect_to_fit(watcher, "ranking");
    watcher.visit(course.url + "/login?token=" + course.token_of({"--staff", "teacher"}));
    std::ignore = course.upload(classmate, cpu_solution("sleep(1);"));
    for (const std::string page : {"queue", "overview", "students", "student?id=s2"}) {
        watcher.visit(course.url + '/' + page);
        expect_to_fit(watcher, page.substr(0, page.find('?')));
    }
    EXPECT_EQ(watcher.evaluate("document.querySelector('h1').textContent"),
              "<script>alert(1)</script> (s2)");
    for (const Browser* browser : {&student, &watcher}) {
        EXPECT_THAT(browser->complaints, testing::IsEmpty());
        EXPECT_THAT(browser->requests, testing::Each(testing::AnyOf(testing::StartsWith(course.url),
                                                                    testing::StartsWith("data:"))));
    }
}

TEST_F(LivePages, WorkWithoutJavaScript) {
    Browser browser;
    browser.send("Emulation.setScriptExecutionDisabled", {{"value", true}});
    browser.visit(course.url + "/");
    browser.evaluate("document.querySelector('[name=token]').value = '" + course.token_of({"s1"}) +
                     "'");
    browser.click("form button");
    browser.choose_file("[type=file]", course / "kernel.cpp");
    browser.click("#hand-in");
    EXPECT_TRUE(browser.comes_true(shows("Right on every case")));
    browser.click("nav button");
    EXPECT_EQ(browser.evaluate(shows("paste your token")), true);
}

} // namespace
} // namespace espgrade::test
