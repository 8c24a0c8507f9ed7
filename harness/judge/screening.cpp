#include "harness/judge/screening.hpp"

#include "harness/judge/sanitizer.hpp"
#include "harness/support/text.hpp"

#include <future>

namespace espgrade {
namespace {

void weigh(const SanitizerReport& report, SanitizerTool tool, SanitizerPolicy policy,
           Outcome& outcome) {
    const std::string code(name_of(tool));
    std::optional<Fault>& fault = outcome.fault;
    if (!report.warning.empty()) {
        outcome.remarks.add(NoteKind::advice, "warp_race", report.warning);
    }
    if (!report.finding) {
        if (!report.why_unchecked.empty() && !fault) {
            outcome.remarks.notes.push_back(unchecked_note(tool, report));
        }
        // Code that crashes anyway does so under a sanitizer too.
        outcome.is_inconclusive |= report.ran_out_of_time || (report.broke_off() && !fault);
        return;
    }
    outcome.lacked_memory |= report.lacked_memory;
    const bool has_bad_map = fault && fault->verdict != Verdict::not_parallel;
    if (policy != SanitizerPolicy::fail && !has_bad_map) {
        outcome.remarks.add(NoteKind::advice, code, report.finding->message);
    } else if (fault && fault->verdict == Verdict::memory_error) {
        fault->feedback.add(NoteKind::cause, code, report.finding->message);
    } else {
        // It is the deeper fault, so guesses from the map would only mislead.
        fault = report.finding;
    }
}

/// Under a sanitizer, a single thread holds the card for seconds even on a small case.
std::vector<Case> worth_sanitizing(std::span<const Case> cases, const Outcome& outcome) {
    constexpr double most_serial_evaluations = 2e4;
    std::vector<Case> chosen(cases.begin(), cases.end());
    if (outcome.fault && outcome.fault->verdict == Verdict::not_parallel) {
        std::erase_if(chosen, [](const Case& recipe) {
            return recipe.evaluations() > most_serial_evaluations;
        });
    }
    return chosen;
}

} // namespace

Outcome run_cases(const Bench& bench, const Module& module, std::span<const Case> cases) {
    Trial trial(bench, module, cases);
    for (const Case& recipe : cases) {
        if (module.waivers.contains(recipe.name)) {
            continue;
        }
        if (recipe.name != parallelism_case().name) {
            if (!trial.ask(bench.oracle.question(recipe))) {
                break;
            }
        } else if (trial.is_faultless()) {
            trial.require_parallel_work();
        }
    }
    return trial.conclude();
}

Outcome screen(const Bench& bench, const Module& module, std::span<const Case> cases) {
    const SanitizerPolicy policy = bench.course.sanitizer;
    Outcome outcome =
        run_until_not_killed(bench.platform, [&] { return run_cases(bench, module, cases); });
    // They would only run out of time as well, and keep the card from everyone meanwhile.
    const bool is_endless = outcome.fault && outcome.fault->verdict == Verdict::time_limit;
    const std::vector<Case> sanitized = worth_sanitizing(cases, outcome);
    std::map<SanitizerTool, std::future<SanitizerReport>> reports;
    if (bench.platform.target() == Target::gpu && policy != SanitizerPolicy::off && !is_endless) {
        const bool may_race = module.ptx.empty() || contains(module.ptx, ".shared");
        for (const SanitizerTool tool : {SanitizerTool::memcheck, SanitizerTool::racecheck}) {
            if (tool == SanitizerTool::memcheck || may_race) {
                reports[tool] = std::async(std::launch::async, [&, tool] {
                    return sanitize(bench, module, tool, sanitized);
                });
            }
        }
    }
    for (auto& [tool, report] : reports) {
        weigh(report.get(), tool, policy_for(tool, bench.course, module), outcome);
    }
    if (bench.platform.target() == Target::gpu && policy == SanitizerPolicy::off) {
        outcome.remarks.add(NoteKind::unchecked, "sanitizer",
                            "Invalid accesses and races: the course turns the sanitizer off.");
    }
    return outcome;
}

} // namespace espgrade
