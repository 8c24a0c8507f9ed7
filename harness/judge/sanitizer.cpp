#include "harness/judge/sanitizer.hpp"

#include "harness/compile/opencl_protocol.hpp"
#include "harness/judge/address_sanitizer.hpp"
#include "harness/judge/check.hpp"
#include "harness/judge/oclgrind.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

// Stored notes are recognised by these words, so they stay as they are.
constexpr const char* not_installed = "it is not installed";
constexpr const char* no_small_case = "no case is small enough for it";

bool tells_of_no_attempt(std::string_view text) {
    return contains(text, not_installed) || contains(text, no_small_case) ||
           contains(text, cannot_follow);
}

/// The first of the student's lines that `log` names.
std::string place_in(const Module& module, std::string_view log) {
    for (const std::string_view line : split(log, '\n')) {
        // The kernel's name comes before it, and can be very long.
        const std::size_t in = line.rfind(" in ");
        const auto groups =
            search_lines(line.substr(std::min(in, line.size())), R"( in (\S+):(\d+))");
        if (std::string place = groups ? student_place(module, groups->at(1), groups->at(2)) : "";
            !place.empty()) {
            return place;
        }
    }
    return module.source_name;
}

std::optional<std::string> invalid_access_in(const Module& module, std::string_view log) {
    const auto access = search_lines(log, R"(^=+ Invalid __(\w+)__ (\w+) of size (\d+))");
    if (!access) {
        return std::nullopt;
    }
    log.remove_prefix(log.find(access->at(0)));
    log = log.substr(0, log.find("= Invalid", access->at(0).size()));
    const auto thread = search_lines(log, R"(by (thread \(.*\) in block \(.*\)))");
    const auto problem = search_lines(log, R"((?:Address|Access (?:at|to)) \S+ (is .*))");
    const auto distance = search_lines(log, R"(and is (.* (?:after|before)) the nearest)");
    return fmt::format("{}: invalid {} {} of {} bytes{}.{}", place_in(module, log), access->at(1),
                       access->at(2), access->at(3), thread ? " by " + thread->at(1) : "",
                       problem ? fmt::format(" The address {}{}.", problem->at(1),
                                             distance ? ", " + distance->at(1) + " a buffer" : "")
                               : "");
}

std::optional<std::string> race_in(const Module& module, std::string_view log,
                                   std::string_view severity) {
    const std::size_t start = log.find(fmt::format("= {}: Race reported between ", severity));
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    const std::vector<std::string_view> lines = split(log.substr(start), '\n');
    const auto access = [&](std::string_view line) {
        return fmt::format("{} at {}", contains(line, "Write access") ? "write" : "read",
                           place_in(module, line));
    };
    return fmt::format("Threads race in shared memory: nothing orders the {} and the {}. Is a "
                       "barrier missing between them?",
                       access(lines[0]), access(lines[std::min<std::size_t>(1, lines.size() - 1)]));
}

void weigh(const SanitizerReport& report, SanitizerTool tool, SanitizerPolicy policy,
           AccessChecks checks, Outcome& outcome) {
    const std::string code(name_of(tool));
    std::optional<Fault>& fault = outcome.fault;
    const bool has_failed = outcome.has_failed();
    if (!report.warning.empty()) {
        outcome.remarks.add(NoteKind::advice,
                            checks == AccessChecks::oclgrind ? "oclgrind" : "warp_race",
                            report.warning);
    }
    if (!report.finding) {
        if (!report.why_unchecked.empty() && !has_failed) {
            outcome.remarks.notes.push_back(unchecked_note(tool, report, checks));
        }
        // Code that crashes anyway does so under a sanitizer too.
        outcome.is_inconclusive |= report.ran_out_of_time || (report.broke_off() && !has_failed);
        return;
    }
    outcome.was_refused_memory |= report.was_refused_memory;
    const bool has_bad_answer = has_failed && (!fault || fault->verdict != Verdict::not_parallel);
    if (policy != SanitizerPolicy::fail && !has_bad_answer) {
        outcome.remarks.add(NoteKind::advice, code, report.finding->message);
    } else if (fault && fault->verdict == Verdict::memory_error) {
        fault->feedback.add(NoteKind::cause, code, report.finding->message);
    } else {
        // It is the deeper fault, so guesses from the outputs would only mislead.
        fault = report.finding;
    }
}

