// No page for students, no kit and no file's mode gives away work, a secret input or a solution.
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Leaks : public testing::Test {
protected:
    Leaks() { desk.write_course(); }

    /// It prints an input of each small case, and is right or else leaves y as it is.
    void hand_in(const std::string& student, bool is_right) {
        desk.write("class/" + student + "/kernel.cpp",
                   std::string("void scaledSum(float s, const float* x, float* y, int n) {"
                               "if (n < 2000) printf(\"IN %a\\n\", x[0]);") +
                       (is_right ? "for (int i = 0; i < n; ++i) y[i] += s * x[i]; }" : "}"));
    }
    static std::string input_in(const std::string& text) {
        return first_group(text.substr(std::min(text.find("IN 0x"), text.size())),
                           R"(^(IN 0x[\w.]+))");
    }
    /// The site's page, the page for a mail, and Gradescope's result.
    Words pages_for(const std::string& student) {
        desk.must({"publish", "site"});
        desk.must({"report", student, "--html", "page.html"});
        return {desk.read("site/" + first_group(desk.read("addresses.csv"),
                                                ('^' + student + ",.*(private.*html)").c_str())),
                desk.read("page.html"),
                desk.must({"export", "--format", "gradescope", "--student", student}).out};
    }
    void expect_only_public_inputs(const std::string& student) {
        const std::string secret = input_in(desk.must({"report", student}).out);
        const std::string known =
            input_in(desk.espgrade({"check", "class/" + student + "/kernel.cpp", "--json"}).out);
        ASSERT_NE(secret, known);
        for (const std::string& page : pages_for(student)) {
            EXPECT_EQ(input_in(page), known);
            EXPECT_THAT(page, Not(HasSubstr(secret)));
        }
    }
    [[nodiscard]] int others_mode(const fs::path& path) const {
        return static_cast<int>(fs::status(desk / path).permissions() &
                                (fs::perms::group_all | fs::perms::others_all));
    }

    TaskDesk desk;
};

TEST_F(Leaks, PagesForStudentsShowOnlyRunsOnThePublicInputs) {
    hand_in("right", true);
    hand_in("wrong", false);
    desk.must({"grade", "class"});
    expect_only_public_inputs("right");
    expect_only_public_inputs("wrong");
    EXPECT_THAT(pages_for("wrong").front(), HasSubstr("The worst is y["));

    // So it is in a course that an earlier release has graded, until `grade` runs again.
    ASSERT_EQ(desk.run({"sqlite3", "espgrade.db", "UPDATE results SET public_run = NULL"}).status,
              0);
    for (const std::string& page : pages_for("wrong")) {
        EXPECT_EQ(input_in(page), "");
        EXPECT_THAT(page, Not(HasSubstr("The worst is")));
    }
    desk.must({"grade"});
    expect_only_public_inputs("wrong");
}

TEST_F(Leaks, ABundleBringsItsPublicRunsBack) {
    hand_in("wrong", false);
    std::ignore =
        desk.run({"env", "PATH=/nonexistent", espgrade_program(), "grade", "class", "--slurm"});
    desk.must({"pack", "--output", "job.json"});
    desk.must({"work", "job.json", "--output", "result.json"});
    EXPECT_THAT(desk.must({"import", "result.json"}).out, HasSubstr("wrong: working ? → 0.0"));
    expect_only_public_inputs("wrong");
}

TEST_F(Leaks, OtherAccountsCanNeitherListPagesNorReadWorkNorHoldLocks) {
    const mode_t before = umask(022);
    hand_in("wrong", false);
    // As release 1.0 left them.
    desk.write(".espgrade.lock", "");
    fs::permissions(desk / ".espgrade.lock", fs::perms(0666));
    desk.write("site/.espgrade-site", "");
    fs::create_directory(desk / "site/private");
    desk.must({"grade", "class"});
    pages_for("wrong");
    desk.must({"export", "--output", "grades.csv"});
    desk.must({"export", "--format", "sources", "--output", "sources"});
    umask(before);
    EXPECT_EQ(others_mode("site/private"), 011);
    EXPECT_EQ(others_mode("site/index.html"), 044);
    for (const char* path : {".espgrade.lock", "espgrade.db", "addresses.csv", "overview.html",
                             "overview-students", "page.html", "grades.csv", "sources", "scaled"}) {
        EXPECT_EQ(others_mode(path), 0) << path;
    }
}

TEST_F(Leaks, AKitHasNoSolutionsSourceAndStillChecks) {
    desk.write("scaled/rule.h", "inline double secret_rule(double sum) { return sum; }");
    desk.edit("scaled/task.cpp", "// Draw every", "#include \"rule.h\"\n//");
    desk.edit("scaled/task.cpp", "product + problem.y[i]", "secret_rule(product + problem.y[i])");
    desk.must({"starter", "kit"});
    for (const auto& entry : fs::recursive_directory_iterator(desk / "kit")) {
        const std::string text = entry.is_regular_file() ? desk.read(entry) : "";
        for (const char* secret : {"secret_rule", "problem.y", "problem.scale"}) {
            EXPECT_FALSE(contains(text + from_base64(text.substr(text.find('\n') + 1)), secret))
                << entry;
        }
    }
    fs::remove_all(desk / "scaled");
    hand_in("right", true);
    hand_in("wrong", false);
    const auto check = [&](const std::string& student) {
        return desk.espgrade({"check", "--course", "kit", "class/" + student + "/kernel.cpp"});
    };
    EXPECT_EQ(check("right").status, 0);
    EXPECT_THAT(check("wrong").out, HasSubstr("wrong_answer"));
    desk.edit("kit/task/task.compiled", " for ", " for another ");
    EXPECT_THAT(check("right").out, HasSubstr("this starter kit was made"));
}

} // namespace
} // namespace espgrade::test
