#include "harness/compile/build_directory.hpp"

#include "harness/compile/cuda_rewriter.hpp"
#include "harness/course/released_coulomb.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

constexpr const char* unsupported_code = "not_emulated";

struct Construct {
    std::string_view token;
    std::string_view name;
};

/// Only to name the cause of a failed build. Nothing is refused for using one of these words.
constexpr std::array unsupported_constructs{
    Construct{"asm", "inline PTX"},
    Construct{"__asm__", "inline PTX"},
    Construct{"thrust", "Thrust"},
    Construct{"cub", "CUB"},
    Construct{"wmma", "tensor cores (wmma)"},
    Construct{"cuda_fp16", "half precision (cuda_fp16.h)"},
    Construct{"cuda_bf16", "half precision (cuda_bf16.h)"},
    Construct{"cudaGraph_t", "CUDA graphs"},
    Construct{"cudaLaunchCooperativeKernel", "cooperative launches"},
    Construct{"cublas_v2", "cuBLAS"},
};

bool is_known_reserved_name(std::string_view name) {
    return name.starts_with("__builtin_") ||
           contains(" __LINE__ __FILE__ __func__ __VA_ARGS__ __restrict__ __restrict __noinline__ ",
                    fmt::format(" {} ", name)) ||
           std::ranges::any_of(embedded_files(), [&](const EmbeddedFile& file) {
               return file.name.starts_with("emulated/") && contains(file.content, name);
           });
}

/// What in the sources the emulator lacks, as far as their words show it.
std::string unsupported_construct(const Sources& sources) {
    std::string unknown_name;
    for (const SourceFile& file : sources) {
        for (const Token& token : tokenize(file.text, Directives::split)) {
            const auto* known =
                std::ranges::find(unsupported_constructs, token.text, &Construct::token);
            if (known != unsupported_constructs.end()) {
                return std::string(known->name);
            }
            if (unknown_name.empty() && token.text.starts_with("__") &&
                !is_known_reserved_name(token.text)) {
                unknown_name = token.text;
            }
        }
    }
    return unknown_name;
}

Fault explain_emulated_failure(const ExitStatus& exit_status, const BuildDirectory& directory) {
    Fault fault = explain_build_failure(exit_status, directory.sources, directory.course);
    Feedback& feedback = fault.feedback;
    const std::string_view log = feedback.compiler_log;
    const std::string_view first_error = log.substr(0, log.find('\n'));
    const std::string construct = unsupported_construct(directory.sources);
    const bool breaks_interface = std::ranges::any_of(
        std::array{"wrong_signature", "no_function", "redefined_type", "removed_call"},
        [&](const char* code) { return feedback.has(note_code(*directory.course.task, code)); });
    // An unknown qualifier reads as bad syntax too.
    const bool is_bad_syntax =
        construct.empty() &&
        search_lines(first_error, "error: (expected ('|initializer|declaration)|stray |missing "
                                  "terminating|unterminated|.* CUDA allows at most)");
    if (exit_status.limit || breaks_interface || is_bad_syntax) {
        return fault;
    }

    std::erase_if(feedback.notes, [](const Note& note) { return note.code == "missing_header"; });
    std::string lacking = construct;
    for (const char* pattern : {"fatal error: (.*): No such",
                                "error: '([^']*)' (?:was not declared|does not name|is not a "
                                "member|has not been declared)"}) {
        lacking = lacking.empty() ? first_group(first_error, pattern) : lacking;
    }
    feedback.add(NoteKind::fault, unsupported_code,
                 lacking.empty() ? "The emulator's compiler, g++, refuses it."
                                 : fmt::format("The emulator does not have {}.", lacking));
    fault.verdict = Verdict::needs_gpu;
    fault.message = fmt::format("The emulator cannot build {}{}. Unless that is a mistake of "
                                "yours, check it on a GPU.",
                                directory.sources.front().name,
                                lacking.empty() ? "" : ", which uses " + lacking);
    return fault;
}

Words preprocess_command(const BuildDirectory& directory) {
    const RuntimeFiles& runtime = directory.platform.runtime;
    Words command{directory.platform.host_compiler.program,
                  "-std=gnu++20",
                  "-E",
                  "-w",
                  "-pthread",
                  "-ftrack-macro-expansion=0",
                  "-U_FORTIFY_SOURCE",
                  "-isystem",
                  runtime.file("emulated"),
                  "-include",
                  runtime.file("emulated/cuda_runtime.h")};
    std::ranges::copy_if(directory.course.flags, std::back_inserter(command), [](const auto& flag) {
        return flag.starts_with("-D") || flag.starts_with("-U");
    });
    return command + directory.interface_flags() +
           Words{"-x", "c++", "kernel.cu", "-o", "preprocessed.ii"};
}

