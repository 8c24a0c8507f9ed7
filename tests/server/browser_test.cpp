// The served pages in Chromium.
#include "tests/support/browser.hpp"
#include "tests/support/live_course.hpp"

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
    student.expect_to_fit("login");
    student.visit(course.url + "/login?token=" + course.token_of({"s1"}));
    EXPECT_EQ(student.evaluate("location.href + document.cookie"), course.url + '/');
    student.expect_to_fit("first-visit");
    for (const auto& [file, button, outcome] : {std::tuple("wrong.cpp", "#trial", "wrong_answer"),
                                                {"kernel.cpp", "#hand-in", "accepted"}}) {
        student.choose_file("[type=file]", course / file);
        student.click(button);
        student.expect_to_fit("waiting");
        EXPECT_TRUE(student.comes_true(shows(outcome)));
        student.expect_to_fit(outcome);
        student.click("nav a");
    }
    EXPECT_EQ(student.evaluate("document.querySelector('.figures b').textContent"), "25.0");
    student.expect_to_fit("home");

    EXPECT_TRUE(watcher.comes_true(shows("Alena")));
    EXPECT_EQ(watcher.evaluate("document.querySelector('[aria-sort=descending]').textContent + "
                               "document.querySelector('tbody tr').cells[0].dataset.key"),
              "Name1");
    watcher.expect_to_fit("ranking");
    watcher.visit(course.url + "/login?token=" + course.token_of({"--staff", "teacher"}));
    std::ignore = course.upload(classmate, cpu_solution("sleep(1);"));
    for (const std::string page : {"queue", "overview", "students", "student?id=s2"}) {
        watcher.visit(course.url + '/' + page);
        watcher.expect_to_fit(page.substr(0, page.find('?')));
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
