#include "harness/grading/student_page.hpp"

#include "harness/grading/source_listing.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/intake/sent_files.hpp"
#include "leaderboard/store/receipt_store.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

auto hand_in_order(const Score& score) { return std::pair(score.handed_in_at, score.submission); }

/// What came with their hand-ins beside the code, such as a report.
void add_attachments(std::span<const SubmissionHistory* const> submissions, Store& store,
                     ResultPage& page) {
    std::vector<SubmissionId> ids;
    for (const SubmissionHistory* submission : submissions) {
        if (submission->is_live) {
            ids.push_back(submission->id);
        }
    }
    for (Receipt& receipt :
         ids.empty() ? std::vector<Receipt>() : ReceiptStore(store).of_submissions(ids)) {
        std::erase_if(receipt.file_names, is_code_file);
        if (!receipt.file_names.empty()) {
            page.for_staff.push_back(
                printable(fmt::format("Sent with receipt {}, as submission {}: {}", receipt.id,
                                      receipt.submission, join(receipt.file_names, ", "))));
        }
    }
}

void add_line_comments(const Standing& row, Store& store, ResultPage& page) {
    for (const PartStanding& part : row.parts) {
        const std::optional<Mark>& mark = part.mark;
        // Someone who joined a team later is marked with it, but may not see its earlier code.
        if (!mark || mark->line_comments.empty() ||
            std::ranges::count(row.scores, mark->submission, &Score::submission) == 0) {
            continue;
        }
        const SubmissionId submission = mark->submission;
        Listing listing = listing_of(store.sources(submission), {}, most_lines_on_a_page);
        for (const auto& [name, line, text] : mark->line_comments) {
            const auto file = std::ranges::find(listing, name, &ListedFile::name);
            if (file != listing.end() && line >= 1 && line <= std::ssize(file->lines)) {
                file->lines[line - 1].staff_comment = text;
            }
        }
        page.commented.push_back(
            {fmt::format("Comments on submission {}, for {}", submission, part.name),
             std::move(listing)});
    }
}

} // namespace

const Score* later_failure_of(const Standing& row) {
    const auto latest = std::ranges::max_element(row.scores, {}, hand_in_order);
    return !row.best || latest == row.scores.end() || latest->submission == row.best->submission ||
                   !latest->result || latest->result->verdict == Verdict::accepted
               ? nullptr
               : &*latest;
}

ShownResult shown_result(const Score& score, const ResultLookup& results, std::size_t most_lines) {
    ShownResult shown{results.of(score), fmt::format("Submission {}", score.submission)};
    shown.source = listing_of(results.store.sources(score.submission), shown.result, most_lines);
    return shown;
}

std::vector<const Score*> hand_ins_of(const Standing& row, const History& history) {
    std::vector<const Score*> hand_ins;
    for (const Score& score : row.scores) {
        if (history.submission(score.submission)->problem.empty()) {
            hand_ins.push_back(&score);
        }
    }
    std::ranges::sort(hand_ins, {}, [](const Score* score) { return hand_in_order(*score); });
    return hand_ins;
}

std::optional<ShownChanges> changes_in(const Score& score, const Standing& row,
                                       const ResultLookup& results, std::size_t most_lines) {
    const std::vector<const Score*> hand_ins = hand_ins_of(row, results.history);
    const auto own = std::ranges::find(hand_ins, score.submission, &Score::submission);
    if (own == hand_ins.begin() || own == hand_ins.end()) {
        return std::nullopt;
    }
    const SubmissionId before = (*(own - 1))->submission;
    return ShownChanges{
        fmt::format("What changed from submission {} to {}", before, score.submission),
        changes_between(results.store.sources(before), results.store.sources(score.submission),
                        most_lines)};
}

Words files_missing_from(std::span<const SubmissionHistory* const> hand_ins,
                         const Assignment& assignment, Store& store) {
    const Words& wanted = assignment.further_files;
    std::vector<SubmissionId> submissions;
    for (const SubmissionHistory* submission : hand_ins) {
        if (!submission->is_void) {
            submissions.push_back(submission->id);
        }
    }
    return wanted.empty() || submissions.empty()
               ? wanted
               : missing_files(wanted, store.file_names(submissions));
}

