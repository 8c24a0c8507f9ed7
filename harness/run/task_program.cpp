#include "harness/run/task_program.hpp"

#include "harness/run/task_memory.hpp"
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/parallel.hpp"
#include "reference/interval.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr std::array step_functions{"make_inputs", "solve", "likely_cause"};

template <class Real> std::size_t first_without_interval(ByteView expected) {
    const std::span intervals(reinterpret_cast<const Interval<Real>*>(expected.data()),
                              expected.size() / sizeof(Interval<Real>));
    return std::ranges::find_if_not(intervals,
                                    [](Interval<Real> one) { return one.low <= one.high; }) -
           intervals.begin();
}

/// Refuses a problem in which a real output has no valid interval. No answer could be right there,
/// and a student must not get the blame.
void require_intervals(const Problem& problem) {
    for (std::size_t b = 0; b < problem.expected.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        if (!buffer.is_output() || buffer.type.kind != ElementKind::real) {
            continue;
        }
        const std::size_t index = buffer.type.bytes == sizeof(float)
                                      ? first_without_interval<float>(problem.expected[b])
                                      : first_without_interval<double>(problem.expected[b]);
        if (index < buffer.elements()) {
            throw TaskFailure(
                fmt::format("the task's solve leaves {}[{}] of case {} unset, or sets "
                            "it or its tolerance to NaN",
                            buffer.name, index, problem.test_case.name));
        }
    }
}

/// Expected values start filled with this byte, so that any that the task leaves unset show. Bytes
/// of 0xff make a NaN. Integers have no such value, so they get one that is seldom right.
std::byte unset_byte(const CaseBuffer& buffer) {
    return std::byte(buffer.type.kind == ElementKind::real ? 0xff : 0xa5);
}

bool is_integer_output(const CaseBuffer& buffer) {
    return buffer.is_output() && buffer.type.kind != ElementKind::real;
}

/// Looks only at integers of four bytes or more. Narrower ones equal unset_byte() by chance too
/// often.
bool has_integer_that_looks_unset(const Problem& problem) {
    for (std::size_t b = 0; b < problem.expected.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        if (is_integer_output(buffer) && buffer.type.bytes >= sizeof(int) &&
            !std::ranges::search_n(problem.expected[b], sizeof(int), unset_byte(buffer)).empty()) {
            return true;
        }
    }
    return false;
}

/// `again` was solved from the same inputs, but its expected values started as zeros. Any
/// difference thus shows an unset element.
void require_same_integers(const Problem& problem, const Problem& again) {
    for (std::size_t b = 0; b < problem.expected.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        if (!is_integer_output(buffer)) {
            continue;
        }
        const ByteView expected = problem.expected[b];
        const std::size_t index =
            (std::ranges::mismatch(expected, again.expected[b]).in1 - expected.begin()) /
            buffer.type.bytes;
        if (index < buffer.elements()) {
            throw TaskFailure(fmt::format(
                "the task's solve leaves {}[{}] of case {} unset, or gives it another value each "
                "time. task.cpp has to set every element, zeros too, without reading it first",
                buffer.name, index, problem.test_case.name));
        }
    }
}

std::string describe_end(const ExitStatus& end, Seconds limit) {
    if (end.limit == Limit::time) {
        return fmt::format("took longer than {:g} s", limit.count());
    }
    const char* signal = end.signal != 0 ? sigdescr_np(end.signal) : nullptr;
    const std::string_view output = trimmed(end.output).substr(0, 400);
    return fmt::format("{}{}{}",
                       signal != nullptr ? fmt::format("crashed ({})", signal)
                       : end.limit       ? "passed " + describe_limit(*end.limit, {})
                                         : "ended its process",
                       output.empty() ? "" : ", saying: ", output);
}

} // namespace

TaskProgram::Host TaskProgram::take_host() {
    if (const std::scoped_lock lock(mutex_); !idle_hosts_.empty()) {
        Host host = std::move(idle_hosts_.back());
        idle_hosts_.pop_back();
        return host;
    }
    const fs::path module = platform_.task_code();
    auto [ours, theirs] = socket_pair();
    Host host{std::make_unique<ScratchFolder>(platform_.runtime.work_folder()), std::move(ours)};
    Words command{platform_.runtime.file("task_host"), module};
    if (platform_.sandbox.protection() != Protection::none) {
        command.emplace_back("confined");
    }
    host.process = platform_.sandbox.start({.command = command,
                                            .role = Role::loader,
                                            .scratch = host.scratch->path(),
                                            .limits = {.memory_bytes = usable_memory()},
                                            .readable = {module},
                                            .descriptors = {theirs.get()}});
    return host;
}

