#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/review.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/history_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_report(const ViewOptions& view, const ReportOptions& options) {
    CourseView course(view);
    const std::string student = decode_name(options.student);
    const auto row = std::ranges::find(course.standings.rows, student, &Standing::student);
    if (row == course.standings.rows.end()) {
        throw InputError(
            fmt::format("there is no student '{}'; `espgrade leaderboard` lists them", student));
    }
    const std::string preface = explain_points(*row, course.standings, course.course.rubric) +
                                '\n' + history_text(course.history, *row);
    std::string text = fmt::format("{}\n\n{}", printable(student), preface);
    Result result{Verdict::machine_error, "Not yet judged."};
    if (row->result) {
        result = course.store.result(*row->result);
        auto flags = review_flags(course.store, course.history);
        for (const Note& flag : flags[student]) {
            result.feedback.add(flag.kind, flag.code, flag.text);
        }
        text += '\n' + result_text(result, stdout_colour());
    }
    print_result(text);
    if (!options.html.empty()) {
        // The page may go to the student, and flags name classmates.
        std::erase_if(result.feedback.notes,
                      [](const Note& note) { return note.kind == NoteKind::flag; });
        write_output(options.html, result_page(result, student, preface));
    }
    return Exit::done;
}

} // namespace espgrade
