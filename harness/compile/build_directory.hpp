#pragma once

#include "harness/compile/platform.hpp"

namespace espgrade {

/// A scratch folder with a submission's files, and the compilers that run in it. The solution is
/// always known by the track's own name there, so that no student's text reaches a command line.
class BuildDirectory : public BuildOrder {
public:
    explicit BuildDirectory(const BuildOrder& order);

    /// The log speaks of the student's own file names. Throws a MachineError if the disk is full,
    /// or the compiler is killed from outside. As a loader, the command may open the device.
    [[nodiscard]] ExitStatus run(const Words& command, Role role = Role::compiler) const;
    /// Runs all of a compiler's steps. Half of a small file's compile time goes to the special
    /// functions of <cmath>, so the first try leaves those out. They bring other headers along,
    /// which code may rely on, so a failure that they could explain is tried again with them.
    [[nodiscard]] ExitStatus
    compile(const std::function<ExitStatus(const BuildDirectory&)>& run_compiler) const;
    /// Empty if the compiler left no such plain file.
    [[nodiscard]] std::string product(std::string_view name) const;
    /// The machine code that nvcc has kept. Empty if there is none.
    [[nodiscard]] std::string cubin() const;
    void add_file(std::string_view name, std::string_view content) const;
    /// Makes its folders too. It leaves out a file whose path is taken by another file or a folder.
    void add_file_if_possible(const fs::path& name, std::string_view content) const;
    /// Copies module.so to a folder that no compiler can write to.
    [[nodiscard]] Module take_module() const;

    [[nodiscard]] Words interface_flags() const;
    /// The files to compile: the one with the host code, and one for each further source file.
    [[nodiscard]] const Words& units() const { return units_; }
    /// Without "-Wl,". On the CUDA track, they let the entry point see the submission's runtime
    /// calls.
    [[nodiscard]] std::string linker_flags() const;

private:
    ScratchFolder scratch_;
    Words units_;
    bool has_forbidden_names_;
    mutable bool omits_special_functions_ = false;
};

/// Where the emulator has empty files in place of the headers of libraries that it lacks.
constexpr const char* empty_headers_folder = "espgrade-empty";

/// For g++. They change no code.
inline Words uninitialised_flags() {
    return {"-Wuninitialized", "-Wmaybe-uninitialized", "-Wno-error=uninitialized",
            "-Wno-error=maybe-uninitialized"};
}

using CompilerRun = ExitStatus(const BuildDirectory&);

/// Throws a MachineError if the compiler rejects even an empty solution. It is then broken, or the
/// course has flags that it does not know.
void require_working(CompilerRun* run_compiler, const Platform& platform,
                     const Assignment& assignment);

/// From the first error on, without what the tools say about themselves.
std::string errors_of(std::string_view log);

/// A compile_error with the compiler's errors, and the usual ones put in plain words.
Fault explain_build_failure(const ExitStatus& exit_status, const Sources& sources,
                            const Assignment& assignment);

/// The same for the kernel's file of OpenCL.
Fault explain_kernel_failure(const ExitStatus& exit_status, const Sources& sources,
                             const Assignment& assignment);

/// The wanted signature and the student's, on two lines. Empty if they define no such function.
std::string compared_signatures(const Sources& sources, const TaskFunction& function);

/// The module that `run_compiler` makes, or a compile_error in plain words.
Build build_with(CompilerRun* run_compiler, const BuildDirectory& directory);

} // namespace espgrade
