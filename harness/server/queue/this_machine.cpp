#include "harness/server/queue/judging_machine.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

class ThisMachine : public JudgingMachine {
public:
    ThisMachine(const CourseFolder& folder, const RunOptions& options, Notify notify)
        : platform_(folder.course.assignment, options.platform), options_(options),
          notify_(std::move(notify)) {
        require_containment(platform_, folder.course, options.platform, {folder.path}, notify_);
    }

    [[nodiscard]] std::string description() const override {
        return fmt::format(
            "{}; protection: {}{}", platform_.machine.setup.device,
            name_of(platform_.sandbox.protection()),
            platform_.why_emulated.empty() ? "" : "; emulating, as " + platform_.why_emulated);
    }
    [[nodiscard]] Target target() const override { return platform_.target(); }
    [[nodiscard]] Setup setup(const Course& /*course*/, const History& /*history*/) const override {
        return platform_.machine.setup;
    }
    /// A larger group would keep the next in the queue waiting for longer.
    [[nodiscard]] std::size_t group_size() const override {
        return static_cast<std::size_t>(options_.cores());
    }

    void judge(const CourseFolder& folder,
               std::span<const SubmissionHistory> submissions) override {
        if (const auto runner =
                runner_for_siblings(platform_, folder.path, options_, submissions.size())) {
            Dispatcher(folder, *runner, notify_)
                .judge_once({target(), platform_.machine.setup.device}, submissions);
        } else {
            batch_for(folder, submissions.size()).judge(submissions);
        }
    }

    void settle_ranks(const CourseFolder& folder,
                      std::span<const SubmissionHistory> first_judged) override {
        Batch batch = batch_for(folder, first_judged.size());
        batch.mark_first_judging(first_judged);
        settle_ranks_here(batch, notify_);
    }

    void run_in_public(const CourseFolder& folder, std::span<const PublicJob> jobs,
                       const OnPublicRun& on_run) override {
        Grader grader(platform_, folder.course.assignment, Seeds{}, Purpose::self_check, notify_);
        grader.expect_to_store();
        std::vector<Candidate> candidates;
        for (const PublicJob& job : jobs) {
            candidates.push_back({job.sources});
        }
        grader.grade(candidates,
                     {small_cases(folder.course.assignment), true, std::max(options_.cores(), 2)},
                     [&](std::size_t i, Result result) {
                         const double yardstick =
                             result.timing.empty() ? 0
                                                   : grader.timer().yardstick_speed().value_or(0);
                         on_run(i, {std::move(result), yardstick});
                     });
    }

private:
    /// A new one for each group, since the timed inputs change with every submission.
    Batch batch_for(const CourseFolder& folder, std::size_t count) {
        return {platform_,        folder.course.assignment,
                folder.store,     seeds_of(folder.store),
                options_.cores(), progress_lines(folder.course, count, notify_)};
    }

    Platform platform_;
    RunOptions options_;
    Notify notify_;
};

} // namespace

std::unique_ptr<JudgingMachine> this_machine(const CourseFolder& folder, const RunOptions& options,
                                             Notify notify) {
    return std::make_unique<ThisMachine>(folder, options, std::move(notify));
}

} // namespace espgrade
