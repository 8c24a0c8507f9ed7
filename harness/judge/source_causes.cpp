#include "harness/judge/source_causes.hpp"

#include "harness/compile/token_editor.hpp"
#include "harness/compile/usual_mistakes.hpp"
#include "harness/judge/check.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

struct MacroDefinition {
    std::string name;
    std::string_view text; ///< The whole directive, as a view into the source.
};

/// Without those that an #ifndef of their own name guards, as they give way to another.
std::vector<MacroDefinition> macros_defined_in(std::string_view source) {
    std::vector<MacroDefinition> definitions;
    std::string guarded;
    for (const Token& token : tokenize(source, Directives::whole)) {
        const std::vector<Token> words = token.kind == TokenKind::directive
                                             ? tokenize(token.text, Directives::split)
                                             : std::vector<Token>();
        if (words.size() > 2 && words[1].text == "define" && words[2].text != guarded) {
            definitions.push_back({std::string(words[2].text), token.text});
        }
        guarded = words.size() > 2 && words[1].text == "ifndef" ? words[2].text : "";
    }
    return definitions;
}

std::set<std::string> macros_of(const Task& task) {
    std::set<std::string> names;
    for (const TaskParameter& parameter : task.parameters) {
        names.insert(parameter.macro);
    }
    for (const MacroDefinition& definition : macros_defined_in(task.file(task.header))) {
        names.insert(definition.name);
    }
    return names;
}

bool passes_case(const JudgeContext& context, const Sources& sources, const std::string& case_name,
                 UnsetLocals unset_locals = UnsetLocals::rubbish) {
    Assignment assignment = context.assignment;
    std::vector<Case> cases = all_cases(assignment);
    std::erase_if(cases, [&](const Case& test_case) { return test_case.name != case_name; });
    if (cases.empty() || !cases.front().is_small) {
        return false;
    }
    assignment.cases = {cases, {}};
    const Build build = context.platform.compile(assignment, sources, unset_locals);
    const auto* module = std::get_if<Module>(&build);
    return module != nullptr && !check(context, *module, cases).has_failed();
}

/// It is the cause if the failing case passes without those definitions, and else only advice.
std::optional<Note> redefined_macro(const JudgeContext& context, const Sources& sources,
                                    const std::string& failing_case) {
    const Task& task = *context.assignment.task;
    const std::set<std::string> given = macros_of(task);
    Sources without = sources;
    Words places;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string& text = sources[i].text;
        for (const auto& [name, directive] : macros_defined_in(text)) {
            if (given.contains(name) && fs::path(sources[i].name).filename() != task.header) {
                const auto start = directive.data() - text.data();
                places.push_back(
                    fmt::format("{} at {}:{}", name, sources[i].name,
                                1 + std::count(text.begin(), text.begin() + start, '\n')));
                without[i].text.replace(start, directive.size(), directive.size(), ' ');
            }
        }
    }
    if (places.empty()) {
        return std::nullopt;
    }
    const bool is_cause = passes_case(context, without, failing_case);
    return Note{is_cause ? NoteKind::cause : NoteKind::advice, "redefined_macro",
                fmt::format("Your #define of {} replaces the value that the task gives. {}",
                            join(places, " and of "),
                            is_cause ? fmt::format("Without that, case {} is right: remove it.",
                                                   failing_case)
                                     : "Remove it, or choose another name.")};
}

