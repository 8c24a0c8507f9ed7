#include "harness/run/worker_process.hpp"

#include "harness/compile/driver_cache.hpp"
#include "harness/compile/python_module.hpp"
#include "harness/compile/python_protocol.hpp"
#include "harness/run/spot_check.hpp"
#include "harness/run/worker/messages.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

namespace espgrade {
namespace {

constexpr Seconds time_to_start{120};
constexpr std::size_t most_findings = 64;

Finding finding_in(const Report& report) {
    return {text_of(report.code), text_of(report.text), report.code_offsets};
}

std::size_t region_bytes(std::span<const Case> cases) {
    std::size_t bytes = 0;
    for (const Case& test_case : cases) {
        bytes = std::max(bytes, layout_of(test_case).end);
    }
    return (bytes / guard_bytes + 1) * guard_bytes;
}

/// How much of the host's memory the buffers take in a worker.
std::size_t bytes_on_host(const Platform& platform, std::span<const Case> cases,
                          const WorkerOptions& options) {
    if (options.kept == nullptr) {
        return region_bytes(cases);
    }
    if (!platform.backend->is_gpu) {
        return options.arena_bytes;
    }
    // A worker for a GPU may start before the size of its arena is known.
    return platform.task->has_host_buffers()
               ? std::max(region_bytes(cases), most_burst_bytes_on_host)
               : 0;
}

/// The program, where it keeps the buffers, and the driver.
Words worker_program(const Platform& platform, const Module& module, const WorkerOptions& options) {
    const Backend& backend = *platform.backend;
    const RuntimeFiles& runtime = platform.runtime;
    if (!module.python) {
        return {runtime.file("worker"), backend.worker_buffers, backend.driver_library};
    }
    // A simulator works in the host's memory. The warm-up copies nothing, and so pins nothing.
    const std::string buffers = !backend.is_timed()   ? "host"
                                : options.fills_cache ? "exact"
                                                      : backend.worker_buffers;
    return {platform.python().interpreter, runtime.file(python_host_file),
            runtime.file(python_worker_file), buffers, runtime.file(real_driver_file)};
}

Words worker_command(const Platform& platform, const Module& module, const WorkerOptions& options) {
    const Words& sanitizer = options.sanitizer;
    Words command = options.profiler.command + sanitizer;
    // NVIDIA's tools would follow Python into the compilers that it starts.
    if (module.python && !command.empty()) {
        command = command + Words{"--target-processes", "application-only"};
    }
    command = command + worker_program(platform, module, options) + Words{module.path} +
              platform.backend->worker_options;
    if (platform.sandbox.protection() != Protection::none) {
        command.emplace_back("confined");
    }
    if (!sanitizer.empty()) {
        command.emplace_back("sanitized");
    }
    if (platform.task->has_host_buffers()) {
        command.emplace_back("host-buffers");
    }
    return command;
}

} // namespace

std::string EarlyExit::cause(const Limits& limits) const {
    if (last_report) {
        const std::string& code = last_report->code;
        return with_opencl_error_names(last_report->text) +
               (code.starts_with("CUDA_ERROR_") ? " (" + code + ')' : "");
    }
    if (exit_status.limit) {
        return exit_status.limit == Limit::time
                   ? "it ran out of time"
                   : "it passed " + describe_limit(*exit_status.limit, limits.resources);
    }
    const std::string_view output = trimmed(exit_status.output).substr(0, 600);
    return output.empty() ? "it was stopped" : std::string(output);
}

WorkerProcess::WorkerProcess(const Platform& platform, const Limits& limits, Module module,
                             std::span<const Case> cases, WorkerOptions options)
    : platform_(platform), module_(std::move(module)), limits_(limits),
      options_(std::move(options)),
      // On the CPU track a spinning harness would take a core from the submission.
      timed_wait_(platform.backend->is_gpu && options_.is_timed && options_.sanitizer.empty() &&
                          usable_cores() > 1
                      ? Wait::spinning
                      : Wait::sleeping),
      scratch_(platform.runtime.work_folder()),
      region_(options_.kept == nullptr ? std::make_unique<SharedRegion>(region_bytes(cases))
                                       : nullptr),
      buffer_bytes_(bytes_on_host(platform, cases, options_)) {
    if (module_.path.empty()) {
        module_.folder = late_folder_ =
            std::make_shared<ScratchFolder>(platform.runtime.work_folder());
        module_.path = late_folder_->path() / "module.so";
    }
    start(cases.empty() ? module_ : module_.build_for(cases.front()));
}

void WorkerProcess::take_work(const Module& module, const Case& first, WorkerOptions options) {
    if (late_folder_) {
        const Module& build = module.build_for(first);
        if (build.folder) {
            fs::copy(build.folder->path(), late_folder_->path(), fs::copy_options::recursive);
        } else {
            fs::copy(build.path, loaded_build_);
        }
        loaded_build_ = build.path;
    }
    module_ = module;
    options_ = std::move(options);
}

std::unique_ptr<WorkerProcess> worker_for(const Platform& platform, const Limits& limits,
                                          const Module& module, std::span<const Case> cases,
                                          WorkerOptions options,
                                          std::unique_ptr<WorkerProcess> waiting) {
    if (!waiting || !waiting->can_take(module)) {
        return std::make_unique<WorkerProcess>(platform, limits, module, cases, std::move(options));
    }
    waiting->take_work(module, cases.front(), std::move(options));
    return waiting;
}

void WorkerProcess::load_build_for(const Case& test_case) {
    if (const Module& build = module_.build_for(test_case); build.path != loaded_build_) {
        // A sanitizer writes its report as the process ends.
        earlier_output_ = finish(Seconds(options_.sanitizer.empty() ? 0 : 10)).output;
        exit_status_.reset();
        is_loaded_ = false;
        start(build);
    }
}

void WorkerProcess::start(const Module& build) {
    loaded_build_ = build.path;
    ++processes_started_;
    const ProfilerSetup& profiler = options_.profiler;
    SandboxJob job{worker_command(platform_, build, options_),
                   Role::loader,
                   profiler.folder.empty() ? scratch_.path() : profiler.folder,
                   limits_.resources,
                   profiler.readable,
                   profiler.environment};
    job.readable.push_back(build.folder ? build.folder->path() : build.path);
    // Under a sanitizer the worker must not pick the usual device, as Oclgrind is a device of its
    // own.
    if (options_.sanitizer.empty()) {
        job.environment = job.environment + platform_.backend->device_environment;
    }
    if (timed_wait_ == Wait::spinning) {
        job.command.emplace_back("spinning");
    }
    if (options_.kept != nullptr) {
        job.command = job.command + Words{"kept", platform_.runtime.file("keeper.fatbin")};
        job.descriptors = {options_.kept->keeper.signals_descriptor()};
    } else {
        job.descriptors = {region_->descriptor()};
    }
    // The limits are for the submission's own memory, so add room for the buffers and for a
    // sanitizer.
    if (!options_.sanitizer.empty() &&
        platform_.backend->access_checks == AccessChecks::address_sanitizer) {
        // AddressSanitizer keeps freed memory for a while, and a shadow of all other memory.
        job.limits.memory_bytes += job.limits.memory_bytes / 4 + 512 * mebibyte;
    } else if (!options_.sanitizer.empty() || !profiler.command.empty() || !build.folder) {
        job.limits = {.memory_bytes = 16384 * mebibyte, .file_bytes = 4096 * mebibyte};
    }
    job.limits.memory_bytes += buffer_bytes_;
    if (build.python) {
        job.scratch = options_.fills_cache ? build.python->cache.path() : job.scratch;
        prepare_for_python(platform_, *build.python, job);
        compile_time_left_ = limits_.compile;
    }
    // OpenCL's driver may keep a copy of the buffers on the host.
    job.limits.memory_bytes += region_ && platform_.opencl ? region_->bytes().size() : 0;
    // A context with one hardware queue takes half as long to create, and one stream needs no more.
    if (!build.may_use_streams || !options_.sanitizer.empty()) {
        job.environment.emplace_back("CUDA_DEVICE_MAX_CONNECTIONS=1");
    }
    job.environment.push_back(
        fmt::format("{}={}", kernels_variable, kernels_for_emulator(build.kernels)));
    give_driver_cache(platform_.driver_cache(), job);
    job.uses_gpu = platform_.backend->is_gpu;
    {
        auto [ours, theirs] = socket_pair();
        channel_ = std::move(ours);
        job.descriptors.insert(job.descriptors.begin(), theirs.get());
        process_ = platform_.sandbox.start(std::move(job));
    }
    await_start(Step::opened);
}

void WorkerProcess::await_start(Step step) {
    if (Call first; !await(step, after(time_to_start), first) && first.early_exit) {
        throw MachineError("the process that runs the solution did not start: " +
                           first.early_exit->cause(limits_));
    }
}

void WorkerProcess::begin_loading() {
    const SharedArena arena = options_.kept != nullptr
                                  ? options_.kept->keeper.new_arena(options_.arena_bytes)
                                  : SharedArena();
    const SharedRegion* on_host =
        options_.kept != nullptr ? options_.kept->keeper.host_arena() : nullptr;
    send_with_descriptor(channel_.get(), Load{arena.bytes, on_host != nullptr},
                         arena.descriptor.get());
    if (on_host != nullptr) {
        send_with_descriptor(channel_.get(), Load{}, on_host->descriptor());
    }
    await_start(Step::ready);
}

template <class Message> void WorkerProcess::send_message(const Message& message) {
    // If the worker is gone or not listening, the next wait finds that out.
    send(channel_.get(), &message, sizeof message, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/// Returns nothing at the deadline, or when the worker is gone. A malformed message becomes a
/// report that is out of order, which await() treats as a failure.
std::optional<Report> WorkerProcess::receive(Clock::time_point deadline, Wait wait) {
    constexpr int nap_ms = 50;
    std::array<pollfd, 2> watched{
        {{channel_.get(), POLLIN, 0}, {process_->end_descriptor(), POLLIN, 0}}};
    while (Clock::now() < deadline) {
        throw_if_interrupted();
        if (poll(watched.data(), watched.size(), wait == Wait::spinning ? 0 : nap_ms) <= 0) {
            continue;
        }
        Report report;
        ssize_t size = 0;
        // A worker that dies with a message unread leaves one ECONNRESET ahead of its last words.
        do {
            size = recv(channel_.get(), &report, sizeof report, MSG_DONTWAIT | MSG_TRUNC);
        } while (size < 0 && errno == ECONNRESET);
        if (size <= 0) {
            break;
        }
        return size == sizeof report ? report : Report{Step::ready};
    }
    return std::nullopt;
}

std::optional<Report> WorkerProcess::receive_past_findings(Clock::time_point& deadline, Call& call,
                                                           Wait wait) {
    std::optional<Report> report;
    while ((report = receive(deadline, wait)) && report->step == Step::finding) {
        const std::string code = text_of(report->code);
        if (code == refused_memory_code) {
            call.was_refused_memory = true;
        } else if (code == launch_failure_code) {
            call.record = report->record;
        } else if (code == compiling_code) {
            const Seconds reported(1e-3 * static_cast<double>(report->code_offsets[0]));
            if (reported > compile_time_left_) {
                set_text(report->code, compile_limit_code);
                break;
            }
            compile_time_left_ -= reported;
            deadline += std::chrono::duration_cast<Clock::duration>(reported);
        } else if (call.findings.size() < most_findings) {
            call.findings.push_back(finding_in(*report));
        }
    }
    return report;
}

bool WorkerProcess::await(Step step, Clock::time_point deadline, Call& call, Wait wait) {
    const std::optional<Report> report = receive_past_findings(deadline, call, wait);
    if (report && report->step == step) {
        if (step == Step::computed) {
            call.record = report->record;
            call.between_events = Seconds(options_.records_events ? report->event_seconds : 0);
        }
        return true;
    }

    EarlyExit stop;
    if (report) {
        stop.last_report = report->step == Step::failed || report->step == Step::finding
                               ? finding_in(*report)
                               : Finding{"forged_report", ""};
        call.was_refused_memory |= stop.last_report->code == "CUDA_ERROR_OUT_OF_MEMORY";
    }
    const bool timed_out = !report && Clock::now() >= deadline;
    const bool is_ending = !timed_out && (!report || report->step == Step::failed);
    stop.exit_status = finish(Seconds(is_ending ? 10 : 0));
    if (!timed_out && stop.exit_status.limit == Limit::time) {
        stop.exit_status.limit.reset();
        stop.last_report = stop.last_report.value_or(Finding{"forged_report", ""});
    }
    if (stop.was_ended_by_watchdog()) {
        stop.exit_status.limit = Limit::time;
    }
    call.early_exit = std::move(stop);
    return false;
}

Request WorkerProcess::request_for(const Problem& problem, const Layout& layout,
                                   CallOptions options) const {
    options.managed_bytes = limits_.managed_bytes;
    options.forgives_habits = options_.forgives_habits;
    // The emulator's calls are never timed.
    const bool may_be_timed = options_.is_timed && platform_.backend->is_timed();
    options.new_memory = may_be_timed ? NewMemory::as_it_comes : options_.new_memory;
    return {.numbers = problem.test_case.numbers,
            .options = options,
            .wants_events = options_.records_events,
            .layout = layout};
}

bool WorkerProcess::await_prepared(const Request& request, Seconds limit, Call& call) {
    const Seconds patience = std::max(limit, limits_.small_case);
    const Seconds time_to_build = platform_.opencl ? limits_.compile : Seconds(0);
    if (!std::exchange(is_loaded_, true)) {
        begin_loading();
        if (!await(Step::loaded, after(patience + time_to_build), call)) {
            return false;
        }
    }
    send_message(request);
    return await(Step::prepared, after(patience), call);
}

Call WorkerProcess::call(const Problem& problem, Seconds limit, CallOptions options) {
    Call call;
    load_build_for(problem.test_case);
    const CallMemory memory(region_->bytes(), problem);
    const Request request = request_for(problem, memory.layout(), options);
    const Seconds patience = std::max(limit, limits_.small_case);
    memory.blank();
    std::map<std::size_t, SpotCheck> spot_checks;
    for (std::size_t b = 0; b < request.layout.count; ++b) {
        if (const CaseBuffer& buffer = problem.test_case.buffers[b]; buffer.is_output()) {
            spot_checks.try_emplace(b, memory.buffer(b), buffer.type.bytes, fresh_seed());
        }
    }
    if (!await_prepared(request, limit, call)) {
        return call;
    }

    // The worker can see the inputs from the moment they are written, so the clock starts first.
    const Clock::time_point start = Clock::now();
    memory.write_inputs();
    send_message('g');
    if (!await(Step::computed, after(limit), call, timed_wait_)) {
        return call;
    }
    call.until_computed = Clock::now() - start;
    if (!await(Step::delivered, after(patience), call, timed_wait_)) {
        return call;
    }
    call.until_delivered = Clock::now() - start;
    for (auto& [buffer, spot_check] : spot_checks) {
        spot_check.take();
    }

    call.outputs = memory.outputs(call.record.returned);
    for (const auto& [buffer, spot_check] : spot_checks) {
        call.output_changed_late |= spot_check.impose_on(call.outputs[buffer]);
    }
    if (await(Step::inspected, after(patience), call)) {
        call.stray_write = memory.stray_write();
        call.changed_input = memory.changed_input();
    }
    return call;
}

Call WorkerProcess::call_without_kernels(const Case& test_case, Seconds limit) {
    Call call;
    load_build_for(test_case);
    if (await_prepared(request_for({test_case}, layout_of(test_case),
                                   {.emulation = Emulation::without_kernels}),
                       limit, call)) {
        await(Step::computed, after(limit), call);
    }
    return call;
}

ExitStatus WorkerProcess::finish(Seconds patience) {
    if (!exit_status_) {
        channel_.reset();
        exit_status_ = process_->finish(after(patience));
        exit_status_->output.insert(0, earlier_output_);
    }
    return *exit_status_;
}

} // namespace espgrade
