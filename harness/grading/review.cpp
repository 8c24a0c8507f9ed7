#include "harness/grading/review.hpp"

#include "harness/build/kit.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

/// Files that fail are left out: the starter kit's skeleton comes back unchanged from many.
bool was_accepted(const SubmissionHistory& submission) {
    return std::ranges::find(submission.results, Verdict::accepted, &ResultSummary::verdict) !=
           submission.results.end();
}

std::map<std::string_view, std::string_view> published_files() {
    std::map<std::string_view, std::string_view> by_fingerprint;
    for (const std::string_view line : split(embedded_file("fingerprints"), '\n')) {
        by_fingerprint[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
    }
    return by_fingerprint;
}

std::string some_of(const std::set<std::string>& students, const std::string& except) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> named;
    for (auto next = students.begin(); next != students.end() && named.size() < most_named;
         ++next) {
        if (*next != except) {
            named.push_back(*next);
        }
    }
    const std::size_t more = students.size() - 1 - named.size();
    return join(named, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

/// Only a result that beats its yardstick can carry a flag of its own.
void add_stored_flags(Store& store, const SubmissionHistory& submission,
                      const std::map<Setup, double>& slowest_yardsticks, Feedback& flags) {
    for (const ResultSummary& result : submission.results) {
        const auto yardstick = slowest_yardsticks.find(result.setup);
        if (result.target != Target::gpu || !result.measurement ||
            yardstick == slowest_yardsticks.end() ||
            result.measurement->speed.gevals_per_second <= yardstick->second) {
            continue;
        }
        for (const Note& note : store.result(result.id).feedback.notes) {
            if (note.kind == NoteKind::flag) {
                flags.add(note.kind, note.code, note.text);
            }
        }
    }
}

} // namespace

std::map<std::string, std::vector<Note>> review_flags(Store& store, const History& history) {
    const auto published = published_files();
    std::map<Setup, double> slowest_yardsticks;
    for (const auto& [setup, speeds] : history.yardstick_speeds) {
        slowest_yardsticks[setup] = std::ranges::min(speeds);
    }
    std::map<std::string_view, std::set<std::string>> authors;
    for (const SubmissionHistory& submission : history.submissions) {
        authors[submission.fingerprint].insert(submission.student);
    }

    std::map<std::string, Feedback> by_student;
    for (const SubmissionHistory& submission : history.submissions) {
        if (submission.is_void || !was_accepted(submission)) {
            continue;
        }
        Feedback& flags = by_student[submission.student];
        if (const auto& students = authors.at(submission.fingerprint); students.size() > 1) {
            flags.add(
                NoteKind::flag, "same_as_classmate",
                fmt::format(
                    "Apart from names, comments and spacing, submission {} equals a file of {}.",
                    submission.id, some_of(students, submission.student)));
        }
        if (const auto original = published.find(submission.fingerprint);
            original != published.end()) {
            flags.add(NoteKind::flag, "same_as_published",
                      fmt::format(
                          "Apart from names, comments and spacing, the file equals espgrade's {}.",
                          original->second));
        }
        add_stored_flags(store, submission, slowest_yardsticks, flags);
    }
    std::map<std::string, std::vector<Note>> notes;
    for (auto& [student, flags] : by_student) {
        if (!flags.notes.empty()) {
            notes[student] = std::move(flags.notes);
        }
    }
    return notes;
}

} // namespace espgrade
