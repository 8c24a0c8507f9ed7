// Calls compiled code, a student's or a reference, in a process of its own.
//
//   harness ── control socket ── launcher ── [compute-sanitizer] ── worker, with the module loaded
//      ├────── channel: requests one way, reports the other ─────────┤
//      └────── shared region: guard | input | guard | output | ... ──┘
//
// The harness is this process. It holds the seeds, the expected outputs and the clock, and trusts
// none of the others once the module is loaded. The launcher (sandbox/launcher) applies the sandbox
// and kills everything when the control socket closes; it runs no student code, so its word on how
// the worker ended is trusted. The worker (run/worker) moves the data to and from the device and
// calls the module. It shares its memory with the student's code, so its reports serve to explain a
// verdict, while the verdict itself rests on the outputs in the shared region and on the harness's
// clock. worker/protocol.hpp has the order of the messages.
//
// Timed calls take another way where they can, which keeper_process.hpp lays out.
#pragma once

#include "harness/run/keeper_process.hpp"

namespace espgrade {

template <std::size_t Size> std::string text_of(const FixedText<Size>& field) {
    return {field.begin(), std::ranges::find(field, '\0')};
}

/// A fault or a remark that the worker or the emulator has reported.
struct Finding {
    std::string code;
    std::string text;
    std::array<std::uint64_t, 2> code_offsets{};
};

/// The worker ended, or was ended, before the call was through.
struct EarlyExit {
    ExitStatus exit_status;
    std::optional<Finding> last_report;

    /// A display's watchdog has ended a kernel. That counts as the time limit.
    [[nodiscard]] bool was_ended_by_watchdog() const {
        return last_report && last_report->code == watchdog_code;
    }
    /// Words for a MachineError, for when the code that failed was our own.
    [[nodiscard]] std::string cause(const Limits& limits) const;
};

/// Calls of one case that are timed together. Without a keeper, a burst has only one call.
struct Burst {
    std::span<const SharedProblem> problems;
    SharedProblem decoy;   ///< Fills the unused slots. The process is never timed on it.
    bool is_judged = true; ///< If not, nobody asks what is wrong with its outputs.
    /// A task's checker is slow, so the keeper's calls of a reference go to it only in the warm-up.
    bool asks_checker = true;
};

/// What became of a call, or of a burst.
struct Call {
    std::optional<EarlyExit> early_exit;
    std::vector<Finding> findings;
    CallRecord record;
    bool was_refused_memory = false; ///< The device refused it, and not the course's limits.

    // The fields below are filled only if the worker got through the call.
    /// The keeper has found every output of the burst right, and `outputs` is left empty.
    bool is_known_right = false;
    /// Which call of the burst the outputs and the faults are from.
    std::size_t position = 0;
    /// The outputs at the moment when the worker said that they were delivered.
    Outputs outputs;
    bool output_changed_late = false;
    Seconds until_computed{};
    Seconds until_delivered{};
    Seconds between_events{}; ///< The worker's own claim, which only a reference is asked for.
    std::optional<std::string> stray_write;
    std::optional<CallMemory::ChangedInput> changed_input;
};

/// What a worker needs while a profile is made.
struct ProfilerSetup {
    Words command{}; ///< To run the worker under, if any.
    Words environment{};
    std::vector<fs::path> readable{};
    fs::path folder{}; ///< The worker's own, which the caller fills and later reads.
};

struct WorkerOptions {
    /// A sanitizer's command line, to run the worker under.
    Words sanitizer{};
    bool records_events = false;
    /// False if nobody reads the calls' times, so that no core has to spin for them.
    bool is_timed = true;
    /// What new allocations hold in calls that are not timed.
    NewMemory new_memory = NewMemory::rubbish;
    bool forgives_habits = false; ///< See worker/habits.hpp.
    /// If these two are set, the worker gets a new arena, and can only be called in bursts.
    KeptProblems* kept = nullptr;
    std::size_t arena_bytes = 0;
    ProfilerSetup profiler{};
    bool fills_cache = false; ///< See judge/python_warm_up.hpp.
};

/// One worker process with one module, in the sandbox. All student code and every reference runs
/// this way. The clock is this process's, or the keeper's. A case that needs another build of the
/// module gets a new process.
class WorkerProcess {
public:
    /// `cases` are all the cases that the worker will get. Throws a MachineError if no worker
    /// starts.
    WorkerProcess(const Platform& platform, const Limits& limits, Module module,
                  std::span<const Case> cases, WorkerOptions options = {});

