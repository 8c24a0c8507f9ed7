// A course whose machines time by different clocks, as after an upgrade or on a card that refuses
// the keeper.
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/intake/sources.hpp"
#include "leaderboard/records/record_json.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// A submission's source is its speed by the host's clock. The card's reads a tenth more.
class TwoClocks : public testing::Test {
protected:
    TwoClocks() {
        desk.write("course.toml", "");
        assignment = read_assignment(desk / "");
        grade(ClockKind::host, {{"a", 900}, {"b", 850}, {"c", 800}});
    }

    static Timing timing_by(ClockKind clock, double speed) {
        const bool is_card = clock != ClockKind::host;
        return {{"timed", speed * (is_card ? 1.1e9 : 1e9), 0, 1, is_card ? 8 : 1, clock,
                 is_card ? 3e-4 : 0}};
    }

    RunResults run(ClockKind clock, const std::vector<SubmissionHistory>& submissions,
                   SeriesOrder order) {
        RunResults run_results{"", unix_now(), order, {timing_by(clock, 1000)}};
        for (const SubmissionHistory& submission : submissions) {
            Result& result = run_results.results[submission.id] = timed_result(desk, 1);
            result.timing = timing_by(clock, std::stod(store.sources(submission.id).front().text));
            if (submission.student == failing && order == SeriesOrder::interleaved) {
                result.verdict = Verdict::runtime_error;
                result.timing.clear();
            }
        }
        return run_results;
    }

    void judge(ClockKind clock, const std::map<std::string, int>& speeds) {
        for (const auto& [student, speed] : speeds) {
            store.add_submissions(
                {make_submission(student, {{"kernel.cu", std::to_string(speed)}}, unix_now())});
        }
        store.add_run_results(
            run(clock, pending_on(machine(), store.history()), SeriesOrder::one_by_one),
            unix_now());
    }

    /// Gives the number of submissions that were timed again.
    std::size_t grade(ClockKind clock, const std::map<std::string, int>& speeds = {}) {
        judge(clock, speeds);
        std::set<SubmissionId> timed;
        EXPECT_TRUE(settle_ranks(
            [&] { return standings_in(machine().setup, store.history(), assignment.rubric); },
            drift_limit(assignment),
            [&](const TimingGroup& group) {
                const History history = store.history();
                store.add_run_results(
                    with_retimings_apart(
                        run(clock, members_of(group, history), SeriesOrder::interleaved), history),
                    unix_now());
                for (const auto& [submission, result] : group) {
                    timed.insert(submission);
                }
            }));
        return timed.size();
    }

    [[nodiscard]] Machine machine() const { return timed_result(desk, 1).machine; }

    [[nodiscard]] std::string ranks() const {
        std::string text;
        for (const auto& [student, row] : desk.rows()) {
            text += student + (row["rank"].is_null() ? "-" : row["rank"].dump());
        }
        return text;
    }

    Desk desk;
    Assignment assignment;
    Store store = open_store(desk / "", [](std::string_view) {});
    std::string failing;
};

TEST_F(TwoClocks, LeaveAnUnchangedCourseAsItIs) {
    const auto before = desk.rows();
    EXPECT_EQ(grade(ClockKind::card), 0);
    EXPECT_EQ(desk.rows(), before);
}

TEST_F(TwoClocks, AreNotRankedAgainstEachOtherUntilAllAreTimedAgain) {
    judge(ClockKind::card, {{"d", 840}});
    EXPECT_EQ(ranks(), "a1b2c3d-");
    EXPECT_THAT(desk.rows()["d"]["doubts"], HasSubstr("other_clock"));
    EXPECT_THAT(desk.must({"report", "d"}).out, HasSubstr("another clock"));
    EXPECT_THAT(desk.espgrade({"freeze"}).err, HasSubstr("another clock"));

    EXPECT_EQ(grade(ClockKind::card), 4);
    EXPECT_EQ(ranks(), "a1b2c4d3");
    EXPECT_EQ(desk.rows()["d"]["doubts"], "");
    EXPECT_EQ(store.history().yardstick_speeds.begin()->second.front(), 1100);
}

TEST_F(TwoClocks, SettleOnAMachineOfEitherClock) {
    judge(ClockKind::card, {{"d", 840}});
    grade(ClockKind::host);
    EXPECT_EQ(ranks(), "a1b2c4d3");
    EXPECT_EQ(desk.rows()["d"]["measured_speed"], 840);
}

TEST_F(TwoClocks, TimeNobodyAgainForASubmissionThatCannotMatter) {
    EXPECT_EQ(grade(ClockKind::card, {{"a", 100}}), 0);
    EXPECT_EQ(ranks(), "a1b2c3");
    EXPECT_EQ(desk.rows()["a"]["doubts"], "");
}

TEST_F(TwoClocks, KeepOutWhoeverFailsTheNewTimingAndAskNoMore) {
    failing = "a";
    // The same code again shares the first one's speed, and has to share its failure too.
    store.add_submissions({make_submission("a", {{"kernel.cu", "900 "}}, unix_now())});
    grade(ClockKind::card, {{"d", 840}});
    EXPECT_EQ(ranks(), "a-b1c3d2");
    EXPECT_THAT(desk.rows()["a"]["doubts"], HasSubstr("other_clock"));
    EXPECT_EQ(grade(ClockKind::card), 0);
}

