#include "harness/timing/card_monitor.hpp"

#include <dlfcn.h>

namespace espgrade {
namespace {

/// Looked up at run time, as some toolkits have no nvml.h. Gives NVML's status, where 0 is success.
template <class... Arguments> int call_nvml(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                               : -1;
}

} // namespace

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
