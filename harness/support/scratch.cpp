#include "harness/support/scratch.hpp"

#include "harness/support/errors.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <ctime>

namespace espgrade {
namespace {

constexpr std::string_view scratch_prefix = "espgrade-scratch-";

Descriptor open_folder(const fs::path& path) {
    return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

fs::path swept_temporary_folder() {
    const std::string chosen = environment_variable("TMPDIR");
    std::error_code error;
    fs::path folder = fs::canonical(chosen.empty() ? "/tmp" : chosen, error);
    if (error) {
        throw MachineError("TMPDIR names " + chosen + ": " + error.message());
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with(scratch_prefix)) {
            continue;
        }
        // A new folder is locked only a moment after it appears.
        constexpr int settled_seconds = 60;
        const Descriptor left = open_folder(entry);
        struct stat status{};
        if (left && fstat(left.get(), &status) == 0 && status.st_uid == geteuid() &&
            status.st_mtime + settled_seconds < std::time(nullptr) &&
            flock(left.get(), LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(entry, error);
        }
    }
    return folder;
}

} // namespace

Scratch::Scratch() : Scratch(swept_temporary_folder()) {}

Scratch::Scratch(const fs::path& parent) {
    std::string name = (parent / scratch_prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw_system_failure("make a scratch folder in " + parent.string());
    }
    path_ = name;
    in_use_ = open_folder(path_);
    flock(in_use_.get(), LOCK_EX | LOCK_NB);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace espgrade
