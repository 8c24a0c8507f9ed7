// Counts the submission's launches, and names their kernels.
#include "harness/run/worker/cuda_entry/wrapping.hpp"

#include <algorithm>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
using namespace espgrade::cuda_entry;

namespace {

using espgrade::LaunchShape;

struct Dim3 {
    unsigned x, y, z;
};

/// cudaLaunchAttribute.
struct LaunchAttribute {
    int id;
    std::array<std::uint64_t, 8> value;
};

/// cudaLaunchConfig_t.
struct LaunchConfig {
    Dim3 blocks;
    Dim3 threads;
    size_t shared_bytes;
    void* stream;
    const LaunchAttribute* attributes = nullptr;
    unsigned attribute_count = 0;
};

using LaunchAttributes = std::array<LaunchAttribute, 16>;

void* last_stream = nullptr;
/// Follows the `<<<>>>` of the launch that comes next. The launch itself is in generated code.
thread_local const void* configured_at = nullptr;

/// A kernel is known by its host function, and since CUDA 13 by a handle as well.
struct KernelName {
    const void* kernel;
    const char* name;
};
std::array<KernelName, 1024> kernel_names{};

const char* kernel_name(const void* kernel) {
    const auto* known = std::ranges::find(kernel_names, kernel, &KernelName::kernel);
    return kernel != nullptr && known != kernel_names.end() ? known->name : "";
}

void name_kernel(const void* kernel, const char* name) {
    auto* slot = std::ranges::find(kernel_names, nullptr, &KernelName::kernel);
    if (slot != kernel_names.end()) {
        *slot = {kernel, name};
    }
}

/// Takes away the attribute that lets a kernel start before the previous one has ended. `kept` gets
/// the other attributes.
void forbid_early_start(LaunchConfig& config, LaunchAttributes& kept) {
    constexpr int programmatic_stream_serialization = 6;
    if (config.attributes == nullptr || config.attribute_count > kept.size()) {
        return;
    }
    const auto end =
        std::ranges::remove_copy(std::span(config.attributes, config.attribute_count), kept.begin(),
                                 programmatic_stream_serialization, &LaunchAttribute::id)
            .out;
    config.attributes = kept.data();
    config.attribute_count = end - kept.begin();
}

template <class Launch>
int record_launch(const void* kernel, std::string_view function, LaunchConfig config,
                  Launch launch) {
    const LaunchShape shape{{config.blocks.x, config.blocks.y, config.blocks.z},
                            {config.threads.x, config.threads.y, config.threads.z},
                            config.shared_bytes};
    record.streams += record.streams == 0 || config.stream != last_stream ? 1 : 0;
    last_stream = config.stream;
    const bool is_parallel = record.is_parallel(shape);
    if (is_parallel && options.skip_parallel_launches) {
        return 0;
    }
    // With --default-stream per-thread, the runtime's other functions go by names that are not
    // wrapped, so nothing is known of the streams.
    if (function.ends_with("_ptsz")) {
        note_host_access();
    }
    LaunchAttributes attributes; // NOLINT(*-member-init): only what is filled in gets used.
    if (note_work_in(config.stream) && habits.is_allowed()) {
        forbid_early_start(config, attributes);
    }
    const int error = report_if_out_of_memory(in_driver([&] { return launch(config); }));
    if (error == 0) {
        const std::uint64_t place = call_before(std::exchange(configured_at, nullptr));
        if (record.count_launch(shape, is_parallel)) {
            espgrade::set_text(record.largest_kernel, kernel_name(kernel));
            record.largest_launch_at = place;
        }
        if (given.note_step != nullptr) {
            given.note_step({kernel_name(kernel), driver_entered_at, place});
        }
    } else if (record.launch_error[0] == '\0' || record.failed_launch.block_count() == 0) {
        const bool is_first = record.launch_error[0] == '\0';
        record.failed_launch = shape;
        espgrade::set_text(record.launch_error, cudaGetErrorName(error));
        // A timed call must not pay for a message.
        if (is_first && options.new_memory != espgrade::NewMemory::as_it_comes) {
            espgrade::Report report{espgrade::Step::finding, record};
            espgrade::set_text(report.code, espgrade::launch_failure_code);
            espgrade::send_report(report);
        }
    }
    return error;
}

} // namespace

#define ESPGRADE_WRAP_LAUNCH(name)                                                                 \
    ESPGRADE_WRAP(name, void* kernel, Dim3 blocks, Dim3 threads, void** arguments, size_t shared,  \
                  void* stream) {                                                                  \
        return record_launch(kernel, #name, {blocks, threads, shared, stream}, [&](const auto&) {  \
            return __real_##name(kernel, blocks, threads, arguments, shared, stream);              \
        });                                                                                        \
    }

#define ESPGRADE_WRAP_CONFIGURED_LAUNCH(name)                                                      \
    ESPGRADE_WRAP(name, const LaunchConfig* config, void* kernel, void** arguments) {              \
        return record_launch(kernel, #name, *config, [&](const LaunchConfig& used) {               \
            return __real_##name(&used, kernel, arguments);                                        \
        });                                                                                        \
    }

// We cannot see a graph's kernels, so its launch counts as parallel.
#define ESPGRADE_WRAP_GRAPH_LAUNCH(name)                                                           \
    ESPGRADE_WRAP(name, void* graph, void* stream) {                                               \
        ++record.parallel_launches;                                                                \
        note_work_in(stream);                                                                      \
        return options.skip_parallel_launches ? 0 : ESPGRADE_CALL(name, graph, stream);            \
    }

ESPGRADE_WRAP_LAUNCH(__cudaLaunchKernel)
ESPGRADE_WRAP_LAUNCH(__cudaLaunchKernel_ptsz)
ESPGRADE_WRAP_LAUNCH(cudaLaunchKernel)
ESPGRADE_WRAP_LAUNCH(cudaLaunchKernel_ptsz)
ESPGRADE_WRAP_LAUNCH(cudaLaunchCooperativeKernel)
ESPGRADE_WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz)
ESPGRADE_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC)
ESPGRADE_WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC_ptsz)
ESPGRADE_WRAP_GRAPH_LAUNCH(cudaGraphLaunch)
ESPGRADE_WRAP_GRAPH_LAUNCH(cudaGraphLaunch_ptsz)

ESPGRADE_WRAP(__cudaPushCallConfiguration, Dim3 blocks, Dim3 threads, size_t shared, void* stream) {
    configured_at = __builtin_return_address(0);
    return __real___cudaPushCallConfiguration(blocks, threads, shared, stream);
}

ESPGRADE_WRAP(__cudaRegisterFunction, void** binary, const char* host_function, char* function,
              const char* name, int limit, void* thread, void* block, void* threads, void* blocks,
              int* warp) {
    name_kernel(host_function, name);
    return __real___cudaRegisterFunction(binary, host_function, function, name, limit, thread,
                                         block, threads, blocks, warp);
}

ESPGRADE_WRAP(__cudaGetKernel, void** handle, const void* host_function) {
    const int error = __real___cudaGetKernel(handle, host_function);
    name_kernel(*handle, kernel_name(host_function));
    return error;
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
