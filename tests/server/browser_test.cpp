// The served pages in Chromium.
#include "harness/grading/course_store.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/python_samples.hpp"
#include "tests/support/zip.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// One page, which asks the viewer to run a script and to open an address.
std::string hostile_report(const std::string& author) {
    const std::string drawing =
        fmt::format("BT /F 24 Tf 72 740 Td (Report of {}) Tj /F 12 Tf 0 -36 Td (Tiling the atoms "
                    "in shared memory doubled the speed.) Tj ET "
                    "0.1 0.4 0.7 rg 72 560 60 50 re 152 560 60 100 re 232 560 60 115 re f",
                    author);
    return fmt::format(
        "%PDF-1.4\n1 0 obj <</Type /Catalog /Pages 2 0 R /OpenAction <</S /JavaScript /JS "
        "(app.alert(1)) /Next <</S /URI /URI (http://report.invalid/)>> >> >> endobj\n"
        "2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj\n"
        "3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources "
        "<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica "
        "/FontMatrix [1 0 0 1 0 (0\\); alert\\(2)] >> >> >> >> endobj\n"
        "4 0 obj <</Length {}>> stream\n{}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n",
        drawing.size(), drawing);
}

class LivePages : public testing::Test {
protected:
    void SetUp() override {
        if (!find_program("chromium")) {
            GTEST_SKIP() << "Chromium is not installed";
        }
    }

    void start(const std::string& settings, const std::string& more_students = "") {
        course.write(
            "course.toml",
            tiny_course("cpu",
                        "title = 'GPU programming'\npublish = { names = 'real' }\n" + settings));
        course.write("roster.csv",
                     "id,name\ns1,Alena Nováková\ns2,<script>alert(1)</script>\n" + more_students);
        course.must({"roster", "roster.csv"});
        course.start();
    }

    void log_in(Browser& browser, const Words& whose) const {
        browser.visit(course.url + "/login?token=" + course.token_of(whose));
    }

    static std::string shows(const std::string& text, const std::string& where = "body") {
        return fmt::format("document.querySelector('{}')?.innerText.includes('{}')", where, text);
    }

    static void replace_code(Browser& browser, const std::string& code) {
        browser.evaluate(
            "openFiles[0].editor.focus(); openFiles[0].editor.execCommand('selectAll')");
        browser.type(code);
        EXPECT_TRUE(browser.comes_true("openFiles[0].editor.getValue() == " + Json(code).dump()));
    }

    /// It fits a phone, and speaks in words.
    static void look_at(Browser& browser, const std::string& name) {
        browser.expect_to_fit(name);
        EXPECT_EQ(browser.evaluate(R"js({
            const page = document.body.cloneNode(true);
            page.querySelectorAll('code, pre, textarea, .editor, .finding, .formula').forEach((code) => code.remove());
            page.textContent.match(/\b[a-z]+_[a-z_]+\b/)?.[0] ?? ''; })js"),
                  "")
            << name;
    }

    void expect_no_trouble(const Browser& browser) const {
        EXPECT_THAT(browser.complaints, testing::IsEmpty());
        EXPECT_THAT(browser.requests, testing::Each(testing::AnyOf(testing::StartsWith(course.url),
                                                                   testing::StartsWith("data:"))));
    }

    LiveCourse course{""};
};

