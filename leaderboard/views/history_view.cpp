#include "leaderboard/views/history_view.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string time_words(const SubmissionHistory& submission, const Rubric& rubric) {
    const Calendar& calendar = rubric.calendar;
    const std::optional<UnixTime> counted = hand_in_time(submission.times, rubric);
    for (const HandInTime& time : submission.times) {
        if (counted && time.at == counted) {
            return "handed in " + calendar.text(*counted);
        }
        if (time.on_time_for && rubric.deadlines[*time.on_time_for] == counted) {
            return fmt::format("on time for the {} round", name_of(*time.on_time_for));
        }
    }
    return "no time of hand-in, read " + calendar.text(submission.received_at);
}

std::string result_line(const ResultSummary& result, const Standing& row, const Rubric& rubric) {
    std::vector<std::string_view> parts;
    for (const Part part : all_parts) {
        const std::optional<Score>& taken = row.taken[part];
        if (taken && taken->result && taken->result->id == result.id) {
            parts.push_back(name_of(part));
        }
    }
    return fmt::format(
        "  {}: {}{} on {}{}{}\n", rubric.calendar.text(result.judged_at), name_of(result.verdict),
        result.measurement
            ? fmt::format(", {} {}", speed_text(result.measurement->speed.gevals_per_second),
                          rubric.unit)
            : "",
        printable(result.setup.device),
        result.waivers.empty()
            ? ""
            : printable(fmt::format(", waiving {}", fmt::join(result.waivers, ", "))),
        parts.empty() ? "" : fmt::format(" (counts for {})", fmt::join(parts, ", ")));
}

} // namespace

SubmissionsByStudent submissions_by_student(const History& history) {
    SubmissionsByStudent index;
    for (const SubmissionHistory& submission : history.submissions) {
        index[submission.student].push_back(&submission);
    }
    return index;
}

std::string submissions_text(std::span<const SubmissionHistory* const> submissions,
                             const Standing& row, const Rubric& rubric) {
    const Calendar& calendar = rubric.calendar;
    std::string text;
    for (const Part part : all_parts) {
        if (const std::optional<UnixTime> deadline = row.deadlines[part]) {
            text += fmt::format("{} deadline: {}\n", name_of(part), calendar.text(*deadline));
        }
    }
    for (const SubmissionHistory* submission : submissions) {
        text += fmt::format("submission {}, {}{}\n", submission->id,
                            time_words(*submission, rubric), submission->is_void ? ", void" : "");
        if (!submission->problem.empty()) {
            text += "  " + wrapped(printable(submission->problem), 2) + '\n';
        }
        for (const ResultSummary& result : submission->results) {
            text += result_line(result, row, rubric);
        }
    }
    return text;
}

std::string exams_text(const History& history, const std::string& student) {
    const auto attempts = history.exams.find(student);
    return attempts == history.exams.end() || attempts->second.size() < 2
               ? ""
               : fmt::format("exam points, of which the last count: {:g}\n",
                             fmt::join(attempts->second, ", "));
}

std::string describe(const Decision& decision, const Calendar& calendar) {
    const std::string student = printable(decision.student);
    switch (decision.kind) {
    case DecisionKind::extend:
        return fmt::format("the {} deadline of {} is {}", name_of(decision.part), student,
                           calendar.text(decision.deadline));
    case DecisionKind::override_points:
        return fmt::format("the {} points of {} are {:.1f}", name_of(decision.part), student,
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
    case DecisionKind::withdraw:
        break;
    }
    return fmt::format("decision {} is withdrawn", decision.withdraws);
}

std::string imports_text(const History& history, const Calendar& calendar) {
    std::string text;
    for (const Import& import : history.imports) {
        const std::int64_t rows = import.last_row - import.first_row + 1;
        text += fmt::format("decision {}{}, {}: {} import of {} row{}{}\n", import.id,
                            import.is_withdrawn ? " (withdrawn)" : "",
                            calendar.text(import.imported_at), name_of(import.kind), rows,
                            rows == 1 ? "" : "s",
                            import.source.empty() ? "" : " from " + printable(import.source));
    }
    return text;
}

std::string decisions_text(const History& history, const std::string& student,
                           const Calendar& calendar) {
    std::string text;
    for (const Decision& decision : history.decisions) {
        if (!student.empty() && decision.withdraws >= first_import_id) {
            continue;
        }
        if (student.empty() || decision.student.empty() || decision.student == student) {
            text += fmt::format("decision {}{}, {}: {}\n", decision.id,
                                decision.is_withdrawn ? " (withdrawn)" : "",
                                calendar.text(decision.made_at), describe(decision, calendar));
        }
        // The reason for a freeze, or for withdrawing one, may speak of classmates.
        if (!decision.reason.empty() && (student.empty() || decision.student == student)) {
            text += "  " + wrapped(printable(decision.reason), 2) + '\n';
        }
    }
    return text;
}

} // namespace espgrade
