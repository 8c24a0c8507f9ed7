#include "harness/compile/build_directory.hpp"

#include "harness/compile/driver_cache.hpp"
#include "harness/compile/forbidden_code.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/source_files.hpp"

#include <fmt/core.h>

#include <csignal>

namespace espgrade {

namespace {

constexpr const char* macros_header_name = "espgrade_macros.h";

bool was_ended_by_signal(const ExitStatus& exit_status) {
    // A shell between the two turns a signal into an exit code.
    return !exit_status.limit &&
           std::ranges::any_of(std::array{SIGHUP, SIGINT, SIGKILL, SIGTERM}, [&](int signal) {
               return exit_status.signal == signal || exit_status.exit_code == 128 + signal;
           });
}

/// A compiler's driver outlives the part of it that is killed, and says so. A student's code can
/// have the same words printed, but only inside an error of its own. So the report is believed only
/// if the log has no other error.
bool reports_killed_part(const ExitStatus& exit_status) {
    // GCC, its linker's wrapper, Clang in two lines, and nvcc.
    constexpr const char* report =
        R"(^[\w.+-]+: fatal error: (Killed|Terminated|Hangup|Interrupt) signal terminated program \S+$)"
        R"(|^collect2: fatal error: ld terminated with signal (1|2|9|15) \[\w+\]$)"
        R"(|^clang[\w.+-]*: error: unable to execute command: (Killed|Terminated|Hangup|Interrupt)$)"
        R"(|^clang[\w.+-]*: error: [\w ]+ command failed due to signal \(use -v to see invocation\)$)"
        R"(|^nvcc error +: '[^']*' died due to signal (1|2|9|15) (\([\w ]+\))?$)";
    if (exit_status.limit || exit_status.succeeded()) {
        return false;
    }
    bool has_report = false;
    for (const std::string_view line : split(exit_status.output, '\n')) {
        const auto is_in_line = [lower = ascii_lower(line)](const char* mark) {
            return contains(lower, mark);
        };
        if (std::ranges::none_of(
                std::array{": error", " error:", ": fatal", "error   :", "fatal   :", ": sorry,"},
                is_in_line)) {
            continue;
        }
        if (!search_lines(line, report)) {
            return false;
        }
        has_report = true;
    }
    return has_report;
}

/// GCC calls that an internal error of its own.
bool has_passed_file_limit(const ExitStatus& exit_status) {
    return !exit_status.succeeded() &&
           search_lines(exit_status.output, R"(^(?![^ ]*[:(]\d+[:)])\S.*(File size limit exceeded)"
                                            R"(|File too large|signal 25\b))");
}

} // namespace

BuildDirectory::BuildDirectory(const BuildOrder& order)
    : BuildOrder(order), scratch_(platform.runtime.work_folder()),
      units_{info_of(assignment.track).files.back()},
      has_forbidden_names_(!forbidden_names(order).empty()) {
    for (const SourceFile& header : std::span(sources).subspan(1)) {
        // The interface is always the course's own, also when the starter kit comes back whole.
        if (header.name != assignment.task->header) {
            fs::create_directories((scratch_.path() / header.name).parent_path());
            // The compiler has read the interface already, and would not know a copy of it.
            const bool is_interface =
                fs::path(header.name).filename() == assignment.task->header &&
                (header.text == assignment.task->file(assignment.task->header) ||
                 header.text == interface_header(*assignment.task));
            add_file(header.name, is_interface ? "" : without_paste_marks(header.text));
        }
    }
    for (const std::string& name :
         is_solution ? further_sources(sources, *assignment.task, assignment.track) : Words()) {
        units_.push_back(fmt::format("espgrade-unit-{}{}", units_.size(),
                                     source_suffix(info_of(assignment.track).host_track)));
        // Several files may each have a main that is left over.
        add_file(units_.back(), fmt::format("#define main espgrade_main_{}\n#include \"{}\"\n",
                                            units_.size(), name));
    }
    add_file(macros_header_name, order.macros);
    add_file(solution_name(assignment.track), without_paste_marks(sources.front().text));
}

void BuildDirectory::add_file(std::string_view name, std::string_view content) const {
    write_file(scratch_.path() / name, content);
}

void BuildDirectory::add_file_if_possible(const fs::path& name, std::string_view content) const {
    const fs::path path = scratch_.path() / name;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (!error && !fs::exists(path, error) && !error) {
        write_file(path, content);
    }
}

ExitStatus BuildDirectory::run(const Words& command, Role role) const {
    // The course's limits are meant for the program; no compiler should starve under them.
    ResourceLimits limits = assignment.limits.resources;
    limits.file_bytes = std::max(limits.file_bytes, 128 * mebibyte);
    limits.memory_bytes = std::max(limits.memory_bytes, 1024 * mebibyte);
    limits.threads = std::max<std::size_t>(limits.threads, 64);
    SandboxJob job{command, role, scratch_.path(), limits};
    if (role == Role::loader) {
        job.environment = platform.backend->device_environment;
        give_driver_cache(platform.driver_cache(), job);
        job.uses_gpu = platform.backend->is_gpu;
    } else if (has_forbidden_names_) {
        job.environment.emplace_back(list_headers_setting);
    }
    ExitStatus exit_status = platform.sandbox.run(std::move(job), assignment.limits.compile);

    if (was_ended_by_signal(exit_status) || reports_killed_part(exit_status)) {
        throw MachineError("the compiler was killed from outside, perhaps for lack of memory");
    }
    if (!exit_status.succeeded() && !exit_status.limit &&
        fs::space(scratch_.path()).available < 32 * mebibyte) {
        throw MachineError(fmt::format("the disk that holds {} is full",
                                       platform.runtime.work_folder().parent_path().string()));
    }
    if (!exit_status.limit && has_passed_file_limit(exit_status)) {
        exit_status.limit = Limit::files;
    }
    if (exit_status.limit && exit_status.limit != Limit::time) {
        exit_status.output.insert(0, describe_limit(*exit_status.limit, limits) + '\n');
    }
    for (const fs::path& folder : {scratch_.path() / "", platform.runtime.file("include/"),
                                   platform.runtime.file("emulated/"),
                                   platform.runtime.file("opencl/"), platform.runtime.file("")}) {
        exit_status.output = replace_all(std::move(exit_status.output), folder.string(), "");
    }
    exit_status.output = replace_all(std::move(exit_status.output), solution_name(assignment.track),
                                     sources.front().name);
    return exit_status;
}

ExitStatus BuildDirectory::compile(
    const std::function<ExitStatus(const BuildDirectory&)>& run_compiler) const {
    omits_special_functions_ = true;
    ExitStatus first_try = run_compiler(*this);
    omits_special_functions_ = false;
    if (first_try.succeeded() || first_try.limit) {
        return first_try;
    }
    // Only names of the C++ library can be missing: in the student's code, or in a header of the
    // system.
    const auto may_name_library = [](std::string_view text) {
        return std::ranges::any_of(tokenize(text, Directives::split), [](const Token& token) {
            return token.text == "std" || token.text == "new" || token.text == "__gnu_cxx";
        });
    };
    const bool may_lack_header =
        std::ranges::any_of(sources, may_name_library, &SourceFile::text) ||
        may_name_library(assignment.task->file(assignment.task->header)) ||
        contains(first_try.output, "std::") || contains(first_try.output, "/include/");
    return may_lack_header ? run_compiler(*this) : first_try;
}

std::string BuildDirectory::product(std::string_view name) const {
    return read_untrusted_file(scratch_.path() / name, 256 * mebibyte).value_or("");
}

std::string BuildDirectory::cubin() const {
    // The name holds the architecture if there are several. Code that is linked on the device is
    // whole
    // only in the linker's file.
    const std::string architecture =
        fmt::format("_{}.", platform.gpu ? platform.gpu->architecture : 0);
    const auto fitness = [&](const fs::path& file) {
        return std::pair(contains(file.string(), "dlink"), contains(file.string(), architecture));
    };
    fs::path chosen;
    for (const fs::path& file : list_folder(scratch_.path())) {
        if (file.extension() == ".cubin" &&
            (chosen.empty() || fitness(file.filename()) > fitness(chosen))) {
            chosen = file.filename();
        }
    }
    return chosen.empty() ? "" : product(chosen.string());
}

Module BuildDirectory::take_module() const {
    const std::string code = product("module.so");
    if (code.empty()) {
        throw MachineError("the compiler made no program; look at the flags in course.toml");
    }
    auto folder = std::make_shared<ScratchFolder>(platform.runtime.work_folder());
    const fs::path path = folder->path() / "module.so";
    write_file(path, code);
    Module module{path, std::move(folder), sources.front().name};
    module.may_use_streams = speaks_of_streams(sources, assignment.flags);
    return module;
}

std::string BuildDirectory::linker_flags() const {
    // Dropping unused code lets a leftover main call functions that exist only on the student's
    // machine.
    return std::string("--gc-sections,--exclude-libs,ALL,-z,defs") +
           (info_of(assignment.track).uses_nvcc ? "," ESPGRADE_WRAP_FLAGS : "") +
           (has_forbidden_names_ ? list_libraries_flags : "");
}

Words BuildDirectory::interface_flags() const {
    Words folder{"-I", platform.runtime.file("include")};
    if (omits_special_functions_) {
        folder.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
    }
    if (converts_arguments) {
        folder.push_back(fmt::format("-D{}", converting_macro));
    }
    return !is_solution
               ? folder
               : folder + Words{"-include", platform.runtime.file("include") / call_header_name,
                                "-include", macros_header_name};
}

void require_working(CompilerRun* run_compiler, const Platform& platform,
                     const Assignment& assignment) {
    const Sources empty = empty_sources(*assignment.task, assignment.track);
    if (const ExitStatus exit_status =
            BuildDirectory({platform, assignment, empty}).compile(run_compiler);
        !exit_status.succeeded()) {
        throw MachineError(
            fmt::format("the compiler cannot build even an empty solution with the flags '{}': {}",
                        platform.machine.flags,
                        exit_status.limit == Limit::time
                            ? "it runs out of time"
                            : trimmed(errors_of(exit_status.output)).substr(0, 600)));
    }
}

Build build_with(CompilerRun* run_compiler, const BuildDirectory& directory) {
    const ExitStatus exit_status = directory.compile(run_compiler);
    Feedback remarks;
    if (std::optional<Fault> fault =
            forbidden_use(run_compiler, directory, exit_status.output, remarks)) {
        return std::move(*fault);
    }
    if (!exit_status.succeeded()) {
        require_working(run_compiler, directory.platform, directory.assignment);
        return explain_build_failure(exit_status, directory.sources, directory.assignment);
    }
    Module module = directory.take_module();
    for (const fs::path unit : directory.units()) {
        module.ptx += directory.product(unit.stem().string() + ".ptx");
    }
    module.cubin = directory.cubin();
    module.warnings = exit_status.output;
    module.remarks = std::move(remarks);
    module.kernels = kernels_in(exit_status.output);
    return module;
}

} // namespace espgrade
