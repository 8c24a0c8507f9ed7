#include "harness/compile/remedies.hpp"

#include "harness/compile/cuda_dialect.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The version of the toolkit that has built the references inside this program.
constexpr const char* references_cuda = ESPGRADE_CUDA_VERSION;

int major_of(std::string_view version) { return first_number(version, R"(^(\d{1,4}))"); }

/// A driver runs the programs of every toolkit of its own major version, and of older ones.
bool is_driver_too_old(const Gpu& gpu, std::string_view toolkit_version) {
    return major_of(gpu.driver_cuda) < major_of(toolkit_version);
}

/// The patterns match the runtime's and the driver's names of an error, in lower case and without
/// underscores.
constexpr std::array<std::pair<const char*, const char*>, 8> remedies{{
    {"nokernelimage|nobinaryforgpu",
     "The code was not built for this card. Look at -arch in the course's flags, and at the "
     "toolkit that built espgrade"},
    {"systemdrivermismatch|compatnotsupported",
     "The driver's library and its kernel module differ, as they do after an update. Restart the "
     "machine, and keep CUDA's compat folder out of LD_LIBRARY_PATH"},
    {"stublibrary", "Take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
    {"errornodevice", "See whether nvidia-smi lists the card, whether CUDA_VISIBLE_DEVICES hides "
                      "it, and whether this user may open /dev/nvidia*"},
    {"devices?unavailable|busy or unavailable",
     "Another program holds the card, or its compute mode forbids programs. nvidia-smi shows "
     "which; end that program, or wait for it"},
    {"errorunknown", "The driver's modules may not be loaded. Run `nvidia-modprobe -u -c 0` as "
                     "root, or restart the machine"},
    {"another program is using the gpu",
     "nvidia-smi lists that program. If it is a desktop that has to stay, set allow_other_programs "
     "= true under [timing]"},
    {"the gpu is throttled", "Look at the card's cooling and its power supply"},
}};

} // namespace

std::string with_remedy(const Platform& platform, std::string_view cause) {
    const std::optional<Gpu>& gpu = platform.gpu;
    const std::optional<CudaToolkit>& toolkit = platform.toolkit;
    if (gpu && toolkit && is_driver_too_old(*gpu, toolkit->version)) {
        return fmt::format("{}. The driver runs CUDA up to {}, but nvcc is {}. Update the driver, "
                           "or put the nvcc of CUDA {} first on PATH; --emulate needs neither",
                           cause, gpu->driver_cuda, toolkit->version, major_of(gpu->driver_cuda));
    }
    const std::string plain = ascii_lower(replace_all(std::string(cause), "_", ""));
    if (search_lines(plain, "insufficientdriver|unsupportedptxversion|requiresnewerdriver")) {
        const std::string versions =
            gpu && toolkit
                ? fmt::format(
                      ". The driver runs CUDA up to {}, nvcc is {}, and espgrade was built with {}",
                      gpu->driver_cuda, toolkit->version, references_cuda)
                : "";
        return fmt::format(
            "{}. The driver is older than the toolkit that built the code. Update the driver, or "
            "use a toolkit and an espgrade that are built for the driver's CUDA{}",
            cause, versions);
    }
    for (const auto& [pattern, remedy] : remedies) {
        if (search_lines(plain, pattern)) {
            return fmt::format("{}. {}", cause, remedy);
        }
    }
    return std::string(cause);
}

std::string why_unsupported(const Gpu& gpu, const CudaToolkit& toolkit,
                            const Assignment& assignment) {
    // A course's own -arch can reach a newer card by way of PTX.
    const bool can_build =
        toolkit.architectures.contains(gpu.architecture) ||
        (names_architecture(assignment) && gpu.architecture > *toolkit.architectures.begin());
    // An nvcc that does not even tell its version is broken, which the first build reports.
    if (!can_build && !toolkit.version.empty()) {
        return fmt::format("nvcc {} cannot build for the {} (sm_{}), which needs {}",
                           toolkit.version, gpu.name, gpu.architecture,
                           toolkits_for(gpu.architecture));
    }
    // A driver that is too old for nvcc as well is a broken machine, and has to be reported as one.
    if (!assignment.task->is_built_in || is_driver_too_old(gpu, toolkit.version)) {
        return "";
    }
    constexpr int oldest_of_cuda_13 = 75;
    if (is_driver_too_old(gpu, references_cuda) ||
        (major_of(references_cuda) >= 13 && gpu.architecture < oldest_of_cuda_13)) {
        return fmt::format("this espgrade was built with CUDA {}, and the {} with its driver for "
                           "CUDA {} needs one that is built with CUDA {}",
                           references_cuda, gpu.name, gpu.driver_cuda, major_of(toolkit.version));
    }
    return "";
}

} // namespace espgrade
