#include "harness/cli/course_view.hpp"
#include "harness/cli/grading_run.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/review.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/text_table.hpp"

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

Exit show_outcome(const CourseFolder& folder, const Destination& destination,
                  const Delivery& delivery) {
    const History history = folder.store.history();
    const Standings standings = current_standings(history, folder.course, "");
    print_result(standings_table(standings));
    tell_of_other_devices(history, standings);
    for (const auto& [student, notes] : review_flags(folder.store, history)) {
        for (const Note& note : notes) {
            tell(fmt::format("review {}: {}", student, note.text));
        }
    }
    std::ranges::for_each(delivery.remarks, tell);
    const auto needs_gpu = [&](const SubmissionHistory& submission) {
        return !submission.is_void && !submission.results.empty() &&
               submission.results.back().verdict == Verdict::needs_gpu;
    };
    const std::size_t unjudged = pending_at(destination, folder.course, history).size() +
                                 (destination.target == Target::emulated
                                      ? std::ranges::count_if(history.submissions, needs_gpu)
                                      : 0);
    if (unjudged > 0) {
        tell(fmt::format("This machine could not judge {}. That costs no points; grade again, on a "
                         "GPU if the verdict is needs_gpu.",
                         counted(unjudged, "submission")));
    }
    return unjudged > 0 ? Exit::machine : Exit::done;
}

} // namespace

Exit run_grade(const fs::path& folder, const GradeOptions& options, const RunOptions& run) {
    const Course course = read_course(folder);
    const fs::path database = folder / database_file_name;
    const Delivery delivery = [&] {
        const History history = fs::exists(database) ? Store(database).history() : History{};
        require_frozen_settings(history, course);
        return read_delivery(options.delivery, course, history);
    }();
    if (options.dry_run) {
        show_matching(delivery, course.rubric.calendar);
        std::ranges::for_each(delivery.remarks, tell);
        return Exit::done;
    }
    require_times(delivery);

    std::optional<Platform> platform;
    Destination destination;
    if (options.slurm) {
        destination = destination_for(course, options.machine, run.platform.emulate);
    } else {
        const Machine& machine = platform.emplace(course, run.platform).machine;
        destination = {machine.target, machine.setup.device};
        std::vector<fs::path> secrets = options.delivery.paths;
        secrets.push_back(folder);
        require_containment(*platform, run.platform, secrets);
    }
    Store store(database);
    const FileLock only_grader = lock_course(folder);
    store.add_people(delivery.people, unix_now());
    store.add_submissions(delivery.submissions);
    const CourseFolder open{folder, course, store};
    if (platform) {
        judge_here(*platform, open, run);
    } else {
        judge_on_cluster(open, run, destination);
    }
    return show_outcome(open, destination, delivery);
}

} // namespace espgrade