TEST_F(TwoClocks, FollowAFreeze) {
    desk.must({"freeze"});
    write_bundle(desk / "job.json",
                 make_bundle({desk / "", read_course(desk / ""), assignment, store},
                             store.history(), {}, SeriesOrder::interleaved));
    EXPECT_THAT(read_bundle(desk / "job.json").frozen_methods.without_keeper,
                testing::ElementsAre("Test GPU"));

    RunResults regrade =
        run(ClockKind::card, {store.history().submissions.back()}, SeriesOrder::interleaved);
    regrade.is_regrade = true;
    store.add_run_results(regrade, unix_now());
    EXPECT_EQ(ranks(), "a1b2c-");
    EXPECT_THAT(desk.rows()["c"]["doubts"], HasSubstr("other_clock"));

    desk.must({"withdraw", "1", "--reason", "a new card"});
    grade(ClockKind::card);
    desk.must({"freeze"});
    EXPECT_THAT(store.history().frozen_methods().without_keeper, testing::IsEmpty());
    EXPECT_EQ(ranks(), "a1b2c3");
}

TEST_F(TwoClocks, KeepTheCardsTwoMethodsApart) {
    grade(ClockKind::card_as_written, {{"d", 840}});
    judge(ClockKind::card, {{"e", 870}});
    EXPECT_EQ(ranks(), "a1b2c4d3e-");
    EXPECT_EQ(grade(ClockKind::card), 5);
    EXPECT_EQ(ranks(), "a1b3c5d4e2");
}

TEST_F(TwoClocks, KeepTheMethodOfAFreeze) {
    grade(ClockKind::card_as_written, {{"d", 840}});
    desk.must({"freeze"});
    EXPECT_EQ(grade(ClockKind::card), 0);
    EXPECT_EQ(ranks(), "a1b2c4d3");
    write_bundle(desk / "job.json",
                 make_bundle({desk / "", read_course(desk / ""), assignment, store},
                             store.history(), {}, SeriesOrder::interleaved));
    const TimingPlan plan =
        as_timed_on(machine(), assignment, read_bundle(desk / "job.json").frozen_methods).timing;
    EXPECT_FALSE(plan.forgives_habits);
    EXPECT_TRUE(plan.uses_keeper);
}

TEST_F(TwoClocks, DoNotMakeANewerBundleReadable) {
    write_bundle(desk / "job.json",
                 make_bundle({desk / "", read_course(desk / ""), assignment, store},
                             store.history(), {}, SeriesOrder::interleaved));
    Json bundle = Json::parse(desk.read("job.json"));
    bundle["bundle"] = 3; // Result files have this version.
    desk.write("job.json", bundle.dump());
    EXPECT_THAT([&] { read_bundle(desk / "job.json"); },
                testing::ThrowsMessage<InputError>(HasSubstr("newer espgrade")));
}

TEST(Samples, OfEarlierReleasesAreOfTheFirstMethod) {
    Json json = timing_to_json({{"timed", 1e9, 0, 1, 8, ClockKind::card}});
    EXPECT_EQ(json[0]["clock"], "card");
    EXPECT_EQ(clock_of(timing_from_json(json)), ClockKind::card);
    json[0].erase("method");
    EXPECT_EQ(clock_of(timing_from_json(json)), ClockKind::card_as_written);
}

TEST_F(TwoClocks, AreBothOpenAfterAFreezeWithoutEntrants) {
    desk.write("course.toml", "bonus = { deadline = 2020-01-01 }");
    assignment = read_assignment(desk / "");
    for (const char* submission : {"1", "2", "3"}) {
        desk.must({"void", submission, "--reason", "a trial"});
    }
    desk.must({"freeze"});
    EXPECT_THAT(store.history().frozen_methods().without_keeper, testing::IsEmpty());
    desk.must({"extend", "a", "bonus", "2099-01-01", "--reason", "illness"});
    store.add_submissions({[] {
        Submission late = make_submission("a", {{"kernel.cu", "950"}}, unix_now());
        late.time.at = unix_now();
        return late;
    }()});
    grade(ClockKind::card);
    EXPECT_EQ(desk.rows()["a"]["rank"], 1);
}

TEST_F(TwoClocks, AreStoredAndCarriedWithEachSample) {
    judge(ClockKind::card, {{"d", 840}});
    const Result stored = store.result(store.history().submissions.back().results.back().id);
    const Sample sample = result_from_json(result_to_json(stored)).timing.at(0);
    EXPECT_EQ(sample.clock, ClockKind::card);
    EXPECT_EQ(sample.calls, 8);
    EXPECT_EQ(sample.switch_seconds, 3e-4);
    EXPECT_THAT(replace_all(desk.must({"report", "d"}).out, "\n  ", " "),
                HasSubstr("the card's clock, with up to 8 calls timed together"));
}

TEST_F(TwoClocks, GiveOnlyWorkingPointsForCasesThatWereTooShort) {
    Result unranked = timed_result(desk, 1);
    unranked.timing.clear();
    unranked.is_unranked = true;
    add_judged(desk, "d", result_from_json(result_to_json(unranked)));
    Json row = desk.rows()["d"];
    EXPECT_EQ(row["working"], 25);
    EXPECT_EQ(row["efficient"], nullptr);
    EXPECT_EQ(row["provisional"], true);
    EXPECT_THAT(desk.must({"report", "d"}).out, HasSubstr("too short for"));
    EXPECT_EQ(pending_on(machine(), store.history()).size(), 1);
}

} // namespace
} // namespace espgrade::test
