#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/grading/review.hpp"
#include "harness/grading/student_page.hpp"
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
                         : time.is_marked_late ? "late, time unknown"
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
    tell_of_first_device(before, history, folder.assignment);
    tell_of_other_devices(history, standings, tell);
    for (const auto& [student, notes] : review_flags(folder.store, history)) {
        for (const Note& note : notes) {
            tell(fmt::format("review {}: {}", student, note.text));
        }
    }
    std::ranges::for_each(delivery.remarks, tell);
    for (const std::string& warning : stale_record_warnings(standings, folder.assignment.rubric)) {
        tell("warning: " + warning);
    }
    for (const std::string& advice :
         {capped_rule_advice(standings), threshold_advice(standings, folder.assignment.rubric)}) {
        if (!advice.empty()) {
            tell(advice);
        }
    }
    const Setup setup = machine_at(destination, settings_digest(folder.assignment), history).setup;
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
                         "GPU if the verdict says that one is needed.",
                         counted(unjudged, "submission")));
    }
    return unjudged > 0 ? Exit::machine : Exit::done;
}

Standings standings_of(const History& history, const CourseFolder& folder) {
    return current_standings(history, folder.assignment, "",
                             slip_days_before(folder.assignment, folder.course, folder.store));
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
    return {.submissions = {with_corrected_time(
                *stored, parse_time(options.delivery.submitted_at, calendar))},
            .origins = {fmt::format("submission {}", stored->id)}};
}

Delivery delivery_of(const GradeOptions& options, const Course& course,
                     const Assignment& assignment, const History& history) {
    if (!options.delivery.round.empty()) {
        part_named(options.delivery.round, assignment.rubric);
    }
    if (!options.reason.empty() && !is_by_hand(options)) {
        throw InputError("--reason goes with --student or --submission");
    }
    if (options.submission != 0) {
        Delivery delivery = time_for_stored(options, history, assignment.rubric.calendar);
        warn_of_future_times(delivery);
        return delivery;
    }
    DeliveryOptions named = options.delivery;
    // Without a roster, a first hand-in is how a student joins the course.
    if (!named.student.empty()) {
        if (!history.roster.people().empty()) {
            row_named(named.student, history, current_standings(history, assignment, ""));
        }
        named.student = id_named(named.student, history);
    }
    Delivery delivery = read_delivery(named, assignment, course.encoding, history);
    if (!named.student.empty()) {
        delivery.submissions.front().known_as =
            history.roster.known_as(named.student, typed_text(options.delivery.student));
    }
    return delivery;
}

/// The same command again adds no second decision, so that it resumes like any other `grade`.
void record_by_hand(const Submission& submission, const std::string& reason, const History& history,
                    const Rubric& rubric, Store& store) {
    if (is_recorded_already(submission, history, rubric)) {
        tell(fmt::format("This is submission {}, which is stored already.", submission.stored_as));
        return;
    }
    const Decision decision = store.receive(submission, typed_text(trimmed(reason)), unix_now());
    tell(fmt::format("Decision {}: {}.", decision.id, describe(decision, rubric.calendar)));
    if (store.submission(decision.submission).is_void) {
        tell(fmt::format("warning: submission {} stays void until that decision is withdrawn",
                         decision.submission));
    } else if (decision.received.is_new && history.freeze() != nullptr) {
        tell(after_freeze_advice(submission.student));
    }
}

/// Names the students who still lack a further file, once this delivery is stored.
void remark_on_missing_files(const CourseFolder& folder, const History& history,
                             Delivery& delivery) {
    if (folder.assignment.further_files.empty()) {
        return;
    }
    SubmissionsByStudent work = history.by_student();
    std::map<std::string, std::set<std::string>> lacking; // By the file.
    for (const Submission& submission : delivery.submissions) {
        const std::string student = history.roster.resolve(submission.student);
        for (const std::string& file :
             files_missing_from(work[student], folder.assignment, folder.store)) {
            lacking[file].insert(student);
        }
    }
    for (const auto& [file, students] : lacking) {
        delivery.remarks.push_back(fmt::format("{} is missing from {}: {:.300}", file,
                                               counted(students.size(), "student"),
                                               join({students.begin(), students.end()}, ", ")));
    }
}

/// It needs no lock, so that a hand-in is safe however long another command takes.
void store_delivery(const Delivery& delivery, const DeliveryOptions& options,
                    const CourseFolder& folder, const History& before) {
    if (would_change(before.roster, delivery.people)) {
        // Moodle's groups are those of one assignment. With a single project, they are the
        // course's.
        const bool is_single_project =
            !folder.course.has_several() && folder.assignment.is_in_course_file();
        folder.store.add_people(delivery.people, decode_name(options.times.filename().string()),
                                unix_now(),
                                is_single_project ? whole_course : folder.store.assignment());
        print_result(point_changes(standings_of(before, folder),
                                   standings_of(folder.store.history(), folder)));
    }
    std::vector<Submission> all = delivery.submissions;
    all.insert(all.end(), delivery.unclaimed.begin(), delivery.unclaimed.end());
    folder.store.add_submissions(all);
}

