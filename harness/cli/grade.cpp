#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/grading/review.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/views/decisions_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void show_matching(const Delivery& delivery, const Calendar& calendar) {
    std::vector<Cells> lines{{"student", "from", "solution", "time"}};
    for (std::size_t i = 0; i < delivery.submissions.size(); ++i) {
        const Submission& submission = delivery.submissions[i];
        const Sources& sources = submission.sources;
        const HandInTime& time = submission.time;
        lines.push_back({printable(submission.student), printable(delivery.origins[i]),
                         sources.empty() ? (submission.problem.empty() ? "stored" : "none")
                                         : printable(sources.front().name),
                         !name_of_round(time).empty()
                             ? fmt::format("on time for {}", name_of_round(time))
                         : time.at             ? calendar.text(*time.at)
                         : time.is_marked_late ? "late, but unknown"
                                               : "unknown"});
    }
    print_result(text_table(lines, "llll"));
}

void require_times(const Delivery& delivery, const DeliveryOptions& options) {
    const std::vector<std::string>& students = delivery.lacking_times;
    if (!students.empty() && !options.student.empty()) {
        throw InputError(
            "the course has deadlines, so say with --submitted-at when it was handed in");
    }
    if (!students.empty()) {
        throw InputError(
            fmt::format("the course has deadlines, but the time of {} is not known ({:.200}), so "
                        "nothing was graded. Give "
                        "--times FILE (Moodle's worksheet, or columns id and time), or "
                        "--submitted-at TIME or mtime. For "
                        "Canvas's files without LATE, --round PART says which deadline they met",
                        counted(students.size(), "hand-in"), join(students, ", ")));
    }
}

/// `before` is the course as it stood when this command began to judge.
Exit show_outcome(const CourseFolder& folder, const RemoteMachine& destination,
                  const Delivery& delivery, const History& before, const History& history,
                  const Standings& standings) {
    print_result(standings_table(standings));
    tell_of_first_device(before, history, folder.course.assignment);
    tell_of_other_devices(history, standings);
    for (const auto& [student, notes] : review_flags(folder.store, history)) {
        for (const Note& note : notes) {
            tell(fmt::format("review {}: {}", student, note.text));
        }
    }
    std::ranges::for_each(delivery.remarks, tell);
    for (const std::string& warning :
         stale_record_warnings(standings, folder.course.assignment.rubric)) {
        tell("warning: " + warning);
    }
    for (const std::string& advice :
         {capped_rule_advice(standings),
          threshold_advice(standings, folder.course.assignment.rubric)}) {
        if (!advice.empty()) {
            tell(advice);
        }
    }
    const Setup setup =
        machine_at(destination, settings_digest(folder.course.assignment), history).setup;
    // What was handed in meanwhile is left to the command that waits for this one.
    const auto unjudged = static_cast<std::size_t>(
        std::ranges::count_if(before.submissions, [&](const SubmissionHistory& earlier) {
            const SubmissionHistory& submission = *history.submission(earlier.id);
            const ResultSummary* result = counting_result(submission, setup).result;
            return needs_run(submission, destination.target, setup) ||
                   (!submission.is_void && result->verdict == Verdict::needs_gpu);
        }));
    if (unjudged > 0) {
        tell(fmt::format("This machine could not judge {}. That costs no points; grade again, on a "
                         "GPU if the verdict is needs_gpu.",
                         counted(unjudged, "submission")));
    }
    return unjudged > 0 ? Exit::machine : Exit::done;
}

bool is_by_hand(const GradeOptions& options) {
    return options.submission != 0 || !options.delivery.student.empty();
}

/// The stored submission again, with the time that the instructor gives.
Delivery time_for_stored(const GradeOptions& options, const History& history,
                         const Calendar& calendar) {
    const SubmissionHistory* stored = history.submission(options.submission);
    if (stored == nullptr) {
        throw InputError(
            fmt::format("there is no submission {}; `espgrade report STUDENT` lists theirs",
                        options.submission));
    }
    return {.submissions = {{.student = stored->student,
                             .time = {parse_time(options.delivery.submitted_at, calendar)},
                             .corrects_time = true,
                             .stored_as = stored->id}},
            .origins = {fmt::format("submission {}", stored->id)}};
}

