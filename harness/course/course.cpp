#include "harness/course/course.hpp"

namespace espgrade {

Course default_course(Track track, SharedTask task) {
    return {.title = task->title,
            .slurm = {.gres = info_of(track).uses_gpu() ? "gpu:1" : ""},
            .assignment = default_assignment(track, std::move(task))};
}

} // namespace espgrade
