// Empties the queue on this machine's devices.
#include "harness/grading/dispatch/queue_runner.hpp"
#include "harness/grading/job_pool.hpp"
#include "leaderboard/records/counting_result.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The server keeps a grader only so long. A new one has the machine prove itself again, and learns
/// the yardstick's usual speed anew.
constexpr Seconds life_of_live_grader{60};

class LocalRunner : public QueueRunner {
public:
    LocalRunner(const CourseFolder& folder, const Platform& platform, const Words& further_cards,
                RunnerOptions options)
        : QueueRunner(folder, std::move(options)), devices_{{&platform}} {
        for (const std::string& card : further_cards) {
            PlatformChoice choice = options_.run.platform;
            choice.card = card;
            devices_.push_back({&further_platforms_.emplace_back(assignment_, choice)});
        }
    }

    void collect() override {
        pool_.collect();
        for (Device& device : devices_) {
            // A grader holds large problems, which an idle server should not.
            if (options_.is_live && (pool_.is_empty() || Clock::now() > device.renew_at)) {
                device = {device.platform};
            }
        }
    }

    [[nodiscard]] bool is_grading() const override { return graded_jobs_ > 0; }

    [[nodiscard]] bool has_threads() const override { return !pool_.is_empty(); }
    [[nodiscard]] int cores_in_use() const override { return pool_.cores_in_use(); }
    [[nodiscard]] bool is_run_alone_wanted() const override { return pool_.is_run_alone_wanted(); }

    [[nodiscard]] Machine machine(const History& /*history*/) const override {
        return first_platform_.machine;
    }

private:
    struct Device {
        const Platform* platform;
        std::shared_ptr<Grader> grader{};
        std::shared_ptr<Grader> trials_grader{};
        /// That of the grader's timings. It is made when the yardstick is first timed.
        std::shared_ptr<SeriesId> series = std::make_shared<SeriesId>();
        Clock::time_point renew_at = after(life_of_live_grader);
    };

    /// In `grade`, no job starts beside a timing, as many compilers at once would leave no core for
    /// the host code that is being timed. The server's speeds are provisional, so it goes on.
    [[nodiscard]] bool is_open(const Device& device) const {
        return options_.is_live || !device.grader || !device.grader->schedule().is_device_taken();
    }

    std::size_t room(int cores) override {

        return std::ranges::any_of(devices_, [&](const Device& device) { return is_open(device); })
                   ? pool_.room(cores)
                   : 0;
    }

    const std::shared_ptr<Grader>& grader_on(Device& device, bool is_trial) {
        std::shared_ptr<Grader>& grader = is_trial ? device.trials_grader : device.grader;
        if (grader) {
            return grader;
        }
        const Machine& machine = device.platform->machine;
        GraderOptions options{.notify = options_.notify, .is_live = options_.is_live};
        if (!is_trial) {
            options.purpose = Purpose::grading;
            options.seeds = secret_seeds();
            options.on_yardstick = [&store = store_, &machine,
                                    series = device.series](const Timing& timing) {
                if (*series == 0) {
                    *series = store.add_series(machine, SeriesOrder::one_by_one, unix_now());
                }
                store.add_yardstick_timing(*series, timing);
            };
        }
        return grader = std::make_shared<Grader>(
                   *device.platform, as_timed_on(machine, assignment_, frozen_methods_), options);
    }

    void start(std::vector<StartedJob> jobs) override {
        for (auto& [row, job] : jobs) {
            Device& device = *std::ranges::min_element(devices_, {}, [&](const Device& one) {
                return std::pair(!is_open(one), pool_.jobs_of(one.grader.get()) +
                                                    pool_.jobs_of(one.trials_grader.get()));
            });
            const std::shared_ptr<Grader>& grader = grader_on(device, row.is_trial());
            graded_jobs_ += row.is_trial() ? 0 : 1;
            if (options_.is_live && !row.is_trial()) {
                grader->schedule().renew_timed_inputs();
            }
            pool_.start(grader, std::move(job),
                        [this, ended = row, series = device.series,
                         is_first_device = &device == devices_.data()](Facts facts) {
                            store_facts(ended, facts, *series);
                            if (is_first_device) {
                                keep_first_round(ended.submission, std::move(facts));
                            }
                        });
        }
    }

    void store_facts(const QueuedJob& job, const Facts& facts, const SeriesId& series) {
        if (!job.is_trial()) {
            const ResultId id = store_.add_result(
                job.submission, facts.result, facts.result.timing.empty() ? 0 : series, unix_now());
            if (facts.in_public) {
                store_.add_public_result(id, *facts.in_public);
            }
            --graded_jobs_;
        }
        end_job(job, facts.result, facts.yardstick_speed);
    }

