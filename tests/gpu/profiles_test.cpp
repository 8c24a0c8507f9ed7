#include "harness/course/task_source.hpp"
#include "harness/profile/advice.hpp"
#include "leaderboard/views/profile_view.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/slow_samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// With ESPGRADE_RECORDINGS set to a folder, the tests also write the recordings of tests/slow
/// there.
Facts profile_and_record(Judge& judge, const Sources& sources, const std::string& name) {
    Facts facts = judge.grader.run({.sources = sources, .wants_profile = true});
    if (const fs::path folder = environment_variable("ESPGRADE_RECORDINGS");
        !folder.empty() && !facts.result.timing.empty()) {
        record_tools(judge.grader.context(), sources, facts, folder / (name + ".json"));
    }
    return facts;
}

class GpuSlowKernels : public Gpu, public testing::WithParamInterface<SlowSample> {};

TEST_P(GpuSlowKernels, AreToldTheirCauseAndGainFromMendingIt) {
    const SlowSample& sample = GetParam();
    Judge own(default_assignment(Track::cuda, find_task(sample.task())));
    const Result slow = profile_and_record(own, sample.sources(), sample.test_name()).result;
    ASSERT_EQ(slow.verdict, Verdict::accepted) << slow.message;
    const Profile profile = slow.profile.value_or(Profile());
    sample.expect_named_by(profile.advice);
    EXPECT_FALSE(profile.report.empty()) << profile_text(profile);
    EXPECT_TRUE(profile.roofline.has_value());
    EXPECT_EQ(note_codes(slow, NoteKind::hint), mapped(profile.advice, &Advice::code));

    const Result mended = own.grader.run({sample.sources(true)}).result;
    ASSERT_EQ(mended.verdict, Verdict::accepted) << mended.message;
    const double gain = speed_of(mended.timing).value / speed_of(slow.timing).value;
    std::cout << sample.test_name() << ": " << join(mapped(profile.advice, &Advice::code), " ")
              << "; mended, it is " << gain << " times as fast\n";
    EXPECT_GT(gain, 1.1);
}

INSTANTIATE_TEST_SUITE_P(, GpuSlowKernels, testing::ValuesIn(slow_samples()),
                         [](const auto& sample) { return sample.param.test_name(); });

class GpuYardsticks : public Gpu, public testing::WithParamInterface<std::string> {};

TEST_P(GpuYardsticks, DrawNoAdvice) {
    Judge own(default_assignment(Track::cuda, find_task(GetParam())));
    const Result result = profile_and_record(own, yardstick_as_hand_in(GetParam()),
                                             replace_all(GetParam(), "-", "_") + "_yardstick")
                              .result;
    ASSERT_EQ(result.verdict, Verdict::accepted) << result.message;
    const Profile profile = result.profile.value_or(Profile());
    EXPECT_THAT(profile.advice, testing::IsEmpty()) << profile_text(profile);
    EXPECT_NE(profile.kernels.at(0).limit, Bottleneck::unknown) << profile_text(profile);
}

INSTANTIATE_TEST_SUITE_P(, GpuYardsticks, testing::ValuesIn(built_in_task_names()),
                         [](const auto& task) { return replace_all(task.param, "-", "_"); });

TEST_F(Gpu, ProfilesWhatItCanWhereCountersAreForbidden) {
    const SlowSample sample{{data_folder() / "tests/slow/matrix-product/one-bank.cu"}};
    Judge own(default_assignment(Track::cuda, find_task(sample.task())));
    // As ncu does there, it runs the program and only logs the refusal.
    const fs::path ncu = desk / "bin/ncu";
    desk.write("bin/ncu", "#!/bin/sh\necho '==ERROR== ERR_NVGPUCTRPERM - The user does not "
                          "have permission' >counters.csv\n"
                          "while [ \"${1##*/}\" != worker ]; do shift; done\nexec \"$@\"\n");
    fs::permissions(ncu, fs::perms::owner_all);
    if (own.platform.toolkit) {
        own.platform.toolkit->profiler = ncu;
    }
    const Profile profile = own.grader.run({.sources = sample.sources(), .wants_profile = true})
                                .result.profile.value_or(Profile());
    sample.expect_named_by(profile.advice);
    EXPECT_THAT(join(profile.remarks, " "), HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
    EXPECT_FALSE(profile.timeline.empty());
    EXPECT_GT(profile.kernels.at(0).seconds, 0);
    EXPECT_GT(profile.kernels.at(0).registers, 0);
    EXPECT_GT(profile.kernels.at(0).occupancy, 0);
    EXPECT_FALSE(profile.code.at(0).machine_code.empty());
}

} // namespace
} // namespace espgrade::test