TEST_F(LivePages, AStudentGoesFromTheFirstLoginToARankedHandIn) {
    start("bonus = { deadline = 2099-05-09 }");
    const std::string classmate = course.token_of({"s2"});
    std::ignore = course.upload(classmate, cpu_solution("usleep(3000);"));
    Browser student;
    student.visit(course.url + "/");
    look_at(student, "login");
    log_in(student, {"s1"});
    EXPECT_EQ(student.evaluate("location.href + document.cookie"), course.url + '/');
    look_at(student, "assignments");
    student.click(".assignments a");
    EXPECT_EQ(student.evaluate("document.querySelectorAll('.formula:not(:has(math))').length + ' ' "
                               "+ !!document.querySelector('mfrac')"),
              "0 true");
    look_at(student, "workplace");

    // The error is marked at its line, although a line is added above it while it is judged.
    replace_code(student, "int fine;\nint broken = nothing;\n" + cpu_solution());
    student.press("Enter", true);
    student.evaluate("openFiles[0].editor.replaceRange('// new\\n', { line: 0, ch: 0 })");
    EXPECT_TRUE(student.comes_true(shows("compile error", "#outcome") + " && " +
                                   shows("nothing", ".CodeMirror .finding")));
    look_at(student, "compile-error");
    student.evaluate("document.querySelector('#outcome a[href^=\"#\"]').click()");
    EXPECT_EQ(student.evaluate("openFiles[0].editor.getLine(openFiles[0].editor.getCursor().line)"),
              "int broken = nothing;");
    student.press("Escape");
    EXPECT_EQ(student.evaluate("document.activeElement.id"), "trial");

    replace_code(student, cpu_solution("--n;"));
    student.press("Enter", true);
    EXPECT_TRUE(student.comes_true(shows("wrong answer", "#outcome h2")));
    look_at(student, "wrong-answer");
    replace_code(student, cpu_solution("usleep(300);"));
    student.evaluate("document.getElementById('profile').click()");
    EXPECT_TRUE(student.comes_true("!!document.querySelector('#outcome .profile')"));
    look_at(student, "profile");
    replace_code(student, cpu_solution());
    student.evaluate("document.getElementById('hand-in').click()");
    EXPECT_TRUE(student.comes_true(shows("accepted Hand-in 5", "#outcome h2")));
    EXPECT_EQ(student.evaluate("[...document.querySelectorAll('#outcome :is(.outcome, .cases, "
                               ".figures, .receipt)')].map((part) => part.classList[0]).join()"),
              "outcome,cases,figures,receipt");
    EXPECT_EQ(student.evaluate("document.querySelector('.figures b').textContent"), "25.0");
    look_at(student, "accepted");

    // The page is left before the draft's timer has run.
    replace_code(student, "// typed last\n");
    student.click(".tabs a[href*=ranking]");
    EXPECT_TRUE(student.comes_true(shows("Alena", "tr[aria-current]")));
    look_at(student, "ranking");
    EXPECT_TRUE(eventually([&] {
        return course.query("SELECT count(*) FROM drafts WHERE files LIKE '%typed last%'") == "1";
    }));
    student.visit(course.url + "/assignments/project");
    EXPECT_EQ(student.evaluate("openFiles[0].editor.getValue()"), "// typed last\n");

    student.click(".tabs a[href*=history]");
    EXPECT_EQ(student.evaluate("document.querySelectorAll('.chart line.path').length"), 1);
    look_at(student, "history");
    student.click("a[href$=\"to=trial-4\"]");
    EXPECT_EQ(student.evaluate(shows("--n;", ".removed")), true);
    look_at(student, "changes");
    student.click("a[href$=\"from=trial-3\"]");
    EXPECT_TRUE(student.comes_true(shows("Saved", "#saved") +
                                   " && openFiles[0].editor.getValue().includes('--n;')"));
    student.click(".tabs a:nth-child(2)");
    look_at(student, "points");

    student.click("nav button");
    log_in(student, {"--staff", "teacher"});
    for (const std::string page : {"queue", "overview", "students", "student?id=s2"}) {
        student.visit(course.url + '/' + page);
        look_at(student, page.substr(0, page.find('?')));
    }
    EXPECT_EQ(student.evaluate("document.querySelector('h1').textContent"),
              "<script>alert(1)</script> (s2)");
    expect_no_trouble(student);
}

