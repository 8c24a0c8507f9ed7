// espgrade is one file. What it needs beside itself (launcher, worker, references, headers) is
// embedded in it, and unpacked for each run.
#pragma once

#include "harness/support/embedded.hpp"
#include "harness/support/folders.hpp"
#include "harness/task/task.hpp"

namespace espgrade {

class RuntimeFiles {
public:
    /// With the task's headers.
    RuntimeFiles(const Task& task, Track track);

    /// Adds the files that only a solution in Python needs.
    void add_python(const Task& task) const;

    /// A file that every sandboxed job can read.
    [[nodiscard]] fs::path file(std::string_view name) const { return work_.path() / "kit" / name; }
    /// Writes a reference or a task's code where only the jobs that run it can read it.
    [[nodiscard]] fs::path add_reference(const std::string& name, std::string_view code) const;
    /// No sandboxed job can read it. All other scratch folders go below it.
    [[nodiscard]] const fs::path& work_folder() const { return work_.path(); }

private:
    ScratchFolder work_;
};

} // namespace espgrade