/// The compiler seldom warns of an array, so the emulator tries zeros in place of its rubbish.
std::optional<Note> unset_local(const JudgeContext& context, const Sources& sources,
                                const Module& module, const Feedback& feedback) {
    const Platform& platform = context.platform;
    const CaseSet& cases = context.assignment.cases;
    const BuildOrder order{platform, context.assignment, sources,
                           (cases.timed.empty() ? cases.checked : cases.timed).front().macros};
    if (const std::optional<std::string> text =
            uninitialised_variable(platform.backend->warnings(order, module))) {
        return Note{NoteKind::cause, uninitialised_code, *text};
    }
    // The trial costs a compilation, and says nothing of code that is right in a fresh process.
    const bool is_explained = std::ranges::any_of(feedback.notes, [](const Note& note) {
        const bool fits_rubbish = note.code == "not_finite" || note.code == "added_to_rubbish";
        return note.code == "right_alone" || (note.kind == NoteKind::cause && !fits_rubbish);
    });
    if (is_explained || platform.backend->is_timed() || !platform.host_compiler.can_fill_locals ||
        !passes_case(context, sources, feedback.failing_case, UnsetLocals::zeros)) {
        return std::nullopt;
    }
    return Note{NoteKind::cause, uninitialised_code,
                fmt::format("A local variable or array is read before it is set: case {} is right "
                            "if they all start as zeros. They start with whatever was left in "
                            "their place, so give each a value, as in `float sums[4] = {{}};`.",
                            feedback.failing_case)};
}

/// Whether a statement declares `name` as an array that is neither shared nor otherwise special.
bool declares_local_array(const TokenEditor& code, std::string_view name) {
    for (TokenEditor::Position at = 1; at < code.size(); ++at) {
        if (code[at] != name || code[at + 1] != "[") {
            continue;
        }
        TokenEditor::Position start = at;
        bool is_plain = true;
        for (; start > 0 && !is_one_of(code[start - 1], {";", "{", "}"}); --start) {
            is_plain &= !is_one_of(code[start - 1], {"__shared__", "__constant__", "__device__",
                                                     "return", "else", "("});
        }
        const bool starts_with_type = code.is_name(start) && code.is_name(start + 1);
        if (is_plain && starts_with_type && (code.is_name(at - 1) || code[at - 1] == ",")) {
            return true;
        }
    }
    return false;
}

/// The emulator knows only the line. If that line indexes one local array, this names it.
void name_local_array(const Sources& sources, std::string& message) {
    const auto place = search_lines(message, R"(^(.*):(\d{1,8}): invalid)");
    if (!place || !contains(message, local_array_words)) {
        return;
    }
    const auto file = std::ranges::find(sources, place->at(1), &SourceFile::name);
    if (file == sources.end()) {
        return;
    }
    const TokenEditor code(file->text);
    std::set<std::string_view> names;
    std::ptrdiff_t counted_to = 0;
    std::ptrdiff_t line = 1;
    for (TokenEditor::Position at = 0; at < code.size(); ++at) {
        const std::ptrdiff_t offset = code[at].data() - file->text.data();
        line += std::count(file->text.begin() + counted_to, file->text.begin() + offset, '\n');
        counted_to = offset;
        if (line == std::stol(place->at(2)) && code[at + 1] == "[" &&
            declares_local_array(code, code[at])) {
            names.insert(code[at]);
        }
    }
    if (names.size() == 1) {
        message = replace_all(message, local_array_words,
                              fmt::format("the local array {}", *names.begin()));
    }
}

} // namespace

void add_source_causes(const JudgeContext& context, const Sources& sources, const Module& module,
                       Fault& fault) {
    if (sources.empty() || module.python || !judges_student(fault.verdict) ||
        fault.verdict == Verdict::time_limit || fault.verdict == Verdict::not_parallel) {
        return;
    }
    name_local_array(sources, fault.message);
    std::optional<Note> note = redefined_macro(context, sources, fault.feedback.failing_case);
    if (note && note->kind == NoteKind::advice) {
        fault.feedback.add(*note);
        note.reset();
    }
    if (!note && fault.verdict == Verdict::wrong_answer) {
        note = unset_local(context, sources, module, fault.feedback);
    }
    if (note) {
        // It is surer than the guesses from the outputs, which would only mislead.
        std::erase_if(fault.feedback.notes, [](const Note& other) {
            return other.kind == NoteKind::cause &&
                   (other.text.starts_with("Likely") || other.code == "size_rule" ||
                    other.code == "varies");
        });
        fault.feedback.notes.insert(fault.feedback.notes.begin(), *note);
    }
}

} // namespace espgrade