ResultPage page_of(const Standing& row, const AssignmentState& state, const ResultLookup& results,
                   RemarksOf remarks) {
    const Standings& standings = state.standings;
    const std::span<const SubmissionHistory* const> submissions =
        state.submissions_of(row.student());
    const History& history = results.history;
    const Rubric& rubric = results.assignment.rubric;
    ResultPage page{.title = title_of(row.person),
                    .remark = team_remark(row.person, history),
                    .comments = remarks_on(row.student(), DecisionKind::comment, history,
                                           rubric.calendar, remarks),
                    .points = explain_points(row, standings, rubric),
                    .history = history_of(row, submissions, history, rubric)};
    page.missing_files =
        missing_files_text(files_missing_from(submissions, state.assignment, results.store));
    if (const Score* failure = later_failure_of(row)) {
        page.results.emplace_back(shown_result(*failure, results, most_lines_on_a_page)).heading =
            fmt::format("The latest hand-in, submission {}", failure->submission);
    }
    page.results.push_back(row.best ? shown_result(*row.best, results, most_lines_on_a_page)
                                    : ShownResult{results.of(row)});
    page.next_step = next_step(page.results.front().result, row, standings, rubric);
    if (const std::vector<const Score*> hand_ins = hand_ins_of(row, history); !hand_ins.empty()) {
        page.changes = changes_in(*hand_ins.back(), row, results, most_lines_on_a_page);
    }
    add_line_comments(row, results.store, page);
    if (results.reader == Reader::staff) {
        add_attachments(submissions, results.store, page);
        for (const std::string& note :
             remarks_on(row.student(), DecisionKind::note, history, rubric.calendar, remarks)) {
            page.for_staff.push_back("Note of " + note);
        }
    }
    return page;
}

CourseSummary summary_of(const CourseRow& row, const CourseState& state, Reader reader) {
    const auto remarks = [&](DecisionKind kind) {
        return remarks_on(row.student(), kind, state.any().history, state.course.calendar,
                          RemarksOf::course);
    };
    CourseSummary summary{.comments = remarks(DecisionKind::comment),
                          .points = explain_totals(row, state.totals, reader)};
    if (reader == Reader::staff) {
        summary.for_staff = mapped(remarks(DecisionKind::note),
                                   [](const std::string& note) { return "Note of " + note; });
    }
    return summary;
}

std::string whole_page(const CourseRow& row, const CourseState& state, Reader reader,
                       const std::string& remark, const PageAddition& add) {
    const auto page_at = [&](std::size_t i, RemarksOf remarks) {
        const AssignmentState& own = state.assignments[i];
        ResultPage page = page_of(*row.work[i], own, own.results_for(reader), remarks);
        if (add) {
            add(own, *row.work[i], page);
        }
        return page;
    };
    if (!state.course.has_several() && state.any().is_visible_to(reader)) {
        ResultPage page = page_at(0, RemarksOf::both);
        page.remark = trimmed(remark + ' ' + page.remark);
        return result_page(page);
    }
    CourseSummary summary = summary_of(row, state, reader);
    summary.remark = remark;
    std::string sections;
    for (std::size_t i = 0; i < state.assignments.size(); ++i) {
        if (const Assignment& assignment = state.assignments[i].assignment;
            state.assignments[i].is_visible_to(reader)) {
            ResultPage page = page_at(i, RemarksOf::assignment);
            page.anchor = "in-" + assignment.name + '-';
            summary.addresses[assignment.name] = '#' + page.anchor;
            sections += section_html(assignment.name + ": " + assignment.title, page);
        }
    }
    const std::string title = printable(title_of(row.person));
    return standalone_page(
        {title, "\n<h1>" + escaped(title) + "</h1>" + summary_html(summary) + sections},
        Audience::one_reader);
}

void add_flags(const ReviewFlags& flags, const std::string& student, ResultPage& page) {
    for (const Note& flag : flags.contains(student) ? flags.at(student) : std::vector<Note>()) {
        page.for_staff.push_back(printable(flag.text));
    }
}

} // namespace espgrade