/// Under a sanitizer, a single thread holds the card for seconds even on a small case.
std::vector<Case> worth_sanitizing(std::span<const Case> cases, const Outcome& outcome) {
    constexpr double most_serial_work = 2e4;
    std::vector<Case> chosen(cases.begin(), cases.end());
    if (outcome.fault && outcome.fault->verdict == Verdict::not_parallel) {
        std::erase_if(chosen,
                      [](const Case& test_case) { return test_case.work > most_serial_work; });
    }
    return chosen;
}

/// Empty if the tool is not installed.
Words sanitizer_command(const Platform& platform, SanitizerTool tool) {
    if (platform.backend->access_checks == AccessChecks::address_sanitizer) {
        return address_sanitizer_command(platform);
    }
    if (platform.opencl) {
        return platform.opencl->oclgrind ? oclgrind_command(*platform.opencl->oclgrind, tool)
                                         : Words{};
    }
    if (!platform.toolkit || !platform.toolkit->sanitizer) {
        return {};
    }
    const Words command = Words{*platform.toolkit->sanitizer} +
                          platform.toolkit->sanitizer_options +
                          Words{"--tool", std::string(name_of(tool)), "--print-limit",
                                "8",      "--show-backtrace",         "device"};
    return tool == SanitizerTool::memcheck ? command + Words{"--report-api-errors", "no"} : command;
}

/// Those of `cases` that this target's sanitizer has time for.
std::vector<Case> cases_for_sanitizer(const JudgeContext& context, const Module& module,
                                      std::span<const Case> cases) {
    const AccessChecks checks = context.platform.backend->access_checks;
    std::vector<Case> chosen;
    for (const Case& test_case : cases) {
        // AddressSanitizer is fast enough for every small case.
        if ((checks == AccessChecks::address_sanitizer ? test_case.is_small
                                                       : test_case.is_sanitized) &&
            !module.failed_builds.contains(test_case.macros) &&
            applies(context, module, test_case)) {
            chosen.push_back(test_case);
        }
    }
    return checks == AccessChecks::oclgrind ? affordable_for_oclgrind(std::move(chosen)) : chosen;
}

/// What became of a worker under a sanitizer.
struct SanitizedRun {
    ExitStatus exit_status{};
    const Case* stopped_on = nullptr;
    Finding last_words{};
    /// An OpenCL call has failed, and the answer was then wrong.
    bool had_call_refused = false;
    bool was_refused_memory = false;
};

SanitizedRun call_each(const JudgeContext& context, WorkerProcess& worker,
                       std::span<const Case> cases, Seconds limit) {
    SanitizedRun run;
    for (const Case& test_case : cases) {
        const SharedProblem problem = context.problems.solved(test_case);
        const Call call = worker.call(*problem, limit);
        run.was_refused_memory |= call.was_refused_memory;
        run.had_call_refused |=
            std::ranges::count(call.findings, failed_call_code, &Finding::code) > 0 &&
            (call.early_exit || compare(*problem, call.outputs));
        if (call.early_exit) {
            run.stopped_on = &test_case;
            run.last_words = call.early_exit->last_report.value_or(Finding{});
            break;
        }
    }
    run.exit_status = worker.finish(limit);
    return run;
}

SanitizerReport report_of(const Platform& platform, const Module& module, SanitizerTool tool,
                          const SanitizedRun& run, int processes) {
    const bool finished = run.stopped_on == nullptr;
    if (run.last_words.code == kernel_build_code) {
        return {std::nullopt, "its compiler refuses the kernel: " +
                                  replace_all(first_group(run.last_words.text, "(.*error.*)"),
                                              "input.cl", module.source_name)};
    }
    switch (platform.backend->access_checks) {
    case AccessChecks::oclgrind:
        return read_oclgrind_log(module, tool, run.exit_status.output, finished);
    case AccessChecks::address_sanitizer:
        return read_address_sanitizer(platform,
                                      finished ? module : module.build_for(*run.stopped_on),
                                      run.last_words, finished);
    default:
        return read_sanitizer_log(module, tool, run.exit_status.output, finished, processes);
    }
}

