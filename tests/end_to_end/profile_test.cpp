#include "harness/course/course_file.hpp"
#include "harness/course/task_source.hpp"
#include "leaderboard/store/receipt_store.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/slow_samples.hpp"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Words texts_of(const Json& records, const char* key) {
    return mapped(records, [&](const Json& record) { return record.at(key).get<std::string>(); });
}

TEST(Profiles, ShowTheEmulatorsFactsAndWhatHasChangedWithoutAGpu) {
    const Desk desk;
    const SlowSample sample{{data_folder() / "tests/slow/vector-sum/own-stretches.cu"}};
    const Words check{"check", "kernel.cu", "--task", "vector-sum", "--emulate", "--profile"};
    desk.write("kernel.cu", sample.sources().front().text);
    const Output first =
        desk.must(check + Words{"--json", "--html", "page.html", "--ncu-report", "r.ncu-rep"});
    const Json profile = first.json().at("profile");
    EXPECT_EQ(profile.at("kernels").at(0).at("launches"), 1);
    EXPECT_EQ(profile.at("kernels").at(0).at("seconds"), nullptr);
    EXPECT_EQ(profile.at("host_seconds"), nullptr);
    EXPECT_EQ(profile.at("lines").at(0).at("file"), "kernel.cu");
    EXPECT_EQ(profile.at("lines").at(0).at("line"), 11);
    EXPECT_THAT(profile.at("lines").at(0).at("why").get<std::string>(), HasSubstr("not coalesced"));
    EXPECT_EQ(note_codes(first.json(), "hint"), texts_of(profile.at("advice"), "code"));
    EXPECT_THAT(desk.read("page.html"),
                HasSubstr(has_nvcc() ? "ld.global" : "nvcc is not installed"));
    EXPECT_THAT(first.err, HasSubstr("r.ncu-rep was not written"));

    desk.write("kernel.cu", sample.sources(true).front().text);
    EXPECT_THAT(desk.must(check).out,
                HasSubstr("No longer among the advice: Accesses that are not coalesced."));
}

TEST(Profiles, ShowTheMachineCodeOfALineInAHeader) {
    Judge judge(default_assignment(Track::cuda, find_task("vector-sum")), {.emulate = true});
    if (!judge.platform.toolkit || !judge.platform.toolkit->disassembler) {
        GTEST_SKIP() << "nvdisasm is not installed";
    }
    const Sources sources{
        {"mine.cu", "#include \"parts/sum.h\"\n__global__ void add(const float* a, const float* b, "
                    "float* c, int n) {\n"
                    "if (int i = blockIdx.x * 64 + threadIdx.x; i < n) c[i] = sum(a[i], b[i]); }\n"
                    "void vectorSum(const float* a, const float* b, float* c, int n) { add<<<n / "
                    "64 + 1, 64>>>(a, b, c, n); }\n"},
        {"parts/sum.h", "__device__ float sum(float a, float b) {\nreturn __fadd_rn(a, b);\n}\n"}};
    const Profile profile = judge.grader.run({.sources = sources, .wants_profile = true})
                                .result.profile.value_or(Profile());
    const auto line = std::ranges::find(profile.code, "sum.h", &CompiledLine::file);
    ASSERT_NE(line, profile.code.end());
    EXPECT_EQ(line->line, 2);
    EXPECT_THAT(line->machine_code, Contains(testing::StartsWith("FADD")));
    EXPECT_THAT(mapped(profile.files, &ProfiledFile::name),
                testing::ElementsAre("mine.cu", "sum.h"));
}

/// The first loop becomes vector instructions, and the one in line 5 cannot.
constexpr const char* two_loops = R"(#include <unistd.h>
void vectorSum(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
    for (int round = 0; round < n / 1000000; ++round) {
        for (int i = 0; i < n; i += 100) {
            c[i] += 0 * getpid();
        }
    }
})";

TEST(Profiles, NameTheLoopsThatWereNotVectorised) {
    const Desk desk;
    desk.write("sum.cpp", two_loops);
    const Json result =
        desk.must({"check", "sum.cpp", "--task", "vector-sum", "--profile", "--json"}).json();
    const Json& profile = result.at("profile");
    ASSERT_EQ(profile.at("lines").size(), 1U) << profile.at("lines");
    EXPECT_EQ(profile.at("lines").at(0).at("line"), 5);
    EXPECT_THAT(profile.at("lines").at(0).at("why").get<std::string>(),
                HasSubstr("it calls a function"));
    EXPECT_THAT(texts_of(profile.at("advice"), "code"), Contains("not_vectorised"));
    EXPECT_EQ(profile.at("kernels").at(0).at("name"), "vectorSum");
    EXPECT_EQ(profile.at("kernels").at(0).at("seconds"), result.at("cases").back().at("seconds"));
}

