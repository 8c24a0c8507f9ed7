#include "harness/timing/hints.hpp"

#include "harness/run/worker_process.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <map>

namespace espgrade {

namespace {

using Costs = std::map<Cost, std::string>;

void find_in_code(const Module& module, const std::string& kernel, Costs& costs) {
    const std::vector<std::string_view> loop = hot_loop(module.ptx, kernel);
    const auto count = [&](std::initializer_list<std::string_view> starts,
                           std::string_view part = "") {
        return static_cast<std::size_t>(std::ranges::count_if(loop, [&](std::string_view line) {
            return contains(line, part) &&
                   std::ranges::any_of(starts, [&](auto start) { return line.starts_with(start); });
        }));
    };
    const auto among = [&](std::size_t found, std::string_view what) {
        return fmt::format("{} of the inner loop's {} PTX instructions {} {}.", found, loop.size(),
                           found == 1 ? "is" : "are", what);
    };
    if (const std::size_t found = count({"atom.", "red."})) {
        costs[Cost::atomics] = among(found, "atomic") +
                               " Threads that meet at one address have to wait for each other.";
    }
    // Older toolkits end each powf in ex2; newer ones in a test of the exponent against 152.
    const std::size_t powers = count({"ex2."}) + count({"setp.gt."}, "0f43180000");
    if (powers > 0) {
        costs[Cost::pow_in_loop] =
            fmt::format("The inner loop has {} PTX instructions, and takes {}. powf costs dozens "
                        "of instructions, even for a square.",
                        loop.size(), counted(powers, "general power"));
    }
    if (const std::size_t found = count({""}, ".f64")) {
        costs[Cost::double_precision] =
            among(found, "in double precision") +
            " That is slower than float, on most cards by far. A literal such as 1.0 is a double.";
    }
    // The worker cuts a long name short, so only its start can be compared.
    const auto compiled = std::ranges::find_if(module.kernels, [&](const CompiledKernel& known) {
        return !kernel.empty() && known.name.starts_with(kernel);
    });
    if (compiled != module.kernels.end() && compiled->spilled_bytes > 0) {
        costs[Cost::local_memory] = fmt::format(
            "The kernel runs out of registers: ptxas reports {} bytes of spills to local memory.",
            compiled->spilled_bytes);
    } else if (const std::size_t found = count({"ld.local", "st.local"})) {
        costs[Cost::local_memory] =
            among(found, "for local memory") +
            " An array stays in registers only if every index is known when it is compiled.";
    }
    if (const std::size_t found = count({"div.", "rcp.", "sqrt."}, ".f");
        found > 0 && powers == 0) {
        costs[Cost::division] = among(found, "for division or a square root") +
                                " Each becomes several machine instructions, some in the units "
                                "that limit this task.";
    }
}

void find_in_launches(const Task& task, const TimedCall& call, int multiprocessors, Costs& costs) {
    const CallRecord& record = call.record;
    const LaunchShape& launch = record.largest_launch;
    if (record.streams == 1 && launch.block_count() < multiprocessors) {
        costs[Cost::few_blocks] = fmt::format(
            "The largest launch has {:.0f} blocks, and the card has {} multiprocessors. A block "
            "runs on one, so the others stand idle.",
            launch.block_count(), multiprocessors);
    }
    const double threads = launch.block_count() * launch.block_size();
    const auto points = static_cast<double>(call.test_case->output_elements());
    if (threads >= points && threads < 1.5 * points) {
        costs[Cost::one_point_a_thread] =
            fmt::format("The launch has {:.0f} threads for {:.0f} points. Every thread then loads "
                        "all the input, "
                        "and repeats arithmetic that its neighbours also do.",
                        threads, points);
    }
    // Each buffer in the host's memory has to be copied, one way or both.
    const auto needed_copies =
        2 * std::ranges::count_if(task.buffers, &CaseBuffer::is_on_host, &TaskBuffer::unsized);
    if (std::cmp_greater(record.host_copies, needed_copies)) {
        costs[Cost::allocation_or_copy] =
            fmt::format("Each call makes {} to or from the host. That is timed too.",
                        counted(record.host_copies, "transfer"));
    } else if (record.allocations > 0 && !call.has_free_allocations) {
        costs[Cost::allocation_or_copy] = fmt::format("Each call makes {}. That is timed too.",
                                                      counted(record.allocations, "allocation"));
    }
}

} // namespace

std::vector<Note> gpu_hints(const Task& task, const Module& module, const TimedCall& call,
                            int multiprocessors) {
    Costs costs;
    find_in_code(module.build_for(*call.test_case), text_of(call.record.largest_kernel), costs);
    find_in_launches(task, call, multiprocessors, costs);
    std::vector<Note> hints;
    for (const auto& [cost, text] : costs) {
        if (hints.size() < most_hints && std::ranges::count(task.hints, cost) > 0) {
            hints.push_back({NoteKind::hint, std::string(name_of(cost)), text});
        }
    }
    return hints;
}

std::vector<Note> cpu_hints(const TimedCall& call, int cores) {
    const double busy_cores = call.record.processor_seconds / call.duration.count();
    if (cores < 2 || busy_cores > 0.55 * cores) {
        return {};
    }
    return {
        {NoteKind::hint, "idle_cores",
         fmt::format("A call kept {:.1f} of this machine's {} cores busy.", busy_cores, cores)}};
}

std::optional<Note> lecture_note(const Task& task, double speed) {
    if (task.lecture.empty()) {
        return std::nullopt;
    }
    LectureStep reached = task.lecture.front();
    for (const LectureStep& step : task.lecture) {
        reached = step.speed <= speed ? step : reached;
    }
    return Note{
        NoteKind::speed, "lecture",
        fmt::format("{0} {1} is {2:.2f} times the lecture's \"{3}\" step ({4} {1}, on its own "
                    "hardware).",
                    speed_text(speed), task.unit, speed / reached.speed, reached.name,
                    speed_text(reached.speed))};
}

Note allocation_note(std::size_t allocations) {
    return {NoteKind::speed, "allocates",
            fmt::format("Each call makes {}. While it times your code, espgrade hands back the "
                        "memory that the last call has freed. In a real program, allocating can "
                        "take longer than the kernel, so allocate once and keep the memory.",
                        counted(allocations, "allocation"))};
}

double bandwidth_at(const Assignment& assignment, double speed) {
    double traffic = 0;
    double work = 0;
    for (const Case& test_case : assignment.cases.timed) {
        traffic += test_case.traffic();
        work += test_case.work;
    }
    return speed * assignment.task->unit_size * traffic / work / 1e9;
}

Note bandwidth_note(const Assignment& assignment, double speed, double copy_speed) {
    return {NoteKind::speed, "bandwidth",
            fmt::format("That moves the bytes that the task has to at {} GB/s, which is {:.0f}% of "
                        "the {} GB/s of a plain copy of as many bytes on this card.",
                        speed_text(bandwidth_at(assignment, speed)), 100 * speed / copy_speed,
                        speed_text(bandwidth_at(assignment, copy_speed)))};
}

} // namespace espgrade
