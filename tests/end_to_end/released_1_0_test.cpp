// Holds this version to the courses in tests/released/6, which espgrade 1.0.0 wrote.
#include "harness/support/file_lock.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/released_files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

struct CourseOfRelease1 : LiveCourse {
    explicit CourseOfRelease1(const std::string& track) : LiveCourse("") {
        fs::copy(data_folder() / "tests/released/6" / track, *this / "",
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }

    [[nodiscard]] Json released(const std::string& name) const { return Json::parse(read(name)); }
    [[nodiscard]] Json board() const { return must({"leaderboard", "--format", "json"}).json(); }
    [[nodiscard]] std::string released_token(const std::string& student) const {
        return first_group(read("tokens.csv"), fmt::format("^{},.*token=(\\w+)", student).c_str());
    }
};

class Release1Course : public testing::TestWithParam<std::string> {
protected:
    CourseOfRelease1 course{GetParam()};
};

TEST_P(Release1Course, KeepsItsPointsRanksAndDecisions) {
    expect_all_of(course.released("leaderboard.json"), course.board());
    expect_all_of(course.released("export.json"),
                  course.must({"export", "--format", "json"}).json());
    EXPECT_EQ(course.must({"decisions"}).out, course.read("decisions.txt"));
}

TEST_P(Release1Course, KeepsItsPseudonymsAndPrivateAddresses) {
    const std::string addresses = course.read("addresses.csv");
    course.must({"publish", "site"});
    EXPECT_EQ(course.read("addresses.csv"), addresses);
    expect_all_of(course.released("ranking.json"), course.released("site/ranking.json"),
                  {"published", "places_gained"});
}

TEST_P(Release1Course, KeepsItsTokensAndReceipts) {
    // The server must not judge anything, and waits while this is held.
    const std::optional<FileLock> queue = FileLock::if_free(course / ".espgrade-queue.lock");
    // The release's only trial was wrong, so it is given a timing here, for the migration to find.
    std::ignore = course.query(R"sql(UPDATE public_runs SET result = json_set(result, '$.samples',
        json('[{"case": "a", "evaluations": 4e9, "process": 0, "seconds": 2}]')) WHERE receipt = 3
        RETURNING receipt)sql");
    course.start();
    EXPECT_EQ(course.query("SELECT verdict || ' ' || speed FROM receipts WHERE id = 3"),
              "wrong_answer 2.0");
    for (const char* student : {"002", "005", "008"}) {
        const Json released = course.released(fmt::format("status-{}.json", student));
        const Json now = json_in(course.get("/api/status", course.released_token(student)));
        for (const char* field : {"student", "title", "rank", "total"}) {
            EXPECT_EQ(now.at(field), released.at(field)) << student << field;
        }
        for (const Json& receipt : released.at("receipts")) {
            EXPECT_THAT(now.at("receipts").dump(), HasSubstr(receipt.at("sha256")));
        }
    }
    expect_all_of(course.released("receipt-1.json"),
                  json_in(course.get("/api/submissions/1", course.released_token("005"))));
    EXPECT_EQ(course.get("/api/status", course.released_token("006")).status,
              HttpStatus::unauthorized);
    EXPECT_EQ(
        course.get("/api/health", std::string(trimmed(course.read("staff-token.txt")))).status,
        HttpStatus::ok);
}

INSTANTIATE_TEST_SUITE_P(Version6, Release1Course, testing::Values("cpu", "cuda", "opencl"),
                         [](const auto& track) { return track.param; });

TEST(Release1, KeepsEveryRowOfEveryTable) {
    std::map<std::string, int> empty_in;
    for (const char* track : {"cpu", "cuda", "opencl"}) {
        const CourseOfRelease1 course(track);
        for (const std::string& table : expect_migration_to_keep_rows(course)) {
            EXPECT_LT(++empty_in[table], 3) << table;
        }
    }
    EXPECT_EQ(CourseOfRelease1("cpu").query("SELECT count(DISTINCT kind) FROM decisions"), "12");
}

TEST(Release1, KeepsItsOwnTaskWithoutTheFolder) {
    const CourseOfRelease1 course("cpu");
    fs::remove_all(course / "task");
    expect_all_of(course.released("leaderboard.json"), course.board());
}

TEST(Release1, HasResultsThatCanStillBeImported) {
    const CourseOfRelease1 course("cpu");
    course.must({"import", "result.json"});
    expect_all_of(course.released("leaderboard-after-import.json"), course.board());
}

TEST(Release1, HasABundleThatIsStillWorkedOnAndPackedAlike) {
    const CourseOfRelease1 course("cpu");
    const Json released = course.released("result.json")["results"][0]["result"];
    course.must({"pack", "--output", "packed-now.json"});
    expect_all_of(course.released("job.json"), course.released("packed-now.json"), {"name"});
    for (const char* bundle : {"job.json", "packed-now.json"}) {
        course.must({"work", bundle, "--output", "now.json"});
        for (const char* field : {"verdict", "settings"}) {
            EXPECT_EQ(course.released("now.json")["results"][0]["result"][field], released[field]);
        }
    }
}

TEST(Release1, HasAStarterKitThatStillChecks) {
    const CourseOfRelease1 course("cpu");
    course.write("kit/kernel.cpp", "void scaledSum(float s, const float* x, float* y, int n) {"
                                   "for (int i = 0; i < n; ++i) y[i] += s * x[i]; }");
    EXPECT_THAT(course.must({"check", "--course", "kit", "kit/kernel.cpp"}).out,
                HasSubstr("accepted"));
}

} // namespace
} // namespace espgrade::test
