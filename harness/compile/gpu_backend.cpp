#include "harness/compile/build_directory.hpp"
#include "harness/support/text.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace espgrade {
namespace {

bool predates_cuda_12(const CudaToolkit& toolkit) { return toolkit.version.starts_with("11."); }

/// Without a GPU, code is held to the course's card, or to one that allows nearly all that students
/// write.
std::string stand_in_architecture(const CudaToolkit& toolkit, const Course& course) {
    const int newest = predates_cuda_12(toolkit) ? 80 : 90;
    return fmt::format(
        "sm_{}", std::min(newest, architecture_of(course.timing.grading_device).value_or(newest)));
}

Words nvcc_command(const BuildDirectory& directory, const CudaToolkit& toolkit) {
    const Platform& platform = directory.platform;
    const auto is_set = [&](std::initializer_list<std::string_view> options) {
        return std::ranges::any_of(options, [&](std::string_view option) {
            return contains(join(directory.course.flags, " "), option);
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
        command.emplace_back(predates_cuda_12(toolkit) ? "-std=c++17" : "-std=c++20");
    }
    // Code in one file has nothing to link on the device, and that step takes a twentieth of the
    // time.
    if (!is_set({"-rdc", "--relocatable-device-code", "-dlto", "--dlink-time-opt", "lto_"})) {
        command.emplace_back("--no-device-link");
    }
    const std::string architecture =
        "-arch=" + (platform.gpu ? platform.gpu->architecture
                                 : stand_in_architecture(toolkit, directory.course));
    if (!is_set({"-arch", "--gpu-architecture", "-gencode"})) {
        command.push_back(architecture);
    }
    for (const std::string& flag : directory.course.flags) {
        // In the sandbox, the compiler has no GPU to ask.
        command.push_back(flag == "-arch=native" ? architecture : flag);
    }
    return command + directory.interface_flags() +
           Words{"-shared",
                 "kernel.cu",
                 platform.runtime.file("cuda_entry.o"),
                 "-Xlinker",
                 std::string(linker_flags) + cuda_wrap_flags,
                 "-o",
                 "module.so"};
}

ExitStatus run_nvcc(const BuildDirectory& directory) {
    return directory.run(
        nvcc_command(directory, directory.platform.toolkit.value_or(CudaToolkit{})));
}

/// Looked up at run time, as some toolkits have no nvml.h. Gives NVML's status, where 0 is success.
template <class... Arguments> int call_nvml(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                               : -1;
}

class GpuBackend : public Backend {
public:
    explicit GpuBackend(Gpu gpu) : gpu_(std::move(gpu)) {
        target = Target::gpu;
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
    return build_with(run_nvcc, BuildDirectory(order));
}

std::string disturbance_on(const Gpu& gpu, const TimingPlan& plan, unsigned own_programs) {
    const CardState state = card_state(gpu).value_or(CardState{});
    if (state.programs > own_programs && !plan.allow_other_programs) {
        return "another program is using the GPU";
    }
    return state.is_throttled ? "the GPU is throttled" : "";
}

std::optional<CardState> card_state(const Gpu& gpu) {
    constexpr int list_too_short = 7;
    constexpr unsigned long long slowdown_reasons = 0x08 | 0x20 | 0x40 | 0x80;
    static const int start_status = call_nvml("nvmlInit_v2");
    void* card = nullptr;
    if (start_status != 0 || call_nvml("nvmlDeviceGetHandleByUUID", gpu.uuid.c_str(), &card) != 0) {
        return std::nullopt;
    }
    CardState state;
    void* const no_list = nullptr;
    const int status =
        call_nvml("nvmlDeviceGetComputeRunningProcesses_v3", card, &state.programs, no_list);
    if (status != 0 && status != list_too_short) {
        return std::nullopt;
    }
    unsigned long long reasons = 0;
    call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons);
    state.is_throttled = (reasons & slowdown_reasons) != 0;
    return state;
}

} // namespace espgrade
