#include "harness/grading/review.hpp"

#include "harness/compile/runtime_files.hpp"
#include "harness/judge/sanitizer.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

/// Files that fail are left out: the starter kit's skeleton comes back unchanged from many.
bool was_accepted(const SubmissionHistory& submission) {
    return std::ranges::find(submission.results, Verdict::accepted, &ResultSummary::verdict) !=
           submission.results.end();
}

std::vector<ResultId>
accepted_on_real_devices(std::span<const SubmissionHistory* const> submissions) {
    std::vector<ResultId> accepted;
    for (const SubmissionHistory* submission : submissions) {
        for (const ResultSummary& result : submission->results) {
            if (result.verdict == Verdict::accepted && is_real_device(result.target)) {
                accepted.push_back(result.id);
            }
        }
    }
    return accepted;
}

std::map<std::string_view, std::string_view> published_files() {
    std::map<std::string_view, std::string_view> by_fingerprint;
    for (const std::string_view line : split(embedded_file("fingerprints"), '\n')) {
        by_fingerprint[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
    }
    return by_fingerprint;
}

/// `authors` has one for each entrant. A team shares its code, so its members are no others.
std::string some_other_authors(const std::map<std::string, std::string>& authors,
                               const SubmissionHistory& own, const Roster& roster) {
    constexpr std::size_t most_named = 3;
    Words named;
    std::size_t more = 0;
    const std::string own_entrant = own.entrant();
    for (const auto& [entrant, student] : authors) {
        if (entrant == own_entrant || student == own.student || own.teammates.contains(student)) {
            continue;
        }
        if (named.size() < most_named) {
            named.push_back(title_of(roster.person(student)));
        } else {
            ++more;
        }
    }
    return join(named, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

void add_stored_flags(const SubmissionHistory& submission,
                      const std::map<ResultId, std::vector<Note>>& stored, Feedback& flags) {
    for (const ResultSummary& result : submission.results) {
        if (counting_result(submission, result.setup).result != &result) {
            continue;
        }
        if (!result.failed_retiming.empty()) {
            flags.add(NoteKind::flag, "failed_retiming",
                      fmt::format(
                          "Submission {} keeps its verdict and speed, but failed when it was timed "
                          "again; `espgrade regrade` judges it anew. The failed run gave {}",
                          submission.id, result.failed_retiming));
        }
        const auto notes = stored.find(result.id);
        if (notes == stored.end()) {
            continue;
        }
        for (const Note& note : notes->second) {
            if (note.kind == NoteKind::flag) {
                flags.add(note);
            } else if (says_broke_off(note)) {
                flags.add(NoteKind::flag, "sanitizer_broke_off",
                          fmt::format("Submission {} was accepted with a check missing, which "
                                      "`espgrade regrade` tries again. {}",
                                      submission.id, note.text));
            }
        }
    }
}

} // namespace

std::map<std::string, std::vector<Note>> review_flags(Store& store, const History& history,
                                                      const std::string& only_student) {
    std::vector<const SubmissionHistory*> reviewed;
    // By fingerprint, and then by entrant.
    std::unordered_map<std::string_view, std::map<std::string, std::string>> authors;
    for (const SubmissionHistory& submission : history.submissions) {
        if ((only_student.empty() || submission.student == only_student ||
             submission.teammates.contains(only_student)) &&
            !submission.is_void && was_accepted(submission)) {
            reviewed.push_back(&submission);
            authors[submission.fingerprint];
        }
    }
    for (const SubmissionHistory& submission : history.submissions) {
        if (const auto same = authors.find(submission.fingerprint); same != authors.end()) {
            same->second.emplace(submission.entrant(), submission.student);
        }
    }
    const auto published = published_files();
    const auto stored = store.notes_for_review(accepted_on_real_devices(reviewed));
    std::map<std::string, Feedback> by_student;
    for (const SubmissionHistory* one : reviewed) {
        const SubmissionHistory& submission = *one;
        Feedback flags;
        if (const std::string others =
                some_other_authors(authors.at(submission.fingerprint), submission, history.roster);
            !others.empty()) {
            flags.add(
                NoteKind::flag, "same_as_classmate",
                fmt::format(
                    "Apart from names, comments and spacing, submission {} equals a file of {}.",
                    submission.id, others));
        }
        if (const auto original = published.find(submission.fingerprint);
            original != published.end()) {
            flags.add(NoteKind::flag, "same_as_published",
                      fmt::format(
                          "Apart from names, comments and spacing, the file equals espgrade's {}.",
                          original->second));
        }
        add_stored_flags(submission, stored, flags);
        for (const std::string& student : submission.students()) {
            for (const Note& flag : flags.notes) {
                by_student[student].add(flag);
            }
        }
    }
    std::map<std::string, std::vector<Note>> notes;
    for (auto& [student, flags] : by_student) {
        if (history.drop_of(student) == nullptr) {
            notes[student] = std::move(flags.notes);
        }
    }
    return notes;
}

} // namespace espgrade
