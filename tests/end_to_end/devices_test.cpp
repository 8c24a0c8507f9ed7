// Whose results count, and what a freeze keeps, when more than one device has graded.
#include "harness/cli/course_view.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Devices : public testing::Test {
protected:
    Devices() { desk.must({"init", "."}); }

    /// One more result for a stored submission, in a series of its own.
    void judge_again(SubmissionId id, double speed, const std::string& device) {
        Store(desk / "espgrade.db")
            .add_run_results({std::to_string(++harvests),
                              unix_now(),
                              SeriesOrder::interleaved,
                              {{{"timed", 1e12, 0, 1}}},
                              {{id, timed_result(desk, speed, device)}}},
                             unix_now());
    }

    static constexpr const char* two_machines =
        "machines = [{ name = 'a', device = 'A' }, { name = 'b', device = 'B' }]\n";
    Desk desk;
    int harvests = 0;
};

TEST_F(Devices, TheFirstCountsUntilAnotherIsNamed) {
    add_judged(desk, "one", timed_result(desk, 900, "Server"));
    judge_again(1, 100, "Laptop");
    add_judged(desk, "two", timed_result(desk, 100, "Laptop"));
    EXPECT_EQ(desk.rows()["one"]["efficient"], 25);
    EXPECT_EQ(desk.rows()["two"]["provisional"], true);
    EXPECT_THAT(desk.must({"export"}).err, HasSubstr("also timings from: Laptop"));
    EXPECT_THAT(desk.must({"pack", "--output", "job.json"}).err, HasSubstr("Packed 1 submission"));

    desk.write("course.toml", "timing = { device = 'Laptop' }");
    EXPECT_EQ(desk.rows()["one"]["efficient"], 0);
    desk.write("course.toml", "timing = { device = 'H100' }");
    EXPECT_EQ(desk.rows()["one"]["provisional"], true);
    EXPECT_EQ(desk.rows()["one"].at("efficient"), nullptr);
}

TEST_F(Devices, OneWithOldSettingsKeepsThePointsProvisional) {
    desk.write("course.toml", two_machines);
    add_judged(desk, "one", timed_result(desk, 900, "A"));
    desk.write("course.toml", two_machines + std::string("build = { flags = ['-O2'] }"));
    judge_again(1, 900, "B");
    EXPECT_EQ(desk.rows()["one"]["provisional"], true);
    judge_again(1, 900, "A");
    EXPECT_EQ(desk.rows()["one"]["provisional"], false);
}

TEST_F(Devices, AFreezeEndsTheTimingOfCloseRanksOnEach) {
    desk.write("course.toml", two_machines);
    for (const SubmissionId id : {1, 2}) {
        add_judged(desk, std::to_string(id), timed_result(desk, 900, "A"));
        judge_again(id, 900, "B");
    }
    const auto unsettled = [&] {
        const CourseView view({desk / ""});
        return unsettled_timings(standings_in(machine_at({Target::gpu, "A"},
                                                         settings_digest(view.one().assignment),
                                                         view.one().history)
                                                  .setup,
                                              view.one().history, view.one().assignment.rubric),
                                 {0.02})
            .size();
    };
    EXPECT_EQ(unsettled(), 2);
    desk.must({"freeze", "--reason", "before the hearing"});
    EXPECT_EQ(unsettled(), 0);
    EXPECT_THAT(desk.espgrade({"regrade", "--apply"}).err, HasSubstr("the ranking is final"));
    EXPECT_THAT(desk.must({"report", "1"}).out, Not(HasSubstr("hearing")));
    EXPECT_THAT(desk.must({"decisions"}).out, HasSubstr("hearing"));
    desk.write("course.toml", "build = { flags = ['-O2'] }");
    for (const char* command : {"grade", "regrade"}) {
        EXPECT_THAT(desk.espgrade({command}).err, HasSubstr("withdraw decision 1"));
    }
}

} // namespace
} // namespace espgrade::test
