#pragma once

#include "harness/sandbox/process.hpp"
#include "leaderboard/records/named_enum.hpp"

#include <array>
#include <memory>
#include <set>

namespace espgrade {

/// How a job is kept from the machine. bubblewrap and Landlock each come with a seccomp filter; the
/// resource limits hold even with none.
enum class Protection : std::uint8_t { bubblewrap, landlock, none };

template <> inline constexpr std::array enum_names<Protection>{"bubblewrap", "landlock", "none"};

class Sandbox {
public:
    Sandbox(fs::path launcher, Protection protection);

    /// Runs a trivial program in it. Empty if that works, or else the reason.
    [[nodiscard]] std::string failure() const;

    [[nodiscard]] Protection protection() const { return protection_; }
    /// The folder that every job can read and that holds `path`, if there is one.
    [[nodiscard]] std::optional<fs::path> exposure_of(const fs::path& path) const;
    void allow_reading(const fs::path& path);
    /// Opens the programs, headers and libraries installed with `program`, and no more.
    void allow_installation_of(const fs::path& program);
    /// Jobs that use a GPU get AMD's and Intel's too, and not only NVIDIA's.
    void allow_other_makers_gpus();

    [[nodiscard]] std::unique_ptr<Process> start(SandboxJob job) const;
    [[nodiscard]] ExitStatus run(SandboxJob job, Seconds limit) const;

    /// If it is set, jobs see only the GPU with this UUID.
    std::string card;

private:
    void allow_prefix(const fs::path& prefix);
    [[nodiscard]] std::vector<fs::path> gpu_nodes(const SandboxJob& job) const;
    /// The copies of espgrade that lie in readable folders, by their real paths. Each has the
    /// references inside it.
    [[nodiscard]] std::set<fs::path> programs_to_hide() const;
    [[nodiscard]] std::vector<std::string> bubblewrap_command(const SandboxJob& job) const;
    [[nodiscard]] std::vector<std::string> landlock_options(const SandboxJob& job) const;

    fs::path launcher_;
    Protection protection_;
    std::optional<fs::path> bubblewrap_;
    std::vector<fs::path> readable_;
    std::vector<fs::path> other_gpu_nodes_;
};

/// Those of NVIDIA's device files in `folder` that a job needs in order to compute.
std::vector<fs::path> nvidia_nodes(const fs::path& folder);

/// The wanted protection, which is a MachineError if it does not work; or the best that does.
Sandbox choose_sandbox(const fs::path& launcher, std::optional<Protection> wanted);

} // namespace espgrade