    /// Starting takes long, so a worker may be started ahead: even while the compiler still runs,
    /// if it is given a module without a path. Hand it its work here, before any call. `options`
    /// may differ from those of its start only in what concerns the calls and the arena's size.
    void take_work(const Module& module, const Case& first, WorkerOptions options);
    /// A worker for Python has to be started for its very module.
    [[nodiscard]] bool can_take(const Module& module) const {
        return module.python == module_.python;
    }

    /// After an early exit, the process cannot be called again.
    Call call(const Problem& problem, Seconds limit, CallOptions options = {});
    Call call(const Burst& burst, Seconds limit);
    /// Runs only the host code, on the emulator or in Python, so the case may have any size. The
    /// Call has findings and a record, but no outputs.
    Call call_without_kernels(const Case& test_case, Seconds limit);

    /// Gives the worker `patience` to end by itself, and then kills it.
    ExitStatus finish(Seconds patience = Seconds(0));

    /// Each build of the module takes a process of its own.
    [[nodiscard]] int processes_started() const { return processes_started_; }

private:
    void start(const Module& build);
    /// Waits for a step that comes before any student code. Throws a MachineError.
    void await_start(Step step);
    void begin_loading();
    /// Starts another process if the case needs another build.
    void load_build_for(const Case& test_case);
    [[nodiscard]] Request request_for(const Problem& problem, const Layout& layout,
                                      CallOptions options) const;
    /// Sends the request, once the module is loaded. False if the worker exits or times out.
    bool await_prepared(const Request& request, Seconds limit, Call& call);
    std::optional<Report> receive(Clock::time_point deadline, Wait wait);
    /// Adds the findings to `call`, and moves the deadline by the time that Python's libraries
    /// spend on compiling. It returns a finding only if they have passed the compile limit.
    std::optional<Report> receive_past_findings(Clock::time_point& deadline, Call& call, Wait wait);
    /// Waits for the worker's report of `step`. False if it exits or times out first.
    bool await(Step step, Clock::time_point deadline, Call& call, Wait wait = Wait::sleeping);
    template <class Message> void send_message(const Message& message);

    const Platform& platform_;
    Module module_;
    const Limits& limits_;
    WorkerOptions options_;
    Wait timed_wait_;
    ScratchFolder scratch_;
    std::unique_ptr<SharedRegion> region_; ///< Null with a keeper.
    std::size_t buffer_bytes_; ///< Of the host's memory, which do not count against the limit.
    Descriptor channel_;
    std::unique_ptr<Process> process_;
    int processes_started_ = 0;
    std::optional<ExitStatus> exit_status_;
    fs::path loaded_build_;
    /// Where the worker looks for a module that comes late.
    std::shared_ptr<ScratchFolder> late_folder_;
    std::string earlier_output_; ///< The output of the processes that ran other builds.
    bool is_loaded_ = false;
    Seconds compile_time_left_{0};
};

/// Gives `waiting` its work, or starts a new worker if that is null.
std::unique_ptr<WorkerProcess> worker_for(const Platform& platform, const Limits& limits,
                                          const Module& module, std::span<const Case> cases,
                                          WorkerOptions options,
                                          std::unique_ptr<WorkerProcess> waiting);

// A reference runs as a submission does, but its failure is the machine's.

/// Says how a call of our own code has failed. Returns an empty text if it has not.
std::string failure_of(const Call& call);

/// Throws a MachineError if the call fails, or is checked and wrong.
Call call_reference(WorkerProcess& worker, const Problem& problem, bool is_checked);
Call call_reference(WorkerProcess& worker, Burst burst, bool is_checked);

/// Returns "kernel.cu:12" for an offset in a module's code. If library code was inlined there, it
/// names the student's line that called it. Returns an empty text if the line is not known. In
/// Python, the offset is the line.
std::string source_line(const Platform& platform, const Module& module, std::uint64_t offset);

/// The same for a path and a line that a tool has printed. Returns an empty text if the file is not
/// the student's.
std::string student_place(const Module& module, const fs::path& file, std::string_view line);

} // namespace espgrade
