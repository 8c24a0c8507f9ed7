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
                         sources.empty() ? "none" : printable(sources.front().name),
                         time.on_time_for
                             ? fmt::format("on time for {}", name_of(*time.on_time_for))
                         : time.at ? calendar.text(*time.at)
                                   : "unknown"});
    }
    print_result(text_table(lines, "llll"));
}

void require_times(const Delivery& delivery) {
    const std::vector<std::string>& students = delivery.lacking_times;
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
                  const Delivery& delivery, const History& before) {
    const History history = folder.store.history();
    const Standings standings = current_standings(history, folder.course, "");
    print_result(standings_table(standings));
    tell_of_first_device(before, history, folder.course);
    tell_of_other_devices(history, standings);
    for (const auto& [student, notes] : review_flags(folder.store, history)) {
        for (const Note& note : notes) {
            tell(fmt::format("review {}: {}", student, note.text));
        }
    }
    std::ranges::for_each(delivery.remarks, tell);
    for (const std::string& warning : stale_record_warnings(standings, folder.course.rubric)) {
        tell("warning: " + warning);
    }
    if (const std::string advice = capped_rule_advice(standings); !advice.empty()) {
        tell(advice);
    }
    const Setup setup = setup_at(destination, folder.course, history);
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

/// It needs no lock, so that a hand-in is safe however long another command takes.
void store_delivery(const Delivery& delivery, const DeliveryOptions& options, Store& store) {
    if (would_change(store.history().roster, delivery.people)) {
        store.add_people(delivery.people, decode_name(options.times.filename().string()),
                         unix_now());
    }
    std::vector<Submission> all = delivery.submissions;
    all.insert(all.end(), delivery.unclaimed.begin(), delivery.unclaimed.end());
    store.add_submissions(all);
}

} // namespace

Exit run_grade(const fs::path& folder, const GradeOptions& options, const RunOptions& run) {
    const Course course = read_course(folder);
    const Delivery delivery = [&] {
        const History history = fs::exists(folder / database_file_name)
                                    ? open_store(folder, tell).history()
                                    : History{};
        require_frozen_settings(history, course);
        return read_delivery(options.delivery, course, history);
    }();
    throw_if_interrupted();
    if (options.dry_run) {
        show_matching(delivery, course.rubric.calendar);
        std::ranges::for_each(delivery.remarks, tell);
        return Exit::done;
    }
    require_times(delivery);
    RemoteMachine destination = options.slurm
                                    ? destination_for(course, options.machine, run.platform.emulate)
                                    : RemoteMachine{};
    Store store = open_store(folder, tell);
    keep_task(course, store, tell);
    store_delivery(delivery, options.delivery, store);

    std::optional<Platform> platform;
    if (!options.slurm) {
        const Machine& machine = platform.emplace(course, run.platform).machine;
        destination = {machine.target, machine.setup.device};
        std::vector<fs::path> secrets = options.delivery.paths;
        secrets.push_back(folder);
        require_containment(*platform, course, run.platform, secrets, tell);
    }
    const FileLock lock = lock_course(folder, tell);
    const History before = store.history();
    require_frozen_settings(before, course);
    const CourseFolder open{folder, course, store};
    if (platform) {
        judge_here(*platform, open, run, tell);
    } else {
        judge_on_cluster(open, run, destination, tell);
    }
    return show_outcome(open, destination, delivery, before);
}

} // namespace espgrade
