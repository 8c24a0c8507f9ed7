// Python is a language of the CUDA track, and not a track of its own. So a kernel.py gets the same
// cases and clock as a kernel.cu, and both can compete in one ranking.
#pragma once

#include "harness/support/tokens.hpp"
#include "harness/task/track.hpp"

namespace espgrade {

constexpr const char* python_solution_name = "kernel.py";

/// By the file's suffix, in any letter case.
Language language_of(const fs::path& file);
/// That of the first file. A solution in Python has no other.
Language language_of(const Sources& sources);
inline bool is_python(const Sources& sources) { return language_of(sources) == Language::python; }

/// "kernel.py" in Python, and else the track's own name for a solution.
std::string solution_name(Track track, Language language);

/// Those that an assignment takes. The editor starts with the first.
using Languages = std::vector<Language>;

/// What settings call a language: "python", or the track's name for its C++.
std::string setting_for(Track track, Language language);

/// Which files an assignment takes as a solution.
struct SolutionForm {
    Track track = default_track;
    Languages languages{Language::cpp};

    [[nodiscard]] bool takes(Language language) const;
    /// Whether a solution's first file may have this file's suffix.
    [[nodiscard]] bool takes(const fs::path& file) const;
    /// The same for any file of a solution. Headers do not count.
    [[nodiscard]] bool takes_as_part(const fs::path& file) const;
    /// "kernel.cu" and "kernel.py", as far as it takes them.
    [[nodiscard]] Words names() const;
    /// "kernel.cu", or "kernel.cu or kernel.py".
    [[nodiscard]] std::string names_text() const { return join(names(), " or "); }
    /// The same, but "kernel.cl and host.cpp" for OpenCL.
    [[nodiscard]] std::string files_text() const;
    /// ".cu", or ".cu or .py".
    [[nodiscard]] std::string suffixes_text() const;
    /// The end of a message about a file that is not taken, if `languages` would change that.
    [[nodiscard]] std::string hint_for(const fs::path& file) const;
};

} // namespace espgrade
