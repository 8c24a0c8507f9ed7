// The ways to launch a kernel other than <<<...>>>: by a call, and as a part of a graph.
#pragma once

#include "kernels.h"

enum cudaLaunchAttributeID {
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8,
};

union cudaLaunchAttributeValue {
    int cooperative;
    int programmaticStreamSerializationAllowed;
    int priority;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

namespace __espgrade {

template <class... Parameters> void call_kernel(const void* kernel, void** arguments) {
    [&]<size_t... index>(std::index_sequence<index...>) {
        ((void (*)(Parameters...))kernel)(
            *static_cast<std::remove_reference_t<Parameters>*>(arguments[index])...);
    }(std::index_sequence_for<Parameters...>());
}

/// What the launch functions take: a kernel, or the void* that one was cast to.
struct AnyKernel {
    AnyKernel(const void* kernel) : address(kernel) {}
    template <class... Parameters>
    AnyKernel(void (*kernel)(Parameters...)) : address((const void*)kernel) {
        register_kernel(address, call_kernel<Parameters...>);
    }
    const void* address;
};

/// The rewriter goes by names, so this may be given a variable that is named like a kernel.
template <class Value> std::decay_t<Value> known_kernel(Value&& value) {
    if constexpr (std::is_function_v<std::remove_pointer_t<std::decay_t<Value>>>) {
        AnyKernel{+value};
    }
    return value;
}

ESPGRADE_INLINE void configure(const cudaLaunchConfig_t* config) {
    bool is_cooperative = false;
    for (unsigned i = 0; i < config->numAttrs; ++i) {
        is_cooperative |= config->attrs[i].id == cudaLaunchAttributeCooperative &&
                          config->attrs[i].val.cooperative;
    }
    configure(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
              is_cooperative);
}

} // namespace __espgrade

#define ESPGRADE_LAUNCH(name, is_cooperative)                                                      \
    ESPGRADE_INLINE cudaError_t name(__espgrade::AnyKernel kernel, dim3 blocks, dim3 threads,      \
                                     void** arguments, size_t shared_bytes = 0,                    \
                                     cudaStream_t stream = nullptr) {                              \
        __espgrade::configure(blocks, threads, shared_bytes, stream, is_cooperative);              \
        __espgrade::call_registered(kernel.address, arguments);                                    \
        return __espgrade::launch_status;                                                          \
    }
ESPGRADE_LAUNCH(cudaLaunchKernel, false)
ESPGRADE_LAUNCH(cudaLaunchCooperativeKernel, true)
#undef ESPGRADE_LAUNCH

template <class... Parameters, class... Arguments>
ESPGRADE_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                               void (*kernel)(Parameters...),
                                               Arguments&&... arguments) {
    __espgrade::configure(config);
    kernel(std::forward<Arguments>(arguments)...);
    return __espgrade::launch_status;
}

ESPGRADE_INLINE cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config,
                                                const void* kernel, void** arguments) {
    __espgrade::configure(config);
    __espgrade::call_registered(kernel, arguments);
    return __espgrade::launch_status;
}

// The kernel before has always ended.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

// CUDA 11 took three further arguments, and CUDA 12 takes flags.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph,
                                        unsigned long long flags = 0) {
    return cudaGraphInstantiateWithFlags(ready, graph, flags);
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, cudaGraphNode_t*,
                                        char*, size_t) {
    return cudaGraphInstantiateWithFlags(ready, graph, 0);
}
