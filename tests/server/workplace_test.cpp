// A student's side of the site, without a browser.
#include "harness/intake/sent_files.hpp"
#include "leaderboard/store/draft_store.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"
#include "tests/support/python_samples.hpp"
#include "tests/support/zip.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string editor_text(const std::string& page, const std::string& field = "code:kernel%2Ecpp") {
    const std::size_t start = page.find('\n', page.find("name=\"" + field + '"')) + 1;
    return page.substr(start, page.find("</textarea>", start) - start);
}

TEST(Workplace, GivesTheStatementTheSkeletonAndTheKitOfOpenAssignments) {
    LiveCourse course(tiny_course("cpu", "working = { deadline = 2099-03-01 }"));
    course.write("assignments/later.toml", "track = 'cpu'\nopens = 2099-01-01\n");
    course.write("roster.csv", "id\ns1\n");
    course.must({"roster", "roster.csv"});
    course.must(
        {"extend", "s1", "working", "2099-03-05", "--reason", "ill", "--assignment", "project"});
    course.must({"override", "s1", "working", "7", "--reason", "oral", "--assignment", "project"});
    course.must({"starter", "kit", "--assignment", "project"});
    course.start();
    const Credentials student = course.credentials_of({"s1"});

    const Json listed = json_in(course.get("/api/assignments", student.token)).at("assignments");
    ASSERT_EQ(listed.size(), 1);
    EXPECT_EQ(listed[0].at("name"), "project");
    EXPECT_EQ(listed[0].at("points"), 7);
    EXPECT_EQ(listed[0].at("deadlines"), Json({{"working", "2099-03-05T23:59:59Z"}}));
    EXPECT_THAT(course.page("/", student),
                AllOf(HasSubstr("The working deadline is 2099-03-05"),
                      HasSubstr("<b>7.0</b> of 70"), Not(HasSubstr("later"))));

    const Json one = json_in(course.get("/api/assignments/project", student.token));
    EXPECT_EQ(one.at("skeleton"), Json({{"kernel.cpp", course.read("kit/kernel.cpp")}}));
    EXPECT_THAT(course.read("kit/ASSIGNMENT.md"),
                HasSubstr(one.at("statement").get<std::string>()));

    const std::vector<SentFile> zip{
        {"kit.zip", *course.get("/api/assignments/project/kit", student.token).body}};
    const FileTree files = opened_tree_of(zip, "");
    for (const auto& entry : fs::recursive_directory_iterator(course / "kit")) {
        if (const fs::path name = entry.path().lexically_relative(course / "kit");
            entry.is_regular_file() && !is_clutter(name)) {
            EXPECT_EQ(files.at("kit.zip/project" / name).read(), course.read("kit" / name)) << name;
        }
    }
    for (const std::string hidden :
         {"/assignments/later", "/assignments/later/kit", "/assignments/none"}) {
        EXPECT_EQ(course.get("/api" + hidden, student.token).status, HttpStatus::not_found);
        EXPECT_EQ(course.browse(hidden, student.cookie).status, HttpStatus::not_found);
    }
    EXPECT_EQ(course.post("/draft?assignment=later", student, {{"code:kernel.cpp", "x"}}).status,
              HttpStatus::not_found);
    EXPECT_THAT(course.page("/assignments/later/kit", student),
                HasSubstr(R"(href="../../style.css)"));
}

TEST(Workplace, PacksAnOwnTaskWithoutItsSolutionAndFollowsItsEdits) {
    LiveCourse course("task = './own'\ntrack = 'cpu'\n");
    course.must({"task", "new", "own"});
    course.start();
    const std::string token = course.token_of({"s1"});
    const auto kit = [&] {
        std::map<std::string, std::string> texts;
        const std::vector<SentFile> zip{
            {"kit.zip", *course.get("/api/assignments/project/kit", token).body}};
        for (const auto& [path, file] : opened_tree_of(zip, "")) {
            texts[path.filename()] = file.read ? file.read() : "";
        }
        return texts;
    };
    EXPECT_THAT(kit(), AllOf(testing::Contains(testing::Key("task.toml")),
                             Not(testing::Contains(testing::Key(
                                 testing::AnyOf("task.cpp", testing::StartsWith("yardstick")))))));
    course.write("course.toml", "task = './own'\ntrack = 'cpu'\nworking = { points = 17 }\n");
    EXPECT_TRUE(
        eventually([&] { return contains(kit().at("ASSIGNMENT.md"), "| working | 17 |"); }));
}

TEST(Workplace, KeepsTheWorkOfEachTab) {
    LiveCourse course(tiny_course("cpu"));
    course.start();
    const Credentials student = course.credentials_of({"s1"});
    const auto save = [&](const std::string& tab, int number, const std::string& text) {
        return course.post("/draft", student,
                           {{"visit", tab},
                            {"save", std::to_string(number)},
                            {"opened", "1"},
                            {"code:kernel%2Ecpp", text}});
    };
    const auto opens_with = [&](const std::string& query) {
        return editor_text(course.page("/assignments/project" + query, student));
    };
    EXPECT_THAT(opens_with(""), HasSubstr("// Your code."));

    EXPECT_EQ(json_in(save("a", 2, "\r\nfirst </textarea> é\r\n")).at("other_tab"), false);
    EXPECT_EQ(save("a", 1, "overtaken").status, HttpStatus::ok);
    EXPECT_EQ(opens_with(""), "\nfirst &lt;/textarea&gt; é\n");
    EXPECT_EQ(json_in(save("b", 1, "second")).at("other_tab"), true);
    EXPECT_EQ(save("b", 2, std::string(600'000, 'x')).status, HttpStatus::bad_request);

    // Opening the login link again must not stop the first tab from saving.
    const Credentials again{student.token, course.log_in(student.token), student.key};
    EXPECT_EQ(
        course
            .post("/draft", again, {{"visit", "b"}, {"save", "3"}, {"code:kernel%2Ecpp", "second"}})
            .status,
        HttpStatus::ok);

    course.stop(SIGKILL);
    course.start();
    EXPECT_EQ(opens_with(""), "second");
    EXPECT_THAT(opens_with("?from=draft-1"), HasSubstr("first"));
    for (const Words& other : {Words{"s2"}, Words{"--staff", "teacher"}}) {
        const Credentials stranger = course.credentials_of(other);
        EXPECT_THAT(course.page("/assignments/project?from=draft-1", stranger),
                    Not(HasSubstr("first &lt;")));
        EXPECT_EQ(course.browse("/compare?id=s1&from=skeleton&to=draft-1", stranger.cookie).status,
                  HttpStatus::not_found);
    }
    for (int tab = 0; tab < most_drafts; ++tab) {
        save(std::to_string(tab), 1, "more");
    }
    EXPECT_EQ(course.query("SELECT count(*) FROM drafts"), std::to_string(most_drafts));
}

TEST(Workplace, GivesAnUploadOneNumberAndKeepsItsCode) {
    LiveCourse course(tiny_course("cpu", "serve = { trials_per_day = 1 }"));
    add_judged(course, "s2", timed_result(course, 100));
    add_judged(course, "s2", timed_result(course, 200));
    course.start();
    const Credentials student = course.credentials_of({"s1"});
    const std::string zip = zip_of({{"src/kernel.cpp", "#include \"../include/a b.h\"\nwrong\n"},
                                    {"include/a b.h", "// own header\n"}});
    const Json trial = course.result_of(
        course.upload(student.token, zip, "/api/trials", "work.zip"), student.token);
    EXPECT_EQ(trial.at("verdict"), "compile_error");

    // The editor has both files, and hands them in as they were.
    const std::string workplace = course.page("/assignments/project", student);
    const std::string header = "code:" + percent_encoded("parent/include/a b.h");
    EXPECT_EQ(editor_text(workplace, header), "// own header\n");
    const std::string kernel = replace_all(editor_text(workplace), "&quot;", "\"");
    EXPECT_EQ(course
                  .post("/hand-in", student,
                        {{"code:kernel%2Ecpp", kernel}, {header, "// own header\r\n"}})
                  .headers.value_of("location"),
              "receipt?id=3");
    EXPECT_EQ(json_in(course.get("/api/submissions/3", student.token)).at("submission"), 3);
    EXPECT_THAT(course.page("/compare?from=trial-1&to=submission-3", student),
                HasSubstr("No line differs"));

    // Without scripts, code that is refused is still kept as a draft.
    EXPECT_EQ(course.post("/trial", student, {{"code:kernel%2Ecpp", "over the quota"}}).status,
              HttpStatus::too_many);
    EXPECT_EQ(editor_text(course.page("/assignments/project", student)), "over the quota");
}

TEST(Workplace, KeepsTheWorkInEachLanguageAndJudgesPython) {
    if (const std::string lack = why_no_python(); !lack.empty()) {
        GTEST_SKIP() << lack;
    }
    LiveCourse course("languages = ['cuda', 'python']\n" + tiny_course("cuda"));
    course.start();
    const Credentials student = course.credentials_of({"s1"});
    const Json skeleton =
        json_in(course.get("/api/assignments/project", student.token)).at("skeleton");
    ASSERT_EQ(skeleton.size(), 2);
    const auto switched_to = [&](const std::string& language, const std::string& page) {
        EXPECT_THAT(page, HasSubstr("Switch to " + language));
        const std::string query = first_group(page, R"re(id="other-language" href="([^"]*))re");
        return course.page("/assignments/project" + query, student);
    };
    const std::string python = "code:kernel%2Epy";
    const std::string cpp = "code:kernel%2Ecu";

    const FormFields draft{{"visit", "a"}, {"save", "1"}, {"opened", "1"}, {cpp, "my C++"}};
    ASSERT_EQ(course.post("/draft", student, draft).status, HttpStatus::ok);
    EXPECT_THAT(
        editor_text(switched_to("Python", course.page("/assignments/project", student)), python),
        HasSubstr("def coulomb(atoms, nAtoms, gs, gSize, grid):"));

    const FormFields typed{{python, "def coulomb(*_):\r\n\treturn 1 // 0\r\n"}};
    ASSERT_EQ(course.post("/trial", student, typed).headers.value_of("location"), "receipt?id=1");
    Json trial;
    ASSERT_TRUE(eventually([&] {
        trial = json_in(course.get("/api/submissions/1", student.token));
        return trial.value("state", "") == "done";
    })) << trial;
    EXPECT_THAT(trial.dump(), HasSubstr("kernel.py:2: ZeroDivisionError"));

    const std::string page = course.page("/assignments/project?from=trial-1", student);
    EXPECT_EQ(editor_text(page, python), "def coulomb(*_):\n\treturn 1 // 0\n");
    EXPECT_EQ(editor_text(switched_to("CUDA", page), cpp), "my C++");
}

TEST(Workplace, StartsFromATeammatesCodeOnlyWithoutOwnWork) {
    LiveCourse course(tiny_course("cpu"));
    course.write("roster.csv", "id,team\ns1,Owls\ns2,Owls\n");
    course.must({"roster", "roster.csv"});
    add_judged(course, "s2", timed_result(course, 100), unix_now() + 100, "of the teammate");
    course.start();
    const Credentials student = course.credentials_of({"s1"});
    EXPECT_EQ(editor_text(course.page("/assignments/project", student), "code:kernel%2Ecu"),
              "of the teammate");
    std::ignore = course.post("/draft", student, {{"code:kernel%2Ecpp", "my own"}});
    EXPECT_EQ(editor_text(course.page("/assignments/project", student)), "my own");
}

TEST(Workplace, MarksOnlyTheVisitorsOwnRowInTheRanking) {
    LiveCourse course(tiny_course("cpu", "publish = { names = 'nickname' }"));
    course.write("roster.csv", "id,nickname,team\ns1,Twin,\ns2,Twin,\ns3,,Owls\ns4,,Owls\ns5,,\n");
    course.must({"roster", "roster.csv"});
    for (const auto& [student, speed] : {std::pair("s1", 900), {"s2", 800}, {"s3", 700}}) {
        add_judged(course, student, timed_result(course, speed));
    }
    course.start();
    const auto marked_rank = [&](const Credentials& who) {
        return first_group(course.page("/ranking", who),
                           R"re(aria-current="true"><td data-key="(\d)")re");
    };
    EXPECT_EQ(marked_rank(course.credentials_of({"s2"})), "2");
    EXPECT_EQ(marked_rank(course.credentials_of({"s4"})), "3");
    EXPECT_EQ(marked_rank(course.credentials_of({"s5"})), "");
    EXPECT_EQ(marked_rank(course.credentials_of({"--staff", "s1"})), "");
    EXPECT_EQ(marked_rank({}), "");
    EXPECT_THAT(course.browse("/ranking", course.credentials_of({"s1"}).cookie)
                    .headers.value_of("cache-control"),
                HasSubstr("private"));
}

} // namespace
} // namespace espgrade::test
