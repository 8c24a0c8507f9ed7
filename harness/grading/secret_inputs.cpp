#include "harness/grading/secret_inputs.hpp"

#include "harness/judge/failed_call.hpp"
#include "harness/judge/hangs.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Whether the program cannot have chosen any part of it after it saw the untimed cases' inputs.
bool is_safe_to_show(const Note& note, const Machine& machine) {
    constexpr std::array<std::string_view, 5> fixed_texts{"large_cases", "too_slow", "unranked",
                                                          "nvcc", "emulated"};
    // The emulator takes its hints from a small case, and a real device from the timed ones.
    return note.kind == NoteKind::speed ||
           (note.kind == NoteKind::hint && is_real_device(machine.target)) ||
           (note.kind == NoteKind::unchecked &&
            std::ranges::find(fixed_texts, note.code) != fixed_texts.end());
}

bool has_never_run(const Result& result) {
    return result.verdict == Verdict::missing ||
           (result.verdict == Verdict::compile_error && result.feedback.failing_case.empty() &&
            result.feedback.program_output.empty());
}

/// An endless loop would cost the whole time limit again, only to get the same fixed words.
bool says_only_time_limit(const Result& result) {
    return result.verdict == Verdict::time_limit && result.message.starts_with(time_limit_words) &&
           result.feedback.program_output.empty() &&
           std::ranges::all_of(result.feedback.notes, [&](const Note& note) {
               return (note.kind == NoteKind::fault && note.code == "repeat") ||
                      (note.kind == NoteKind::cause && note.code == hang_code) ||
                      is_safe_to_show(note, result.machine);
           });
}

std::string message_without_details(const Result& graded) {
    if (graded.verdict == Verdict::accepted) {
        return graded.message;
    }
    if (!judges_student(graded.verdict)) {
        return "Not judged: the grading machine could not run it. That costs no points, and its "
               "time of hand-in stands.";
    }
    const std::string& name = graded.feedback.failing_case;
    return fmt::format("The code fails {}with the course's secret inputs.",
                       name.empty() ? "" : "case " + name + " ");
}

Note difference_note(const Result& in_public) {
    if (in_public.verdict == Verdict::accepted) {
        return {NoteKind::cause, "secret_inputs_only",
                "With the public inputs the code is right, so the fault depends on the values or "
                "on chance. Look for lost precision, a race, or memory that is read before it is "
                "written. The secret inputs are of the same kinds and sizes."};
    }
    return {NoteKind::fault, "public_inputs",
            fmt::format(
                "The details here are from a run with the public inputs, whose verdict is {}: {}",
                words_for(in_public.verdict), in_public.message)};
}

} // namespace

bool needs_public_run(const Result& graded) {
    if (has_never_run(graded) || says_only_time_limit(graded) ||
        graded.verdict == Verdict::machine_error) {
        return false;
    }
    const Feedback& feedback = graded.feedback;
    return graded.verdict != Verdict::accepted || !feedback.program_output.empty() ||
           !feedback.compiler_log.empty() ||
           std::ranges::any_of(feedback.notes, [&](const Note& note) {
               return note.kind != NoteKind::flag && !is_safe_to_show(note, graded.machine);
           });
}

std::vector<Case> cases_for_public_run(const Result& graded, const Assignment& assignment) {
    const std::vector<Case> small = small_cases(assignment);
    const bool is_about_small_case =
        graded.verdict == Verdict::accepted ||
        std::ranges::count(small, graded.feedback.failing_case, &Case::name) > 0;
    // The emulator's hints come in place of the large cases, so it repeats the whole job.
    return is_about_small_case && is_real_device(graded.machine.target) ? small
                                                                        : std::vector<Case>();
}

Result without_secret_inputs(Result graded, const std::optional<Result>& in_public,
                             const Rubric& rubric) {
    // A program could spell out its inputs by choosing which cases to fail.
    for (CaseResult& row : graded.cases) {
        const bool earns_points = std::ranges::any_of(rubric.parts, [&](const Part& part) {
            return part.kind == PartKind::correct && std::ranges::count(part.cases, row.name) > 0;
        });
        if (graded.verdict != Verdict::accepted && row.name != graded.feedback.failing_case &&
            !earns_points) {
            row.verdict.reset();
        }
    }
    if (has_never_run(graded) || says_only_time_limit(graded)) {
        return graded;
    }
    graded.message = message_without_details(graded);
    const Feedback secret = std::exchange(graded.feedback, {});
    Feedback& shown = graded.feedback;
    if (in_public && in_public->verdict != Verdict::machine_error &&
        in_public->machine.setup.settings == graded.machine.setup.settings) {
        shown = in_public->feedback;
        std::erase_if(shown.notes,
                      [&](const Note& note) { return is_safe_to_show(note, graded.machine); });
        if (in_public->verdict != graded.verdict) {
            shown.notes.insert(shown.notes.begin(), difference_note(*in_public));
        } else if (graded.verdict != Verdict::accepted) {
            graded.message = in_public->message;
            graded.cases = rubric.goes_by_case(PartKind::correct) ? graded.cases : in_public->cases;
        }
    } else if (graded.verdict != Verdict::accepted && judges_student(graded.verdict)) {
        shown.add(NoteKind::unchecked, "public_inputs",
                  "The public inputs. `espgrade check` shows what happens with them.");
    }
    shown.failing_case = shown.failing_case.empty() ? secret.failing_case : shown.failing_case;
    for (const Note& note : secret.notes) {
        if (is_safe_to_show(note, graded.machine)) {
            shown.add(note);
        }
    }
    return graded;
}

} // namespace espgrade
