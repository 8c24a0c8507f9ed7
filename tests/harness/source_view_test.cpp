#include "harness/grading/source_listing.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/site/charts.hpp"
#include "leaderboard/views/changes_view.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

#include <random>

namespace espgrade::test {
namespace {

TEST(SourceView, PutsEachFindingAtItsLine) {
    Result result{Verdict::data_race, "A race at my.cu:2."};
    result.feedback.add(NoteKind::hint, "a",
                        "Slow at util.h:1, but not at my_util.h:2 or util.h:99.");
    result.feedback.add(NoteKind::flag, "b", "Like a classmate's my.cu:1.");
    result.feedback.compiler_log =
        "kernel.cu(3): error: no\n  quoted my.cu:1\nsub/util.h:2:7: warning: odd\n";
    EXPECT_EQ(
        listing_text(listing_of({{"my.cu", "a\nb\x1b\nc\n"}, {"sub/util.h", "d\ne"}}, result, 100),
                     Colour::off),
        "\nmy.cu\n    1 | a\n    2 | b\\x1b\n      ^ fault: A race at my.cu:2.\n"
        "    3 | c\n      ^ fault: kernel.cu(3): error: no\n"
        "\nsub/util.h\n    1 | d\n      ^ hint: Slow at util.h:1, but not at my_util.h:2 or "
        "util.h:99.\n"
        "    2 | e\n      ^ advice: sub/util.h:2:7: warning: odd\n");
}

TEST(SourceView, MarksSyntaxAcrossLinesAndStopsAtItsLimit) {
    const Sources sources{
        {"k.cu", "#define N 4\n/* a\n<b> */ __global__ int x = 1.5f + \"s\";\nlast\n"}};
    const std::string html = listing_html(listing_of(sources, {}, 3), "line");
    for (const char* piece : {R"(directive">#define N 4<)", R"(comment">/* a<)",
                              R"(comment">&lt;b&gt; */ <)", R"(keyword">__global__<)",
                              R"(number">1.5f<)", R"(literal">&quot;s&quot;<)", "too long"}) {
        EXPECT_THAT(html, testing::HasSubstr(piece));
    }
    EXPECT_THAT(html, testing::Not(testing::HasSubstr("last")));
    EXPECT_TRUE(listing_of({{"k.cu", std::string(1000, 'x')}}, {}, 3).front().is_cut_short);
}

TEST(Changes, AreWhatPatchTurnsTheOldFileIntoTheNewWith) {
    const Desk desk;
    for (int round = 0; round < 40; ++round) {
        std::mt19937 random(round);
        std::array<std::string, 2> texts;
        for (int line = 0; line < 2 * round; ++line) {
            const std::string text = std::to_string(random() % 9) + '\n';
            for (std::string& file : texts) {
                file += random() % 12 == 0 ? "" : text;
            }
        }
        texts[1] += round % 2 == 0 ? "end\n" : "";
        desk.write("k.cu", texts[0]);
        desk.write("diff",
                   diff_text(changes_between({{"old.cu", texts[0]}}, {{"k.cu", texts[1]}}, 100),
                             Colour::off));
        const Output output = desk.run({"patch", "--fuzz=0", "-p1", "-i", "diff"});
        EXPECT_THAT(output.out + output.err, testing::Not(testing::HasSubstr("Hunk")));
        ASSERT_EQ(desk.read("k.cu"), texts[1]) << desk.read("diff");
    }
}

TEST(Changes, CoverHeadersAndHaveALimit) {
    const Sources before{{"k.cu", "same\n"}, {"old.h", "a\n"}};
    const Sources after{{"k.cu", "same\n"}, {"new.h", "b\n"}};
    EXPECT_EQ(diff_text(changes_between(before, after, 9), Colour::off),
              "--- a/new.h\n+++ b/new.h\n@@ -0,0 +1,1 @@\n+b\n--- a/old.h\n+++ b/old.h\n@@ -1,1 "
              "+0,0 @@\n-a\n");
    EXPECT_THAT(diff_text(changes_between(before, after, 1), Colour::off),
                testing::HasSubstr("too long"));
}

TEST(Charts, HaveRoundTicks) {
    EXPECT_THAT(round_ticks(3289.5), testing::ElementsAre(0, 1000, 2000, 3000, 4000));
    EXPECT_THAT(round_ticks(1000), testing::ElementsAre(0, 200, 400, 600, 800, 1000));
    EXPECT_THAT(round_ticks(0.013),
                testing::Pointwise(testing::DoubleEq(), {0.0, 0.005, 0.01, 0.015}));
}

} // namespace
} // namespace espgrade::test
