// Handing in at a running server, as students and instructors do.
#include "harness/grading/course_store.hpp"
#include "harness/support/digest.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Live, SubmitGivesWhatCheckGives) {
    LiveCourse course(tiny_course("cpu", "serve = { hand_ins_per_day = 2 }"));
    course.start();
    const std::string token = course.token_of({"s1"});
    course.write("work/kernel.cpp", cpu_solution("n -= less;", "#include \"own/less.h\"\r"));
    course.write("work/own/less.h", "const int less = 1;");
    const Output wrong = course.as(token, {"submit", "work/kernel.cpp"});
    EXPECT_EQ(wrong.status, 1) << wrong.err;
    const Output local =
        course.run({"sh", "-c", "cd work; $0 check --course .. kernel.cpp", espgrade_program()});
    // The command that repeats a case takes over the options of the one that was run.
    EXPECT_EQ(replace_all(wrong.out, "--case=small", "--case=small --course=.."), local.out);
    EXPECT_THAT(wrong.err, HasSubstr(sha256_of(
                               {course.read("work/kernel.cpp"), course.read("work/own/less.h")})));

    course.write("work/own/less.h", "const int less = 0;");
    const Output trial = course.as(token, {"check", "--remote", "--json", "work/kernel.cpp"});
    EXPECT_EQ(trial.status, 0) << trial.err;
    EXPECT_GT(trial.json()["speed"], 0);
    EXPECT_EQ(trial.json()["outlook"]["estimate"], false);
    EXPECT_THAT(trial.out, HasSubstr("would now have rank 1"));
    EXPECT_EQ(course.rows()["s1"]["working"], 0);

    const Output right = course.espgrade(
        {"submit", "work/kernel.cpp", "--json", "--token", course.url + "/login?token=" + token});
    EXPECT_EQ(right.status, 0) << right.err;
    EXPECT_THAT(right.err, HasSubstr("working 25.0 of 25"));
    EXPECT_EQ(json_in(course.get("/api/ranking"))["rows"][0]["speed"], right.json()["speed"]);
    const Json checked = course.must({"check", "work/kernel.cpp", "--json"}).json();
    for (const auto& [key, value] : checked.items()) {
        EXPECT_TRUE(right.json().contains(key)) << key;
    }
    EXPECT_THAT(course.as(token, {"status"}).out,
                testing::AllOf(HasSubstr("wrong_answer"),
                               HasSubstr("0 hand-ins, 99 trials and 20 profiles")));
    EXPECT_EQ(course.as(token, {"status", "1"}).out, wrong.out);

    const HttpResponse refused = course.upload(token, cpu_solution());
    EXPECT_EQ(refused.status, HttpStatus::too_many);
    EXPECT_THAT(std::stoi(refused.headers.at("retry-after")),
                testing::AllOf(testing::Gt(0), testing::Le(86'400)));
    EXPECT_EQ(course.as(token, {"submit", "work/kernel.cpp"}).status, 3);
    EXPECT_EQ(course.as(token, {"submit", "work/own/less.h"}).status, 2);
    EXPECT_EQ(course.as("wrong", {"submit", "work/kernel.cpp"}).status, 2);
    EXPECT_EQ(course.upload(token, std::string(9 * mebibyte, ' ')).status, HttpStatus::too_large);
    EXPECT_EQ(course.stop(SIGTERM), 0);
    EXPECT_EQ(course.as(token, {"submit", "work/kernel.cpp"}).status, 3);
}

TEST(Live, ShowsNoSecretInput) {
    LiveCourse course(tiny_course("cpu"));
    course.start();
    const std::string token = course.token_of({"s1"});
    const std::string staff = course.token_of({"--staff", "teacher"});
    const std::string cookie = course.log_in(token);
    const std::string printing =
        R"(if (n == 5) printf("atom <%.6f>\n", atoms[0].x); fflush(stdout);)";
    const auto atom_in = [](const Json& result) {
        return first_group(result["program_output"].get<std::string>(), "atom <(.*)>");
    };
    const HttpResponse first =
        course.upload(token, cpu_solution(printing + "grid[0] = 1e6;", "#include <cstdio>"));
    const Json own = course.result_of(first, token);
    const std::string secret = atom_in(course.result_of(first, staff));
    ASSERT_NE(secret, "");
    ASSERT_NE(atom_in(own), "");
    EXPECT_NE(atom_in(own), secret);

    // It tells the public inputs from the secret ones, and fails only on those.
    const Json choosy = course.result_of(
        course.upload(
            token, cpu_solution(
                       printing + fmt::format("if (n == 5 && fabs(atoms[0].x - ({})) > 1e-5) throw "
                                              "std::runtime_error(std::to_string(atoms[0].x));",
                                              atom_in(own)),
                       "#include <cstdio>\n#include <stdexcept>")),
        token);
    EXPECT_EQ(choosy["verdict"], "runtime_error");
    EXPECT_THAT(note_codes(choosy), testing::Contains("secret_inputs_only"));

    course.must({"publish", "site"});
    const std::string published =
        course.read("site/" + first_group(course.read("addresses.csv"), R"((private/\w+\.html))"));
    for (const std::string& text : {own.dump(), choosy.dump(), *course.browse("/", cookie).body,
                                    *course.browse("/receipt?id=2", cookie).body, published,
                                    course.must({"export", "--format", "gradescope"}).out}) {
        EXPECT_THAT(text, Not(HasSubstr(secret)));
    }
    EXPECT_THAT(course.must({"report", "s1"}).out, HasSubstr(secret));
}

TEST(Live, CountsTheTimeOfReceiptAndWorksBesideOtherCommands) {
    LiveCourse course(tiny_course("cpu", "serve = { idle_seconds = 0 }"));
    course.start();
    const std::string token = course.token_of({"s1"});
    std::optional<FileLock> other_command = lock_course(course / "", [](std::string_view) {});
    const HttpResponse receipt = course.upload(token, cpu_solution("usleep(20000);"));
    const std::string received = json_in(receipt)["submitted_at"];
    course.write("course.toml",
                 tiny_course("cpu", "serve = { idle_seconds = 0 }\nworking = { deadline = " +
                                        received + " }"));
    EXPECT_EQ(
        course.result_of(course.upload(token, cpu_solution(), "/api/trials"), token)["verdict"],
        "accepted");
    EXPECT_EQ(json_in(course.get("/api/submissions/1", token))["position"], 1);
    wait_for(Seconds(1)); // The deadline is past by now.
    other_command.reset();
    EXPECT_EQ(course.result_of(receipt, token)["verdict"], "accepted");
    EXPECT_EQ(course.rows()["s1"]["working"], 25);

    course.write("class/s2.cpp", cpu_solution());
    course.must({"grade", "class", "--submitted-at", received});
    EXPECT_TRUE(
        eventually([&] { return json_in(course.get("/api/ranking"))["rows"].size() == 2; }));
    EXPECT_EQ(course.rows()["s1"]["rank"], 2);
    EXPECT_EQ(course.query("SELECT count(*) FROM results"), "2");
}

TEST(Live, SettlesRanksOnlyWhenIdleAndGivesWayToTheQueue) {
    const auto settings = [](int idle) {
        return replace_all(tiny_course("cpu", fmt::format("serve = {{ idle_seconds = {} }}", idle)),
                           "processes = 1", "processes = 3");
    };
    LiveCourse course(settings(3600));
    course.start();
    const std::string token = course.token_of({"s1"});
    const std::string staff = course.token_of({"--staff", "teacher"});
    const auto rounds = [&] {
        return course.query("SELECT count(*) FROM series WHERE interleaved");
    };
    std::ignore = course.result_of(course.upload(token, cpu_solution("usleep(200000);")), token);
    EXPECT_EQ(rounds(), "0");

    course.write("course.toml", settings(0));
    ASSERT_TRUE(eventually([&] {
        return json_in(course.get("/api/health", staff))["activity"] == "timing close ranks again";
    }));
    const HttpResponse trial = course.upload(token, cpu_solution(), "/api/trials");
    EXPECT_TRUE(eventually(
        [&] { return course.query("SELECT state FROM receipts WHERE id = 2") != "queued"; }));
    EXPECT_EQ(rounds(), "0");
    EXPECT_EQ(course.result_of(trial, token)["verdict"], "accepted");
    EXPECT_TRUE(eventually([&] { return rounds() == "1"; }));
    EXPECT_EQ(course.query("SELECT group_concat(verdict) FROM results"), "accepted");
}

TEST(Live, RanksUnderThePrivacySettings) {
    LiveCourse course(tiny_course("cuda", "serve = { idle_seconds = 3600 }"));
    for (const int speed : {900, 800, 700}) {
        add_judged(course, fmt::format("s{}", speed), timed_result(course, speed));
    }
    course.start({"--emulate"});
    const std::string staff = course.token_of({"--staff", "teacher"});
    const auto set = [&](const std::string& options) {
        course.write("course.toml",
                     tiny_course("cuda", "serve = { idle_seconds = 3600 }\npublish = " + options));
    };
    const HttpResponse page = course.get("/ranking");
    EXPECT_THAT(*page.body, Not(HasSubstr("s900")));
    EXPECT_EQ(course.send({"GET", "/ranking", {{"if-none-match", page.headers.at("etag")}}}).status,
              HttpStatus::not_modified);

    set("{ names = 'real', top = 2, leave_out = ['s900'] }");
    EXPECT_TRUE(
        eventually([&] { return json_in(course.get("/api/ranking"))["rows"].size() == 1; }));
    const Json live = json_in(course.get("/api/ranking"));
    course.must({"publish", "site"});
    EXPECT_EQ(live["rows"], Json::parse(course.read("site/ranking.json"))["rows"]);
    EXPECT_EQ(live["rows"][0]["name"], "s800");

    set("{ names = 'real', leave_out = [");
    EXPECT_TRUE(eventually(
        [&] { return contains(*course.get("/api/health", staff).body, "course.toml, line"); }));
    EXPECT_EQ(json_in(course.get("/api/ranking"))["rows"].size(), 1);
    set("{ names = 'real', leave_out = ['s90'] }");
    EXPECT_TRUE(
        eventually([&] { return course.get("/api/ranking").status == HttpStatus::unavailable; }));
    EXPECT_THAT(*course.get("/api/health", staff).body, HasSubstr("no student 's90'"));
    EXPECT_EQ(course.espgrade({"serve", "--port", "0"}).status, 2);
}

TEST(Live, FollowsAStudentOntoTheRoster) {
    LiveCourse course(tiny_course("cpu"));
    const std::string early = course.token_of({"eva"});
    const std::string stranger = course.token_of({"xnovak"});
    course.start();
    std::ignore = course.result_of(course.upload(early, "broken", "/api/trials"), early);
    for (const char* row : {"1,Eva A,eva@a.example", "2,Eva B,eva@b.example"}) {
        course.write("roster.csv", fmt::format("id,name,email\n{}\n", row));
        course.must({"roster", "roster.csv"});
    }
    const std::string staff = course.token_of({"--staff", "teacher"});
    const auto names_stranger = [&] {
        return contains(*course.get("/api/health", staff).body, "roster: xnovak.");
    };
    EXPECT_TRUE(eventually(names_stranger));
    for (const std::string& token : {early, course.token_of({"1"})}) {
        const Json status = json_in(course.get("/api/status", token));
        EXPECT_EQ(status["student"], "1");
        EXPECT_EQ(status["receipts"].size(), 1);
    }
    EXPECT_THAT(json_in(course.upload(stranger, "broken"))["warning"],
                HasSubstr("not on the course's roster"));
    EXPECT_THAT(course.must({"token", "1", "--revoke"}).err, HasSubstr("2 tokens"));
    course.must({"token", "xnovak", "--revoke"});
    EXPECT_TRUE(eventually(std::not_fn(names_stranger)));
}

TEST(Live, HonoursTheInstructorsDecisions) {
    LiveCourse course(tiny_course("cpu"));
    const std::string token = course.token_of({"s1"});
    course.start();
    course.write("class/s1.cpp", cpu_solution());
    const std::string received =
        course.result_of(course.upload(token, cpu_solution()), token)["local_time"];
    course.write("class/s2.cpp", cpu_solution("grid[0] = 12345;"));
    course.must({"grade", "class", "--submitted-at", "2099-01-01", "--correct-times"});
    EXPECT_THAT(course.must({"report", "s1"}).out, HasSubstr("handed in " + received));
    const std::string cookie = course.log_in(course.token_of({"s2"}));
    EXPECT_TRUE(eventually(
        [&] { return contains(*course.browse("/?assignment=project", cookie).body, "got 1234"); }));
    const std::string on_secret_inputs = course.query(
        "SELECT json_extract(value, '$.text') FROM results, json_each(feedback, '$.notes') "
        "WHERE value LIKE '%got 1234%'");
    EXPECT_THAT(on_secret_inputs, HasSubstr("expected"));
    EXPECT_THAT(*course.browse("/?assignment=project", cookie).body,
                Not(HasSubstr(on_secret_inputs)));

    course.must({"freeze", "--reason", "the end"});
    course.must({"void", "1", "--reason", "a mistake"});
    EXPECT_TRUE(eventually(
        [&] { return contains(*course.get("/api/submissions/1", token).body, "void"); }));
    EXPECT_THAT(json_in(course.upload(token, cpu_solution()))["error"],
                HasSubstr("submission 1 again"));

    course.write("course.toml", tiny_course("cpu", "limits = { threads = 99 }"));
    const HttpResponse held_back = course.upload(token, "broken");
    EXPECT_EQ(course.result_of(course.upload(token, "broken", "/api/trials"), token)["verdict"],
              "compile_error");
    EXPECT_TRUE(eventually([&] {
        return json_in(course.get("/api/submissions/" + json_in(held_back).at("id").dump(),
                                  token))["stalled"] == true;
    }));
    course.write("course.toml", tiny_course("cpu"));
    EXPECT_EQ(course.result_of(held_back, token)["verdict"], "compile_error");
}

TEST(Live, JudgesCudaOnTheEmulator) {
    LiveCourse course(tiny_course("cuda"));
    course.start({"--emulate"});
    const std::string token = course.token_of({"s1"});
    const Output output =
        course.as(token, {"submit", data_folder() / "submissions/cuda/one-point-a-thread.cu"});
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.out, HasSubstr("Right on every small case"));
    EXPECT_EQ(course.rows()["s1"]["provisional"], true);
}

} // namespace
} // namespace espgrade::test
