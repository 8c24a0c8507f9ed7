#pragma once

#include "harness/build/fault.hpp"
#include "harness/build/platform.hpp"

#include <variant>

namespace espgrade {

/// A compiled submission or reference.
struct Module {
    fs::path path;
    std::shared_ptr<Scratch> folder{}; ///< Empty for a reference.
    std::string source_name{};         ///< What the student calls the file.
    std::string ptx{};
    std::string assembler_log{};
    Feedback remarks{}; ///< From the build, for the student.
    Waivers waivers{};  ///< The cases and sanitizer tools that it is forgiven.
    /// A guess from its words. If it misses a stream, that only overlaps less with the others.
    bool may_use_streams = false;
};

using Build = std::variant<Module, Fault>;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// A scratch folder with a submission's files, and the compilers that run in it. The solution is
/// always called kernel.cu or kernel.cpp there, so that no student's text reaches a command line.
class Workshop {
public:
    Workshop(const Platform& platform, const Course& course, const Sources& sources);

    /// The log speaks of the student's own file names. Throws a MachineError if the disk is full,
    /// or the compiler is killed from outside.
    [[nodiscard]] Ending run(const Words& command) const;
    /// Empty if the compiler left no such plain file.
    [[nodiscard]] std::string product(std::string_view name) const;
    void add_file(std::string_view name, std::string_view content) const;
    /// Moves module.so out of reach of further writes.
    [[nodiscard]] Module take_module() const;

    [[nodiscard]] Words interface_flags() const;
    /// For the linker, without "-Wl,".
    [[nodiscard]] static std::string linker_flags(Target target);

    const Platform& platform;
    const Course& course;
    const Sources& sources;

private:
    Scratch scratch_;
};

} // namespace espgrade
