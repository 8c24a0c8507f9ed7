#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Freeze : public testing::Test {
protected:
    Freeze() {
        desk.write("course.toml", "bonus = { deadline = 2020-01-01 }");
        add_judged(desk, "a", timed_result(desk, 1000), 1'500'000'000);
        add_judged(desk, "b", timed_result(desk, 998), 1'500'000'000);
        add_judged(desk, "c", timed_result(desk, 800), 1'500'000'000);
        desk.must({"freeze"});
    }

    [[nodiscard]] Json places() const {
        Json all;
        for (const auto& [student, row] : desk.rows()) {
            all[student] = {row["rank"], row["bonus"]};
        }
        return all;
    }

    Desk desk;
    Json frozen = Json::parse(R"({"a": [1, 20], "b": [1, 20], "c": [3, 16]})");
};

TEST_F(Freeze, OutlastsChangesOfTheRules) {
    for (const char* rules :
         {"bonus = { tie_share = 0 }", "bonus = { rule = 'rank' }", "bonus = { points = 5 }",
          "bonus = { deadline = 2000-01-01 }", "efficient = { full_speed = 9000 }"}) {
        desk.write("course.toml", rules);
        EXPECT_EQ(places(), frozen) << rules;
    }
    desk.write("course.toml", "bonus = { tie_share = 0 }");
    EXPECT_THAT(desk.must({"leaderboard"}).err, HasSubstr("[bonus] has changed since"));
    desk.must({"withdraw", "1", "--reason", "new rules"});
    EXPECT_EQ(places()["b"][0], 2);
}

TEST_F(Freeze, LetsALaterFileInOnlyByADecision) {
    add_judged(desk, "c", timed_result(desk, 3000), 1'500'000'000);
    add_judged(desk, "new", timed_result(desk, 3000), 1'500'000'000);
    frozen["new"] = {nullptr, 0};
    EXPECT_EQ(places(), frozen);
    EXPECT_EQ(desk.rows()["new"]["efficient"], 25);
    EXPECT_THAT(desk.must({"report", "new"}).out, HasSubstr("when it was made final"));
    desk.must({"publish", "site"});

    desk.must({"extend", "c", "bonus", "2020-02-01", "--reason", "illness"});
    EXPECT_EQ(places()["c"], Json({1, 20}));
    desk.must({"withdraw", "2", "--reason", "a mistake"});
    EXPECT_EQ(places(), frozen);
}

TEST_F(Freeze, KeepsAnEntryThatADecisionDoesNotTouch) {
    add_judged(desk, "b", timed_result(desk, 100), 1'500'000'000);
    desk.must({"void", "4", "--reason", "sent by mistake"});
    desk.write("course.toml",
               "efficient = { full_speed = 1200 }\nbonus = { deadline = 2000-01-01 }");
    EXPECT_EQ(places(), frozen);
    desk.must({"exclude", "b", "--reason", "a guest"});
    EXPECT_EQ(places()["b"], Json({nullptr, 0}));
}

TEST_F(Freeze, MovesNobodyElseWhenAnEntryIsVoided) {
    desk.must({"void", "1", "--reason", "copied"});
    frozen["a"] = {nullptr, 0};
    EXPECT_EQ(places(), frozen);
}

TEST(CappedRule, IsWrittenByInitAndRecommendedToACourseWithARunawayLeader) {
    const Desk desk;
    desk.must({"init", "new"});
    EXPECT_THAT(desk.read("new/course.toml"), HasSubstr("\nrule = \"capped\""));

    desk.write("course.toml", tiny_course("cpu", "efficient = { full_speed = 0.001 }"));
    desk.write("class/tuned.cpp", cpu_solution("usleep(100000);"));
    EXPECT_THAT(desk.must({"grade", "class"}).err, testing::Not(HasSubstr("capped")));
    desk.write("class/brilliant.cpp", cpu_solution());
    EXPECT_THAT(desk.must({"grade", "class"}).err, HasSubstr("brilliant is far ahead"));
    EXPECT_LT(desk.rows()["tuned"]["bonus"], 10);
    desk.write("course.toml", "bonus = { rule = 'capped' }\n" + desk.read("course.toml"));
    EXPECT_THAT(desk.must({"grade"}).err, testing::Not(HasSubstr("capped")));
    EXPECT_GE(desk.rows()["tuned"]["bonus"], 18);
    EXPECT_THAT(desk.must({"report", "tuned"}).out, HasSubstr("(18 ×"));
}

} // namespace
} // namespace espgrade::test
