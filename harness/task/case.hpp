// A case is the size of one call. A seed makes a problem of it.
#pragma once

#include "leaderboard/records/named_enum.hpp"
#include "reference/task_call.hpp"

#include <memory>
#include <string>
#include <vector>

namespace espgrade {

enum class ElementKind : std::uint8_t { real, signed_integer, unsigned_integer, structure };

struct ElementType {
    std::string name; ///< In C++.
    std::size_t bytes = 0;
    ElementKind kind = ElementKind::structure;
};

enum class BufferRole : std::uint8_t {
    input,       ///< It has to stay as it is.
    scratch,     ///< An input that may be overwritten.
    output,      ///< It holds rubbish on entry.
    zeroed,      ///< An output that is zero on entry.
    updated,     ///< An input that becomes an output.
    replaceable, ///< The same, but the function may put a buffer of its own in its place.
    returned,    ///< The function's value, which is treated as a last buffer of one element.
};
/// A task cannot name the last.
template <>
inline constexpr std::array enum_names<BufferRole>{"input",  "scratch", "output",
                                                   "zeroed", "updated", "replaceable"};

/// One buffer of a call.
struct CaseBuffer {
    std::string name;
    ElementType type;
    BufferRole role = BufferRole::input;
    std::vector<std::size_t> shape{}; ///< The last dimension is the one that lies side by side.

    [[nodiscard]] std::size_t elements() const;
    [[nodiscard]] std::size_t bytes() const { return elements() * type.bytes; }
    [[nodiscard]] bool is_output() const { return role >= BufferRole::output; }
    [[nodiscard]] bool has_input() const { return !is_output() || is_in_place(); }
    [[nodiscard]] bool is_in_place() const {
        return role == BufferRole::updated || role == BufferRole::replaceable;
    }
    /// A real number's expected value is an interval.
    [[nodiscard]] std::size_t expected_bytes() const {
        return !is_output() ? 0 : type.kind == ElementKind::real ? 2 * bytes() : bytes();
    }
    /// An element's index along each dimension, and the reverse.
    [[nodiscard]] std::vector<std::size_t> place_of(std::size_t index) const;
    [[nodiscard]] std::size_t index_of(const std::vector<std::size_t>& place) const;
};

/// The case on which the CUDA track's rule is checked, that several blocks do the work.
constexpr const char* parallelism_case_name = "parallelism";

struct Case {
    std::string name;
    std::string description; ///< "n = 1000"
    Numbers numbers{};
    std::vector<CaseBuffer> buffers{};
    double work = 0;
    /// The #define lines that precede the student's file. Other lines need another build.
    std::string macros{};
    /// What the task's generator gets to read; null for most cases.
    std::shared_ptr<const std::string> file{};
    /// Any correct code, however slow, can be expected to finish it, also emulated.
    bool is_small = false;
    bool is_sanitized = false;
    bool is_added = false; ///< By espgrade; see added_cases.hpp.

    /// The bytes that a call has to move at least.
    [[nodiscard]] double traffic() const { return numbers.back(); }
    [[nodiscard]] std::size_t output_elements() const;
    /// Of the inputs and the expected values of one problem.
    [[nodiscard]] std::size_t stored_bytes() const;
};

struct CaseSet {
    std::vector<Case> checked;
    std::vector<Case> timed;
    /// They are no part of the settings' digest, so results from before them keep counting.
    std::vector<Case> added{};

    [[nodiscard]] bool is_timed(const Case& test_case) const;
};

} // namespace espgrade
