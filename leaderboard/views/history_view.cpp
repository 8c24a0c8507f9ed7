#include "leaderboard/views/history_view.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* history_template = R"html(<h2>History</h2>
{{#has_work}}<div class="scrolls"><table class="history">
<thead><tr><th scope="col">Sub&shy;mission</th><th scope="col">Time</th><th scope="col">Result</th><th scope="col">Counts for</th></tr></thead>
<tbody>{{#work}}<tr><th scope="row">{{number}}</th><td>{{time}} <small>{{teammate}}</small></td>
<td>{{#is_void}}<span class="badge neither">void</span>{{/is_void}}{{problem}}{{#judgements}}<p><span class="badge {{tone}}">{{verdict}}</span> {{speed}} <small>{{where}}</small></p>{{/judgements}}</td>
<td>{{counts_for}}</td></tr>
{{/work}}</tbody></table></div>{{/has_work}}
{{#has_decisions}}<div class="scrolls"><table class="history">
<thead><tr><th scope="col">Decision</th><th scope="col">Effect</th><th scope="col">Reason</th></tr></thead>
<tbody>{{#decisions}}<tr><th scope="row">{{name}} <small>{{time}}</small></th><td>{{effect}}</td><td>{{reason}}</td></tr>
{{/decisions}}</tbody></table></div>{{/has_decisions}}
<dl>{{#facts}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/facts}}</dl>
)html";

std::string time_words(const SubmissionHistory& submission, const Rubric& rubric) {
    const Calendar& calendar = rubric.calendar;
    const std::optional<UnixTime> counted = hand_in_time(submission.times, rubric);
    for (const HandInTime& time : submission.times) {
        if (counted && time.at == counted) {
            return "handed in " + calendar.text(*counted);
        }
        if (!time.on_time_for.empty() && rubric.deadline_of(time.on_time_for) == counted) {
            return fmt::format("on time for the {} round", time.on_time_for);
        }
    }
    return fmt::format(
        "{}no time of hand-in, stored {}",
        std::ranges::any_of(submission.times, &HandInTime::is_marked_late) ? "marked late, " : "",
        calendar.text(submission.received_at));
}

StudentHistory::Judgement judgement_of(const ResultSummary& result, const Standing& row,
                                       const Rubric& rubric) {
    std::vector<std::string_view> parts;
    for (const PartStanding& part : row.parts) {
        const std::optional<Score>& taken = part.taken;
        if (taken && taken->result && taken->result->id == result.id) {
            parts.push_back(part.name);
        }
    }
    return {rubric.calendar.text(result.judged_at), result.verdict,
            result.measurement ? fmt::format("{} {}", speed_text(result.measurement->speed.value),
                                             printable(rubric.unit))
                               : "",
            printable(result.waivers.empty() ? result.setup.device
                                             : fmt::format("{}, waiving {}", result.setup.device,
                                                           fmt::join(result.waivers, ", "))),
            fmt::format("{}", fmt::join(parts, ", "))};
}

std::string work_text(const StudentHistory::Work& work) {
    std::string text = fmt::format("submission {}, {}{}{}\n", work.submission, work.time,
                                   work.teammate.empty() ? "" : ", by " + work.teammate,
                                   work.is_void ? ", void" : "");
    text += work.problem.empty() ? "" : "  " + wrapped(work.problem, 2) + '\n';
    for (const auto& [time, verdict, speed, device, counts_for] : work.judgements) {
        text += fmt::format("  {}: {}{} on {}{}\n", time, name_of(verdict),
                            speed.empty() ? "" : ", " + speed, device,
                            counts_for.empty() ? "" : " (counts for " + counts_for + ')');
    }
    return text;
}

Json work_values(const StudentHistory::Work& work) {
    constexpr std::string_view said_by_the_table = "handed in ";
    Json values{
        {"number", std::to_string(work.submission)},
        {"time",
         work.time.substr(work.time.starts_with(said_by_the_table) ? said_by_the_table.size() : 0)},
        {"teammate", work.teammate.empty() ? "" : "by " + work.teammate},
        {"is_void", work.is_void},
        {"problem", work.problem},
        {"judgements", Json::array()}};
    std::string parts;
    for (const auto& [time, verdict, speed, device, counts_for] : work.judgements) {
        values["judgements"].push_back({{"verdict", words_for(verdict)},
                                        {"tone", tone_of(verdict)},
                                        {"speed", speed},
                                        {"where", fmt::format("on {}, {}", device, time)}});
        parts += (parts.empty() || counts_for.empty() ? "" : ", ") + counts_for;
    }
    values["counts_for"] = parts;
    return values;
}

} // namespace

StudentHistory history_of(const Standing& row,
                          std::span<const SubmissionHistory* const> submissions,
                          const History& history, const Rubric& rubric) {
    StudentHistory own{.decisions = decisions_for(row.student(), history, rubric.calendar)};
    for (const Part& part : row.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline) {
            own.deadlines.emplace_back(part.name, rubric.calendar.text(*deadline));
        }
    }
    for (const SubmissionHistory* submission : submissions) {
        StudentHistory::Work& work = own.submissions.emplace_back(StudentHistory::Work{
            submission->id, time_words(*submission, rubric),
            submission->student == row.student()
                ? ""
                : printable(history.roster.person(submission->student).name_or_id()),
            submission->is_void, printable(submission->problem)});
        for (const ResultSummary& result : submission->results) {
            work.judgements.push_back(judgement_of(result, row, rubric));
        }
    }
    if (const auto attempts = history.exams.find(row.student());
        rubric.grades && attempts != history.exams.end() && attempts->second.size() > 1) {
        own.exams = fmt::format("{:g}", fmt::join(attempts->second, ", "));
    }
    return own;
}

std::string history_text(const StudentHistory& history) {
    std::string text;
    for (const auto& [part, time] : history.deadlines) {
        text += fmt::format("{} deadline: {}\n", part, time);
    }
    for (const StudentHistory::Work& work : history.submissions) {
        text += work_text(work);
    }
    text += history.exams.empty() ? ""
                                  : "exam points, of which the last count: " + history.exams + '\n';
    return text + decisions_text(history.decisions);
}

std::string history_html(const StudentHistory& history) {
    Json values = Json::object();
    for (const StudentHistory::Work& work : history.submissions) {
        values["has_work"] = true;
        values["work"].push_back(work_values(work));
    }
    for (const DecisionWords& words : history.decisions) {
        values["has_decisions"] = true;
        values["decisions"].push_back({{"name", words.name.substr(words.name.find(' ') + 1)},
                                       {"time", words.time},
                                       {"effect", words.effect},
                                       {"reason", words.reason}});
    }
    for (const auto& [part, time] : history.deadlines) {
        values["facts"].push_back({{"label", part + " deadline"}, {"text", time}});
    }
    if (!history.exams.empty()) {
        values["facts"].push_back(
            {{"label", "exam points"}, {"text", history.exams + "; the last count"}});
    }
    return values.empty() ? "" : render_html(history_template, values);
}

} // namespace espgrade
