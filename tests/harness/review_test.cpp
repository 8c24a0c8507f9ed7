#include "harness/course/course_file.hpp"
#include "harness/grading/review.hpp"
#include "tests/support/made_up_class.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

TEST(Review, FlagsStoredResultsUntilTheyAreJudgedAgain) {
    const Desk desk;
    desk.write("course.toml", "");
    const auto add = [&](const char* student, Note note) {
        Result result = timed_result(desk, 500);
        result.feedback.notes = {std::move(note)};
        add_judged(desk, student, result);
    };
    // In the words that databases already hold.
    add("broken", {NoteKind::unchecked, "memcheck",
                   "Invalid accesses, by compute-sanitizer: the program did not get through it."});
    add("absent",
        {NoteKind::unchecked, "racecheck", "Races, by compute-sanitizer: it is not installed."});
    add("slow", {NoteKind::unchecked, "too_slow", "The large cases from that one on."});
    add("fast", {NoteKind::flag, "above_peak", "It is faster than the device's rsqrt peak."});

    Store store(desk / database_file_name);
    const auto flags = [&] {
        std::vector<std::string> lines;
        for (const auto& [student, notes] : review_flags(store, store.history())) {
            for (const Note& note : notes) {
                lines.push_back(student + " " + note.code);
            }
        }
        return lines;
    };
    EXPECT_THAT(flags(), testing::ElementsAre("broken sanitizer_broke_off", "fast above_peak"));

    const SubmissionId broken = store.history().submissions.front().id;
    store.add_run_results({.name = "again", .results = {{broken, timed_result(desk, 500)}}}, 0);
    EXPECT_THAT(flags(), testing::ElementsAre("fast above_peak"));
}

} // namespace
} // namespace espgrade::test
