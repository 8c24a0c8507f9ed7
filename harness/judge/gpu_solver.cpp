#include "harness/judge/gpu_solver.hpp"

#include "reference/random.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

constexpr std::size_t sampled_elements = 1024;

/// The buffers as expected.cu gets them: each one's input, and then its expected values.
Case as_solved_on_gpu(Case test_case) {
    for (const CaseBuffer& buffer : std::exchange(test_case.buffers, {})) {
        if (buffer.has_input()) {
            test_case.buffers.push_back(
                {buffer.name, buffer.type, BufferRole::scratch, buffer.shape});
        }
        if (buffer.is_output()) {
            test_case.buffers.push_back(
                {buffer.name, {"byte", 1}, BufferRole::zeroed, {buffer.expected_bytes()}});
        }
    }
    return test_case;
}

const CaseBuffer& first_output(const Case& test_case) {
    return *std::ranges::find_if(test_case.buffers, &CaseBuffer::is_output);
}

std::vector<std::size_t> indices_to_sample(const CaseBuffer& output, std::uint64_t seed) {
    std::vector<std::size_t> indices;
    for (std::size_t corner = 0; corner < std::size_t{1} << output.shape.size(); ++corner) {
        std::vector<std::size_t> place(output.shape.size());
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            place[axis] = (corner >> axis) % 2 * (output.shape[axis] - 1);
        }
        indices.push_back(output.index_of(place) / output.type.lanes);
    }
    for (Random random(seed); indices.size() < sampled_elements;) {
        indices.push_back(random.below(output.elements()));
    }
    // Threads of the task must not get one element each at once.
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    return indices;
}

bool agree_at(const OutputView& one, const OutputView& other, std::size_t i) {
    constexpr double share_of_tolerance = 0.05;
    const ElementType& type = one.buffer.type;
    // Rounding may move an end of the interval to the next value of the type.
    const double step = !type.is_real()                         ? 0
                        : type.format == NumberFormat::bfloat16 ? 0x1p-7
                        : type.format == NumberFormat::float16  ? 0x1p-10
                        : type.bytes == sizeof(float)           ? 0x1p-23
                                                                : 0x1p-52;
    if (one.expected(i) == other.expected(i) && one.tolerance(i) == other.tolerance(i)) {
        return true; // Also where either is infinite.
    }
    if (one.is_free(i) || other.is_free(i)) {
        return false;
    }
    return std::abs(one.expected(i) - other.expected(i)) +
               std::abs(one.tolerance(i) - other.tolerance(i)) <=
           std::max(share_of_tolerance * one.tolerance(i), step * std::abs(one.expected(i)));
}

/// expected.cl stores each integer once, and that is both ends of its interval.
std::vector<std::byte> as_intervals(const std::vector<std::byte>& values,
                                    std::size_t number_bytes) {
    std::vector<std::byte> intervals(values.size());
    for (std::size_t at = 0; at < values.size() / 2; at += number_bytes) {
        std::memcpy(&intervals[2 * at], &values[at], number_bytes);
        std::memcpy(&intervals[2 * at + number_bytes], &values[at], number_bytes);
    }
    return intervals;
}

} // namespace

GpuSolver::GpuSolver(const Platform& platform, const Limits& limits, std::span<const Case> cases,
                     std::optional<Module> module)
    : platform_(platform), limits_(limits), module_(std::move(module)) {
    std::ranges::transform(cases, std::back_inserter(cases_), as_solved_on_gpu);
}

Outputs GpuSolver::solve(const Problem& problem) {
    const std::vector<CaseBuffer>& buffers = problem.test_case.buffers;
    Problem on_gpu{as_solved_on_gpu(problem.test_case), {}};
    std::map<std::size_t, std::size_t> places_of_outputs;
    for (std::size_t b = 0; b < buffers.size(); ++b) {
        if (buffers[b].has_input()) {
            on_gpu.inputs.push_back(problem.inputs[b]);
        }
        if (buffers[b].is_output()) {
            places_of_outputs[b] = on_gpu.inputs.size();
            on_gpu.inputs.emplace_back();
        }
    }
    const std::scoped_lock lock(mutex_);
    if (!worker_) {
        worker_.emplace(
            platform_, limits_,
            module_ ? *module_ : platform_.reference(platform_.backend->exact_reference), cases_);
    }
    try {
        Call call = call_reference(*worker_, on_gpu, false);
        Outputs expected(buffers.size());
        for (const auto& [buffer, place] : places_of_outputs) {
            const ElementType& type = buffers[buffer].type;
            expected[buffer] = platform_.opencl && !type.is_real()
                                   ? as_intervals(call.outputs[place], type.bytes)
                                   : std::move(call.outputs[place]);
        }
        return expected;
    } catch (const MachineError&) {
        worker_.reset();
        throw;
    }
}

bool can_be_sampled(const Case& test_case) {
    return first_output(test_case).elements() > 4 * sampled_elements;
}

std::optional<std::string> cross_check(TaskProgram& program, const Problem& problem,
                                       std::uint64_t seed) {
    const std::vector<CaseBuffer>& buffers = problem.test_case.buffers;
    const CaseBuffer& sampled = first_output(problem.test_case);
    const std::vector<std::size_t> indices = indices_to_sample(sampled, seed);
    const Problem on_cpu = program.solve_at(problem, indices);
    const Outputs none(buffers.size());
    for (std::size_t b = 0; b < buffers.size(); ++b) {
        const bool is_sampled = &buffers[b] == &sampled;
        const std::size_t count = is_sampled               ? indices.size()
                                  : buffers[b].is_output() ? buffers[b].elements()
                                                           : 0;
        const std::size_t lanes = buffers[b].type.lanes;
        for (std::size_t k = 0; k < count * lanes; ++k) {
            if (const std::size_t i = is_sampled ? indices[k / lanes] : k / lanes;
                !agree_at({on_cpu, none, b}, {problem, none, b}, i * lanes + k % lanes)) {
                return fmt::format("{}[{}]", buffers[b].name, i);
            }
        }
    }
    return std::nullopt;
}

} // namespace espgrade
