#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

TEST(PlainText, SpellsOutWhatWouldSteerATerminal) {
    EXPECT_EQ(printable("Žofie\x1b[2J\n\xff"), R"(Žofie\x1b[2J\x0a\xff)");
}

TEST(PlainText, KeepsFormulasOutOfSpreadsheets) {
    EXPECT_EQ(csv_field("=1+1"), "'=1+1");
    EXPECT_EQ(csv_field("@a, \"b\""), R"("'@a, ""b""")");
    EXPECT_EQ(csv_field("a-b"), "a-b");
}

TEST(ResultPage, KeepsMarkupInert) {
    Result result{Verdict::wrong_answer, "<script>1"};
    result.feedback.program_output = result.feedback.compiler_log = "<script>2";
    result.feedback.add(NoteKind::cause, "any", "<script>3");
    const std::string page =
        result_page({.title = "<script>4",
                     .results = {{result, "<script>5"}},
                     .remark = "<script>6",
                     .comments = {"<script>7"},
                     .points = {{"a", "b", "<script>8"}},
                     .history = {.decisions = {{"a b", "", "<script>9", "<script>10"}}}});
    EXPECT_THAT(page, testing::Not(testing::HasSubstr("<script>")));
    EXPECT_THAT(page, testing::HasSubstr("&lt;script&gt;3"));
}

} // namespace
} // namespace espgrade
