#pragma once

#include "harness/sandbox/launcher/confinement.hpp"
#include "harness/support/files.hpp"
#include <sys/types.h>

namespace espgrade {

struct ResourceLimits {
    std::size_t memory_bytes = 4096 * mebibyte;
    /// For each file, and for the scratch folder as a whole.
    std::size_t file_bytes = 256 * mebibyte;
    std::size_t output_bytes = 64 * mebibyte;
    /// Of all the job's processes together.
    std::size_t threads = 1024;
};

/// A program to run in the sandbox.
struct SandboxJob {
    std::vector<std::string> command; ///< The first is an absolute path.
    Role role = Role::compiler;
    fs::path scratch; ///< Its working folder, and the only one that it can write to.
    ResourceLimits limits{};
    std::vector<fs::path> readable{}; ///< Besides the system's programs and libraries.
    std::vector<std::string> environment{};
    std::vector<int> descriptors{}; ///< The job gets them as 4, 5 and so on.
    bool uses_gpu = false;
    /// Only for our own programs, without protection. After a restart, NVIDIA's driver has its
    /// modules loaded by a setuid helper, which cannot work in a job that has given these up.
    bool keeps_privileges = false;
    std::vector<fs::path> program_folders{}; ///< They come first on its PATH.
};

enum class Limit : std::uint8_t { time, memory, threads, files, output };

/// How a job ended.
struct ExitStatus {
    std::optional<Limit> limit; ///< It was stopped for passing this.
    int signal = 0;
    int exit_code = 0;
    std::string output; ///< The first 256 KiB of its stdout and stderr.

    [[nodiscard]] bool succeeded() const { return !limit && signal == 0 && exit_code == 0; }
};

// Resource limits alone do not hold: they miss shared mappings and deleted files, and the process
// limit does not bind root. So a watchdog measures instead.

/// `root` and all of its descendants.
std::vector<pid_t> process_tree(pid_t root);

/// The limit that the processes below `root` are over at this moment.
std::optional<Limit> exceeded_limit(pid_t root, const SandboxJob& job);

} // namespace espgrade
