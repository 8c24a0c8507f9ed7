#include "harness/sandbox/launcher/confinement.hpp"

#include "harness/support/descriptor.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>

namespace espgrade {
namespace {

// Newer than some supported systems' headers.
constexpr std::uint64_t refer_right = 1U << 13U;
constexpr std::uint64_t truncate_right = 1U << 14U;

constexpr std::uint64_t reading_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t file_rights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                      LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_right;

long landlock_call(long result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "Landlock");
    }
    return result;
}

void allow(const Descriptor& ruleset, const std::string& path, std::uint64_t rights) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status{};
    if (!place || fstat(place.get(), &status) != 0) {
        return;
    }
    const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? rights : rights & file_rights,
                                          place.get()};
    landlock_call(
        syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0));
}

/// Landlock can only allow, so a folder that holds a hidden file is allowed entry by entry.
void allow_reading(const Descriptor& ruleset, const std::string& path,
                   const std::vector<std::string>& hidden) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    for (std::vector<fs::path> places{hidden.empty() ? fs::path(path)
                                                     : fs::canonical(path, ignored)};
         !places.empty();) {
        const fs::path place = std::move(places.back());
        places.pop_back();
        const auto is_this = [&](const std::string& file) {
            return fs::equivalent(file, place, ignored);
        };
        const auto lies_below = [&](const std::string& file) {
            return file.starts_with(place.string() + '/');
        };
        if (place.empty() || std::ranges::any_of(hidden, is_this)) {
            continue;
        }
        if (std::ranges::none_of(hidden, lies_below)) {
            allow(ruleset, place, reading_rights);
            continue;
        }
        allow(ruleset, place, LANDLOCK_ACCESS_FS_READ_DIR);
        for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
            // A rule for a link would allow its target, wherever that lies.
            if (!entry.is_symlink(ignored)) {
                places.push_back(entry);
            }
        }
    }
}

} // namespace

int landlock_version() {
    return static_cast<int>(std::max(
        0L, syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION)));
}

void restrict_paths(const PathRules& rules) {
    const int version = landlock_version();
    const std::uint64_t all_rights =
        (refer_right - 1) | (version >= 2 ? refer_right : 0) | (version >= 3 ? truncate_right : 0);
    const Descriptor ruleset(static_cast<int>(
        landlock_call(syscall(SYS_landlock_create_ruleset, &all_rights, sizeof all_rights, 0))));
    for (const std::string& path : rules.readable) {
        allow_reading(ruleset, path, rules.hidden);
    }
    for (const std::string& path : rules.writable) {
        allow(ruleset, path, all_rights);
    }
    landlock_call(syscall(SYS_landlock_restrict_self, ruleset.get(), 0));
}

} // namespace espgrade