/// Starts a worker under `command`, unless one is `waiting`.
SanitizerReport run_under(const Words& command, const JudgeContext& context, const Module& module,
                          SanitizerTool tool, std::span<const Case> cases,
                          std::unique_ptr<WorkerProcess> waiting = nullptr) {
    waiting = worker_for(context.platform, context.assignment.limits, module, cases,
                         {.sanitizer = command}, std::move(waiting));
    const Seconds limit = std::max(context.assignment.limits.small_case, Seconds(10));
    const SanitizedRun run = call_each(context, *waiting, cases, limit);
    SanitizerReport report =
        report_of(context.platform, module, tool, run, waiting->processes_started());
    report.was_refused_memory = run.was_refused_memory;
    if (run.had_call_refused && !report.finding && report.why_unchecked.empty()) {
        report.why_unchecked = "it refuses one of the calls, so some kernels did not run in it";
    }
    if (report.broke_off() && run.exit_status.limit == Limit::time) {
        report.why_unchecked = fmt::format("it took longer than {:g} s", limit.count());
        report.ran_out_of_time = true;
    }
    if (report.finding && run.stopped_on != nullptr) {
        note_failing_case(*report.finding, module.source_name, *run.stopped_on);
    }
    return report;
}

} // namespace

bool SanitizerReport::broke_off() const {
    return !why_unchecked.empty() && !tells_of_no_attempt(why_unchecked);
}

Note unchecked_note(SanitizerTool tool, const SanitizerReport& report, AccessChecks checks) {
    return {NoteKind::unchecked, std::string(name_of(tool)),
            fmt::format("{}, by {}: {}.",
                        tool == SanitizerTool::memcheck ? "Invalid accesses" : "Races",
                        checks == AccessChecks::oclgrind            ? "Oclgrind"
                        : checks == AccessChecks::address_sanitizer ? "AddressSanitizer"
                                                                    : "compute-sanitizer",
                        report.why_unchecked)};
}

bool says_broke_off(const Note& note) {
    return note.kind == NoteKind::unchecked && !tells_of_no_attempt(note.text) &&
           enum_named<SanitizerTool>(note.code).has_value();
}

SanitizerReport read_sanitizer_log(const Module& module, SanitizerTool tool, std::string_view log,
                                   bool finished, int processes) {
    SanitizerReport report;
    const bool is_memcheck = tool == SanitizerTool::memcheck;
    if (const auto text =
            is_memcheck ? invalid_access_in(module, log) : race_in(module, log, "Error")) {
        report.finding = {is_memcheck ? Verdict::memory_error : Verdict::data_race, *text};
        return report;
    }
    report.warning = race_in(module, log, "Warning").value_or("");
    // Each process has to have ended with a summary of its own.
    const auto summaries = std::ranges::count_if(split(log, '\n'), [&](std::string_view line) {
        return contains(line, is_memcheck ? "ERROR SUMMARY: 0 errors" : "displayed (0 errors");
    });
    if (!finished) {
        report.why_unchecked = "the program did not run to its end under this tool";
    } else if (summaries < processes) {
        const auto first_words = search_lines(log, R"(^=+ (?!COMPUTE-SANITIZER)(\S.*))");
        report.why_unchecked = first_words ? "it said: " + first_words->at(1) : "it crashed";
    }
    return report;
}

SanitizerReport run_sanitizer(const JudgeContext& context, const Module& module, SanitizerTool tool,
                              std::span<const Case> cases, std::unique_ptr<WorkerProcess> waiting) {
    const Words command = sanitizer_command(context.platform, tool);
    if (command.empty()) {
        return {std::nullopt, not_installed};
    }
    const std::vector<Case> chosen = cases_for_sanitizer(context, module, cases);
    if (chosen.empty()) {
        return {std::nullopt, no_small_case};
    }
    try {
        if (context.platform.backend->access_checks == AccessChecks::address_sanitizer) {
            const std::optional<Module> sanitized = sanitized_builds(module);
            return sanitized ? run_under(command, context, *sanitized, tool, chosen)
                             : SanitizerReport{std::nullopt, "the file does not compile for it"};
        }
        SanitizerReport report =
            run_under(command, context, module, tool, chosen, std::move(waiting));
        if (report.may_be_optimisers_doing) {
            report =
                run_under(command + oclgrind_without_optimiser(), context, module, tool, chosen);
        }
        return report;
    } catch (const MachineError& error) {
        return {std::nullopt, error.what()};
    }
}

