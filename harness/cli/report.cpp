#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/review.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string remarks_text(const std::string& remark, const Words& for_staff, const Words& comments) {
    std::string text = remark.empty() ? "" : printable(remark) + '\n';
    for (const std::string& note : for_staff) {
        text += wrapped(note, 2) + '\n';
    }
    for (const std::string& comment : comments) {
        text += wrapped("Comment of " + comment, 2) + '\n';
    }
    return text;
}

void print_report(const Standing& row, const AssignmentState& own) {
    ResultPage page = page_of(row, own, own.results_for(Reader::staff));
    Result& counting = page.results.back().result;
    ReviewFlags flags = review_flags(own.store, own.history, row.student());
    for (const Note& flag : flags[row.student()]) {
        counting.feedback.add(flag);
    }
    if (!page.missing_files.empty()) {
        page.for_staff.push_back(page.missing_files);
    }
    print_result(fmt::format("{}\n{}\n{}\n{}\n{}", printable(page.title),
                             remarks_text(page.remark, page.for_staff, page.comments),
                             points_text(page.points), history_text(page.history),
                             result_text(counting, stdout_colour())));
    if (const ShownResult& later = page.results.front(); page.results.size() > 1) {
        print_result(
            fmt::format("\n{}:\n{}", later.heading, result_text(later.result, stdout_colour())));
    }
}

void print_summary(const CourseRow& row, const CourseState& state) {
    const CourseSummary summary = summary_of(row, state, Reader::staff);
    print_result(fmt::format("{}\n{}\n{}", printable(title_of(row.person)),
                             remarks_text("", summary.for_staff, summary.comments),
                             points_text(summary.points)));
    tell("--assignment NAME shows one assignment's reasons, results and history.");
}

/// It is made to be sent to the student.
std::string page_for_student(const CourseRow& row, const CourseView& view) {
    if (view.named.empty()) {
        return whole_page(row, view.state, Reader::student);
    }
    const AssignmentState& own = view.one();
    return result_page(
        page_of(*row.work[view.state.index_of(own)], own, own.results_for(Reader::student)));
}

void print_code(const Standing& row, const ReportOptions& options, const ResultLookup& results) {
    constexpr std::size_t most_listed_lines = 100'000'000;
    constexpr std::size_t most_compared_lines = 20'000;
    const std::vector<const Score*> hand_ins = hand_ins_of(row, results.history);
    if (hand_ins.empty()) {
        throw InputError(fmt::format("{} has handed in no solution", row.student()));
    }
    const auto chosen = options.submission == 0
                            ? hand_ins.end() - 1
                            : std::ranges::find(hand_ins, options.submission, &Score::submission);
    if (chosen == hand_ins.end()) {
        throw InputError(fmt::format("submission {} is not a solution of {}, or is void",
                                     options.submission, row.student()));
    }
    if (options.source) {
        const ShownResult shown = shown_result(**chosen, results, most_listed_lines);
        print_result(fmt::format("{} of {}: {}\n{}{}", shown.heading,
                                 printable(title_of(row.person)), name_of(shown.result.verdict),
                                 listing_text(shown.source, stdout_colour()),
                                 options.diff ? "\n" : ""));
    }
    if (options.diff) {
        const std::optional<ShownChanges> changes =
            changes_in(**chosen, row, results, most_compared_lines);
        print_result(!changes
                         ? fmt::format("Submission {} is their first.\n", (*chosen)->submission)
                         : fmt::format("{}:\n{}", changes->heading,
                                       changes->files.empty()
                                           ? "No line differs.\n"
                                           : diff_text(changes->files, stdout_colour())));
    }
}

} // namespace

Exit run_report(const ViewOptions& shown, const ReportOptions& options) {
    if (options.submission != 0 && !options.source && !options.diff) {
        throw InputError("--submission goes with --source or --diff");
    }
    const CourseView view(shown);
    view.require_unrelated(options.html);
    const CourseRow& row = view.row_named(options.student);
    if (options.source || options.diff) {
        const AssignmentState& own =
            options.submission != 0 && view.is_whole_course()
                ? view.state.with_submission(options.submission, view.named)
                : view.one();
        print_code(*own.row_of(row.student()), options, own.results_for(Reader::staff));
    } else if (view.is_whole_course()) {
        print_summary(row, view.state);
    } else {
        print_report(*view.one().row_of(row.student()), view.one());
    }
    if (!options.html.empty()) {
        write_private_output(options.html, page_for_student(row, view));
    }
    view.warn();
    return Exit::done;
}

} // namespace espgrade
