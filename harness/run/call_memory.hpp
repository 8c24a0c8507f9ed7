// A call's buffers and guard bands in the host's memory, as a Layout places them.
#pragma once

#include "harness/run/worker/protocol.hpp"
#include "harness/task/problem.hpp"

namespace espgrade {

/// The returned value is no part of it.
Layout layout_of(const Case& test_case);
/// The same, with the words that fill the problem's outputs before the call.
Layout layout_of(const Problem& problem);

class CallMemory {
public:
    CallMemory(std::span<std::byte> memory, const Problem& problem)
        : memory_(memory), problem_(problem), layout_(layout_of(problem)) {}

    /// With the words that fill the outputs.
    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// Fills the guard bands and the outputs.
    void blank() const;
    void write_inputs() const;
    [[nodiscard]] std::span<std::byte> buffer(std::size_t index) const;
    /// `returned` has the bytes of the function's value.
    [[nodiscard]] Outputs outputs(std::uint64_t returned) const;

    /// Where the call wrote outside its buffers, in words: "1 float past the end of grid".
    [[nodiscard]] std::optional<std::string> stray_write() const;
    /// The first element of an input that is no longer as it was.
    struct ChangedInput {
        std::string buffer;
        std::size_t index;
    };
    [[nodiscard]] std::optional<ChangedInput> changed_input() const;

private:
    std::span<std::byte> memory_;
    const Problem& problem_;
    Layout layout_;
};

/// Puts the function's value among the outputs, if the case has one.
void set_returned(const Case& test_case, std::uint64_t returned, Outputs& outputs);

} // namespace espgrade
