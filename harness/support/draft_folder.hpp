#pragma once

#include "harness/support/files.hpp"

namespace espgrade {

/// With its parents. Throws an InputError if it holds anything but what a killed espgrade has left.
void make_empty_folder(const fs::path& folder);

/// A folder's new content. It is written in a hidden folder inside, so that a command that fails
/// halfway changes nothing and can be run again.
class DraftFolder {
public:
    /// Throws an InputError if another espgrade is writing there.
    explicit DraftFolder(const fs::path& target);
    DraftFolder(const DraftFolder&) = delete;
    DraftFolder& operator=(const DraftFolder&) = delete;
    ~DraftFolder();

    /// `name` is relative, and its folders are made. Ends the command if it has been interrupted.
    void write(const fs::path& name, std::string_view content) const;
    /// Replaces the target's files one by one, so that a reader always finds the old or the new,
    /// and then removes those that the draft lacks. Hidden ones, such as .git, are the user's.
    void replace_target() const;

private:
    fs::path target_;
    fs::path draft_;
    Descriptor in_use_;
};

} // namespace espgrade
