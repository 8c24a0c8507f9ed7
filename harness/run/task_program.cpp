#include "harness/run/task_program.hpp"

#include "harness/run/task_memory.hpp"
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/parallel.hpp"
#include "reference/interval.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// In the order of TaskStep.
constexpr std::array step_functions{"make_inputs", "solve", "likely_cause", "check", "code"};

/// Refuses a problem in which an output has no valid interval. No answer could be right there, and
/// a student must not get the blame.
void require_intervals(const Problem& problem) {
    const Outputs none(problem.expected.size());
    for (std::size_t b = 0; b < problem.expected.size(); ++b) {
        const OutputView output(problem, none, b);
        if (const std::optional<std::size_t> index = output.first_unset()) {
            throw TaskFailure(fmt::format(
                "the task's solve leaves {}[{}] of case {} unset, or sets it or its tolerance to "
                "NaN. It has to set every element, zeros too",
                output.buffer.name, *index / output.buffer.type.lanes, problem.test_case.name));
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
    traits_ = reply.traits;
    return reply;
}

Problem TaskProgram::make_inputs(const Case& test_case, std::uint64_t seed) {
    TaskMemory memory(std::array{TaskMemory::Content{test_case, seed, false}});
    run({TaskStep::make_inputs}, memory, test_case);
    return memory.into_problem(test_case);
}

TaskTraits TaskProgram::traits(const Case& test_case) {
    if (const std::scoped_lock lock(mutex_); traits_) {
        return *traits_;
    }
    return describe(test_case, most_buffers).traits;
}

TaskReply TaskProgram::describe(const Case& test_case, std::size_t buffer) {
    const Case without_buffers{test_case.name};
    return run({TaskStep::describe, 1, static_cast<std::uint32_t>(buffer)},
               TaskMemory(std::array{TaskMemory::Content{without_buffers}}), test_case);
}

std::vector<FieldPlace> TaskProgram::fields_of(const Case& test_case, std::size_t buffer) {
    const ElementType& type = test_case.buffers[buffer].type;
    std::vector<FieldPlace> fields;
    std::ranges::copy_if(describe(test_case, buffer).fields, std::back_inserter(fields),
                         [&](const FieldPlace& field) {
                             return field.bytes > 0 &&
                                    std::size_t{field.offset} + field.bytes <= type.bytes;
                         });
    const auto bytes = static_cast<std::uint32_t>(type.bytes);
    for (std::uint32_t lane = fields.size(); lane < type.lanes; ++lane) {
        fields.push_back({lane * bytes, bytes, type.is_real()});
    }
    return fields;
}

std::string TaskProgram::check(const Problem& problem, const Outputs& outputs) {
    // The task's code needs only the expected structures, and the intervals are large.
    std::vector<ByteView> expected = problem.expected;
    for (std::size_t b = 0; b < expected.size(); ++b) {
        expected[b] = problem.test_case.buffers[b].type.is_structure() ? expected[b] : ByteView();
    }
    const TaskMemory memory(std::array{
        TaskMemory::Content{problem.test_case, 0, false, problem.inputs, expected, &outputs}});
    return text_of(run({TaskStep::check}, memory, problem.test_case).text);
}

void TaskProgram::attach_check(Problem& problem) {
    if (traits(problem.test_case).judges_in_code) {
        problem.check = std::bind_front(&TaskProgram::check, this);
    }
}

Problem TaskProgram::make_problem(const Case& test_case, std::uint64_t seed, const Solver& solver) {
    const bool has_solve = traits(test_case).has_solve;
    TaskMemory memory(std::array{TaskMemory::Content{test_case, seed, has_solve}});
    run({TaskStep::make_inputs}, memory, test_case);
    if (has_solve && !solver) {
        run({TaskStep::solve}, memory, test_case);
    }
    Problem problem = memory.into_problem(test_case);
    if (has_solve && solver) {
        const Outputs expected = solver(problem);
        for (std::size_t b = 0; b < expected.size(); ++b) {
            std::ranges::copy(expected[b], memory.expected(b).begin());
        }
    }
    require_intervals(problem);
    attach_check(problem);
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
            {problem.test_case, 0, false, problem.inputs, problem.expected, &outputs});
    }
    const TaskReply reply = run({TaskStep::find_cause, static_cast<std::uint32_t>(contents.size())},
                                TaskMemory(contents), failures.front().problem.test_case);
    if (reply.code.front() == '\0') {
        return std::nullopt;
    }
    return Note{NoteKind::cause, text_of(reply.code), text_of(reply.text)};
}

} // namespace espgrade