TEST(Profiles, AreNeverMadeOfSecretInputs) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const Assignment assignment = read_assignment(desk / "");
    const Platform platform(assignment, {});
    for (const Seeds& seeds : {Seeds{"secret", "public"}, Seeds{"public", "secret"}}) {
        const Result result =
            Grader(platform, assignment, {.seeds = seeds})
                .run({.sources = {{"kernel.cpp", cpu_solution()}}, .wants_profile = true})
                .result;
        EXPECT_EQ(result.verdict, Verdict::accepted);
        EXPECT_FALSE(result.profile.has_value());
    }
}

TEST(Profiles, HaveAQuotaOfTheirOwnAtTheServer) {
    LiveCourse course(tiny_course("cpu", "[serve]\nprofiles_per_day = 3\ntrials_per_day = 1\n"));
    course.start();
    const std::string token = course.token_of({"s1"});
    const Words check{"check", "kernel.cpp", "--remote", "--profile", "--json"};
    course.write("kernel.cpp", cpu_solution("--n;"));
    const Json wrong = course.as(token, check).json();
    EXPECT_EQ(wrong.at("profile"), nullptr);
    EXPECT_THAT(note_codes(wrong, "unchecked"), Contains("profile"));

    course.write("kernel.cpp", cpu_solution("usleep(20000);"));
    EXPECT_THAT(course.as(token, check).json().at("profile").at("changes"), testing::IsEmpty());
    course.write("kernel.cpp", cpu_solution());
    const Json third = course.as(token, check).json();
    EXPECT_EQ(third.at("kind"), "profile");
    EXPECT_THAT(third.at("profile").at("changes").at(0).get<std::string>(),
                HasSubstr("The speed has risen"));
    EXPECT_THAT(*course.browse("/receipt?id=3", course.log_in(token)).body,
                testing::AllOf(HasSubstr("Profile 3"), HasSubstr("Since your last profile")));

    EXPECT_THAT(course.as(token, check).err, HasSubstr("You have used today's 3 profiles"));
    const Json status = json_in(course.get("/api/status", token));
    EXPECT_EQ(status.at("profiles_left"), 0);
    EXPECT_EQ(status.at("trials_left"), 1);
    EXPECT_EQ(status.at("total"), nullptr);
}

/// Stores a profile from a GPU as the result of that receipt, once the server has finished with it.
void store_recorded_profile(const LiveCourse& course, const std::string& token,
                            const std::string& report) {
    const Json receipt = course.result_of(course.upload(token, "no C++", "/api/profiles"), token);
    Profile profile = Replay("relaxation_copies_back").profile();
    profile.report = report;

    SQLite::Database database(course / "espgrade.db", SQLite::OPEN_READWRITE, 10'000);
    store_public_run(database, receipt.at("id"),
                     {{.message = "Right on every case.", .profile = profile}});
}

TEST(Profiles, GiveTheLatestReportToItsOwnerAlone) {
    LiveCourse course(tiny_course("cpu"));
    course.start();
    const std::string token = course.token_of({"s1"});
    const std::string classmate = course.token_of({"s2"});
    const std::string report("NVR\0\xff", 5);
    store_recorded_profile(course, token, "older");
    store_recorded_profile(course, classmate, "the classmate's");
    store_recorded_profile(course, token, report);
    EXPECT_EQ(*course.get("/api/ncu-reports/3", token).body, report);
    EXPECT_EQ(*course.browse("/ncu-reports/3", course.log_in(token)).body, report);
    EXPECT_EQ(course.get("/api/ncu-reports/1", token).status, HttpStatus::not_found);
    EXPECT_EQ(course.get("/api/ncu-reports/3", classmate).status, HttpStatus::not_found);
    EXPECT_EQ(*course.get("/api/ncu-reports/2", classmate).body, "the classmate's");
    EXPECT_EQ(json_in(course.get("/api/profiles/3", token)).at("has_ncu_report"), true);
}

TEST(Profiles, OpenALineToItsMachineCodeInABrowser) {
    if (!find_program("chromium")) {
        GTEST_SKIP() << "Chromium is not installed";
    }
    LiveCourse course(tiny_course("cpu"));
    course.start();
    const std::string token = course.token_of({"s1"});
    store_recorded_profile(course, token, "report");
    Browser browser;
    browser.visit(course.url + "/login?token=" + token);
    browser.visit(course.url + "/receipt?id=1");
    browser.evaluate("document.querySelector('summary [data-share]').click()");
    EXPECT_THAT(
        browser.evaluate("document.querySelector('details[open]').innerText").get<std::string>(),
        HasSubstr("Machine code"));
    EXPECT_EQ(browser.evaluate(
                  "document.querySelector(document.querySelector('.advice a').hash).dataset.line"),
              "30");
    EXPECT_EQ(browser.evaluate("document.querySelector('[href^=ncu]').href"),
              course.url + "/ncu-reports/1");
    browser.expect_to_fit("profile");
    EXPECT_THAT(browser.complaints, testing::IsEmpty());
}

} // namespace
} // namespace espgrade::test