TEST_F(LivePages, AStudentSwitchesToPythonAndBack) {
    if (const std::string lack = why_no_python(); !lack.empty()) {
        GTEST_SKIP() << lack;
    }
    course.write("course.toml", "languages = ['cuda', 'python']\n" + tiny_course("cuda"));
    course.start();
    Browser student;
    log_in(student, {"s1"});
    student.click(".assignments a");
    replace_code(student, "// My C++.");
    student.click("#other-language");
    EXPECT_EQ(student.evaluate("document.querySelector('.cm-keyword').textContent"), "def");

    replace_code(student, "def coulomb(*_):\n    return 1 // 0\n");
    student.press("Enter", true);
    EXPECT_TRUE(student.comes_true(shows("ZeroDivisionError", ".CodeMirror .finding")));
    look_at(student, "python");
    student.click("#other-language");
    EXPECT_EQ(student.evaluate("openFiles[0].editor.getValue()"), "// My C++.");
    expect_no_trouble(student);
}

TEST_F(LivePages, TheRankingMovesAndKeepsItsOrder) {
    start("");
    add_judged(course, "s2", timed_result(course, 100));
    Browser watcher;
    watcher.visit(course.url + "/ranking");
    EXPECT_TRUE(watcher.comes_true(shows("alert")));
    watcher.evaluate("document.querySelectorAll('th button')[1].click(); "
                     "document.querySelectorAll('th button')[1].click()");
    add_judged(course, "s1", timed_result(course, 200));
    EXPECT_TRUE(watcher.comes_true(shows("Alena")));
    EXPECT_EQ(watcher.evaluate("document.querySelector('[aria-sort=descending]').textContent + "
                               "document.querySelector('tbody tr').cells[0].dataset.key"),
              "Name1");
    expect_no_trouble(watcher);
}

TEST_F(LivePages, AnAssistantMarksTenReportsByKeyboard) {
    std::string more_students;
    for (int i = 1; i <= 8; ++i) {
        more_students += fmt::format("t{0},Student {0}\n", i);
    }
    start("files = ['*.pdf']\nparts = [{ name = 'right', kind = 'correct', points = 20 }, { name = "
          "'report', kind = 'manual', points = 10 }]",
          more_students);
    // While a command holds the course, hand-ins are stored but not judged, which marking does not
    // need.
    const FileLock course_lock = lock_course(course / "", [](std::string_view) {});
    const Words students{"s1", "s2", "t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8"};
    const std::string code = cpu_solution();
    for (const std::string& student : students) {
        const std::string report = hostile_report(student);
        const std::string zip = zip_of({{"kernel.cpp", code}, {"docs/report.pdf", report}});
        const std::vector<FormPart> files =
            student == "t1"
                ? std::vector<FormPart>{{"file", "all.zip", zip}}
                : std::vector<FormPart>{
                      {"file", "kernel.cpp", code},
                      {"file", student == "s2" ? "<img src=x onerror=alert(3)>.pdf" : "report.pdf",
                       report}};
        ASSERT_EQ(
            course.send(multipart_request("/api/submissions", files), course.token_of({student}))
                .status,
            HttpStatus::created);
    }
    const Credentials first = course.credentials_of({"s1"});
    std::ignore =
        course.post("/request", first,
                    {{"part", "right"}, {"text", "<script>alert(4)</script> Please look again."}});

    Browser assistant;
    log_in(assistant, {"--assistant", "helper"});
    assistant.visit(course.url + "/student?id=t8");
    EXPECT_TRUE(assistant.comes_true(shows("Sent with receipt")));
    assistant.click("nav a[href=marking]");
    assistant.click("#start");
    for (std::size_t i = 0; i < students.size(); ++i) {
        ASSERT_TRUE(assistant.comes_true(
            "document.querySelector('canvas')?.textContent.includes('Report of " + students[i] +
            "')"));
        for (const char* key : {"j", "j", "c"}) {
            assistant.press(key);
        }
        assistant.type("<img src=x onerror=alert(5)> Name this.");
        assistant.press("Escape");
        assistant.press("m");
        assistant.type("</dd><script>alert(6)</script> Clear.");
        assistant.press("Escape");
        assistant.press(std::to_string(i));
        if (i == 0) {
            look_at(assistant, "mark");
        }
        assistant.press_and_load("Enter");
    }
    EXPECT_EQ(assistant.evaluate(shows("10 of 10 marked")), true);
    look_at(assistant, "marking");
    assistant.click("#release");
    assistant.click("#decision button");
    EXPECT_EQ(assistant.evaluate(shows("t8: report ? → 9.0", "#effect")), true);
    look_at(assistant, "decision");
    assistant.click("#confirm");
    EXPECT_EQ(course.rows().at("t8").at("parts").at("report"), 9);
    for (const std::string page : {"requests", "decisions"}) {
        assistant.visit(course.url + '/' + page);
        look_at(assistant, page);
    }

    assistant.click("nav button");
    assistant.visit(course.url + "/login?token=" + first.token);
    assistant.visit(course.url + "/?assignment=project");
    EXPECT_EQ(assistant.evaluate(
                  "document.querySelector('.finding.comment').previousSibling.dataset.line"),
              "2");
    EXPECT_EQ(assistant.evaluate(shows("<script>alert(6)</script> Clear.")), true);
    look_at(assistant, "marked");
    expect_no_trouble(assistant);
}

