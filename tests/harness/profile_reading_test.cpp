#include "harness/course/task_source.hpp"
#include "harness/grading/source_listing.hpp"
#include "harness/profile/profiled_case.hpp"
#include "leaderboard/records/profile_json.hpp"
#include "leaderboard/views/profile_changes.hpp"
#include "leaderboard/views/result_page.hpp"
#include "leaderboard/views/result_view.hpp"
#include "tests/support/slow_samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

TEST(RecordedProfiles, NameEachSamplesCauseAndLineFirst) {
    for (const SlowSample& sample : slow_samples()) {
        SCOPED_TRACE(sample.test_name());
        const Replay replay(sample.test_name());
        ASSERT_EQ(replay.tool_output("source"), sample.sources().front().text) << "record it again";
        const Profile profile = replay.profile();
        sample.expect_named_by(profile.advice);
        EXPECT_LE(profile.advice.size(), 3U);
        double all_shares = 0;
        for (const ProfiledLine& line : profile.lines) {
            all_shares += line.share.value_or(0);
        }
        EXPECT_LE(all_shares, 1.001);
        EXPECT_TRUE(std::ranges::is_sorted(profile.lines, std::greater{}, &ProfiledLine::share));
    }
}

/// A replay does not compare speeds, so this is what a starter kit without a yardstick would say.
TEST(RecordedProfiles, FindNothingInTheYardsticks) {
    for (const std::string& task : built_in_task_names()) {
        EXPECT_THAT(mapped(Replay(replace_all(task, "-", "_") + "_yardstick").profile().advice,
                           &Advice::code),
                    IsEmpty())
            << task;
    }
}

TEST(RecordedProfiles, TellWhatLimitsAKernel) {
    for (const auto& [name, limit] : {std::pair("coulomb_yardstick", Bottleneck::special_functions),
                                      {"coulomb_powers", Bottleneck::arithmetic},
                                      {"coulomb_eight_blocks", Bottleneck::parallelism},
                                      {"vector_sum_yardstick", Bottleneck::memory},
                                      {"vector_sum_unused_shared_memory", Bottleneck::latency}}) {
        EXPECT_EQ(Replay(name).profile().kernels.at(0).limit, limit) << name;
    }
}

TEST(RecordedProfiles, PutAKernelThatMemoryLimitsJustBelowTheRoofsSlope) {
    const Roofline roofline =
        Replay("vector_sum_yardstick").profile().roofline.value_or(Roofline());
    EXPECT_DOUBLE_EQ(roofline.best_intensity, 1.0 / 12);
    EXPECT_THAT(roofline.speed / (roofline.bandwidth * roofline.intensity),
                AllOf(testing::Gt(0.75), testing::Lt(1)));
    EXPECT_GT(roofline.arithmetic_speed, 5 * roofline.speed);
}

TEST(RecordedProfiles, KeepTheTimelineAndTheCodeWithoutCounters) {
    const Profile profile = Replay("coulomb_division", false).profile();
    EXPECT_EQ(profile.advice.at(0).code, "division");
    EXPECT_EQ(profile.advice.at(0).line, 15);
    EXPECT_EQ(profile.kernels.at(0).limit, Bottleneck::unknown);
    EXPECT_EQ(profile.kernels.at(0).occupancy, 1);
    EXPECT_FALSE(profile.timeline.empty());
    const auto line = std::ranges::find(profile.code, 15, &CompiledLine::line);
    ASSERT_NE(line, profile.code.end());
    EXPECT_THAT(line->ptx, Contains(StartsWith("div.rn.f32")));
    EXPECT_THAT(line->machine_code, Contains(StartsWith("MUFU.RSQ")));
}

TEST(RecordedProfiles, SurviveWhateverTheStudentsProgramWritesInTheirPlace) {
    const Replay replay("relaxation_copies_back");
    std::mt19937 random(1); // NOLINT(*-random-generator-seed): the same damage each time.
    const Words rubbish{
        "-", "9999999999999999999999", "nan", "inf", "\"", "(", ")", ";", ":", "\n", " ", ","};
    for (int round = 0; round < 40; ++round) {
        const auto damaged = [&](std::string text) {
            for (int i = 0; i < 30; ++i) {
                text.replace(random() % text.size(), random() % 3,
                             rubbish[random() % rubbish.size()]);
            }
            return text;
        };
        for (const auto& [name, counters] : read_counters(damaged(replay.tool_output("ncu")))) {
            EXPECT_TRUE(counters.seconds > 0 && counters.l2_load >= 0 && counters.l2_load <= 1);
        }
        const Timeline timeline =
            read_timeline(damaged(replay.tool_output("timeline"))).value_or(Timeline());
        double all_seconds = 0;
        for (const auto& [activity, seconds] : timeline.totals) {
            all_seconds += seconds;
        }
        EXPECT_THAT(all_seconds, DoubleNear(timeline.seconds, 1e-6 * timeline.seconds));
    }
}

