#include "tests/gpu/gpu_test.hpp"
#include "tests/support/live_course.hpp"

namespace espgrade::test {
namespace {

TEST_F(Gpu, RanksLiveHandIns) {
    LiveCourse course("serve = { idle_seconds = 3600 }");
    course.start();
    const auto submit = [&](const std::string& sample) {
        return course.as(
            course.token_of({sample}),
            {"submit", "--json", data_folder() / "submissions/cuda" / (sample + ".cu")});
    };
    const Output plain = submit("one-point-a-thread");
    ASSERT_EQ(plain.status, 0) << plain.err;
    const Output wrong = submit("swapped-axes");
    ASSERT_EQ(wrong.status, 1) << wrong.err;
    EXPECT_EQ(wrong.json()["verdict"], "wrong_answer");
    const Output tuned = submit("tuned-shared-tiles");
    ASSERT_EQ(tuned.status, 0) << tuned.err;

    auto rows = course.rows();
    EXPECT_EQ(rows["tuned-shared-tiles"]["rank"], 1);
    EXPECT_EQ(rows["one-point-a-thread"]["rank"], 2);
    EXPECT_EQ(rows["swapped-axes"]["rank"], nullptr);
    EXPECT_EQ(json_in(course.get("/api/ranking"))["rows"][0]["speed"], tuned.json()["speed"]);
}

} // namespace
} // namespace espgrade::test