/// Empty while the course has no database.
std::optional<Store> existing_store(const fs::path& folder) {
    return fs::exists(folder / database_file_name) ? std::optional(open_store(folder, tell))
                                                   : std::nullopt;
}

/// `spent` has the slip days of earlier assignments, if they are known. Working them out means
/// reading the whole course.
Exit grade_assignment(const fs::path& path, const Course& course, const Assignment& assignment,
                      const GradeOptions& options, const RunOptions& run,
                      const SlipLedger* spent = nullptr) {
    const std::optional<Store> existing = existing_store(path);
    History before = existing ? store_of(assignment, course, *existing).history() : History{};
    require_frozen_settings(before, assignment);
    Delivery delivery = delivery_of(options, course, assignment, before);
    throw_if_interrupted();
    if (options.dry_run) {
        show_matching(delivery, course.calendar);
        std::ranges::for_each(delivery.remarks, tell);
        return Exit::done;
    }
    require_times(delivery, options.delivery);
    RemoteMachine destination =
        options.slurm ? destination_for(assignment, options.machine, run.platform.emulate)
                      : RemoteMachine{};
    Store store = store_of(assignment, course, existing ? *existing : open_store(path, tell));
    const CourseFolder folder{path, course, assignment, store};
    keep_task(assignment, store, tell);
    std::optional<Standings> earlier;
    if (is_by_hand(options)) {
        earlier = standings_of(before, folder);
        record_by_hand(delivery.submissions.front(), options.reason, before, assignment.rubric,
                       store);
    } else {
        store_delivery(delivery, options.delivery, folder, before);
    }

    std::optional<Platform> platform;
    if (!options.slurm) {
        const Machine& machine = platform.emplace(assignment, run.platform).machine;
        destination = {machine.target, machine.setup.device};
        std::vector<fs::path> secrets = options.delivery.paths;
        secrets.push_back(path);
        require_containment(*platform, assignment, run.platform, secrets, tell);
    }
    const FileLock lock = lock_course(path, tell);
    before = store.history();
    require_frozen_settings(before, assignment);
    remark_on_missing_files(folder, before, delivery);
    const History after = platform ? judge_here(*platform, folder, before, run, tell)
                                   : judge_on_cluster(folder, run, destination, tell);
    const Standings standings = spent != nullptr ? current_standings(after, assignment, "", *spent)
                                                 : standings_of(after, folder);
    const Exit exit = show_outcome(folder, destination, delivery, before, after, standings);
    if (earlier) {
        print_result('\n' + or_no_change(point_changes(*earlier, standings)));
    }
    return exit;
}

/// Finishes what is stored in each assignment. One that cannot be judged here holds up no other.
Exit grade_whole_course(const fs::path& path, const Course& course, const GradeOptions& options,
                        const RunOptions& run) {
    Store store = open_store(path, tell);
    const std::map<AssignmentId, std::string> with_work = store.assignments_with_work();
    Exit exit = Exit::done;
    SlipLedger spent;
    for (const Assignment& assignment : course.assignments) {
        Store own = store_of(assignment, course, store);
        if (!with_work.contains(own.assignment())) {
            continue;
        }
        print_result(fmt::format("\n{}: {}\n", assignment.name, printable(assignment.title)));
        try {
            exit = std::max(exit, grade_assignment(path, course, assignment, options, run, &spent));
        } catch (const InputError& error) {
            tell(fmt::format("{} was not judged: {}", assignment.name, error.what()));
            exit = std::max(exit, Exit::bad_input);
        } catch (const MachineError& error) {
            tell(fmt::format("{} was not judged: {}", assignment.name, error.what()));
            exit = Exit::machine;
        }
        add_spent_days(current_standings(own.history(), assignment, "", spent), assignment.rubric,
                       spent);
    }
    if (with_work.empty()) {
        tell("Nothing has been handed in yet.");
    }
    return exit;
}

/// The one that the command line names, or else the one that the submission belongs to.
const Assignment& assignment_to_grade(const ViewOptions& opened, const Course& course,
                                      SubmissionId submission) {
    if (submission == 0 || !opened.assignment.empty() || !course.has_several()) {
        return course.chosen(opened.assignment);
    }
    return *course.find(CourseView(opened).state.with_submission(submission, "").assignment.name);
}

} // namespace

Exit run_grade(const ViewOptions& opened, const GradeOptions& options, const RunOptions& run) {
    const Course course = course_named_by(opened);
    if (course.has_several() && opened.assignment.empty() && options.delivery.paths.empty() &&
        options.delivery.times.empty() && options.submission == 0) {
        return grade_whole_course(opened.course, course, options, run);
    }
    return grade_assignment(opened.course, course,
                            assignment_to_grade(opened, course, options.submission), options, run);
}

} // namespace espgrade
