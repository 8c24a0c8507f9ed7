#include "harness/profile/profiler_runs.hpp"

#include "harness/compile/python_protocol.hpp"
#include "harness/run/worker/call_tracer.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <ranges>
#include <set>

namespace espgrade {
namespace {

constexpr Seconds profiled_call_limit{20};
constexpr std::size_t most_profile_bytes = 32 * mebibyte;
constexpr std::size_t most_counted_kernels = 3;

/// `ncu` is a script, which looks for the real program in one of these folders.
std::vector<fs::path> profiler_installations(const fs::path& ncu) {
    std::vector<fs::path> folders{ncu, "/opt/nvidia/nsight-compute"};
    std::error_code ignored;
    if (fs::exists(ncu.parent_path() / "sections", ignored)) {
        folders.push_back(ncu.parent_path());
    }
    for (const fs::path& entry : fs::directory_iterator(ncu.parent_path().parent_path(), ignored)) {
        if (entry.filename().string().starts_with("nsight-compute")) {
            folders.push_back(entry);
        }
    }
    std::erase_if(folders, [&](const fs::path& folder) { return !fs::exists(folder, ignored); });
    return folders;
}

/// ncu's options that choose the launches.
Words chosen_launches(const Timeline& timeline) {
    Words symbols;
    std::set<std::string> numbers;
    for (const std::string& symbol : timeline.costliest_kernels()) {
        const std::vector<TracedLaunch>& launches = timeline.launches.at(symbol);
        // The name becomes part of a regular expression.
        const bool is_plain =
            symbol.size() < 2000 &&
            std::ranges::all_of(
                symbol, [](char letter) { return letter == '_' || absl::ascii_isalnum(letter); });
        if (!is_plain || symbols.size() == most_counted_kernels ||
            seconds_in(launches) < 0.1 * timeline.total(Activity::kernel)) {
            continue;
        }
        const double longest = std::ranges::max(launches, {}, &TracedLaunch::seconds).seconds;
        const auto typical = std::ranges::find_if(
            launches, [&](const TracedLaunch& launch) { return launch.seconds >= 0.7 * longest; });
        symbols.push_back(symbol);
        numbers.insert(std::to_string(typical - launches.begin() + 1));
    }
    if (symbols.empty()) {
        return {"--launch-count", std::to_string(most_counted_kernels)};
    }
    return {"--launch-count",
            std::to_string(most_counted_kernels * most_counted_kernels),
            "--kernel-name-base",
            "mangled",
            "--kernel-id",
            fmt::format("::regex:^({})$:^({})$", join(symbols, "|"),
                        join({numbers.begin(), numbers.end()}, "|"))};
}

/// With these, the report shows the student's code in Nsight Compute's viewer.
void copy_sources(const Sources& sources, const fs::path& folder) {
    make_folder(folder);
    for (const SourceFile& file : sources | std::views::reverse) {
        write_file(folder / (&file == sources.data()
                                 ? fs::path(solution_name(Track::cuda, language_of(sources)))
                                 : fs::path(file.name).filename()),
                   file.text);
    }
}

Words launched_code_in(const fs::path& folder) {
    constexpr std::size_t most_files = 20;
    Words cubins;
    for (const fs::path& file : list_folder(folder)) {
        if (file.string().ends_with(launched_code_suffix) && cubins.size() < most_files) {
            cubins.push_back(read_untrusted_file(file, most_profile_bytes).value_or(""));
        }
    }
    return cubins;
}

std::string stop_of(const EarlyExit& stop, const JudgeContext& context) {
    return fmt::format("the program did not run to its end under the profiler: {:.200}",
                       stop.cause(context.assignment.limits));
}

} // namespace

TracedCall trace_call(const JudgeContext& context, const Module& build, const Problem& problem) {
    const Platform& platform = context.platform;
    const ScratchFolder folder(platform.runtime.work_folder());
    ProfilerSetup setup{.folder = folder.path()};
    if (platform.toolkit) {
        const std::optional<fs::path>& cupti = platform.toolkit->cupti;
        if (!cupti) {
            return {.trouble = "the CUDA Toolkit here lacks its library CUPTI"};
        }
        setup.environment = {fmt::format("{}={}", cupti_variable, cupti->string())};
        setup.readable = {cupti->parent_path()};
    }
    try {
        WorkerProcess worker(platform, context.assignment.limits, build, {&problem.test_case, 1},
                             {.profiler = setup});
        // The first call loads the code, and makes what the program keeps between calls.
        Call call = worker.call(problem, profiled_call_limit);
        if (!call.early_exit) {
            call = worker.call(problem, profiled_call_limit, {.records_timeline = true});
        }
        if (call.early_exit) {
            return {.trouble = stop_of(*call.early_exit, context)};
        }
        worker.finish();
        std::string text =
            read_untrusted_file(folder.path() / timeline_file_name, most_profile_bytes)
                .value_or("");
        std::optional<Timeline> timeline = read_timeline(text);
        if (!timeline || timeline->launches.empty()) {
            return {.trouble = "no kernel was recorded"};
        }
        return {std::move(timeline), std::move(text), call.record, "",
                launched_code_in(folder.path())};
    } catch (const MachineError& error) {
        return {.trouble = error.what()};
    }
}

CountedCall count_call(const JudgeContext& context, const Module& build, const Sources& sources,
                       const Problem& problem, const std::optional<Timeline>& timeline) {
    const Platform& platform = context.platform;
    if (!platform.toolkit || !platform.toolkit->profiler) {
        return {.trouble = "Nsight Compute's ncu is not installed"};
    }
    const fs::path& ncu = *platform.toolkit->profiler;
    const ScratchFolder folder(platform.runtime.work_folder());
    // ncu locks a file there from inside the worker, which may not make folders by then.
    make_folder(folder.path() / "nvidia/nsight_compute");
    copy_sources(sources, folder.path() / "sources");
    // Given a home, ncu copies its section files there, and the sandbox does not let it make them
    // readable.
    const Words command =
        Words{"/usr/bin/env", "HOME=/nonexistent", ncu} + counter_options() +
        chosen_launches(timeline.value_or(Timeline())) +
        Words{"--log-file",      "counters.csv", "--export",         "report",
              "--import-source", "yes",          "--source-folders", folder.path() / "sources"};
    CountedCall counted;
    try {
        WorkerProcess worker(
            platform, context.assignment.limits, build, {&problem.test_case, 1},
            {.profiler = {command, {}, profiler_installations(ncu), folder.path()}});
        if (const Call call = worker.call(problem, profiled_call_limit); call.early_exit) {
            counted.trouble = stop_of(*call.early_exit, context);
        }
        // ncu prints its table when the worker has ended.
        worker.finish(profiled_call_limit);
    } catch (const MachineError& error) {
        counted.trouble = error.what();
    }
    counted.log =
        read_untrusted_file(folder.path() / "counters.csv", most_profile_bytes).value_or("");
    counted.kernels = read_counters(counted.log);
    if (!counted.kernels.empty()) {
        counted.report =
            read_untrusted_file(folder.path() / "report.ncu-rep", most_profile_bytes).value_or("");
    } else if (counted.trouble.empty() || contains(counted.log, "==ERROR==")) {
        counted.trouble = why_no_counters(counted.log);
    }
    return counted;
}

std::string disassemble(const Platform& platform, const std::string& cubin) {
    if (!platform.toolkit || !platform.toolkit->disassembler || cubin.empty()) {
        return "";
    }
    const fs::path& tool = *platform.toolkit->disassembler;
    const ScratchFolder folder(platform.runtime.work_folder());
    write_file(folder.path() / "code.cubin", cubin);
    // The listing can be longer than what is kept of a job's output.
    std::ignore = platform.sandbox.run(
        {.command = {"/bin/sh", "-c", R"(exec "$0" -c -gi code.cubin >listing)", tool},
         .scratch = folder.path(),
         .readable = {tool}},
        profiled_call_limit);
    return read_untrusted_file(folder.path() / "listing", most_profile_bytes).value_or("");
}

} // namespace espgrade
