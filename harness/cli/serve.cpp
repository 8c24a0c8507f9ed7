#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/pending.hpp"
#include "harness/grading/dispatch/slurm_array.hpp"
#include "harness/server/queue/queue_worker.hpp"
#include "harness/server/service.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/prctl.h>

#include <csignal>

namespace espgrade {
namespace {

/// Unlike a timing, a server should give back the memory of a large upload, and has many threads.
void keep_little_memory() {
    mallopt(M_MMAP_THRESHOLD, mebibyte);
    mallopt(M_TRIM_THRESHOLD, 4 * mebibyte);
    mallopt(M_ARENA_MAX, 2);
}

} // namespace

Exit run_serve(const fs::path& folder, const ServeOptions& options, const QueueOptions& queue) {
    keep_little_memory();
    if (const Course course = read_course(folder); queue.slurm) {
        // What is wrong with the options shows at once.
        for (const Assignment& assignment : course.assignments) {
            destination_for(assignment, machine_for(assignment, course, queue),
                            queue.run.platform.emulate);
        }
        require_slurm();
    }
    const std::optional<FileLock> only_one = FileLock::if_free(folder / ".espgrade-serve.lock");
    if (!only_one) {
        throw InputError("another `espgrade serve` is running on this course");
    }
    ServerParts server(folder, queue, tell);
    CourseService service(server);
    HttpListener listener(options.address, options.port, service);
    tell(fmt::format("Serving {} at {}", server.snapshots.latest()->course.title, listener.url()));
    while (!was_interrupted()) {
        server.queue.keep_running();
        listener.serve_for(Seconds(0.1));
    }
    listener.finish();
    tell("Stopping. The queue is kept for the next start.");
    return Exit::done;
}

Exit run_queue(const fs::path& folder, const ServeOptions& options, const QueueOptions& queue) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    // The server may have been killed before that took hold.
    if (getppid() == options.server_process) {
        work_off_queue(folder, queue, options.status_file, options.follows_crash, tell);
    }
    return Exit::done;
}

} // namespace espgrade
