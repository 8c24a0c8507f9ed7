// The example labs that `task new --from` copies.
#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/slice_view.hpp"
#include "tests/support/own_task.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Examples : public testing::TestWithParam<fs::path> {};

TEST_P(Examples, AreCopiedWholeAndAreSoundOnTheEmulator) {
    const Desk desk;
    desk.must({"task", "new", "lab", "--from", GetParam().filename()});
    EXPECT_THAT(desk.read("lab/task.toml"), testing::StartsWith("name = \"lab\"\n"));
    const Output output = desk.espgrade({"task", "verify", "lab", "--emulate"});
    EXPECT_EQ(output.status, 0) << output.out << output.err;
    for (const fs::path& sample : list_folder(GetParam() / "samples")) {
        EXPECT_THAT(output.out,
                    testing::ContainsRegex("ok +cuda samples/" + sample.filename().string()));
    }
    // The emulator has no tensor cores.
    EXPECT_THAT(output.out,
                HasSubstr(GetParam().filename() == "half-product" ? "yardstick.cu: nvcc"
                                                                  : "yardstick.cu: accepted"));
}

INSTANTIATE_TEST_SUITE_P(All, Examples, testing::ValuesIn(example_folders()), task_test_name);

TEST(ExampleNames, AreListedWhenOneIsMistyped) {
    const Desk desk;
    const Output output = desk.espgrade({"task", "new", "lab", "--from", "histgram"});
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err, HasSubstr("histogram, reduction"));
    EXPECT_FALSE(fs::exists(desk / "lab"));
}

Result emulated_sample(const char* example, const Sources& sources) {
    Assignment assignment =
        default_assignment(Track::cuda, find_task(data_folder() / "reference/examples" / example));
    assignment.cases.added.clear();
    return emulated(sources, Nvcc::absent, assignment);
}

Sources edited_sample(const fs::path& path, std::string_view from = "", std::string_view to = "") {
    Sources sources = read_sources(data_folder() / "reference/examples" / path);
    if (!from.empty()) {
        EXPECT_THAT(sources.front().text, HasSubstr(std::string(from)));
        sources.front().text = replace_all(sources.front().text, from, to);
    }
    return sources;
}

TEST(HostBuffers, AreToldFromTheDevicesByTheEmulator) {
    const auto result_with = [](std::string_view from, std::string_view to) {
        return emulated_sample("first-lab",
                               edited_sample("first-lab/samples/five-steps.cu", from, to));
    };
    EXPECT_THAT(result_with(">>>(gpu_a,", ">>>(a,").message,
                HasSubstr("a is in the host's memory, which a kernel cannot reach"));
    EXPECT_THAT(
        note_text(result_with("cudaMemcpyDeviceToHost", "cudaMemcpyHostToDevice"), "failed_copy"),
        HasSubstr("a, b and c on the host"));
    EXPECT_THAT(result_with("cudaFree(gpu_c);", "c[n] = 0;").message,
                HasSubstr("host code writes outside c"));
}

TEST(WrongImages, AreShownInTheirOwnColours) {
    const Result result =
        emulated_sample("blur", edited_sample("blur/samples/one-pixel-a-thread.cu",
                                              "make_uchar4(sum.x, sum.y, sum.z,",
                                              "make_uchar4(sum.z, sum.y, sum.x,"));
    const Slice slice = result.feedback.slice.value_or(Slice{});
    ASSERT_TRUE(slice.is_image);
    EXPECT_THAT(slice.title, HasSubstr("Case picture"));
    // The top of the picture is a blue sky, and the wrong one's is red.
    const auto expected = static_cast<int>(slice.expected.at(0));
    const auto got = static_cast<int>(slice.got.at(0));
    EXPECT_GT(expected % 256, expected / 65536);
    EXPECT_NEAR(got >> 16, expected % 256, 2);
    EXPECT_THAT(slice_for_page(slice), HasSubstr(fmt::format("fill=\"#{:06x}\"", got)));
    EXPECT_TRUE(
        feedback_from_json(feedback_to_json(result.feedback)).slice.value_or(Slice{}).is_image);
}

TEST(ForbiddenHeaders, AreFoundWithoutNvccToo) {
    const Result result = emulated_sample("sort", edited_sample("sort/samples/calls-thrust.cu"));
    EXPECT_EQ(result.verdict, Verdict::compile_error);
    EXPECT_THAT(note_text(result, "forbidden"),
                HasSubstr("calls-thrust.cu:3 includes thrust/execution_policy.h"));
}

} // namespace
} // namespace espgrade::test
