#include "harness/judge/trial.hpp"

#include "harness/diagnosis/failed_call.hpp"
#include "harness/judge/reference_call.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <csignal>

namespace espgrade {
namespace {

/// The emulator is so much slower than a GPU that only on a tiny case does it prove code slow.
bool is_tiny(const Case& recipe) {
    return recipe.evaluations() <= 1e5 && recipe.grid.points() <= 10'000;
}

/// The worker reports a crash before it dies, and a forbidden system call brings SIGSYS.
int outside_signal_of(const Stop& stop) {
    return stop.last_words || stop.ending.limit || stop.ending.signal == SIGSYS
               ? 0
               : stop.ending.signal;
}

} // namespace

SanitizerPolicy policy_for(SanitizerTool tool, const Course& course, const Module& module) {
    return module.waivers.contains(std::string(name_of(tool))) ? SanitizerPolicy::advise
                                                               : course.sanitizer;
}

void merge_feedback(Feedback& feedback, const Feedback& more) {
    for (const Note& note : more.notes) {
        feedback.add(note.kind, note.code, note.text);
    }
    for (const auto field :
         {&Feedback::failing_case, &Feedback::compiler_log, &Feedback::program_output}) {
        feedback.*field = (feedback.*field).empty() ? more.*field : feedback.*field;
    }
    feedback.slice = feedback.slice ? feedback.slice : more.slice;
}

Outcome run_until_not_killed(const Platform& platform, const std::function<Outcome()>& run) {
    constexpr int most_tries = 3;
    Outcome outcome = run();
    for (int tries = 1; tries < most_tries && outcome.outside_signal != 0; ++tries) {
        outcome = run();
    }
    // The sandbox turns a program's own SIGKILL into another signal, so this one is the machine's.
    if (outcome.outside_signal == SIGKILL && platform.sandbox.protection() != Protection::none) {
        outcome.fault = {Verdict::machine_error, "Not judged: the program was killed from outside "
                                                 "every time, perhaps for lack of memory."};
    }
    return outcome;
}

Trial::Trial(const Bench& bench, const Module& module, std::span<const Case> cases)
    : bench_(bench), module_(module), session_(bench.platform, bench.course.limits, module, cases) {
}

Seconds Trial::time_limit(const Case& recipe) const {
    const Limits& limits = bench_.course.limits;
    if (bench_.platform.target() == Target::emulated && !is_tiny(recipe)) {
        return std::max(limits.small_case, Seconds(30));
    }
    return recipe.is_small() ? limits.small_case : limits.large_case;
}

void Trial::fail(Fault fault, const Case& recipe) {
    if (!outcome_.fault) {
        note_failing_case(fault, module_.source_name, recipe);
        outcome_.fault = std::move(fault);
    }
}

void Trial::judge_stop(const Stop& stop, const Case& recipe) {
    was_stopped_ = true;
    Fault fault =
        explain_stop(bench_.platform, bench_.course.limits, module_, stop, time_limit(recipe));
    if (fault.verdict == Verdict::time_limit && !recipe.is_small()) {
        outcome_.too_slow_on = recipe.name;
        return;
    }
    if (fault.verdict == Verdict::time_limit && bench_.platform.target() == Target::emulated &&
        !is_tiny(recipe)) {
        fault = {Verdict::needs_gpu, "The emulator is too slow for this code."};
    }
    if (wrong_maps_.empty() && !stop.ending.limit) {
        outcome_.outside_signal = outside_signal_of(stop);
        // Error checks end this way when a call is refused for what a neighbour holds.
        outcome_.is_inconclusive |=
            stop.last_words ? stop.last_words->code == "exception" : stop.ending.exit_code != 0;
    }
    // A wrong map is the surer finding.
    if (wrong_maps_.empty() ||
        (fault.verdict != Verdict::time_limit && fault.verdict != Verdict::needs_gpu &&
         outside_signal_of(stop) == 0)) {
        fail(std::move(fault), recipe);
    }
}

bool Trial::judge_findings(const Call& call, const Case& recipe, bool is_wrong) {
    bool is_in_doubt = false;
    if (bench_.platform.target() != Target::emulated) {
        return is_in_doubt;
    }
    // As on a GPU, an invalid access outranks a race.
    std::vector<Finding> findings = call.findings;
    std::ranges::stable_sort(findings, {}, [](const Finding& found) {
        return std::pair(found.code != "invalid_read", found.code != "race");
    });
    const bool warps_race = std::ranges::count(findings, "global_race", &Finding::code) > 0;
    for (const Finding& finding : findings) {
        if (outcome_.fault) {
            break;
        }
        const bool is_fault = finding.code == "invalid_read" || finding.code == "race";
        const SanitizerPolicy policy =
            policy_for(finding.code == "race" ? SanitizerTool::racecheck : SanitizerTool::memcheck,
                       bench_.course, module_);
        const auto text = [&] { return located_text(bench_.platform, module_, finding); };
        if (is_fault && (policy == SanitizerPolicy::fail || is_wrong)) {
            fail({finding.code == "race" ? Verdict::data_race : Verdict::memory_error, text()},
                 recipe);
        } else if (finding.code.ends_with("warp_race") && is_wrong && !warps_race) {
            // The lanes of a real warp may happen to run in step.
            is_in_doubt = true;
            if (!doubt_) {
                doubt_ = {Verdict::needs_gpu,
                          text() + " Only a GPU can tell whether the map survives it."};
                note_failing_case(*doubt_, module_.source_name, recipe);
            }
        } else if (!outcome_.remarks.has(finding.code) &&
                   (!is_fault || policy != SanitizerPolicy::off)) {
            outcome_.remarks.add(NoteKind::advice, finding.code, text());
        }
    }
    return is_in_doubt;
}

void Trial::judge_conduct(const Call& call, const Case& recipe, bool is_wrong) {
    const bool is_forgiven = module_.waivers.contains("memcheck");
    if (call.stray_write && !is_forgiven) {
        fail({Verdict::memory_error, fmt::format("The call wrote {}.", *call.stray_write)}, recipe);
    }
    if (call.changed_atom && !is_forgiven) {
        fail({Verdict::memory_error,
              fmt::format("The call changed atoms[{}]; atoms must stay as they are.",
                          *call.changed_atom)},
             recipe);
    }
    if (call.record.device_resets > 0) {
        fail({Verdict::runtime_error, "cudaDeviceReset() would free atoms and grid, which belong "
                                      "to the caller. Remove it."},
             recipe);
    }
    if (call.record.managed_refusals > 0 && is_wrong) {
        fail({Verdict::runtime_error, describe_managed_limit(bench_.course.limits)}, recipe);
    }
    if (call.map_changed_late && is_wrong) {
        Fault fault{Verdict::wrong_answer,
                    "The map was still being written after coulomb returned."};
        fault.feedback.add(NoteKind::cause, "unfinished",
                           "All work on other host threads has to end before coulomb does.");
        fail(std::move(fault), recipe);
    }
}

void Trial::judge_cuda_errors(const CallRecord& record, const Case& recipe, bool is_wrong) {
    const std::string launch_error = text_of(record.launch_error);
    const std::string unchecked = text_of(record.unchecked_error);
    const LaunchShape& launch = record.failed_launch;
    // A launch of no blocks, as for an empty remainder, fails too, but loses nothing.
    const bool lost_work = launch.block_count() * launch.block_size() > 0;
    if (!launch_error.empty() && lost_work && (is_wrong || !unchecked.empty())) {
        Fault fault{Verdict::runtime_error, fmt::format("A launch failed with {}.", launch_error)};
        fault.feedback.add(NoteKind::cause, "failed_launch", explain_failed_launch(record));
        fail(std::move(fault), recipe);
    } else if (!launch_error.empty()) {
        outcome_.remarks.add(NoteKind::advice, "failed_launch",
                             fmt::format("In case {}, a launch failed with {}. {}", recipe.name,
                                         launch_error, explain_failed_launch(record)));
    } else if (!unchecked.empty() && is_wrong) {
        Fault fault{Verdict::runtime_error,
                    fmt::format("A CUDA call failed with {}, and nothing checked it.", unchecked)};
        if (record.failed_copies > 0) {
            fault.feedback.add(NoteKind::cause, "failed_copy",
                               "A cudaMemcpy failed. Look at its size and direction: atoms and "
                               "grid are on the device already.");
        }
        fail(std::move(fault), recipe);
    } else if (!unchecked.empty()) {
        outcome_.remarks.add(NoteKind::advice, "unchecked_error",
                             fmt::format("In case {}, a CUDA call failed with {}, and nothing "
                                         "checked it.",
                                         recipe.name, unchecked));
    }
}

std::optional<Call> Trial::ask(const std::shared_ptr<const Question>& question) {
    const Case& recipe = question->recipe;
    Call call = session_.call(question->problem, time_limit(recipe));
    was_refused_memory_ |= call.was_refused_memory;
    if (call.stop) {
        const std::optional<Finding>& words = call.stop->last_words;
        if (!words || words->code != "invalid_access") {
            judge_findings(call, recipe, false);
        }
        judge_stop(*call.stop, recipe);
        return std::nullopt;
    }
    const std::optional<Mismatch> mismatch = compare(call.map, question->expected, recipe.grid);
    const bool is_in_doubt = judge_findings(call, recipe, mismatch.has_value());
    judge_conduct(call, recipe, mismatch.has_value());
    judge_cuda_errors(call.record, recipe, mismatch.has_value());
    if (mismatch && !is_in_doubt) {
        wrong_maps_.push_back({question, call.map, *mismatch, std::move(previous_map_)});
    }
    previous_map_ = std::move(call.map);
    return outcome_.fault ? std::nullopt : std::optional(std::move(call));
}

void Trial::require_parallel_work() {
    const Case recipe = parallelism_case();
    const std::optional<Call> call = ask(bench_.oracle.question(recipe));
    if (!call || !is_faultless()) {
        return;
    }
    std::string reason;
    const LaunchShape& launch = call->record.largest_launch;
    if (call->record.parallel_launches > 0) {
        const std::shared_ptr<const Question> again = bench_.oracle.question(recipe, 1);
        const Call without =
            session_.call(again->problem, time_limit(recipe), {.skip_parallel_launches = true});
        was_stopped_ = without.stop.has_value();
        outcome_.is_inconclusive = without.was_refused_memory ||
                                   (was_stopped_ && without.stop->ending.limit == Limit::time);
        outcome_.outside_signal = was_stopped_ ? outside_signal_of(*without.stop) : 0;
        if (without.stop || compare(without.map, again->expected, recipe.grid)) {
            return;
        }
        reason = "they stay so when every launch of several blocks is left out";
    } else if (call->record.launches == 0) {
        reason = "no kernel was launched";
    } else {
        reason = fmt::format("the largest launch has {} of {}",
                             counted(static_cast<std::size_t>(launch.block_count()), "block"),
                             counted(static_cast<std::size_t>(launch.block_size()), "thread"));
    }
    fail({Verdict::not_parallel,
          fmt::format("The maps are right, but {}. The work has to be done on the GPU, by several "
                      "blocks of several threads.",
                      reason)},
         recipe);
}

/// Otherwise a card that has failed would cost this student, and the next, their points.
void Trial::require_sound_device() const {
    const std::shared_ptr<const Question> question = bench_.oracle.question(parallelism_case());
    Session session(bench_.platform, bench_.course.limits, yardstick_module(bench_.platform),
                    {&question->recipe, 1});
    call_reference(session, *question);
}

Outcome Trial::conclude() {
    constexpr std::size_t most_output_bytes = 2000;
    outcome_.remarks.program_output = session_.finish().output.substr(0, most_output_bytes);
    if (was_stopped_ && bench_.platform.target() == Target::gpu) {
        require_sound_device();
    }
    if (!outcome_.fault && !wrong_maps_.empty()) {
        outcome_.fault = diagnose_wrong_maps(
            std::move(wrong_maps_), module_.source_name, [&](const Question& question) {
                Session fresh(bench_.platform, bench_.course.limits, module_,
                              {&question.recipe, 1});
                Call call = fresh.call(question.problem, time_limit(question.recipe));
                return call.stop ? std::vector<float>() : std::move(call.map);
            });
    }
    if (!outcome_.fault) {
        outcome_.fault = std::move(doubt_);
    }
    outcome_.lacked_memory = was_refused_memory_ && outcome_.fault;
    return std::move(outcome_);
}

} // namespace espgrade