Words instrumented_compile_command(const BuildDirectory& directory) {
    return {directory.platform.host_compiler.program, "-std=gnu++20", "-c", "-O1", "-g1", "-fPIC",
            "-w", "-fmax-errors=20", "-fvisibility=hidden", "-ffunction-sections",
            // What nvcc lets pass, and a GPU does as written.
            "-fpermissive", "-Wno-narrowing", "-fwrapv", "-fno-strict-aliasing",
            "-fno-aggressive-loop-optimizations", "-fno-math-errno", "-fno-threadsafe-statics",
            // A structure passed by value is seen only in an inlined call. Kernels are flattened,
            // but host code gets a limit, as the C++ library would swell it beyond compiling.
            "-finline-small-functions", "-finline-functions", "--param=max-inline-insns-auto=1000",
            // The calls that harness/emulator/hooks.cpp takes.
            "-fsanitize=thread,alignment,integer-divide-by-zero",
            "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
            "-fno-builtin-memcpy", "-fno-builtin-memset", "rewritten.ii", "-o", "kernel.o"};
}

Words emulated_link_command(const BuildDirectory& directory) {
    const RuntimeFiles& runtime = directory.platform.runtime;
    const HostCompiler& compiler = directory.platform.host_compiler;
    return Words{compiler.program} + compiler.link_flags +
           Words{"-shared",
                 "-pthread",
                 "kernel.o",
                 runtime.file("cuda_entry.o"),
                 runtime.file("emulator.so"),
                 std::string("-Wl,") + linker_flags + cuda_wrap_flags,
                 "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset",
                 "-Wl,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam",
                 "-o",
                 "module.so"};
}

ExitStatus run_emulating_compiler(const BuildDirectory& directory) {
    ExitStatus exit_status = directory.run(preprocess_command(directory));
    if (exit_status.succeeded()) {
        directory.add_file("rewritten.ii", rewrite_cuda(directory.product("preprocessed.ii")));
        exit_status = directory.run(instrumented_compile_command(directory));
    }
    if (exit_status.succeeded()) {
        exit_status = directory.run(emulated_link_command(directory));
    }
    return exit_status;
}

/// A fault is a compile_error only where it is plainly the student's, and otherwise needs_gpu.
Build build_emulated(const BuildDirectory& directory) {
    if (const ExitStatus exit_status = run_emulating_compiler(directory);
        !exit_status.succeeded()) {
        return explain_emulated_failure(exit_status, directory);
    }
    return directory.take_module();
}

/// For a file that nvcc accepts, any fault is the emulator's.
Fault beyond_the_emulator(Fault fault) {
    std::vector<Note>& notes = fault.feedback.notes;
    const auto reason = std::ranges::find(notes, unsupported_code, &Note::code);
    fault.verdict = Verdict::needs_gpu;
    fault.message = "nvcc accepts the file, but only a GPU can run it. " +
                    (reason != notes.end() ? reason->text : "The emulator cannot build it.");
    // Any explanation would blame the student.
    notes.clear();
    return fault;
}

/// Where nvcc is installed, it decides whether the file compiles. It takes as long as all the rest,
/// so it sees only the first of a task's sizes.
Build compile_for_emulator(const BuildOrder& order) {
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
        require_working(run_emulating_compiler, platform, order.course);
    }
    if (native) {
        return fault != nullptr ? beyond_the_emulator(std::move(*fault)) : std::move(emulated);
    }
    (fault != nullptr ? fault->feedback : std::get<Module>(emulated).remarks)
        .add(NoteKind::unchecked, "nvcc",
             fmt::format("Whether nvcc accepts the file: {}.", why_unconfirmed));
    return emulated;
}

class EmulatedBackend : public Backend {
public:
    explicit EmulatedBackend(const Platform& platform) {
        target = Target::emulated;
        worker_buffers = "exact";
        driver_library = platform.runtime.file("emulator.so");
        access_checks = AccessChecks::the_target_itself;
        left_unchecked =
            fmt::format("Speed, the large cases and the order of work between streams. "
                        "This ran on the emulator, as {}.",
                        platform.why_emulated);
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override {
        return compile_for_emulator(order);
    }
};

} // namespace

std::unique_ptr<Backend> emulated_backend(const Platform& platform) {
    return std::make_unique<EmulatedBackend>(platform);
}

} // namespace espgrade
