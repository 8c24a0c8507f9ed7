#include "leaderboard/rubric/close_ranks.hpp"
#include "leaderboard/rubric/standings_steps.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <random>

namespace espgrade {
namespace {

constexpr UnixTime one_day = UnixTime{24} * 3600;

/// A speed of 0 is a wrong answer.
struct Attempt {
    int student = 0;
    int speed = 0;
    int day = 0;
};

History history_of(const std::vector<Attempt>& attempts) {
    History history;
    history.yardstick_speeds[{"gpu", ""}] = {1000};
    for (const auto& [student, speed, day] : attempts) {
        const auto id = std::ssize(history.submissions) + 1;
        ResultSummary result{
            id, speed > 0 ? Verdict::accepted : Verdict::wrong_answer, Target::gpu, {"gpu", ""}};
        result.measurement = speed > 0
                                 ? std::optional(Measurement{{1.0 * speed}, 1, true, 0, 0, id, id})
                                 : std::nullopt;
        history.submissions.push_back(
            {id, std::to_string(student), "", 0, {result}, {{day * one_day}}});
    }
    return history;
}

Rubric with_deadlines(Rubric rubric) {
    UnixTime deadline = 0;
    for (Part& part : rubric.parts) {
        part.deadline = deadline += 5 * one_day;
    }
    return rubric;
}

std::vector<std::optional<double>> earned_in(const Standing& row) {
    std::vector<std::optional<double>> points;
    std::ranges::transform(row.parts, std::back_inserter(points), &PartStanding::earned);
    return points;
}

std::map<std::string, Standing> rows_of(const History& history, Rubric rubric = {},
                                        const Scope& scope = {{{"gpu", ""}}}) {
    std::map<std::string, Standing> rows;
    for (const Standing& row :
         standings_in(scope, history, with_deadlines(std::move(rubric))).rows) {
        rows[row.student()] = row;
    }
    return rows;
}

/// Speeds bunch, as good kernels' do, so that ties are common.
Attempt any_attempt() {
    return {
        *rc::gen::inRange(0, 6),
        *rc::gen::oneOf(rc::gen::just(0), rc::gen::inRange(400, 1100), rc::gen::inRange(735, 760)),
        *rc::gen::inRange(0, 20)};
}

std::vector<Attempt> any_class() {
    return *rc::gen::nonEmpty(
        rc::gen::resize(14, rc::gen::container<std::vector<Attempt>>(
                                rc::gen::resize(100, rc::gen::exec(any_attempt)))));
}

class Promises : public testing::Test {
protected:
    Promises() { setenv("RC_PARAMS", "seed=2027 max_success=1000", 0); }
};

TEST_F(Promises, HandingInAgainNeverLowersPoints) {
    EXPECT_TRUE(rc::check([] {
        std::vector<Attempt> attempts = any_class();
        const std::string student = std::to_string(attempts.front().student);
        const Standing before = rows_of(history_of(attempts)).at(student);
        attempts.push_back(*rc::gen::resize(100, rc::gen::exec(any_attempt)));
        attempts.back().student = attempts.front().student;
        const Standing after = rows_of(history_of(attempts)).at(student);
        for (const PartKind part : {PartKind::correct, PartKind::speed, PartKind::contest}) {
            RC_ASSERT(after.points(part).value_or(-1) >= before.points(part).value_or(0));
        }
    }));
}

TEST_F(Promises, AFasterEntryNeverRanksLowerOrEarnsLess) {
    EXPECT_TRUE(rc::check([] {
        const auto rows =
            rows_of(history_of(any_class()),
                    {.bonus_rule = *rc::gen::element(BonusRule::proportional, BonusRule::by_rank)});
        for (const auto& [one, fast] : rows) {
            for (const auto& [other, slow] : rows) {
                if (fast.rank && slow.rank &&
                    fast.speed().value_or(Speed{}).value >= slow.speed().value_or(Speed{}).value) {
                    RC_ASSERT(*fast.rank <= *slow.rank);
                    RC_ASSERT(fast.points(PartKind::contest).value_or(-1) >=
                              slow.points(PartKind::contest).value_or(0));
                }
            }
        }
    }));
}

TEST_F(Promises, TheOrderOfImportDoesNotMatter) {
    EXPECT_TRUE(rc::check([] {
        std::vector<Attempt> attempts = any_class();
        const auto before = rows_of(history_of(attempts));
        std::ranges::shuffle(attempts, std::mt19937(*rc::gen::arbitrary<unsigned>()));
        for (const auto& [student, row] : rows_of(history_of(attempts))) {
            RC_ASSERT(earned_in(row) == earned_in(before.at(student)) &&
                      row.rank == before.at(student).rank);
        }
    }));
}

TEST_F(Promises, AfterAFreezeAChangeTouchesOnlyItsStudent) {
    EXPECT_TRUE(rc::check([] {
        std::vector<Attempt> attempts = any_class();
        const History open = history_of(attempts);
        const auto before = rows_of(open);
        const Decision freeze{
            .kind = DecisionKind::freeze,
            .field =
                field_of(standings_in(espgrade::Setup{"gpu", ""}, open, with_deadlines({})), open),
            .id = 1};
        attempts.push_back({0, 5000, 1});
        History changed = history_of(attempts);
        changed.yardstick_speeds.begin()->second = {2000};
        changed.decisions = {
            freeze,
            {.kind = DecisionKind::exclude, .student = "1", .id = 2},
            {.kind = DecisionKind::extend, .student = "0", .part = "bonus", .id = 3}};
        const auto after = rows_of(changed);
        RC_ASSERT(after.at("0").rank == 1 && after.at("0").points(PartKind::contest) == 20 &&
                  !after.at("1").rank);
        for (const auto& [student, row] : before) {
            RC_ASSERT(student <= "1" || (earned_in(row) == earned_in(after.at(student)) &&
                                         row.rank == after.at(student).rank));
        }
    }));
}

TEST(Standings, TellsOfAChangeInTheTasksUnit) {
    const Rubric rubric{.unit = "GB/s"};
    const espgrade::Setup setup{"gpu", ""};
    EXPECT_THAT(point_changes(standings_in(setup, history_of({{1, 500}}), rubric),
                              standings_in(setup, history_of({{1, 500}, {1, 900}}), rubric)),
                testing::HasSubstr("is accepted at 900 GB/s"));
}

TEST(Standings, EachPartTakesItsBestSubmissionAfterPenalties) {
    const Standing row = rows_of(history_of({{0, 100, 5}, {0, 625, 10}, {0, 900, 16}})).at("0");
    EXPECT_EQ(row.points(PartKind::correct), 25);
    EXPECT_EQ(row.points(PartKind::speed), 13);   // 25 less six days beats 12.5.
    EXPECT_EQ(row.points(PartKind::contest), 20); // The only entrant is the fastest.
    EXPECT_EQ(row.ranked_speed, 625);
}

TEST(Standings, FollowAnyListOfParts) {
    const Rubric rubric{.parts = {{"draft", PartKind::correct, 4},
                                  {"right", PartKind::correct, 6},
                                  {"race", PartKind::contest, 3},
                                  {"fast", PartKind::speed, 10}}};
    History history = history_of({{0, 625, 6}, {1, 1000, 16}});
    history.decisions = {
        {.kind = DecisionKind::extend, .student = "1", .part = "race", .deadline = 16 * one_day}};
    const auto rows = rows_of(history, rubric);
    EXPECT_THAT(earned_in(rows.at("0")), testing::ElementsAre(2, 6, 0.9, 5));
    EXPECT_THAT(earned_in(rows.at("1")), testing::ElementsAre(0, 0, 3, 10));
    EXPECT_EQ(rows.at("0").total(), 13.9);
    EXPECT_THAT(standings_csv(standings_in(espgrade::Setup{"gpu", ""}, history, rubric)),
                testing::HasSubstr(",rank,draft,right,race,fast,exam,"));
}

TEST(Standings, OnSeveralMachinesTheLowestScoreAndTheSumOfSpeedsCount) {
    History history = history_of({{0, 1000, 0}, {1, 800, 0}, {2, 900, 0}});
    history.yardstick_speeds[{"old", ""}] = {100};
    for (const auto& [index, speed] : {std::pair(0, 50.0), {1, 60.0}}) {
        history.submissions[index].results.push_back(
            {9, Verdict::accepted, Target::gpu, {"old", ""}, Measurement{{speed}}});
    }
    auto rows = rows_of(history, {.machines = {{"b", "OLD", {.full_speed = 60}}}},
                        {{{"gpu", ""}, {"old", ""}}});
    EXPECT_EQ(rows["0"].points(PartKind::speed), 12.5);
    EXPECT_EQ(rows["0"].points(PartKind::contest), 20); // The fastest by the sum.
    EXPECT_EQ(rows["1"].points(PartKind::speed), 25);
    EXPECT_EQ(rows["1"].points(PartKind::contest), 16.4); // 20 × 860 / 1050
    EXPECT_TRUE(rows["2"].provisional);
    EXPECT_EQ(rows["2"].points(PartKind::contest), std::nullopt);
}

TEST(Standings, ASteadierHandInThatWouldNarrowTheTiesCostsNothing) {
    History history = history_of({{0, 1000, 0}, {1, 975, 0}, {2, 600, 0}, {1, 980, 0}});
    for (const auto& [index, uncertainty] :
         {std::pair(0, 0.03), {1, 0.03}, {2, 0.001}, {3, 0.001}}) {
        std::optional<Measurement>& measurement = history.submissions[index].results[0].measurement;
        measurement =
            Measurement{{measurement.value_or(Measurement{}).speed.value, uncertainty}, 1, true};
    }
    const Standing row = rows_of(history).at("1");
    EXPECT_EQ(row.rank, 1);
    EXPECT_EQ(row.points(PartKind::contest), 20);
}

TEST(Standings, AHigherSpeedBesideAFasterYardstickCostsNothing) {
    History history = history_of({{0, 800, 0}, {0, 900, 0}});
    history.submissions[1].results[0].measurement = {{900}, 2, true, 0, 1600};
    const Standing row = rows_of(history).at("0");
    EXPECT_EQ(row.points(PartKind::speed), 25);
    EXPECT_EQ(row.points(PartKind::contest), 20);
}

TEST(Standings, PointsThatTheUncertaintyCouldMoveByMoreThanOneAreProvisional) {
    History history = history_of({{0, 625, 0}});
    const auto doubts_at = [&](double speed, double uncertainty) {
        history.submissions[0].results[0].measurement = {{speed, uncertainty}, 1, true};
        std::vector<std::set<Doubt>> doubts;
        std::ranges::transform(rows_of(history).at("0").parts, std::back_inserter(doubts),
                               &PartStanding::doubts);
        return doubts;
    };
    EXPECT_THAT(doubts_at(625, 0.02)[1], testing::ElementsAre(Doubt::uncertain));
    EXPECT_THAT(doubts_at(625, 0.02)[0], testing::IsEmpty());
    EXPECT_THAT(doubts_at(625, 0.01), testing::Each(testing::IsEmpty()));
    EXPECT_THAT(doubts_at(900, 0.1), testing::Each(testing::IsEmpty()));
}

TEST(Standings, ASpeedTimedOnceOrAFileWithoutATimeIsProvisional) {
    History history = history_of({{0, 900, 0}, {1, 500, 0}});
    history.submissions[0].results[0].measurement = {{900}, 1, false};
    history.submissions[1].times.clear();
    history.submissions[1].received_at = 6 * one_day;
    auto rows = rows_of(history);
    EXPECT_THAT(rows["0"].parts[1].doubts, testing::ElementsAre(Doubt::timed_once));
    EXPECT_THAT(rows["0"].parts[0].doubts, testing::IsEmpty());
    EXPECT_THAT(rows["1"].parts[0].doubts, testing::ElementsAre(Doubt::no_time));
}

TEST(Standings, AColloquiumStudentsExamIsNotInTheTotal) {
    History history = history_of({{0, 900, 0}});
    history.roster.add({{.student = "0", .completion = Completion::colloquium}});
    history.exams["0"] = {40};
    EXPECT_EQ(rows_of(history).at("0").total(), 70);
}

TEST(Standings, AResultFromBeforeAWaiverIsNotFinal) {
    History history = history_of({{0, 0, 0}});
    history.submissions[0].waivers = {"memcheck"};
    EXPECT_THAT(rows_of(history).at("0").all_doubts(), testing::Contains(Doubt::unjudged));
}

TEST(CloseRanks, AreTimedAgainIfTheirYardsticksDiffer) {
    History history = history_of({{0, 1000, 0}, {1, 700, 0}, {0, 500, 0}});
    const auto unsettled_with = [&](SubmissionId id, double speed, double yardstick,
                                    DriftLimit drift = {0.02}) {
        History changed = history;
        changed.submissions[0].results[0].measurement = {{1000}, 1, true, 0, 1000, 1, 1};
        changed.submissions[id - 1].results[0].measurement = {{speed},   2,  true, 0,
                                                              yardstick, id, id};
        return unsettled_timings(standings_in(espgrade::Setup{"gpu", ""}, changed, {}), drift);
    };
    EXPECT_THAT(unsettled_with(2, 700, 990), testing::IsEmpty());
    EXPECT_THAT(unsettled_with(2, 700, 970), testing::SizeIs(2));
    EXPECT_THAT(unsettled_with(2, 700, 970, {0.02, 0.03 / 1000}), testing::IsEmpty());
    EXPECT_THAT(unsettled_with(2, 700, 600),
                testing::ElementsAre(testing::Key(1), testing::Key(2)));
    EXPECT_THAT(unsettled_with(3, 500, 400),
                testing::ElementsAre(testing::Key(1), testing::Key(3)));
}

TEST(CloseRanks, AreReportedAsUnsettledIfTimingThemChangesNothing) {
    History history = history_of({{0, 1000, 0}});
    history.submissions[0].results[0].measurement = {{1000}, 1, false, 0, 0, 1, 1};
    int passes = 0;
    EXPECT_FALSE(settle_ranks([&] { return standings_in(espgrade::Setup{"gpu", ""}, history, {}); },
                              {0.02}, [&](const TimingGroup&) { ++passes; }));
    EXPECT_EQ(passes, 3);
}

TEST(CloseRanks, AreTimedAgainUnlessTheyWereTimedTogether) {
    History history = history_of({{0, 1000, 0}, {1, 995, 0}, {2, 500, 0}});
    const auto unsettled = [&] {
        return unsettled_timings(standings_in(espgrade::Setup{"gpu", ""}, history, {}), {0.02});
    };
    EXPECT_THAT(unsettled(), testing::IsEmpty());
    history.submissions[1].results[0].measurement = {{995}, 2, true, 0, 0, 2, 2};
    EXPECT_THAT(unsettled(), testing::ElementsAre(testing::Key(1), testing::Key(2)));
    history.submissions[1].results[0].measurement = {{995}, 2, true, one_day, 0, 2, 2};
    EXPECT_EQ(unsettled().size(), 3);
}

TEST(FinalGrade, RoundsHalfUpAndLetsTheBonusImproveButNotPass) {
    const auto word = [](double project, double bonus, std::optional<double> exam,
                         Completion completion = Completion::exam) {
        return final_grade(project, bonus, exam, completion, {}).value_or(FinalGrade{"?"}).word;
    };
    EXPECT_EQ(word(50, 20, 15.4), "F");
    EXPECT_EQ(word(50, 0, 15.5), "E");
    EXPECT_EQ(word(50, 20, 15.5), "B");
    EXPECT_EQ(word(50, 0, 41.5), "A");
    EXPECT_EQ(word(50, 20, std::nullopt), "?");
    EXPECT_EQ(word(49.5, 0, std::nullopt, Completion::colloquium), "pass");
    EXPECT_EQ(word(49.4, 20, 50, Completion::colloquium), "fail");
}

} // namespace
} // namespace espgrade
