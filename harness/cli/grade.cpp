#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/batch.hpp"
#include "harness/grading/review.hpp"
#include "harness/intake/hand_ins.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void require_containment(const Platform& platform, const GradeOptions& options) {
    if (platform.sandbox.protection() == Protection::none) {
        if (options.platform.protection != Protection::none) {
            throw MachineError("no sandbox works here, so student code could read and change your "
                               "files. `espgrade doctor` says why; `--sandbox none` grades anyway");
        }
        return;
    }
    std::vector<fs::path> secrets = options.paths;
    secrets.insert(secrets.end(), {options.course, platform.kit.work_folder()});
    for (const fs::path& secret : secrets) {
        if (const std::optional<fs::path> open_folder = platform.sandbox.exposure_of(secret)) {
            throw InputError(fmt::format("{} lies in {}, which student code can read; move it",
                                         secret.string(), open_folder->string()));
        }
    }
}

void describe_platform(const Platform& platform) {
    const Protection protection = platform.sandbox.protection();
    tell(fmt::format("Grading on: {}. Protection: {}{}.", platform.machine.setup.device,
                     name_of(protection), protection == Protection::none ? "" : " with seccomp"));
    if (platform.target() == Target::emulated) {
        tell(fmt::format(
            "Emulating, as {}: the working points are provisional, and nothing is timed.",
            platform.why_emulated));
    }
}

void judge_pending(const Platform& platform, const Course& course, Store& store, int jobs) {
    std::size_t judged = 0;
    std::size_t count = 0;
    const auto show_progress = [&](const SubmissionHistory& submission, const Result& result) {
        judged = std::min(judged + 1, count);
        tell(fmt::format("[{}/{}] {}: {}{}", judged, count, submission.student,
                         name_of(result.verdict),
                         !result.timing.empty()
                             ? fmt::format(", {} Gevals/s",
                                           speed_text(speed_of(result.timing).gevals_per_second))
                         : judges_student(result.verdict) ? ""
                                                          : ". " + result.message));
    };
    Batch batch(platform, course, store, jobs, {tell, show_progress});
    const std::vector<SubmissionHistory> pending = batch.pending();
    count = pending.size();
    tell(count == 0 ? "Nothing has changed." : counted(count, "submission") + " to judge.");
    batch.judge(pending);
    batch.settle_ranks();
}

void show_outcome(const Standings& standings, const Intake& intake,
                  const std::map<std::string, std::vector<Note>>& flags) {
    print_result(standings_table(standings));
    for (const std::string& skipped : intake.skipped) {
        tell("skipped " + skipped);
    }
    for (const auto& [student, notes] : flags) {
        for (const Note& note : notes) {
            tell(fmt::format("review {}: {}", student, note.text));
        }
    }
}

} // namespace

Exit run_grade(const GradeOptions& options) {
    const Course course = read_course(options.course);
    Intake intake = collect_hand_ins(options.paths, course.track);
    const Platform platform(course, options.platform);
    require_containment(platform, options);
    Store store(options.course / database_file_name);
    const FileLock only_grader(options.course / lock_file_name, LockMode::exclusive,
                               [] { tell("waiting for another `espgrade grade` on this course"); });

    std::vector<Submission> submissions;
    submissions.reserve(intake.hand_ins.size());
    for (HandIn& hand_in : intake.hand_ins) {
        submissions.push_back(
            make_submission(hand_in.student, std::move(hand_in.sources), unix_now()));
    }
    store.add_submissions(submissions);
    describe_platform(platform);
    judge_pending(platform, course, store, options.jobs > 0 ? options.jobs : usable_cores());

    const History history = store.history();
    show_outcome(standings_in(platform.machine.setup, history, course.rubric), intake,
                 review_flags(store, history));
    const auto unjudged = std::ranges::count_if(history.submissions, [&](const auto& submission) {
        return !submission.results.empty() &&
               submission.results.back().setup == platform.machine.setup &&
               !judges_student(submission.results.back().verdict);
    });
    if (unjudged > 0) {
        tell(fmt::format("This machine could not judge {}. That costs no points; grade again, on a "
                         "GPU if the verdict is needs_gpu.",
                         counted(static_cast<std::size_t>(unjudged), "submission")));
    }
    return unjudged > 0 ? Exit::machine : Exit::done;
}

} // namespace espgrade
