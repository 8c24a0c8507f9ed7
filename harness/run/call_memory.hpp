// The buffers of one call in the host's memory. Between them lie guard bands: memory filled with a
// known word, so that a write outside a buffer shows.
#pragma once

#include "harness/run/worker/protocol.hpp"
#include "harness/task/problem.hpp"

namespace espgrade {

/// Places a case's buffers and guard bands. The function's return value gets no place.
Layout layout_of(const Case& test_case);
/// The same, with the words that fill the problem's outputs before the call.
Layout layout_of(const Problem& problem);

class CallMemory {
public:
    CallMemory(std::span<std::byte> memory, const Problem& problem)
        : memory_(memory), problem_(problem), layout_(layout_of(problem)) {}

    /// The layout, with the words that fill the outputs.
    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// Fills the guard bands and the outputs.
    void blank() const;
    void write_inputs() const;
    [[nodiscard]] std::span<std::byte> buffer(std::size_t index) const;
    /// Copies the outputs. `returned` has the bytes of the function's return value.
    [[nodiscard]] Outputs outputs(std::uint64_t returned) const;

    /// Where the call wrote outside its buffers, in words: "1 float past the end of grid".
    [[nodiscard]] std::optional<std::string> stray_write() const;
    /// The first element that the call has changed in an input that must stay as it is.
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

/// Adds the function's return value to the outputs, if it returns one.
void set_returned(const Case& test_case, std::uint64_t returned, Outputs& outputs);

} // namespace espgrade
