#include "harness/sandbox/sandbox.hpp"

#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void append(std::vector<std::string>& words, std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
}

/// The path that leads through `folder`, which may be a link, to the real path `file`.
std::optional<fs::path> place_below(const fs::path& folder, const fs::path& file) {
    std::error_code ignored;
    const fs::path root = fs::weakly_canonical(folder, ignored);
    if (std::ranges::mismatch(root, file).in1 != root.end()) {
        return std::nullopt;
    }
    return (folder / file.lexically_relative(root)).lexically_normal();
}

} // namespace

std::vector<fs::path> nvidia_nodes(const fs::path& folder) {
    std::vector<fs::path> nodes = list_folder(folder);
    // dxg is the GPU under WSL.
    std::erase_if(nodes, [](const fs::path& node) {
        const std::string name = node.filename();
        return !(name.starts_with("nvidia") || name == "dxg") || fs::is_directory(node);
    });
    // These numbers let a program use a MIG slice. The others configure or monitor the card.
    constexpr int first_slice = 3;
    constexpr int last_slice = 4322;
    std::error_code ignored;
    for (const fs::path& node : fs::directory_iterator(folder / "nvidia-caps", ignored)) {
        const int number = first_number(node.filename().string(), R"(^nvidia-cap(\d{1,5})$)");
        if (number >= first_slice && number <= last_slice) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

Sandbox::Sandbox(fs::path launcher, Protection protection)
    : launcher_(std::move(launcher)), protection_(protection),
      bubblewrap_(find_program("bwrap", {fs::read_symlink("/proc/self/exe").parent_path()})),
      readable_{launcher_.parent_path(), "/etc/ld.so.cache", "/etc/alternatives", "/usr/share",
                "/sys"} {
    // Not all of /usr, which holds home folders and checkouts on some systems.
    for (const char* prefix : {"/", "/usr", "/usr/local"}) {
        allow_prefix(prefix);
    }
}

void Sandbox::allow_prefix(const fs::path& prefix) {
    for (const char* part :
         {"bin", "lib", "lib64", "libexec", "include", "targets", "nvvm", "compute-sanitizer"}) {
        allow_reading(prefix / part);
    }
}

void Sandbox::allow_reading(const fs::path& path) {
    if (std::error_code error;
        fs::exists(path, error) && std::ranges::find(readable_, path) == readable_.end()) {
        readable_.push_back(path);
    }
}

void Sandbox::allow_other_makers_gpus() {
    // Only the nodes for computing, and not those that drive a display.
    std::error_code ignored;
    for (const fs::path& node : fs::directory_iterator("/dev/dri", ignored)) {
        if (node.filename().string().starts_with("renderD")) {
            other_gpu_nodes_.push_back(node);
        }
    }
    if (fs::exists("/dev/kfd", ignored)) {
        other_gpu_nodes_.emplace_back("/dev/kfd");
    }
    allow_reading("/opt/rocm");
}

std::vector<fs::path> Sandbox::gpu_nodes(const SandboxJob& job) const {
    std::vector<fs::path> nodes;
    if (job.uses_gpu) {
        nodes = nvidia_nodes("/dev");
        nodes.insert(nodes.end(), other_gpu_nodes_.begin(), other_gpu_nodes_.end());
    }
    return nodes;
}

void Sandbox::allow_installation_of(const fs::path& program) {
    allow_prefix(program.parent_path().parent_path());
}

std::optional<fs::path> Sandbox::exposure_of(const fs::path& path) const {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(path, ignored);
    for (const fs::path& folder : readable_) {
        if (place_below(folder, real)) {
            return folder;
        }
    }
    return std::nullopt;
}

std::set<fs::path> Sandbox::programs_to_hide() const {
    std::vector<fs::path> candidates{"/proc/self/exe"};
    for (const fs::path& folder : readable_) {
        candidates.push_back(folder / "espgrade");
    }
    std::set<fs::path> programs;
    for (const fs::path& candidate : candidates) {
        std::error_code error;
        const fs::path real = fs::canonical(candidate, error);
        if (!error && fs::is_regular_file(real, error) && exposure_of(real)) {
            programs.insert(real);
        }
    }
    return programs;
}

std::vector<std::string> Sandbox::bubblewrap_command(const SandboxJob& job) const {
    if (!bubblewrap_) {
        throw MachineError("bwrap is not installed");
    }
    std::vector<std::string> words{*bubblewrap_, "--unshare-all", "--cap-drop", "ALL",
                                   "--proc",     "/proc",         "--dev",      "/dev"};
    for (const fs::path& path : job.readable) {
        append(words, {"--ro-bind-try", path, path});
    }
    for (const fs::path& program : programs_to_hide()) {
        for (const fs::path& folder : readable_) {
            if (const std::optional<fs::path> place = place_below(folder, program)) {
                append(words, {"--ro-bind", "/dev/null", *place});
            }
        }
    }
    for (const fs::path& node : gpu_nodes(job)) {
        append(words, {"--dev-bind", node, node});
    }
    // Left writable, these two would be memory that no limit sees.
    append(words, {"--bind", job.scratch, job.scratch, "--chdir", job.scratch, "--remount-ro",
                   "/dev", "--remount-ro", "/"});
    return words;
}

std::vector<std::string> Sandbox::landlock_options(const SandboxJob& job) const {
    if (landlock_version() == 0) {
        throw MachineError("the kernel has no Landlock, which came with Linux 5.13");
    }
    std::vector<std::string> words{"--read",  "/dev/urandom", "--read",  "/dev/zero",
                                   "--write", "/dev/null",    "--write", job.scratch};
    for (const fs::path& path : job.readable) {
        append(words, {"--read", path});
    }
    for (const fs::path& program : programs_to_hide()) {
        append(words, {"--hide", program});
    }
    // The driver names its threads in /proc/self/task. Under a sanitizer the worker's id is not
    // known yet, so it narrows this itself before it loads a submission.
    append(words, {job.uses_gpu ? "--write" : "--read", "/proc"});
    for (const fs::path& node : gpu_nodes(job)) {
        append(words, {"--write", node});
    }
    return words;
}

std::unique_ptr<Process> Sandbox::start(SandboxJob job) const {
    job.readable.insert(job.readable.begin(), readable_.begin(), readable_.end());
    std::string programs;
    for (const fs::path& folder : job.program_folders) {
        programs += folder.string() + ':';
    }
    append(job.environment, {"PATH=" + programs + "/usr/local/bin:/usr/bin:/bin", "LC_ALL=C",
                             "HOME=" + job.scratch.string(), "TMPDIR=" + job.scratch.string()});
    // They choose the driver, the card and the cores, as a scheduler or a module system set them.
    for (const char* name :
         {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "OMP_NUM_THREADS",
          "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "ROCR_VISIBLE_DEVICES", "RUSTICL_ENABLE"}) {
        const bool is_chosen = !card.empty() && std::string_view(name) == "CUDA_VISIBLE_DEVICES";
        if (const char* value = is_chosen ? card.c_str() : std::getenv(name)) {
            job.environment.push_back(fmt::format("{}={}", name, value));
        }
    }

    std::vector<std::string> words;
    if (protection_ == Protection::bubblewrap) {
        words = bubblewrap_command(job);
    }
    append(words, {launcher_, job.role == Role::compiler ? "compiler" : "loader",
                   std::to_string(job.limits.file_bytes)});
    if (protection_ == Protection::landlock) {
        std::ranges::copy(landlock_options(job), std::back_inserter(words));
    } else if (protection_ == Protection::none) {
        words.emplace_back(job.keeps_privileges ? "--trusted" : "--unfiltered");
    }
    words.emplace_back("--");
    words.insert(words.end(), job.command.begin(), job.command.end());
    return std::make_unique<Process>(std::move(words), std::move(job));
}

ExitStatus Sandbox::run(SandboxJob job, Seconds limit) const {
    return start(std::move(job))->finish(after(limit));
}

std::string Sandbox::failure() const {
    try {
        const ScratchFolder scratch(launcher_.parent_path().parent_path());
        const ExitStatus exit_status =
            run({{"/bin/true"}, Role::compiler, scratch.path()}, Seconds(30));
        return exit_status.succeeded() ? "" : "/bin/true fails in it: " + exit_status.output;
    } catch (const MachineError& error) {
        return error.what();
    }
}

Sandbox choose_sandbox(const fs::path& launcher, std::optional<Protection> wanted) {
    std::string failure;
    for (const Protection protection :
         {Protection::bubblewrap, Protection::landlock, Protection::none}) {
        if (wanted.value_or(protection) == protection) {
            Sandbox sandbox(launcher, protection);
            failure = sandbox.failure();
            if (failure.empty()) {
                return sandbox;
            }
        }
    }
    throw MachineError(wanted ? fmt::format("--sandbox {}: {}", name_of(*wanted), failure)
                              : failure);
}

} // namespace espgrade
