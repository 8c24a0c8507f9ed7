#include "harness/task/problem.hpp"

#include "reference/interval.hpp"

#include <algorithm>
#include <cstring>
#include <future>

namespace espgrade {
namespace {

template <class Value> const Value* elements_of(ByteView bytes) {
    return reinterpret_cast<const Value*>(bytes.data());
}

/// Calls `use` with the intervals that `expected` holds.
template <class Use> auto with_intervals(const ElementType& type, ByteView expected, Use use) {
    return with_number_type(type.format, [&]<class Number>(Number) {
        return use(std::span(elements_of<Interval<Number>>(expected),
                             expected.size() / sizeof(Interval<Number>)));
    });
}

/// The device stands idle while a timed call is checked, so a large output is shared among threads.
bool is_all_right(const OutputView& output) {
    constexpr std::size_t elements_worth_a_thread = 400'000;
    constexpr std::size_t most_threads = 8;
    const std::size_t parts =
        std::clamp<std::size_t>(output.size() / elements_worth_a_thread, 1, most_threads);
    const auto part_is_right = [&](std::size_t part) {
        return output.are_right(output.size() * part / parts, output.size() * (part + 1) / parts);
    };
    std::vector<std::future<bool>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(std::async(std::launch::async, part_is_right, part));
    }
    return part_is_right(0) && std::ranges::all_of(others, &std::future<bool>::get);
}

Mismatch mismatch_in(const OutputView& output, std::size_t buffer) {
    const std::vector<std::size_t>& shape = output.buffer.shape;
    Mismatch mismatch{
        .buffer = buffer, .first = shape, .last = std::vector<std::size_t>(shape.size())};
    double worst_ratio = -1;
    for (std::size_t i = 0; i < output.size(); ++i) {
        if (output.is_right(i)) {
            continue;
        }
        ++mismatch.wrong_elements;
        for (std::size_t axis = shape.size(), rest = i / output.buffer.type.lanes; axis-- > 0;
             rest /= shape[axis]) {
            mismatch.first[axis] = std::min(mismatch.first[axis], rest % shape[axis]);
            mismatch.last[axis] = std::max(mismatch.last[axis], rest % shape[axis]);
        }
        if (const double ratio = output.error_ratio(i); ratio > worst_ratio) {
            worst_ratio = ratio;
            mismatch.worst_index = i;
        }
    }
    return mismatch;
}

} // namespace

std::uint32_t Problem::blank_word(std::size_t buffer) const {
    // Both are some thousands: not so large that an answer added to them is lost. No byte is zero.
    constexpr std::uint32_t as_float = 0x45010101;
    constexpr std::uint32_t as_double = 0x40a10101;
    const CaseBuffer& own = test_case.buffers[buffer];
    return own.role != BufferRole::output     ? 0
           : own.type.bytes == sizeof(double) ? as_double | (rubbish_bits & 0x0fffff)
                                              : as_float | (rubbish_bits & 0x7fffff);
}

SharedProblem without_data(const Problem& problem, std::function<SharedProblem()> make_again) {
    const bool returns_value = problem.test_case.buffers.back().role == BufferRole::returned;
    const ByteView returned = returns_value ? problem.expected.back() : ByteView();
    const auto memory = std::make_shared<std::vector<std::byte>>(returned.begin(), returned.end());
    const std::vector<ByteView> none(problem.inputs.size());
    Problem outline{problem.test_case,     none,         none, problem.rubbish_bits, memory,
                    std::move(make_again), problem.check};
    outline.expected.back() = *memory;
    return std::make_shared<const Problem>(std::move(outline));
}

SharedProblem with_data(const SharedProblem& problem) {
    return problem->make_again ? problem->make_again() : problem;
}

Outputs right_outputs(const Problem& problem) {
    Outputs outputs;
    for (std::size_t b = 0; b < problem.expected.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        std::byte* const start =
            outputs.emplace_back(buffer.is_output() ? buffer.bytes() : 0).data();
        if (!buffer.type.is_structure()) {
            with_intervals(buffer.type, problem.expected[b],
                           [&]<class Number>(std::span<const Interval<Number>> intervals) {
                               std::ranges::transform(intervals, reinterpret_cast<Number*>(start),
                                                      &Interval<Number>::central_value);
                           });
        }
    }
    return outputs;
}

Outputs initial_outputs(const Problem& problem) {
    Outputs outputs(problem.inputs.size());
    for (std::size_t b = 0; b < outputs.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        if (buffer.is_in_place()) {
            outputs[b].assign(problem.inputs[b].begin(), problem.inputs[b].end());
        } else if (buffer.is_output()) {
            const std::vector<std::uint32_t> words(buffer.bytes() / 4 + 1, problem.blank_word(b));
            const ByteView blank = std::as_bytes(std::span(words)).first(buffer.bytes());
            outputs[b].assign(blank.begin(), blank.end());
        }
    }
    return outputs;
}

double value_at(ByteView bytes, const ElementType& type, std::size_t index) {
    return type.is_structure() ? 0 : with_number_type(type.format, [&]<class Number>(Number) {
        return static_cast<double>(elements_of<Number>(bytes)[index]);
    });
}

bool OutputView::is_free(std::size_t i) const {
    return expected_.empty() ||
           with_intervals(buffer.type, expected_, [&](auto all) { return all[i].is_anything(); });
}

std::optional<std::size_t> OutputView::first_unset() const {
    return with_intervals(buffer.type, expected_, [](auto all) {
        const auto unset =
            std::ranges::find_if_not(all, [](auto one) { return one.low <= one.high; });
        return unset != all.end() ? std::optional<std::size_t>(unset - all.begin()) : std::nullopt;
    });
}

double OutputView::expected(std::size_t i) const {
    return is_free(i)
               ? 0
               : with_intervals(buffer.type, expected_, [&](auto all) { return all[i].middle(); });
}

double OutputView::tolerance(std::size_t i) const {
    return is_free(i)
               ? INFINITY
               : with_intervals(buffer.type, expected_, [&](auto all) { return all[i].radius(); });
}

bool OutputView::are_right(std::size_t first, std::size_t end) const {
    return expected_.empty() ||
           with_intervals(buffer.type, expected_,
                          [&]<class Number>(std::span<const Interval<Number>> all) {
                              const auto* values = elements_of<Number>(got_);
                              return std::equal(values + first, values + end, all.data() + first,
                                                [](Number value, Interval<Number> accepted) {
                                                    return accepted.contains(value);
                                                });
                          });
}

double OutputView::error_ratio(std::size_t i) const {
    const double error = std::abs(got(i) - expected(i));
    const double allowed = tolerance(i);
    if (allowed > 0 && std::isfinite(error)) {
        return error / allowed;
    }
    return is_right(i) ? 0 : std::isnan(error) ? INFINITY : 1 + error;
}

std::optional<Mismatch> compare(const Problem& problem, const Outputs& outputs) {
    for (std::size_t b = 0; b < problem.test_case.buffers.size(); ++b) {
        if (const OutputView output(problem, outputs, b);
            output.buffer.is_output() && !is_all_right(output)) {
            return mismatch_in(output, b);
        }
    }
    if (std::string objection = problem.check ? problem.check(problem, outputs) : "";
        !objection.empty()) {
        return Mismatch{.objection = std::move(objection)};
    }
    return std::nullopt;
}

} // namespace espgrade
