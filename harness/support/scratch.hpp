#pragma once

#include "harness/support/descriptor.hpp"
#include "harness/support/files.hpp"

namespace espgrade {

/// A private folder that goes with this object.
class Scratch {
public:
    /// Under TMPDIR. It also removes what this user's killed runs have left there.
    Scratch();
    explicit Scratch(const fs::path& parent);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
    Descriptor in_use_;
};

} // namespace espgrade
