#include "harness/grading/student_page.hpp"

#include "harness/grading/source_listing.hpp"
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

ResultPage page_of(const Standing& row, const Standings& standings,
                   std::span<const SubmissionHistory* const> submissions,
                   const ResultLookup& results) {
    const History& history = results.history;
    const Rubric& rubric = results.assignment.rubric;
    ResultPage page{.title = title_of(row.person),
                    .remark = team_remark(row.person, history),
                    .comments =
                        remarks_on(row.student(), DecisionKind::comment, history, rubric.calendar),
                    .points = explain_points(row, standings, rubric),
                    .history = history_of(row, submissions, history, rubric)};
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
    if (results.reader == Reader::staff) {
        add_attachments(submissions, results.store, page);
        for (const std::string& note :
             remarks_on(row.student(), DecisionKind::note, history, rubric.calendar)) {
            page.for_staff.push_back("Note of " + note);
        }
    }
    return page;
}

void add_flags(const std::vector<Note>& flags, ResultPage& page) {
    for (const Note& flag : flags) {
        page.for_staff.push_back(printable(flag.text));
    }
}

} // namespace espgrade
