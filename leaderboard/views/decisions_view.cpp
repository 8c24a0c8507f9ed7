#include "leaderboard/views/decisions_view.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

DecisionWords words_for(const Decision& decision, const Calendar& calendar) {
    return {fmt::format("decision {}{}", decision.id, decision.is_withdrawn ? " (withdrawn)" : ""),
            calendar.text(decision.made_at), describe(decision, calendar),
            printable(decision.reason)};
}

/// For a withdrawal, the decision that it takes back; null if that is an import.
const Decision* subject_of(const Decision& decision, const History& history) {
    if (decision.kind != DecisionKind::withdraw) {
        return &decision;
    }
    const auto found = std::ranges::find(history.decisions, decision.withdraws, &Decision::id);
    return found != history.decisions.end() ? &*found : nullptr;
}

} // namespace

std::string describe(const Decision& decision, const Calendar& calendar) {
    const std::string student = printable(decision.student);
    switch (decision.kind) {
    case DecisionKind::extend:
        return fmt::format("the {} deadline of {} is {}", decision.part, student,
                           calendar.text(decision.deadline));
    case DecisionKind::override_points:
        return fmt::format("the {} points of {} are {:.1f}", decision.part, student,
                           decision.points);
    case DecisionKind::exclude:
        return student + " is out of the ranking";
    case DecisionKind::void_submission:
        return fmt::format("submission {} of {} is void", decision.submission, student);
    case DecisionKind::waive:
        return fmt::format("submission {} of {} is forgiven {}", decision.submission, student,
                           printable(decision.check));
    case DecisionKind::freeze:
        return "the ranking is final";
    case DecisionKind::release:
        return fmt::format("the marks for {} are released", decision.part);
    case DecisionKind::receive:
        return fmt::format("{} of {} was handed in{}",
                           decision.submission == 0
                               ? "a new submission"
                               : fmt::format("submission {}", decision.submission),
                           student,
                           decision.received.at ? " at " + calendar.text(*decision.received.at)
                                                : " by another way");
    case DecisionKind::merge:
        return fmt::format("{} is the same person as {}", printable(decision.merged), student);
    case DecisionKind::drop:
        return student + " has left the course";
    case DecisionKind::note:
        return fmt::format("a private note on {}: {}", student, printable(decision.text));
    case DecisionKind::comment:
        return fmt::format("a comment for {}: {}", student, printable(decision.text));
    case DecisionKind::withdraw:
        break;
    }
    return fmt::format("decision {} is withdrawn", decision.withdraws);
}

std::vector<DecisionWords> decisions_for(const std::string& student, const History& history,
                                         const Calendar& calendar) {
    std::vector<DecisionWords> shown;
    for (const Decision& decision : history.decisions) {
        const Decision* subject = subject_of(decision, history);
        if (subject == nullptr || is_remark(subject->kind)) {
            continue;
        }
        // If it was a mistake, it names a classmate.
        if (subject->kind == DecisionKind::merge && subject->is_withdrawn) {
            continue;
        }
        const SubmissionHistory* work = history.submission(subject->submission);
        if (subject->student == student) {
            shown.push_back(words_for(decision, calendar));
        } else if (subject->student.empty() ||
                   (work != nullptr && work->teammates.contains(student))) {
            shown.emplace_back(words_for(decision, calendar)).reason.clear();
        }
    }
    return shown;
}

std::string decisions_text(const std::vector<DecisionWords>& decisions) {
    std::string text;
    for (const DecisionWords& words : decisions) {
        text += fmt::format("{}, {}: {}\n", words.name, words.time, words.effect);
        text += words.reason.empty() ? "" : "  " + wrapped(words.reason, 2) + '\n';
        text += words.made_by.empty() ? "" : "  Made by " + words.made_by + ".\n";
    }
    return text;
}

std::vector<DecisionWords> words_for_staff(std::span<const Decision> decisions,
                                           std::span<const Import> imports,
                                           const AssignmentNames& names, const Calendar& calendar) {
    const auto place = [&](AssignmentId assignment) {
        return names.contains(assignment) ? fmt::format("in {}, ", names.at(assignment)) : "";
    };
    std::vector<DecisionWords> all;
    all.reserve(decisions.size() + imports.size());
    for (const Decision& decision : decisions) {
        DecisionWords& words = all.emplace_back(words_for(decision, calendar));
        words.effect.insert(0, place(decision.assignment));
        words.made_by = printable(decision.made_by);
        words.withdrawable =
            decision.is_withdrawn || decision.kind == DecisionKind::withdraw ? 0 : decision.id;
        words.student = decision.student;
    }
    for (const Import& import : imports) {
        const std::int64_t rows = import.last_row - import.first_row + 1;
        all.push_back(
            {fmt::format("decision {}{}", import.id, import.is_withdrawn ? " (withdrawn)" : ""),
             calendar.text(import.imported_at),
             fmt::format("{}{} import of {} row{}{}", place(import.assignment),
                         name_of(import.kind), rows, rows == 1 ? "" : "s",
                         import.source.empty() ? "" : " from " + printable(import.source)),
             "", printable(import.made_by), import.is_withdrawn ? 0 : import.id});
    }
    return all;
}

std::vector<std::string> remarks_on(const std::string& student, DecisionKind kind,
                                    const History& history, const Calendar& calendar,
                                    RemarksOf which) {
    std::vector<std::string> remarks;
    for (const Decision& decision : history.decisions) {
        const RemarksOf own =
            decision.assignment == whole_course ? RemarksOf::course : RemarksOf::assignment;
        if (decision.kind == kind && !decision.is_withdrawn && decision.student == student &&
            (which == RemarksOf::both || which == own)) {
            remarks.push_back(fmt::format(
                "{}: {}", absl::FormatCivilTime(absl::CivilDay(calendar.local(decision.made_at))),
                printable_lines(decision.text)));
        }
    }
    return remarks;
}

} // namespace espgrade