Delivery delivery_of(const GradeOptions& options, const Course& course, const History& history) {
    if (!options.reason.empty() && !is_by_hand(options)) {
        throw InputError("--reason goes with --student or --submission");
    }
    if (options.submission != 0) {
        Delivery delivery = time_for_stored(options, history, course.assignment.rubric.calendar);
        warn_of_future_times(delivery);
        return delivery;
    }
    DeliveryOptions named = options.delivery;
    // Without a roster, a first hand-in is how a student joins the course.
    if (!named.student.empty()) {
        if (!history.roster.people().empty()) {
            row_named(named.student, history, current_standings(history, course.assignment, ""));
        }
        named.student = id_named(named.student, history);
    }
    Delivery delivery = read_delivery(named, course, history);
    if (!named.student.empty()) {
        delivery.submissions.front().known_as =
            history.roster.known_as(named.student, typed_text(options.delivery.student));
    }
    return delivery;
}

/// The same command again adds no second decision, so that it resumes like any other `grade`.
void record_by_hand(const Submission& submission, const std::string& reason, const History& history,
                    const Rubric& rubric, Store& store) {
    if (const SubmissionHistory* stored = history.submission(submission.stored_as);
        stored != nullptr && !stored->is_void &&
        (!submission.time.at || hand_in_time(stored->times, rubric) == submission.time.at)) {
        tell(fmt::format("This is submission {}, which is stored already.", stored->id));
        return;
    }
    const Decision decision = store.receive(submission, typed_text(trimmed(reason)), unix_now());
    tell(fmt::format("Decision {}: {}.", decision.id, describe(decision, rubric.calendar)));
    if (store.submission(decision.submission).is_void) {
        tell(fmt::format("warning: submission {} stays void until that decision is withdrawn",
                         decision.submission));
    } else if (decision.received.is_new && history.freeze() != nullptr) {
        tell(fmt::format(
            "The ranking is final. To let this in, run `espgrade regrade STUDENT --apply` for {}.",
            submission.student));
    }
}

/// It needs no lock, so that a hand-in is safe however long another command takes.
void store_delivery(const Delivery& delivery, const DeliveryOptions& options, const Course& course,
                    const History& before, Store& store) {
    if (would_change(before.roster, delivery.people)) {
        store.add_people(delivery.people, decode_name(options.times.filename().string()),
                         unix_now());
        print_result(point_changes(current_standings(before, course.assignment, ""),
                                   current_standings(store.history(), course.assignment, "")));
    }
    std::vector<Submission> all = delivery.submissions;
    all.insert(all.end(), delivery.unclaimed.begin(), delivery.unclaimed.end());
    store.add_submissions(all);
}

} // namespace

Exit run_grade(const ViewOptions& opened, const GradeOptions& options, const RunOptions& run) {
    const fs::path& folder = opened.course;
    const Course course = course_named_by(opened);
    History before =
        fs::exists(folder / database_file_name) ? open_store(folder, tell).history() : History{};
    require_frozen_settings(before, course.assignment);
    const Delivery delivery = delivery_of(options, course, before);
    throw_if_interrupted();
    if (options.dry_run) {
        show_matching(delivery, course.assignment.rubric.calendar);
        std::ranges::for_each(delivery.remarks, tell);
        return Exit::done;
    }
    require_times(delivery, options.delivery);
    RemoteMachine destination =
        options.slurm ? destination_for(course.assignment, options.machine, run.platform.emulate)
                      : RemoteMachine{};
    Store store = open_store(folder, tell);
    keep_task(course.assignment, store, tell);
    std::optional<Standings> earlier;
    if (is_by_hand(options)) {
        earlier = current_standings(before, course.assignment, "");
        record_by_hand(delivery.submissions.front(), options.reason, before,
                       course.assignment.rubric, store);
    } else {
        store_delivery(delivery, options.delivery, course, before, store);
    }

    std::optional<Platform> platform;
    if (!options.slurm) {
        const Machine& machine = platform.emplace(course.assignment, run.platform).machine;
        destination = {machine.target, machine.setup.device};
        std::vector<fs::path> secrets = options.delivery.paths;
        secrets.push_back(folder);
        require_containment(*platform, course.assignment, run.platform, secrets, tell);
    }
    const FileLock lock = lock_course(folder, tell);
    before = store.history();
    require_frozen_settings(before, course.assignment);
    const CourseFolder open{folder, course, store};
    const History after = platform ? judge_here(*platform, open, before, run, tell)
                                   : judge_on_cluster(open, run, destination, tell);
    const Standings standings = current_standings(after, course.assignment, "");
    const Exit exit = show_outcome(open, destination, delivery, before, after, standings);
    if (earlier) {
        print_result('\n' + changes_text(*earlier, standings));
    }
    return exit;
}

} // namespace espgrade
