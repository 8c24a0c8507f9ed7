// A kernel's PTX and machine code, with the student's line for each instruction.
#pragma once

#include "harness/compile/module.hpp"

#include <map>
#include <span>

namespace espgrade {

/// A line of the student's code.
struct Place {
    std::string file{};
    int line = 0; ///< 0 if the place is not known.

    auto operator<=>(const Place&) const = default;
    explicit operator bool() const { return line > 0; }
};

/// From "kernel.cu:12", as student_place() and source_line() give it.
Place place_named(std::string_view text);

struct Instruction {
    std::string text; ///< Or a label of PTX, which ends in a colon.
    /// Code that comes from a library's header has the line that calls the library.
    Place place{};

    [[nodiscard]] bool is_label() const { return text.ends_with(':'); }
    /// Without the predicate that may come first.
    [[nodiscard]] std::string_view operation() const;
    [[nodiscard]] std::string_view opcode() const {
        return operation().substr(0, operation().find(' '));
    }
};

using Instructions = std::vector<Instruction>;

/// The PTX of the kernel whose mangled name starts with `kernel`. Empty if there is none.
Instructions ptx_of(const Module& module, std::string_view kernel);

/// Returns the instructions of the innermost loop with the most square roots and powers, or of the
/// whole kernel if no loop has any.
Instructions hot_loop(const Instructions& ptx);

/// Reads what `nvdisasm -c -gi` prints, and returns the code by the kernels' mangled names.
std::map<std::string, Instructions> read_machine_code(const Module& module,
                                                      std::string_view listing);

/// An instruction's index follows from its address.
constexpr std::uint64_t machine_instruction_bytes = 16;

} // namespace espgrade
