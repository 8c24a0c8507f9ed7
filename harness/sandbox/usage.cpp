#include "harness/sandbox/job.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>

namespace espgrade {
namespace {

/// Processes end and files go while they are looked at, so no error here is a fault.
template <class Iterator = fs::directory_iterator, class Visit>
void for_each_entry(const fs::path& folder, Visit visit) {
    std::error_code error;
    for (Iterator entry(folder, error); !error && entry != Iterator(); entry.increment(error)) {
        visit(entry->path());
    }
}

std::size_t stored_bytes(const struct stat& status) {
    // Even an empty file takes something.
    return std::max<std::size_t>(static_cast<std::size_t>(status.st_blocks) * 512, 4096);
}

struct Usage {
    std::size_t memory_bytes = 0;
    std::size_t threads = 0;
};

void add_process(pid_t process, const SandboxJob& job, Usage& usage) {
    // By way of a thread: once the first thread has ended, the process's own entry shows nothing.
    fs::path live_thread;
    for_each_entry(fmt::format("/proc/{}/task", process), [&](const fs::path& thread) {
        ++usage.threads;
        live_thread = thread;
    });
    std::ifstream status(live_thread / "status");
    for (std::string key; status >> key;) {
        if (std::size_t kibibytes = 0;
            (key == "RssAnon:" || key == "RssShmem:" || key == "VmSwap:") && status >> kibibytes) {
            usage.memory_bytes += kibibytes * 1024;
        }
    }
    for_each_entry(live_thread / "fd", [&](const fs::path& descriptor) {
        // Those that the harness handed in, after stdio and the control socket, are the harness's
        // own.
        struct stat file{};
        if (std::stoul(descriptor.filename()) > 3 + job.descriptors.size() &&
            stat(descriptor.c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0) {
            usage.memory_bytes += stored_bytes(file);
        }
    });
}

} // namespace

std::vector<pid_t> process_tree(pid_t root) {
    std::vector<pid_t> tree{root};
    for (std::size_t i = 0; i < tree.size(); ++i) {
        for_each_entry(fmt::format("/proc/{}/task", tree[i]), [&](const fs::path& thread) {
            std::ifstream children(thread / "children");
            for (pid_t child = 0; children >> child;) {
                tree.push_back(child);
            }
        });
    }
    return tree;
}

std::optional<Limit> exceeded_limit(pid_t root, const SandboxJob& job) {
    Usage usage;
    for (const pid_t process : process_tree(root)) {
        add_process(process, job, usage);
    }
    if (usage.threads > job.limits.threads) {
        return Limit::threads;
    }
    if (usage.memory_bytes > job.limits.memory_bytes) {
        return Limit::memory;
    }
    std::size_t file_bytes = 0;
    for_each_entry<fs::recursive_directory_iterator>(job.scratch, [&](const fs::path& path) {
        struct stat file{};
        file_bytes += lstat(path.c_str(), &file) == 0 ? stored_bytes(file) : 0;
    });
    return file_bytes > job.limits.file_bytes ? std::optional(Limit::files) : std::nullopt;
}

} // namespace espgrade
