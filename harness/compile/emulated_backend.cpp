#include "harness/compile/build_directory.hpp"

#include "harness/compile/cuda_dialect.hpp"
#include "harness/compile/cuda_rewriter.hpp"
#include "harness/compile/emulated_failure.hpp"
#include "harness/compile/forbidden_code.hpp"
#include "harness/compile/usual_mistakes.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

/// The toolkit's libraries are not emulated, but a file that only includes one does not need it.
void add_empty_library_headers(const BuildDirectory& directory) {
    constexpr const char* libraries =
        R"(^((thrust|cub|cuda|nvtx3)(/\w+)+(\.\w+)?)"
        R"(|(cublas\w*|cufft\w*|curand\w*|cusparse\w*|cuda_pipeline|mma)\.h)$)";
    for (const SourceFile& file : directory.sources) {
        for (const Include& include : includes_in(file.text)) {
            if (search_lines(include.name, libraries)) {
                directory.add_file_if_possible(fs::path(empty_headers_folder) / include.name, "");
            }
        }
    }
}

std::string standard_flag(const Assignment& assignment) {
    return assignment.standard == "c++17" ? "-std=gnu++17" : "-std=gnu++20";
}

Words preprocess_command(const BuildDirectory& directory, const std::string& unit) {
    const RuntimeFiles& runtime = directory.platform.runtime;
    Words command{directory.platform.host_compiler.program,
                  standard_flag(directory.assignment),
                  "-E",
                  "-w",
                  "-pthread",
                  "-ftrack-macro-expansion=0",
                  "-U_FORTIFY_SOURCE",
                  "-isystem",
                  runtime.file("emulated"),
                  "-isystem",
                  empty_headers_folder,
                  "-idirafter",
                  ".",
                  "-include",
                  runtime.file("emulated/cuda_runtime.h")};
    if (const std::optional<int> architecture = wanted_architecture(directory.assignment)) {
        command.push_back(fmt::format("-D__CUDA_ARCH__={}0", *architecture));
    }
    std::ranges::copy_if(
        directory.assignment.flags, std::back_inserter(command),
        [](const auto& flag) { return flag.starts_with("-D") || flag.starts_with("-U"); });
    return command + directory.interface_flags() +
           Words{"-x", "c++", unit, "-o", "preprocessed.ii"};
}

std::string object_of(const std::string& unit) { return fs::path(unit).replace_extension(".o"); }

Words instrumented_compile_command(const BuildDirectory& directory, const std::string& unit) {
    return {directory.platform.host_compiler.program, standard_flag(directory.assignment), "-c",
            "-O1", "-g1", "-fPIC", "-fmax-errors=20", "-fvisibility=hidden", "-ffunction-sections",
            // What nvcc lets pass, and a GPU does as written.
            "-fpermissive", "-Wno-narrowing", "-fwrapv", "-fno-strict-aliasing",
            "-fno-aggressive-loop-optimizations", "-fno-math-errno", "-fno-threadsafe-statics",
            // A structure passed by value is seen only in an inlined call. Kernels are flattened,
            // but host code gets a limit, as the C++ library would swell it beyond compiling.
            "-finline-small-functions", "-finline-functions", "--param=max-inline-insns-auto=1000",
            // The calls that harness/emulator/hooks.cpp takes.
            "-fsanitize=thread,alignment,integer-divide-by-zero,object-size,bounds",
            "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
            "-fno-builtin-memcpy", "-fno-builtin-memset", "rewritten.ii", "-o", object_of(unit)};
}

/// Without this, g++ may take an unset variable for zero, and the answer is right by luck.
Words flags_for_unset_locals(const BuildDirectory& directory) {
    if (!directory.platform.host_compiler.can_fill_locals) {
        return {};
    }
    return {directory.unset_locals == UnsetLocals::zeros ? "-ftrivial-auto-var-init=zero"
                                                         : "-ftrivial-auto-var-init=pattern"};
}

