#include "harness/judge/outcome.hpp"

#include <fmt/core.h>

namespace espgrade {

std::string shell_word(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                       "0123456789._-";
    return word.find_first_not_of(plain) == std::string_view::npos
               ? std::string(word)
               : "'" + replace_all(std::string(word), "'", R"('\'')") + "'";
}

SanitizerPolicy policy_for(SanitizerTool tool, const Assignment& assignment, const Module& module) {
    return module.waivers.contains(std::string(name_of(tool))) ? SanitizerPolicy::advise
                                                               : assignment.sanitizer;
}

void merge_feedback(Feedback& feedback, const Feedback& more) {
    for (const Note& note : more.notes) {
        feedback.add(note);
    }
    for (const auto field :
         {&Feedback::failing_case, &Feedback::compiler_log, &Feedback::program_output}) {
        feedback.*field = (feedback.*field).empty() ? more.*field : feedback.*field;
    }
    feedback.slice = feedback.slice ? feedback.slice : more.slice;
}

std::string repeat_command(std::string_view source_name, std::string_view case_name) {
    return fmt::format("espgrade check {}{} --case={}", source_name.starts_with('-') ? "./" : "",
                       shell_word(source_name), shell_word(case_name));
}

void note_failing_case(Fault& fault, std::string_view source_name, const Case& test_case) {
    fault.feedback.failing_case = test_case.name;
    fault.feedback.add(NoteKind::fault, "case",
                       fmt::format("Case {} ({}).\nRepeat it: {}", test_case.name,
                                   test_case.description,
                                   repeat_command(source_name, test_case.name)));
}

} // namespace espgrade
