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

/// Calls `use` with a zero of the real type that has so many bytes.
template <class Use> auto with_real_type(std::size_t bytes, Use use) {
    return bytes == sizeof(float) ? use(0.0F) : use(0.0);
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
        for (std::size_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis]) {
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
    Problem outline{problem.test_case,    none,   none,
                    problem.rubbish_bits, memory, std::move(make_again)};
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
        const ByteView expected = problem.expected[b];
        if (buffer.type.kind != ElementKind::real || !buffer.is_output()) {
            outputs.emplace_back(expected.begin(), expected.end());
            continue;
        }
        with_real_type(buffer.type.bytes, [&]<class Real>(Real) {
            const std::span intervals(elements_of<Interval<Real>>(expected), buffer.elements());
            std::ranges::transform(
                intervals, reinterpret_cast<Real*>(outputs.emplace_back(buffer.bytes()).data()),
                [](Interval<Real> accepted) { return static_cast<Real>(accepted.middle()); });
        });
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
    if (type.kind == ElementKind::real) {
        return with_real_type(type.bytes, [&]<class Real>(Real) -> double {
            return elements_of<Real>(bytes)[index];
        });
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[index * type.bytes], type.bytes);
    const std::size_t unused = 64 - 8 * type.bytes;
    return type.kind == ElementKind::signed_integer
               ? static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused)
               : static_cast<double>(bits);
}

double OutputView::expected(std::size_t i) const {
    return buffer.type.kind != ElementKind::real
               ? value_at(expected_, buffer.type, i)
               : with_real_type(buffer.type.bytes, [&]<class Real>(Real) {
                     return elements_of<Interval<Real>>(expected_)[i].middle();
                 });
}

double OutputView::tolerance(std::size_t i) const {
    return buffer.type.kind != ElementKind::real
               ? 0
               : with_real_type(buffer.type.bytes, [&]<class Real>(Real) {
                     return elements_of<Interval<Real>>(expected_)[i].radius();
                 });
}

bool OutputView::are_right(std::size_t first, std::size_t end) const {
    const std::size_t bytes = buffer.type.bytes;
    if (buffer.type.kind != ElementKind::real) {
        return std::memcmp(&got_[first * bytes], &expected_[first * bytes],
                           (end - first) * bytes) == 0;
    }
    return with_real_type(bytes, [&]<class Real>(Real) {
        const auto* values = elements_of<Real>(got_);
        return std::equal(
            values + first, values + end, elements_of<Interval<Real>>(expected_) + first,
            [](Real value, Interval<Real> accepted) { return accepted.contains(value); });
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
    return std::nullopt;
}

} // namespace espgrade
