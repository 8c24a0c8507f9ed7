#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/review.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void print_report(ResultPage page, const std::vector<Note>& flags) {
    Result& counting = page.results.back().result;
    for (const Note& flag : flags) {
        counting.feedback.add(flag);
    }
    std::string remarks = page.remark.empty() ? "" : printable(page.remark) + '\n';
    for (const std::string& note : page.for_staff) {
        remarks += wrapped(note, 2) + '\n';
    }
    for (const std::string& comment : page.comments) {
        remarks += wrapped("Comment of " + comment, 2) + '\n';
    }
    print_result(fmt::format("{}\n{}\n{}\n{}\n{}", printable(page.title), remarks,
                             points_text(page.points), history_text(page.history),
                             result_text(counting, stdout_colour())));
    if (const ShownResult& later = page.results.front(); page.results.size() > 1) {
        print_result(
            fmt::format("\n{}:\n{}", later.heading, result_text(later.result, stdout_colour())));
    }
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
    CourseView view(shown);
    view.require_unrelated(options.html);
    const Standing& row = view.row_of(options.student);
    const ResultLookup results = view.results_for(Reader::staff);
    const auto submissions = view.history.by_student()[row.student()];
    if (options.source || options.diff) {
        print_code(row, options, results);
    } else {
        print_report(page_of(row, view.standings, submissions, results),
                     review_flags(view.store, view.history, row.student())[row.student()]);
    }
    if (!options.html.empty()) {
        // It is made to be sent to the student.
        write_private_output(options.html, result_page(page_of(row, view.standings, submissions,
                                                               view.results_for(Reader::student))));
    }
    view.warn();
    return Exit::done;
}

} // namespace espgrade
