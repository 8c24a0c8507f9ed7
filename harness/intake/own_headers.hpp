// Gathers the student's own headers that a solution includes.
//
// Stored sources are one flat build: the solution lies at the top, and no name leads out of its
// folder. So a header from outside that folder, such as ../include/a.h, is stored as
// parent/include/a.h, and the #include that leads to it is changed to match.
#pragma once

#include "harness/support/files.hpp"
#include "leaderboard/records/result.hpp"

#include <functional>

namespace espgrade {

/// Of one solution, with its headers.
constexpr std::size_t most_source_files = 64;

/// Gives the bytes of the file at this path from the solution's folder, if there is one.
using HeaderLookup = std::function<std::optional<std::string>(const fs::path&, bool is_quoted)>;

struct SourcesWithHeaders {
    Sources sources;
    std::vector<fs::path> header_paths; ///< Where each was found, from the solution's folder.
};

/// `sources` lie in `folder`, an absolute path that only serves to tell when two includes mean one
/// file. Throws an InputError.
SourcesWithHeaders with_own_headers(Sources sources, const fs::path& folder,
                                    const HeaderLookup& lookup);

} // namespace espgrade
