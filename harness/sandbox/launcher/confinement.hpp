// What the launcher and the worker apply to themselves before untrusted code runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// The launcher reports on this socket, and ends everything when the harness shuts it.
constexpr int control_descriptor = 3;

/// The launcher's last message: how the program ended, or why the sandbox could not start it.
struct LaunchStatus {
    int wait_status = 0;
    std::array<char, 256> sandbox_failure{};
};

/// Folders, with all that is below them, or single files. Those that do not exist are passed over.
struct PathRules {
    std::vector<std::string> readable;
    std::vector<std::string> writable;
    std::vector<std::string> hidden{}; ///< The real paths of files to leave out of `readable`.
};

/// 0 where the kernel has no Landlock.
int landlock_version();

/// Holds this thread and what it starts to `rules`, for good. Throws a std::system_error.
void restrict_paths(const PathRules& rules);

/// Which system calls a process may make. The filters forbid what Landlock does not: signals,
/// sockets, files' attributes, and state that outlasts the process.
enum class Role : std::uint8_t {
    /// A compiler. It starts helpers, but has no sockets and sends no signals.
    compiler,
    /// The worker, or a sanitizer around it, until a submission is loaded. The GPU driver and the
    /// sanitizer need local sockets.
    loader,
    /// A submission. Threads only: no other process, folder or connection.
    submission,
    /// The same with processes and folders, for code that is compiled while it runs. PoCL starts a
    /// linker, and Triton a C compiler.
    compiling_submission,
};

/// Filters all of this process's threads, for good. Throws a std::system_error.
void restrict_system_calls(Role role);

/// For a submission that the harness pauses while its inputs are written.
void forbid_ending_a_pause();

} // namespace espgrade
