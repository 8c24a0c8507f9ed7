#include "harness/launcher/landlock.hpp"

#include "harness/support/descriptor.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdint>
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
        allow(ruleset, path, reading_rights);
    }
    for (const std::string& path : rules.writable) {
        allow(ruleset, path, all_rights);
    }
    landlock_call(syscall(SYS_landlock_restrict_self, ruleset.get(), 0));
}

} // namespace espgrade