Words emulated_link_command(const BuildDirectory& directory) {
    const RuntimeFiles& runtime = directory.platform.runtime;
    const HostCompiler& compiler = directory.platform.host_compiler;
    return Words{compiler.program} + compiler.link_flags + mapped(directory.units(), object_of) +
           Words{"-shared",
                 "-pthread",
                 runtime.file("cuda_entry.o"),
                 runtime.file("emulator.so"),
                 "-Wl," + directory.linker_flags(),
                 "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset",
                 "-Wl,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam",
                 "-o",
                 "module.so"};
}

CallGuards guards_for(const BuildDirectory& directory) {
    // The emulator defines __CUDA_ARCH__ on both sides, so the host may take the device's branch.
    return directory.platform.toolkit                   ? CallGuards::none
           : depends_on_architecture(directory.sources) ? CallGuards::on_host_functions
                                                        : CallGuards::on_all_functions;
}

/// After a success, the output has the warnings of g++.
ExitStatus compile_unit(const BuildDirectory& directory, const std::string& unit) {
    ExitStatus exit_status = directory.run(preprocess_command(directory, unit));
    if (!exit_status.succeeded()) {
        return exit_status;
    }
    directory.add_file("rewritten.ii",
                       rewrite_cuda(directory.product("preprocessed.ii"), guards_for(directory)));
    const Words command =
        instrumented_compile_command(directory, unit) + flags_for_unset_locals(directory);
    exit_status = directory.run(command + uninitialised_flags());
    if (!exit_status.succeeded()) {
        // Warnings would bury the errors.
        return contains(exit_status.output, " warning: ") && !exit_status.limit
                   ? directory.run(command + Words{"-w"})
                   : exit_status;
    }
    // -fpermissive also lets a pointer lose its const, or gain a type, which nvcc refuses.
    if (const auto line = search_lines(
            exit_status.output,
            R"(^(.*) warning(: invalid (user-defined )?conversion from '(const (?!char\*).*\*|void\*|espgrade_argument.*)'.*) \[-fperm)");
        line && !directory.platform.toolkit) {
        exit_status.exit_code = 1;
        exit_status.output = fmt::format("{} error{}\n", line->at(1), line->at(2));
    }
    return exit_status;
}

ExitStatus run_emulating_compiler(const BuildDirectory& directory) {
    add_empty_library_headers(directory);
    std::string warnings;
    for (const std::string& unit : directory.units()) {
        const ExitStatus exit_status = compile_unit(directory, unit);
        if (!exit_status.succeeded()) {
            return exit_status;
        }
        warnings += exit_status.output;
    }
    ExitStatus linking = directory.run(emulated_link_command(directory));
    if (linking.succeeded()) {
        linking.output = warnings;
    }
    return linking;
}

/// A fault is a compile_error only where it is plainly the student's, and otherwise needs_gpu.
Build build_emulated(const BuildDirectory& directory) {
    const ExitStatus exit_status = directory.compile(run_emulating_compiler);
    // Where there is nvcc, its headers decide, as they do on a GPU. Our own include others.
    Feedback ignored;
    if (std::optional<Fault> fault =
            directory.platform.toolkit
                ? std::nullopt
                : forbidden_use(run_emulating_compiler, directory, exit_status.output, ignored)) {
        return std::move(*fault);
    }
    if (!exit_status.succeeded()) {
        return explain_emulated_failure(exit_status, directory.sources, directory.assignment);
    }
    Module module = directory.take_module();
    module.warnings = exit_status.output;
    if (has_branch_for_host(directory.sources)) {
        module.doubt = "The fault may be the emulator's: unlike nvcc, it defines __CUDA_ARCH__ for "
                       "host code too.";
    }
    // A right answer proves little then, as a GPU may find another value there.
    if (const std::optional<std::string> text = uninitialised_variable(module.warnings)) {
        module.remarks.add(NoteKind::advice, uninitialised_code, *text);
    }
    return module;
}

