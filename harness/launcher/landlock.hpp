#pragma once

#include <string>
#include <vector>

namespace espgrade {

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

} // namespace espgrade
