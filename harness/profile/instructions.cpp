#include "harness/profile/instructions.hpp"

#include "harness/run/worker_process.hpp"
#include "harness/support/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

namespace espgrade {
namespace {

/// Without its semicolon, and with single spaces.
std::string tidy_instruction(std::string_view line) {
    std::string text = replace_all(std::string(line.substr(0, line.rfind(';'))), "\t", " ");
    absl::RemoveExtraAsciiWhitespace(&text);
    return text;
}

/// The paths of one compiled file's `.file` lines, by their numbers.
std::map<std::string, std::string> ptx_files(std::string_view unit) {
    std::map<std::string, std::string> files;
    for (const std::string_view line : split(unit, '\n')) {
        if (trimmed(line).starts_with(".file")) {
            if (const auto groups = search_lines(line, R"re(\.file\s+(\d+)\s+"([^"]*)")re")) {
                files[groups->at(1)] = groups->at(2);
            }
        }
    }
    return files;
}

/// Reads ".loc 2 107 3, function_name $L__info_string0, inlined_at 1 15 13".
Place place_of_directive(const Module& module, std::string_view line,
                         std::map<std::string, std::string>& files) {
    const Words words = split_words(tidy_instruction(line));
    for (std::size_t i = 0; i + 2 < words.size(); ++i) {
        if (words[i] == ".loc" || words[i] == "inlined_at") {
            if (Place place =
                    place_named(student_place(module, files[words[i + 1]], words[i + 2]))) {
                return place;
            }
        }
    }
    return {};
}

/// Reads `//## File "a.h", line 107 inlined at "kernel.cu", line 15`.
Place place_of_comment(const Module& module, std::string_view line) {
    const std::vector<std::string_view> pieces = split(line, '"');
    for (std::size_t i = 1; i + 1 < pieces.size(); i += 2) {
        const Words after = split_words(pieces[i + 1]);
        if (Place place = after.size() < 3
                              ? Place()
                              : place_named(student_place(module, pieces[i], after[2]))) {
            return place;
        }
    }
    return {};
}

/// A place in a kernel, given by how many instructions, and how many roots or powers, come before
/// it.
struct CodePosition {
    std::ptrdiff_t instructions = 0;
    int roots = 0;
};

} // namespace

Place place_named(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    int line = 0;
    if (colon == std::string_view::npos ||
        !absl::SimpleAtoi(std::string(text.substr(colon + 1)), &line) || line < 1) {
        return {};
    }
    return {std::string(text.substr(0, colon)), line};
}

std::string_view Instruction::operation() const {
    return std::string_view(text).substr(text.starts_with('@') ? text.find(' ') + 1 : 0);
}

Instructions ptx_of(const Module& module, std::string_view kernel) {
    const std::string_view ptx = module.ptx;
    const std::size_t start = ptx.find(".entry " + std::string(kernel));
    if (kernel.empty() || start == std::string_view::npos) {
        return {};
    }
    // Each source file has PTX of its own, which starts with its version and numbers its files
    // anew.
    const std::string_view from_unit = ptx.substr(std::min(ptx.rfind("\n.version", start), start));
    std::map<std::string, std::string> files =
        ptx_files(from_unit.substr(0, from_unit.find("\n.version", 1)));

    Instructions instructions;
    Place place;
    for (const std::string_view raw_line :
         split(ptx.substr(start, ptx.find("\n}", start) - start), '\n')) {
        const std::string_view line = trimmed(raw_line.substr(0, raw_line.find("//")));
        if (line.starts_with(".loc") && !line.starts_with(".local")) {
            // The compiler gives line 0 to code that it has merged or moved.
            const Place named = place_of_directive(module, line, files);
            place = named || search_lines(line, R"(^\.loc\s+\d+ 0 )") ? named : place;
        } else if (!line.starts_with('.') && (line.ends_with(';') || line.ends_with(':')) &&
                   line != ");") {
            instructions.push_back({tidy_instruction(line), place});
        } else if (line.starts_with("__internal_")) {
            // A call is spread over several lines, and this one names a routine of the library.
            instructions.push_back({"call " + std::string(line.substr(0, line.find(','))), place});
        }
    }
    return instructions;
}

Instructions hot_loop(const Instructions& ptx) {
    Instructions instructions;
    std::map<std::string, CodePosition> labels;
    CodePosition here;
    CodePosition last_loop_end;
    CodePosition best_start;
    CodePosition best_end;
    for (const Instruction& instruction : ptx) {
        if (instruction.is_label()) {
            labels[instruction.text] = here;
            continue;
        }
        instructions.push_back(instruction);
        const std::string_view opcode = instruction.opcode();
        ++here.instructions;
        here.roots += contains(opcode, "sqrt.") || opcode.starts_with("ex2.") ? 1 : 0;

        const auto target =
            labels.find(std::string(trimmed(instruction.operation().substr(opcode.size()))) + ':');
        if (!opcode.starts_with("bra") || target == labels.end() ||
            target->second.roots == here.roots) {
            continue;
        }
        const CodePosition start = target->second;
        if (start.instructions >= last_loop_end.instructions &&
            here.roots - start.roots > best_end.roots - best_start.roots) {
            best_start = start;
            best_end = here;
        }
        last_loop_end = here;
    }
    if (best_end.roots == 0) {
        return instructions;
    }
    return {instructions.begin() + best_start.instructions,
            instructions.begin() + best_end.instructions};
}

std::map<std::string, Instructions> read_machine_code(const Module& module,
                                                      std::string_view listing) {
    std::map<std::string, Instructions> kernels;
    Instructions* code = nullptr;
    Place place;
    // Inlined code has a comment for each level, and the innermost comes first.
    bool has_new_place = false;
    for (const std::string_view raw_line : split(listing, '\n')) {
        const std::string_view line = trimmed(raw_line);
        if (line.starts_with(".text.") && line.ends_with(':')) {
            code = &kernels[std::string(line.substr(6, line.size() - 7))];
            place = {};
        } else if (code == nullptr) {
            continue;
        } else if (line.starts_with("//## File") && !has_new_place) {
            const Place named = place_of_comment(module, line);
            has_new_place = static_cast<bool>(named);
            place = named ? named : place;
        } else if (line.starts_with('$') && line.ends_with(':')) {
            // A routine of the library follows the kernel, and belongs to the line that calls it.
            const auto caller = std::ranges::find_if(*code, [&](const Instruction& earlier) {
                return contains(earlier.text, line.substr(0, line.size() - 1));
            });
            place = caller != code->end() ? caller->place : place;
        } else if (line.starts_with("/*") && contains(line, "*/") && line.ends_with(';')) {
            code->push_back({tidy_instruction(line.substr(line.find("*/") + 2)), place});
            has_new_place = false;
        }
    }
    return kernels;
}

} // namespace espgrade
