// A case is the size of one call. A seed makes a problem of it.
#pragma once

#include "harness/task/number_format.hpp"
#include "harness/task/photograph.hpp"
#include "leaderboard/records/named_enum.hpp"
#include "reference/task_call.hpp"

#include <future>
#include <memory>
#include <string>
#include <vector>

namespace espgrade {

struct ElementType {
    std::string name;      ///< In C++.
    std::size_t bytes = 0; ///< Of one number, or of the whole structure.
    NumberFormat format = NumberFormat::structure;
    std::size_t lanes = 1; ///< How many numbers a vector type such as float4 has.

    [[nodiscard]] bool is_real() const { return format <= NumberFormat::bfloat16; }
    [[nodiscard]] bool is_structure() const { return format == NumberFormat::structure; }
    [[nodiscard]] std::size_t element_bytes() const { return bytes * lanes; }
};

/// Where a buffer lies on a GPU's tracks.
enum class BufferMemory : std::uint8_t { device, host };
template <> inline constexpr std::array enum_names<BufferMemory>{"device", "host"};

/// The name of the buffer that stands for the function's value. A structure does not fit where a
/// number is passed back, so it is stored in a true output in the host's memory.
constexpr const char* returned_name = "returned";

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

    BufferMemory memory = BufferMemory::device;

    [[nodiscard]] std::size_t elements() const;
    /// Each lane of a vector counts. Outputs are compared and indexed by their numbers.
    [[nodiscard]] std::size_t numbers() const { return elements() * type.lanes; }
    [[nodiscard]] std::size_t bytes() const { return numbers() * type.bytes; }
    [[nodiscard]] bool is_on_host() const { return memory == BufferMemory::host; }
    [[nodiscard]] bool is_return_value() const { return name == returned_name; }
    [[nodiscard]] bool is_output() const { return role >= BufferRole::output; }
    [[nodiscard]] bool has_input() const { return !is_output() || is_in_place(); }
    [[nodiscard]] bool is_in_place() const {
        return role == BufferRole::updated || role == BufferRole::replaceable;
    }
    /// A number has an interval, and a structure has a tolerance and its exact value.
    [[nodiscard]] std::size_t expected_bytes() const {
        return !is_output()
                   ? 0
                   : bytes() + (type.is_structure() ? elements() * sizeof(double) : bytes());
    }

    /// Where a number's element lies along each dimension, and the first number of such an element.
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
    /// The same file as pixels, if it is a photograph. It is decoded when it is first needed.
    std::shared_future<Photograph> photograph{};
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