TEST(RecordedProfiles, GoThroughJsonWholeButUsersGetNoReportThere) {
    Result result{.profile = Replay("relaxation_copies_back").profile()};
    result.profile->report = std::string("\0\xff report", 9);
    const Json json = profile_to_json(*result.profile);
    EXPECT_EQ(profile_to_json(profile_from_json(json)), json);
    EXPECT_EQ(profile_from_json(json).report, result.profile->report);
    EXPECT_FALSE(
        Json::parse(result_json(result, "", std::nullopt)).at("profile").contains("report"));
}

TEST(RecordedProfiles, ShowAStudentsTextAsText) {
    const std::string hostile = "<script>\x1b[31m";
    Json json = profile_to_json(Replay("matrix_product_one_bank").profile()).flatten();
    for (const auto& [path, value] : json.items()) {
        if (value.is_string() && !path.ends_with("/limit") && !path.ends_with("/activity")) {
            value = hostile + value.get<std::string>();
        }
    }
    const Result result{.profile = profile_from_json(json.unflatten())};
    const std::string page = result_page({"", {{result, "", profiled_listing(result, 100)}}});
    EXPECT_THAT(page, AllOf(HasSubstr("heat-4"), HasSubstr("LDS.128"), HasSubstr("The roofline"),
                            Not(HasSubstr("<script>"))));
    EXPECT_THAT(page + result_text(result, Colour::off), Not(HasSubstr("\x1b")));
}

TEST(RecordedProfiles, SayWhatHasChanged) {
    const Profile before = Replay("coulomb_powers").profile();
    Profile now = Replay("coulomb_division").profile();
    EXPECT_THAT(
        changes_between(before, now),
        testing::IsSupersetOf<testing::Matcher<std::string>>(
            {StartsWith("The speed has risen"), "No longer among the advice: General powers.",
             "New in the advice: Divisions and exact square roots."}));
    EXPECT_THAT(changes_between(now, now), ElementsAre(StartsWith("The speed is about the same")));
    now.device = "another card";
    EXPECT_THAT(changes_between(before, now), ElementsAre(HasSubstr("not compared")));
}

TEST(Timelines, GiveEachMomentToOneActivity) {
    // The copy's function waits for the kernel, and so does the freeing for the copy.
    const Timeline timeline =
        read_timeline("call 0 1000\nhost 0 100 cudaMalloc 7\nhost 150 160 _Z1kv 8\nhost 160 700 "
                      "cudaMemcpy 9\nhost 700 900 cudaFree 10\n"
                      "kernel 200 600 _Z1kv 2 3 1 32 1 1 64\ncopy 600 800 on_device 4096\n")
            .value_or(Timeline());
    EXPECT_THAT(timeline.total(Activity::kernel), DoubleNear(400e-9, 1e-12));
    EXPECT_THAT(timeline.total(Activity::copy), DoubleNear(240e-9, 1e-12));
    EXPECT_THAT(timeline.total(Activity::allocation), DoubleNear(200e-9, 1e-12));
    EXPECT_THAT(timeline.total(Activity::idle), DoubleNear(160e-9, 1e-12));
    EXPECT_EQ(timeline.launches.at("_Z1kv").at(0).shape.block_count(), 6);
    EXPECT_EQ(timeline.launched_at.at("_Z1kv"), 8U);
}

TEST(Timelines, StayShortEnoughToDraw) {
    std::string text = "call 0 100000000\n";
    for (int i = 0; i < 20'000; ++i) {
        text += fmt::format("kernel {} {} k{} 1 1 1 1 1 1 0\n", 5000 * i, 5000 * i + 2000, i % 2);
    }
    const Timeline timeline = read_timeline(text).value_or(Timeline());
    EXPECT_LE(timeline.steps.size(), 1000U);
    EXPECT_THAT(timeline.total(Activity::kernel), DoubleNear(0.04, 1e-6));
}

TEST(ProfiledCases, ShrinkASlowCaseAndKeepItsLaunchesWhereTheyCan) {
    const auto chosen_for = [](const char* task, double seconds) {
        Judge judge(default_assignment(Track::cuda, find_task(task)), {.emulate = true});
        const Case& timed = judge.assignment.cases.timed.front();
        return case_to_profile(judge.grader.context(), Module(),
                               {.timing = {{timed.name, timed.work, 0, seconds}}});
    };
    const ProfiledCase quick = chosen_for("coulomb", 0.05);
    EXPECT_EQ(quick.run.numbers, quick.wanted.numbers);
    for (const char* task : {"coulomb", "matrix-product"}) {
        const ProfiledCase slow = chosen_for(task, 2);
        EXPECT_THAT(
            2 * slow.run.work / slow.wanted.work,
            AllOf(testing::Le(longest_profiled_call), testing::Gt(longest_profiled_call / 3)));
        EXPECT_EQ(slow.run.output_elements() == slow.wanted.output_elements(),
                  task == std::string("coulomb"));
    }
}

} // namespace
} // namespace espgrade::test
