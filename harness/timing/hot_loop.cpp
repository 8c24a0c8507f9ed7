#include "harness/timing/hints.hpp"

#include "harness/support/text.hpp"

#include <algorithm>
#include <map>

namespace espgrade {
namespace {

std::string_view kernel_body(std::string_view ptx, std::string_view kernel) {
    const std::size_t start = ptx.find(".entry " + std::string(kernel));
    if (kernel.empty() || start == std::string_view::npos) {
        return "";
    }
    return ptx.substr(start, ptx.find("\n}", start) - start);
}

/// A place in a kernel, given by how many instructions, and how many roots or powers, come before
/// it.
struct CodePosition {
    std::ptrdiff_t instructions = 0;
    int roots = 0;
};

} // namespace

std::vector<std::string_view> hot_loop(std::string_view ptx, std::string_view kernel) {
    std::vector<std::string_view> instructions;
    std::map<std::string_view, CodePosition> labels;
    CodePosition here;
    CodePosition last_loop_end;
    CodePosition best_start;
    CodePosition best_end;
    for (const std::string_view raw_line : split(kernel_body(ptx, kernel), '\n')) {
        std::string_view line = trimmed(raw_line);
        if (line.ends_with(':')) {
            labels[line.substr(0, line.size() - 1)] = here;
        }
        if (line.starts_with('@')) {
            line = trimmed(line.substr(std::min(line.find_first_of(" \t"), line.size())));
        }
        if (!line.ends_with(';') || line.starts_with('.')) {
            continue;
        }
        line.remove_suffix(1);
        instructions.push_back(line);
        const std::string_view opcode = line.substr(0, line.find_first_of(" \t"));
        ++here.instructions;
        here.roots += contains(opcode, "sqrt.") || opcode.starts_with("ex2.") ? 1 : 0;

        const auto target = labels.find(trimmed(line.substr(opcode.size())));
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

} // namespace espgrade