/// Registers and instructions are facts that only nvcc has.
void adopt_native_facts(const Platform& platform, Module native, Module& emulated) {
    for (const Note& note : native.remarks.notes) {
        emulated.remarks.add(note);
    }
    emulated.ptx = std::move(native.ptx);
    emulated.cubin = std::move(native.cubin);
    emulated.kernels = std::move(native.kernels);
    if (const std::optional<fs::path> tool = platform.binary_tool("nm")) {
        place_kernels(
            emulated.kernels,
            platform.run_tool({*tool, "-P", "--defined-only", emulated.path}, {emulated.path})
                .output);
    }
}

void warn_of_host_library(const BuildOrder& order, Feedback& feedback) {
    for (const SourceFile& file : order.sources) {
        if (const std::optional<std::string> name = host_library_use(file.text);
            name && !depends_on_architecture({file}) &&
            !contains(join(order.assignment.flags, " "), "expt-relaxed-constexpr")) {
            feedback.add(
                NoteKind::advice, "host_library",
                fmt::format("{}: device code uses {}, whose functions are the host's. "
                            "nvcc refuses to call them there. CUDA has its own min and max.",
                            file.name, *name));
        }
    }
}

class EmulatedBackend : public Backend {
public:
    /// `lacks_cases` if the assignment has timed or large ones.
    EmulatedBackend(const Platform& platform, bool lacks_cases) {
        worker_buffers = "exact";
        driver_library = platform.runtime.file("emulator.so");

        left_unchecked = fmt::format(
            "{}. This ran on the emulator, as {}.",
            lacks_cases
                ? "Speed, the answers of the large cases, and the order of work between streams"
                : "The order of work between streams",
            platform.why_emulated);
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override;
};

/// Where nvcc is installed, it decides whether the file compiles. It takes as long as all the rest,
/// so it sees only the first of a task's sizes.
Build EmulatedBackend::compile(const BuildOrder& order) const {
    const Platform& platform = order.platform;
    std::string why_unconfirmed = "nvcc is not installed";
    std::future<Build> by_nvcc;
    if (platform.toolkit && !order.is_further_build) {
        by_nvcc = std::async(std::launch::async, [&] { return compile_with_nvcc(order); });
    }
    Build emulated = build_emulated(BuildDirectory(order));
    std::optional<Build> native;
    try {
        native = by_nvcc.valid() ? std::optional(by_nvcc.get()) : std::nullopt;
    } catch (const MachineError& error) {
        why_unconfirmed = error.what();
    }
    if (native && std::holds_alternative<Fault>(*native)) {
        return std::move(*native);
    }
    auto* fault = std::get_if<Fault>(&emulated);
    if (fault != nullptr) {
        require_working(run_emulating_compiler, platform, order.assignment);
    }
    if (native && fault != nullptr) {
        return beyond_the_emulator(std::move(*fault));
    }
    Feedback& feedback = fault != nullptr ? fault->feedback : std::get<Module>(emulated).remarks;
    if (native) {
        adopt_native_facts(platform, std::get<Module>(std::move(*native)),
                           std::get<Module>(emulated));
    } else if (!platform.toolkit || !order.is_further_build) {
        feedback.add(NoteKind::unchecked, "nvcc",
                     fmt::format("Whether nvcc accepts the file: {}.", why_unconfirmed));
        warn_of_host_library(order, feedback);
    }
    return emulated;
}

} // namespace

std::string warnings_under_emulation(const BuildOrder& order) {
    return BuildDirectory(order).compile(run_emulating_compiler).output;
}

std::unique_ptr<Backend> emulated_backend(const Platform& platform, const Assignment& assignment) {
    return std::make_unique<EmulatedBackend>(platform, assignment.is_timed() ||
                                                           !large_cases(assignment).empty());
}

} // namespace espgrade
