// espgrade is one file. What it needs beside itself (launcher, worker, references, headers) is
// embedded in it, and unpacked for each run.
#pragma once

#include "harness/support/folders.hpp"

#include <span>

namespace espgrade {

struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

/// Defined in a file that the build generates.
std::span<const EmbeddedFile> embedded_files();

/// Empty if this build has no such file, as one without CUDA has no GPU references.
std::string_view embedded_file(std::string_view name);

class RuntimeFiles {
public:
    RuntimeFiles();

    /// A file that every sandboxed job can read.
    [[nodiscard]] fs::path file(std::string_view name) const { return work_.path() / "kit" / name; }
    /// Readable only in the one job that runs this reference.
    [[nodiscard]] fs::path reference(std::string_view name) const {
        return work_.path() / "references" / name;
    }
    /// No sandboxed job can read it. All other scratch folders go below it.
    [[nodiscard]] const fs::path& work_folder() const { return work_.path(); }

private:
    ScratchFolder work_;
};

} // namespace espgrade
