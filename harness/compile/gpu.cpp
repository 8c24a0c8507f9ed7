#include "harness/compile/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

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

int Gpu::most_checks_at_once() const {
    // A check runs two sanitizers together, and a context takes over 0.5 GiB on a large card.
    constexpr std::size_t bytes_for_a_check = 2048 * mebibyte;
    constexpr std::size_t plenty = 64;
    const std::size_t with_room = memory_bytes == 0 ? plenty : memory_bytes / bytes_for_a_check;
    return is_exclusive ? 1 : static_cast<int>(std::clamp<std::size_t>(with_room, 1, plenty));
}

void Gpu::limit_memory(const TimingPlan& plan) {
    if (plan.card_bytes > 0 && (memory_bytes == 0 || plan.card_bytes < memory_bytes)) {
        memory_bytes = plan.card_bytes;
    }
}

Gpu described_gpu(std::string_view description) {
    const auto property = [&](std::string_view key) {
        return first_group(description, fmt::format("^{} (.*)", key).c_str());
    };
    Gpu gpu{.name = property("name"),
            .uuid = property("uuid"),
            .multiprocessors = std::stoi(property("multiprocessors")),
            .memory_bytes = std::stoull(property("memory")),
            .is_exclusive = property("mode") != "0",
            .architecture = std::stoi(property("architecture")),
            .driver_cuda = property("cuda"),
            .driver_library = property("library"),
            .has_watchdog = property("watchdog") != "0"};
    for (const std::string_view line : split(description, '\n')) {
        if (line.starts_with("sibling ")) {
            gpu.siblings.emplace_back(line.substr(line.find(' ') + 1));
        }
    }
    return gpu;
}

std::optional<CardState> card_state(const Gpu& gpu) {
    constexpr int list_too_short = 7;
    // The hardware's slowdown, for heat or by the power brake. The driver's own reasons are left
    // out: holding to the power limit (0x04) is a card's normal state, and laptops report the
    // thermal one (0x20) even when they are idle. If those change the speed, the yardstick drifts.
    constexpr unsigned long long slowdown_reasons = 0x08 | 0x40 | 0x80;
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
    // A MIG slice answers neither question, which leaves both values at zero.
    unsigned long long reasons = 0;
    call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons);
    state.is_throttled = (reasons & slowdown_reasons) != 0;
    int compute_mode = 0;
    call_nvml("nvmlDeviceGetComputeMode", card, &compute_mode);
    state.is_exclusive = compute_mode != 0;
    return state;
}

std::string disturbance_on(const Gpu& gpu, const TimingPlan& plan, unsigned own_programs) {
    const CardState state = card_state(gpu).value_or(CardState{});
    if (state.programs > own_programs && !plan.allow_other_programs) {
        return "another program is using the GPU";
    }
    return state.is_throttled ? "the GPU is throttled" : "";
}

} // namespace espgrade
