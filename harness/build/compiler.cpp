#include "harness/build/compiler.hpp"

#include "harness/build/build_failure.hpp"
#include "harness/build/emulated_build.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

bool predates_cuda_12(const CudaToolkit& toolkit) { return toolkit.version.starts_with("11."); }

/// Without a GPU, code is held to an architecture that allows nearly all that students write.
std::string stand_in_architecture(const CudaToolkit& toolkit) {
    return predates_cuda_12(toolkit) ? "sm_80" : "sm_90";
}

Words host_command(const Workshop& workshop) {
    const Platform& platform = workshop.platform;
    return Words{platform.host_compiler.program,
                 "-std=gnu++20",
                 "-g1",
                 "-shared",
                 "-fPIC",
                 "-pthread",
                 "-fvisibility=hidden",
                 "-ffunction-sections",
                 "-fmax-errors=20"} +
           workshop.course.flags + workshop.interface_flags() + platform.host_compiler.link_flags +
           Words{"kernel.cpp", platform.kit.file("host_entry.o"),
                 "-Wl," + Workshop::linker_flags(Target::cpu), "-o", "module.so"};
}

Words nvcc_command(const Workshop& workshop, const CudaToolkit& toolkit) {
    const Platform& platform = workshop.platform;
    const auto is_set = [&](std::initializer_list<std::string_view> options) {
        return std::ranges::any_of(options, [&](std::string_view option) {
            return contains(join(workshop.course.flags, " "), option);
        });
    };
    Words command{toolkit.nvcc,
                  "-lineinfo",
                  "--keep",
                  "-Xptxas",
                  "-v",
                  "-Xcompiler",
                  "-fPIC,-g1,-fvisibility=hidden,-ffunction-sections"};
    if (!is_set({"-ccbin", "--compiler-bindir"})) {
        command = command + Words{"-ccbin", toolkit.host.program};
        for (const std::string& flag : toolkit.host.link_flags) {
            command = command + Words{"-Xcompiler", flag};
        }
    }
    if (!is_set({"-std"})) {
        command.emplace_back(predates_cuda_12(toolkit) ? "-std=c++17" : "-std=c++20");
    }
    const std::string architecture =
        "-arch=" + (platform.gpu ? platform.gpu->architecture : stand_in_architecture(toolkit));
    if (!is_set({"-arch", "--gpu-architecture", "-gencode"})) {
        command.push_back(architecture);
    }
    for (const std::string& flag : workshop.course.flags) {
        // In the sandbox, the compiler has no GPU to ask.
        command.push_back(flag == "-arch=native" ? architecture : flag);
    }
    return command + workshop.interface_flags() +
           Words{"-shared",
                 "kernel.cu",
                 platform.kit.file("cuda_entry.o"),
                 "-Xlinker",
                 Workshop::linker_flags(Target::gpu),
                 "-o",
                 "module.so"};
}

Ending run_native_compiler(const Workshop& workshop) {
    const std::optional<CudaToolkit>& toolkit = workshop.platform.toolkit;
    return workshop.run(toolkit ? nvcc_command(workshop, *toolkit) : host_command(workshop));
}

/// A compiler that rejects this too is broken, or has been given flags that it does not know.
void require_working(Ending (*run_compiler)(const Workshop&), const Platform& platform,
                     const Course& course) {
    const Sources empty{
        {solution_name(course.track), "void coulomb(const sAtom*, int, float, int, float*) {}\n"}};
    if (const Ending ending = run_compiler({platform, course, empty}); !ending.succeeded()) {
        throw MachineError(fmt::format(
            "the compiler cannot build even an empty solution with the flags '{}': {}",
            platform.machine.flags,
            ending.limit == Limit::time ? "it runs out of time"
                                        : trimmed(errors_of(ending.output)).substr(0, 600)));
    }
}

Build compile_natively(const Platform& platform, const Course& course, const Sources& sources) {
    const Workshop workshop(platform, course, sources);
    const Ending ending = run_native_compiler(workshop);
    if (!ending.succeeded()) {
        require_working(run_native_compiler, platform, course);
        return explain_build_failure(ending, sources, course.limits);
    }
    Module module = workshop.take_module();
    module.ptx = workshop.product("kernel.ptx");
    module.assembler_log = ending.output;
    return module;
}

/// Where nvcc is installed, it decides whether the file compiles.
Build compile_for_emulator(const Platform& platform, const Course& course, const Sources& sources) {
    std::string why_unconfirmed = "nvcc is not installed";
    std::future<Build> by_nvcc;
    if (platform.toolkit) {
        by_nvcc = std::async(std::launch::async,
                             [&] { return compile_natively(platform, course, sources); });
    }
    Build emulated = build_emulated({platform, course, sources});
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
        require_working(run_emulating_compiler, platform, course);
    }
    if (native) {
        return fault != nullptr ? beyond_the_emulator(std::move(*fault)) : std::move(emulated);
    }
    (fault != nullptr ? fault->feedback : std::get<Module>(emulated).remarks)
        .add(NoteKind::unchecked, "nvcc",
             fmt::format("Whether nvcc accepts the file: {}.", why_unconfirmed));
    return emulated;
}

} // namespace

Build compile(const Platform& platform, const Course& course, const Sources& sources) {
    return platform.target() == Target::emulated ? compile_for_emulator(platform, course, sources)
                                                 : compile_natively(platform, course, sources);
}

Module reference_module(const Platform& platform, std::string_view name) {
    return {platform.kit.reference(fmt::format("{}.so", name))};
}

} // namespace espgrade
