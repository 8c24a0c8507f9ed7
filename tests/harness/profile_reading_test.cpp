#include "harness/course/course_file.hpp"
#include "harness/course/task_source.hpp"
#include "harness/grading/source_listing.hpp"
#include "harness/profile/advice.hpp"
#include "harness/profile/gathering.hpp"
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

TEST(Timelines, ChargeACopyToItsOwnCallAndAFillToNone) {
    // The first call waits for the kernel, but the second moves more.
    const Timeline timeline =
        read_timeline("call 0 1000\nhost 10 510 cudaMemcpy 1\nhost 520 530 cudaMemcpyAsync "
                      "2\nkernel 0 400 k 1 1 1 1 1 1 0\ncopy 400 500 fill 99\n"
                      "copy 500 510 to_host 4\ncopy 530 900 on_device 4096\n")
            .value_or(Timeline());
    EXPECT_EQ(timeline.copies, 2);
    EXPECT_THAT(timeline.total(Activity::kernel), DoubleNear(500e-9, 1e-12));
    EXPECT_EQ(timeline.host_calls.at(Activity::copy).at(0).code_offset, 2U);
}

TEST(Timelines, KeepNamesShortWhateverTheyWouldExpandTo) {
    std::string symbol = "_Z1fI1PIiiE";
    for (const char part : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        symbol += fmt::format("S0_IS{0}_S{0}_E", part);
    }
    const std::string text =
        fmt::format("call 0 30\nkernel 0 10 {}Evv 1 1 1 1 1 1 0\nhost 10 30 cudaMalloc{} 1\n",
                    symbol, std::string(100'000, 'x'));
    const Timeline timeline = read_timeline(text).value_or(Timeline());
    EXPECT_EQ(timeline.steps.at(0).name, "f");
    EXPECT_LE(timeline.steps.at(1).name.size(), 100U);
    EXPECT_EQ(plain_name("_Z3sumILi4EEvPKf"), "sum<4>");
}

TEST(RecordedProfiles, CanBeReadBackWithANumberThatIsNotFinite) {
    const Profile profile{.roofline = Roofline{.arithmetic_speed = INFINITY}};
    EXPECT_EQ(profile_from_json(Json::parse(json_text(profile_to_json(profile))))
                  .roofline.value_or(Roofline{1, 1})
                  .arithmetic_speed,
              0);
}

TEST(RecordedProfiles, LendAHintNoTextThatTheProgramHasChosen) {
    const Replay replay("coulomb_four_threads");
    const SpeedEvidence& recorded = replay.evidence();
    const Assignment assignment = default_assignment(Track::cuda);
    ProblemCache problems(recorded.platform, assignment);
    TimedRun measured{.timing = {{"timed-1", 1, 0, 1}},
                      .last_call = {&recorded.test_case,
                                    {.launches = 1, .largest_launch = {{1000, 1, 1}, {4, 1, 1}}}}};
    set_text(measured.last_call.record.largest_kernel, "secret");
    const std::vector<Advice> advice =
        advice_from(evidence_from_check({recorded.platform, assignment, problems}, recorded.sources,
                                        recorded.build, measured, recorded.test_case));
    EXPECT_EQ(advice.at(0).code, "small_blocks");
    EXPECT_THAT(as_hint(advice.at(0)).text, Not(HasSubstr("secret")));
}

TEST(CourseFile, GivesNoMoreProfilesThanTrialsUnlessItSaysSo) {
    const Desk desk;
    for (const auto& [lines, profiles] : {std::pair("", 20),
                                          {"trials_per_day = 0", 0},
                                          {"trials_per_day = 0\nprofiles_per_day = 5", 5}}) {
        desk.write("course.toml", fmt::format("[serve]\n{}\n", lines));
        EXPECT_EQ(read_assignment(desk / "").quotas.profiles, profiles) << lines;
    }
}

TEST(TrackWords, LeaveAStudentsNamesAlone) {
    EXPECT_EQ(in_track_words(Track::opencl, "A block of add_per_thread has 4 threads."),
              "A work-group of add_per_thread has 4 work-items.");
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
