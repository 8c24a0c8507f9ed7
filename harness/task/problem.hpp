// One call's inputs, what is accepted as its outputs, and the comparison with what it gave.
#pragma once

#include "harness/task/case.hpp"

#include <functional>
#include <optional>
#include <span>

namespace espgrade {

using ByteView = std::span<const std::byte>;

/// What a call has left in each output, by the index of its buffer.
using Outputs = std::vector<std::vector<std::byte>>;

/// The lists have an entry for each of the case's buffers, which is empty where it does not apply.
struct Problem {
    Case test_case;
    std::vector<ByteView> inputs;
    std::vector<ByteView> expected{}; ///< All are empty if the task has no `solve`.
    std::uint64_t rubbish_bits = 0;
    std::shared_ptr<const void> memory{}; ///< Keeps the views alive.
    /// Set only in a problem from without_data().
    std::function<std::shared_ptr<const Problem>()> make_again{};
    /// Set if the task judges in code. It returns a sentence about what is wrong, or an empty text.
    /// It throws a TaskFailure if the task's code fails.
    std::function<std::string(const Problem&, const Outputs&)> check{};

    /// What fills a buffer that has no input: zero, or rubbish that differs between problems.
    [[nodiscard]] std::uint32_t blank_word(std::size_t buffer) const;
};

using SharedProblem = std::shared_ptr<const Problem>;

/// A copy that has nothing large, but only the expected return value. The problems of short calls
/// fill gigabytes, and the harness needs their data again only to explain a wrong answer.
SharedProblem without_data(const Problem& problem, std::function<SharedProblem()> make_again);
/// The problem itself, unless it is from without_data().
SharedProblem with_data(const SharedProblem& problem);

/// The middle of what is accepted.
Outputs right_outputs(const Problem& problem);
/// What the outputs hold before the call.
Outputs initial_outputs(const Problem& problem);

/// One number of a buffer. A structure gives 0.
double value_at(ByteView bytes, const ElementType& type, std::size_t index);

/// One output beside what is expected of it. The indices are those of its numbers.
class OutputView {
public:
    OutputView(const Problem& problem, const Outputs& outputs, std::size_t index)
        : buffer(problem.test_case.buffers[index]), got_(outputs[index]),
          expected_(buffer.type.is_structure() ? ByteView() : problem.expected[index]) {}

    [[nodiscard]] std::size_t size() const { return got_.size() / buffer.type.bytes; }
    [[nodiscard]] double got(std::size_t i) const { return value_at(got_, buffer.type, i); }
    /// Whether any value passes here. That number is then expected to be 0, give or take infinity.
    [[nodiscard]] bool is_free(std::size_t i) const;
    /// The first number that has no valid interval, which no answer could be right at.
    [[nodiscard]] std::optional<std::size_t> first_unset() const;
    [[nodiscard]] double expected(std::size_t i) const;
    [[nodiscard]] double tolerance(std::size_t i) const;
    [[nodiscard]] bool is_right(std::size_t i) const { return are_right(i, i + 1); }
    [[nodiscard]] bool are_right(std::size_t first, std::size_t end) const;
    /// The error as a multiple of what is allowed. If the tolerance is zero, returns 1 plus the
    /// error.
    [[nodiscard]] double error_ratio(std::size_t i) const;

    const CaseBuffer& buffer;

private:
    ByteView got_;
    ByteView expected_;
};

/// Of the first output that is wrong.
struct Mismatch {
    std::size_t buffer = 0;
    std::size_t wrong_elements = 0;
    std::size_t worst_index = 0;
    /// The corners of the box that holds all wrong elements.
    std::vector<std::size_t> first{};
    std::vector<std::size_t> last{};
    /// What the task's code has to say, if it has found the fault. The other fields are then unset.
    std::string objection{};
};

/// Checks every element, and then asks the task's code. Empty when all is right.
std::optional<Mismatch> compare(const Problem& problem, const Outputs& outputs);

} // namespace espgrade