TaskReply TaskProgram::run(TaskRequest request, const TaskMemory& memory, const Case& test_case) {

    const Seconds limit = test_case.is_small || request.step == TaskStep::find_cause
                              ? std::max(4 * limits_.small_case, Seconds(10))
                              : Seconds(600);
    Host host = take_host();
    send_with_descriptor(host.channel.get(), request, memory.descriptor());
    const bool has_answered = await_readable(host.channel, after(limit));
    const auto failure = [&](std::string_view what) {
        return TaskFailure(fmt::format("the task's {} {} on case {}",
                                       step_functions.at(static_cast<std::size_t>(request.step)),
                                       what, test_case.name));
    };
    TaskReply reply;
    if (!has_answered || !receive_with_descriptor(host.channel.get(), reply)) {
        throw failure(
            describe_end(host.process->finish(after(Seconds(has_answered ? 10 : 0))), limit));
    }
    if (reply.has_failed) {
        throw failure(fmt::format("failed ({})", text_of(reply.text)));
    }
    const std::scoped_lock lock(mutex_);
    idle_hosts_.push_back(std::move(host));
    return reply;
}

Problem TaskProgram::make_inputs(const Case& test_case, std::uint64_t seed) {
    TaskMemory memory(std::array{TaskMemory::Content{test_case, seed, false}});
    run({TaskStep::make_inputs}, memory, test_case);
    return memory.into_problem(test_case);
}

bool TaskProgram::needs_second_solve(const Problem& problem) {
    const Case& test_case = problem.test_case;
    if (test_case.is_small && std::ranges::any_of(test_case.buffers, is_integer_output)) {
        if (const std::scoped_lock lock(mutex_); solved_twice_.insert(test_case.name).second) {
            return true;
        }
    }
    return has_integer_that_looks_unset(problem);
}

Problem TaskProgram::make_problem(const Case& test_case, std::uint64_t seed, const Solver& solver) {
    TaskMemory memory(std::array{TaskMemory::Content{test_case, seed}});
    run({TaskStep::make_inputs}, memory, test_case);
    if (!solver) {
        for (std::size_t b = 0; b < test_case.buffers.size(); ++b) {
            std::ranges::fill(memory.expected(b), unset_byte(test_case.buffers[b]));
        }
        run({TaskStep::solve}, memory, test_case);
    }
    Problem problem = memory.into_problem(test_case);
    if (solver) {
        const Outputs expected = solver(problem);
        for (std::size_t b = 0; b < expected.size(); ++b) {
            std::ranges::copy(expected[b], memory.expected(b).begin());
        }
    } else if (needs_second_solve(problem)) {
        require_same_integers(problem, solve_at(problem, {}));
    }
    require_intervals(problem);
    return problem;
}

Problem TaskProgram::solve_at(const Problem& problem, std::span<const std::size_t> indices) {
    TaskMemory memory(std::array{TaskMemory::Content{
        .test_case = problem.test_case, .inputs = problem.inputs, .wanted = indices}});
    run({TaskStep::solve}, memory, problem.test_case);
    return memory.into_problem(problem.test_case);
}

std::optional<Note> TaskProgram::likely_cause(std::span<const Failure> failures) {
    std::vector<TaskMemory::Content> contents;
    for (const auto& [problem, outputs] : failures) {
        contents.push_back(
            {problem.test_case, 0, true, problem.inputs, problem.expected, &outputs});
    }
    const TaskReply reply = run({TaskStep::find_cause, static_cast<std::uint32_t>(contents.size())},
                                TaskMemory(contents), failures.front().problem.test_case);
    if (reply.code.front() == '\0') {
        return std::nullopt;
    }
    return Note{NoteKind::cause, text_of(reply.code), text_of(reply.text)};
}

} // namespace espgrade