TEST_F(LivePages, SetEveryFormulaAndRunNothingOfAStatement) {
    start("");
    course.must({"task", "new", "own"});
    course.write("own/statement.md", R"(<script>alert(1)</script>

<img src=x onerror=alert(2)> [a link](javascript:alert(3)) ![a plot](http://plot.invalid/a.png)

$\href{javascript:alert(4)}{a} \includegraphics{http://plot.invalid/a.png} \htmlStyle{color:red}{b} \pmb{c} \fcolorbox{red}{red}{d}$
$\def\a{\a\a}\a$ $\rule{9999em}{9999em}$ $\frac{1}{$)");
    const Words tasks{"./own", "b-spline", "galaxies", "matrix-product", "relaxation", "savings"};
    for (const std::string& task : tasks) {
        course.write("assignments/" + fs::path(task).filename().string() + ".toml",
                     "task = '" + task + "'\n");
    }
    const std::string token = course.token_of({"s1"});
    ASSERT_TRUE(eventually(
        [&] { return course.get("/api/assignments/savings", token).status == HttpStatus::ok; }));
    Browser browser;
    browser.visit(course.url + "/login?token=" + token);
    look_at(browser, "several-assignments");
    for (const std::string& task : tasks) {
        const std::string name = fs::path(task).filename();
        browser.visit(course.url + "/assignments/" + name);
        EXPECT_EQ(browser.evaluate("document.querySelectorAll('.formula:not(:has(math))').length"),
                  name == "own" ? 2 : 0)
            << name;
        EXPECT_EQ(browser.evaluate(
                      "!!document.querySelector('math') && !document.querySelector('#statement "
                      ":is(script, img, [href^=javascript])')"),
                  true)
            << name;
        browser.expect_to_fit("statement-" + name);
    }
    expect_no_trouble(browser);
}

TEST_F(LivePages, WorkWithoutJavaScript) {
    start("");
    course.write("kernel.cpp", cpu_solution());
    Browser browser;
    browser.send("Emulation.setScriptExecutionDisabled", {{"value", true}});
    browser.visit(course.url + "/");
    browser.evaluate("document.querySelector('[name=token]').value = '" + course.token_of({"s1"}) +
                     "'");
    browser.click("form button");
    browser.click(".assignments a");
    browser.choose_file("#upload", course / "kernel.cpp");
    browser.click("#upload-hand-in");
    EXPECT_TRUE(browser.comes_true(shows("Right on every case")));

    // The text box starts with the uploaded code, and hands in the very same.
    browser.click(".tabs a");
    browser.expect_to_fit("without-scripts");
    browser.click("#hand-in");
    EXPECT_TRUE(browser.comes_true(shows("It is that of submission 1.")));
    browser.click("nav button");
    EXPECT_EQ(browser.evaluate(shows("paste your token")), true);
}

} // namespace
} // namespace espgrade::test