    void keep_first_round(SubmissionId submission, Facts facts) {
        constexpr std::size_t most_kept_modules = 256;
        if (!options_.is_live && !facts.result.timing.empty() &&
            first_rounds_.size() < most_kept_modules) {
            // These can be large, and only the advice on speed needs them.
            facts.module.ptx = std::string();
            facts.module.cubin = std::string();
            first_rounds_[submission] = {
                {.module = std::move(facts.module)}, true, std::move(facts.result.timing)};
        }
    }

    /// The submission's stored speed, if that speed is provisional.
    [[nodiscard]] std::optional<Measurement>
    provisional_speed(const SubmissionHistory& member) const {
        const std::optional<Measurement>& stored =
            counting_result(member, first_platform_.machine.setup).result->measurement;
        return stored && !stored->interleaved ? stored : std::nullopt;
    }

    /// Stores the speeds so far as provisional ones. An entrant who has a final speed keeps it.
    void store_round(const RoundsRequest& request, Rounds so_far) {
        RunResults timed{
            "", unix_now(), SeriesOrder::one_by_one, {so_far.yardstick_timings.back()}};
        for (std::size_t i = 0; i < request.members.size(); ++i) {
            if (Result& result = so_far.facts[i].result;
                !result.timing.empty() && provisional_speed(request.members[i])) {
                timed.results[request.members[i].id] = std::move(result);
            }
        }
        timed = with_retimings_apart(std::move(timed), request.history);
        timed.results.clear();
        store_.add_run_results(timed, unix_now());
    }

    /// Gives the entrants their rounds from store_round(), if a timing of them all was cut short.
    void resume_stored_rounds(std::span<const SubmissionHistory> members,
                              std::span<JobInRounds> entrants) {
        // After a longer pause, the machine may no longer be the same.
        constexpr UnixTime longest_pause = 3600;
        std::set<SeriesId> series;
        std::vector<Timing> timings;
        for (const SubmissionHistory& member : members) {
            const Measurement stored = provisional_speed(member).value_or(Measurement{});
            if (unix_now() - stored.measured_at > longest_pause) {
                return;
            }
            series.insert(stored.series);
            timings.push_back(store_.result(stored.result).timing);
        }
        // With one process each, they may be first timings, which the server takes in haste.
        if (series.size() == 1 && std::ranges::max(mapped<int>(timings, processes_in)) > 1) {
            for (std::size_t i = 0; i < entrants.size(); ++i) {
                entrants[i].earlier_rounds = std::move(timings[i]);
            }
        }
    }

    RunResults time_together(const RoundsRequest& request) override {
        options_.notify(fmt::format("timing {} in interleaved rounds",
                                    counted(request.members.size(), "submission")));
        std::vector<JobInRounds> entrants;
        for (const SubmissionHistory& member : request.members) {
            JobInRounds& entrant = entrants.emplace_back();
            if (const auto kept = first_rounds_.find(member.id); kept != first_rounds_.end()) {
                entrant = kept->second;
                kept->second.earlier_rounds.clear();
            }
            entrant.job.sources = store_.sources(member.id);
            entrant.job.waivers = member.waivers;
            entrant.is_first_judging = request.judged_now.contains(member.id);
        }
        resume_stored_rounds(request.members, entrants);
        // The server's graders go on with their jobs meanwhile, so these rounds get their own.
        std::shared_ptr<Grader> grader = options_.is_live ? nullptr : devices_.front().grader;
        if (!grader) {
            grader = std::make_shared<Grader>(
                first_platform_,
                as_timed_on(first_platform_.machine, request.folder.assignment,
                            request.history.frozen_methods()),
                GraderOptions{Purpose::grading, secret_seeds(), options_.notify});
        }
        RunResults timed{"", unix_now(), SeriesOrder::interleaved};
        Rounds rounds =
            grader->time_together(std::move(entrants), options_.run.cores(), request.must_give_way,
                                  [&](Rounds so_far) { store_round(request, std::move(so_far)); });
        timed.yardstick_timings = std::move(rounds.yardstick_timings);
        for (std::size_t i = 0; i < request.members.size(); ++i) {
            const SubmissionHistory& member = request.members[i];
            if (Facts& facts = rounds.facts[i]; judges_student(facts.result.verdict)) {
                add_facts(member.id, std::move(facts), timed);
            } else {
                // It keeps its speed and is flagged. Otherwise all would be timed again for ever.
                timed.retimings[counting_result(member, first_platform_.machine.setup).result->id] =
                    std::move(facts.result);
            }
        }
        return timed;
    }

    std::list<Platform> further_platforms_;
    std::vector<Device> devices_;
    const Platform& first_platform_ = *devices_.front().platform;
    int graded_jobs_ = 0;
    /// They spare time_together() from compiling, and from one round of timing.
    std::map<SubmissionId, JobInRounds> first_rounds_;
    JobPool pool_;
};

} // namespace

std::unique_ptr<QueueRunner> local_runner(const CourseFolder& folder, const Platform& platform,
                                          const Words& further_cards, RunnerOptions options) {
    return std::make_unique<LocalRunner>(folder, platform, further_cards, std::move(options));
}

} // namespace espgrade