WaitingSanitizers start_sanitizers(const JudgeContext& context, const Sources& sources,
                                   const Module& awaited, std::span<const Case> cases) {
    std::vector<Case> chosen;
    std::ranges::copy_if(cases, std::back_inserter(chosen), &Case::is_sanitized);
    std::vector tools{SanitizerTool::memcheck};
    if (awaited.python || std::ranges::any_of(sources, [](const SourceFile& file) {
            return contains(file.text, "__shared__");
        })) {
        tools.push_back(SanitizerTool::racecheck);
    }
    WaitingSanitizers waiting;
    std::mutex adding;
    for_each_parallel(tools.size(), static_cast<int>(tools.size()), [&](std::size_t i) {
        const Words command = sanitizer_command(context.platform, tools[i]);
        if (command.empty() || chosen.empty() ||
            context.assignment.sanitizer == SanitizerPolicy::off) {
            return;
        }
        try {
            auto worker = std::make_unique<WorkerProcess>(
                context.platform, context.assignment.limits, awaited, chosen,
                WorkerOptions{.sanitizer = command});
            const std::scoped_lock lock(adding);
            waiting[tools[i]] = std::move(worker);
        } catch (const MachineError&) {
            return; // The sanitize stage tries again, and says what is wrong.
        }
    });
    return waiting;
}

Outcome sanitize(const JudgeContext& context, const Module& module, std::span<const Case> cases,
                 Outcome outcome, WaitingSanitizers waiting) {
    const AccessChecks checks = context.platform.backend->access_checks;
    if (checks == AccessChecks::the_target_itself) {
        return outcome;
    }
    if (context.assignment.sanitizer == SanitizerPolicy::off) {
        outcome.remarks.add(NoteKind::unchecked, "sanitizer",
                            "Invalid accesses and races: the course turns the sanitizer off.");
        return outcome;
    }
    // The tools would only meet the same limit, and keep the device from everyone meanwhile.
    if (outcome.fault && outcome.was_stopped_at_limit &&
        (outcome.fault->verdict == Verdict::time_limit ||
         outcome.fault->verdict == Verdict::runtime_error)) {
        return outcome;
    }
    const std::vector<Case> chosen = worth_sanitizing(cases, outcome);
    const bool may_race = checks != AccessChecks::address_sanitizer &&
                          (module.ptx.empty() || contains(module.ptx, ".shared"));
    // A card that has room for only one check gets one tool after the other.
    const std::optional<Gpu>& gpu = context.platform.gpu;
    const std::launch policy =
        gpu && gpu->most_checks_at_once() == 1 ? std::launch::deferred : std::launch::async;
    std::map<SanitizerTool, std::future<SanitizerReport>> reports;
    for (const SanitizerTool tool : {SanitizerTool::memcheck, SanitizerTool::racecheck}) {
        if (tool == SanitizerTool::memcheck || may_race) {
            reports[tool] =
                std::async(policy, [&, tool, worker = std::move(waiting[tool])]() mutable {
                    return run_sanitizer(context, module, tool, chosen, std::move(worker));
                });
        }
    }
    bool has_invalid_access = false;
    for (auto& [tool, awaited] : reports) {
        const SanitizerReport report = awaited.get();
        // PoCL runs on past a barrier that some work-items skip, and may then write anywhere.
        if (checks == AccessChecks::oclgrind && tool == SanitizerTool::racecheck &&
            report.finding && !has_invalid_access && outcome.fault &&
            outcome.fault->verdict == Verdict::memory_error) {
            outcome.fault = report.finding;
            break;
        }
        has_invalid_access = report.finding.has_value();
        weigh(report, tool, policy_for(tool, context.assignment, module), checks, outcome);
    }
    return outcome;
}

} // namespace espgrade
