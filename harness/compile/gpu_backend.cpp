#include "harness/compile/build_directory.hpp"
#include "harness/compile/cuda_dialect.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Words nvcc_command(const BuildDirectory& directory, const CudaToolkit& toolkit) {
    const Platform& platform = directory.platform;
    const CudaDialect dialect = cuda_dialect(directory.assignment, toolkit, platform.gpu);
    const auto is_set = [&](std::initializer_list<std::string_view> options) {
        return std::ranges::any_of(options, [&](std::string_view option) {
            return contains(join(directory.assignment.flags, " "), option);
        });
    };
    Words command{toolkit.nvcc,
                  "-lineinfo",
                  "--keep",
                  "-Xptxas",
                  "-v",
                  "-Xcompiler",
                  "-fPIC,-g1,-fvisibility=hidden,-ffunction-sections,-idirafter,."};
    if (!is_set({"-ccbin", "--compiler-bindir"})) {
        command = command + Words{"-ccbin", toolkit.host.program};
        for (const std::string& flag : toolkit.host.link_flags) {
            command = command + Words{"-Xcompiler", flag};
        }
    }
    if (!is_set({"-std"})) {
        command.push_back("-std=" + dialect.standard);
    }
    // Code in one file has nothing to link on the device, and that step takes a twentieth of the
    // time.
    if (!is_set({"-rdc", "--relocatable-device-code", "-dlto", "--dlink-time-opt", "lto_"})) {
        command.emplace_back(directory.units().size() == 1 ? "--no-device-link" : "-rdc=true");
    }
    // A toolkit's libraries, such as cuFFT, are often in no folder that the system searches.
    if (is_set({"-lcu", "-lnv", "-lnpp"})) {
        const fs::path prefix = toolkit.nvcc.parent_path().parent_path();
        command =
            command + Words{"-Xlinker", fmt::format("-rpath={0}/lib64:{0}/lib", prefix.string())};
    }
    if (!names_architecture(directory.assignment)) {
        command = command + dialect.architecture_flags();
    }
    // In the sandbox, the compiler has no GPU to ask.
    std::ranges::remove_copy(directory.assignment.flags, std::back_inserter(command),
                             "-arch=native");
    return command + directory.interface_flags() + directory.units() +
           Words{"-shared",  platform.runtime.file("cuda_entry.o"),
                 "-Xlinker", directory.linker_flags(),
                 "-o",       "module.so"};
}

ExitStatus run_nvcc(const BuildDirectory& directory) {
    return directory.run(
        nvcc_command(directory, directory.platform.toolkit.value_or(CudaToolkit{})));
}

class GpuBackend : public Backend {
public:
    explicit GpuBackend(Gpu gpu) : gpu_(std::move(gpu)) {
        yardstick = "gpu-tuned";
        exact_reference = "gpu-exact";
        peak_reference = "gpu-peak";
        copy_reference = "gpu-copy";
        worker_buffers = "guarded";
        shortest_burst = Seconds(0.01);
        driver_library = cuda_driver;
        device_id = gpu_.uuid;
        is_gpu = true;
        multiprocessors = gpu_.multiprocessors;
        access_checks = AccessChecks::compute_sanitizer;
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override {
        return compile_with_nvcc(order);
    }

    [[nodiscard]] std::string warnings(const BuildOrder& order,
                                       const Module& /*module*/) const override {
        return warnings_under_emulation(order);
    }

    [[nodiscard]] std::string disturbance(const TimingPlan& plan,
                                          unsigned own_programs) const override {
        return disturbance_on(gpu_, plan, own_programs);
    }

private:
    Gpu gpu_;
};

} // namespace

std::unique_ptr<Backend> gpu_backend(const Platform& platform) {
    return std::make_unique<GpuBackend>(platform.gpu.value_or(Gpu{}));
}

Build compile_with_nvcc(const BuildOrder& order) {
    Build build = build_with(run_nvcc, BuildDirectory(order));
    const CudaDialect here = cuda_dialect(
        order.assignment, order.platform.toolkit.value_or(CudaToolkit{}), order.platform.gpu);
    const CudaDialect graders{order.assignment.architecture.value_or(here.architecture), 0,
                              order.assignment.standard.empty() ? here.standard
                                                                : order.assignment.standard};
    if (here.text() != graders.text()) {
        auto* fault = std::get_if<Fault>(&build);
        (fault != nullptr ? fault->feedback : std::get<Module>(build).remarks)
            .add(NoteKind::unchecked, "dialect",
                 fmt::format("Whether the file compiles as {}, as it will be compiled for grading. "
                             "This machine can only compile it as {}.",
                             graders.text(), here.text()));
    }
    return build;
}

} // namespace espgrade
