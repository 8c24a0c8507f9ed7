#include "harness/timing/speed_notes.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {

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
            fmt::format(
                "At this speed, the data that the task has to read and write moves at {} GB/s, "
                "which is {:.0f}% of the {} GB/s of a plain copy of as many bytes on this card.",
                speed_text(bandwidth_at(assignment, speed)), 100 * speed / copy_speed,
                speed_text(bandwidth_at(assignment, copy_speed)))};
}

} // namespace espgrade
