// A graph is a list of work. Its order is that of the capture, which every dependency agrees with.
#include "harness/emulator/findings.hpp"
#include "harness/emulator/runtime.hpp"

#include <fmt/core.h>

#include <cstring>
#include <deque>
#include <map>
#include <set>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
struct CUgraph_st {
    std::vector<espgrade::emulator::Work> work;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUgraphNode_st {
    std::size_t index;
};
// NOLINTEND(readability-identifier-naming)

namespace espgrade::emulator {
namespace {

std::map<cudaStream_t, cudaGraph_t> captured_streams;
std::map<cudaEvent_t, cudaGraph_t> captured_events;
std::set<const CUgraph_st*> live_graphs;

template <class Graph> Graph* new_graph() {
    auto* graph = new Graph;
    live_graphs.insert(graph);
    return graph;
}

template <class Graph> cudaError_t destroy_graph(const Graph* graph) {
    const std::scoped_lock lock(runtime_mutex);
    if (live_graphs.erase(graph) == 0) {
        return noted(cudaErrorInvalidValue);
    }
    delete graph;
    return cudaSuccess;
}

/// Empty if the launch is refused.
Work captured_launch(const cudaKernelNodeParams& launch) {
    cudaStream_t stream = nullptr;
    CUgraph_st graph;
    cudaStreamCreate(&stream);
    captured_streams[stream] = &graph;
    __espgrade::configure(launch.gridDim, launch.blockDim, launch.sharedMemBytes, stream);
    __espgrade::call_registered(launch.func, launch.kernelParams);
    captured_streams.erase(stream);
    cudaStreamDestroy(stream);
    return graph.work.empty() ? Work() : graph.work.front();
}

} // namespace

KeptBytes::KeptBytes(const void* start, std::size_t bytes) : pieces_(bytes / sizeof(Piece) + 1) {
    std::memcpy(pieces_.data(), start, bytes);
}

cudaError_t in_stream(cudaStream_t stream, Work work) {
    const std::scoped_lock lock(runtime_mutex);
    if (!is_live_stream(stream)) {
        return noted(cudaErrorInvalidResourceHandle);
    }
    if (const auto captured = captured_streams.find(stream); captured != captured_streams.end()) {
        captured->second->work.push_back(std::move(work));
        return cudaSuccess;
    }
    require_no_capture("work in another stream");
    return work();
}

void require_no_capture(const char* action) {
    const std::scoped_lock lock(runtime_mutex);
    if (!captured_streams.empty()) {
        fail_unsupported(fmt::format("{} while a stream is being captured", action), nullptr);
    }
}

void capture_event(cudaEvent_t event, cudaStream_t stream) {
    const std::scoped_lock lock(runtime_mutex);
    if (captured_streams.contains(stream)) {
        captured_events[event] = captured_streams[stream];
    }
}

void join_capture(cudaStream_t stream, cudaEvent_t event) {
    const std::scoped_lock lock(runtime_mutex);
    if (captured_events.contains(event)) {
        captured_streams[stream] = captured_events[event];
    }
}

} // namespace espgrade::emulator

using namespace espgrade::emulator;

cudaError_t __espgrade::enqueue(cudaStream_t stream, cudaError_t (*run)(const void* closure),
                                const void* closure, size_t bytes) {
    return in_stream(stream, [run, kept = KeptBytes(closure, bytes)] { return run(kept.data()); });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    const std::scoped_lock lock(runtime_mutex);
    if (!is_live_stream(stream)) {
        return noted(cudaErrorInvalidResourceHandle);
    }
    if (constexpr std::uintptr_t legacy = 1; reinterpret_cast<std::uintptr_t>(stream) <= legacy) {
        return noted(cudaErrorStreamCaptureUnsupported);
    }
    if (captured_streams.contains(stream)) {
        return noted(cudaErrorIllegalState);
    }
    captured_streams[stream] = new_graph<CUgraph_st>();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    const std::scoped_lock lock(runtime_mutex);
    *graph = captured_streams.contains(stream) ? captured_streams[stream] : nullptr;
    const auto is_of_graph = [&](const auto& captured) { return captured.second == *graph; };
    std::erase_if(captured_streams, is_of_graph);
    std::erase_if(captured_events, is_of_graph);
    return noted(*graph != nullptr ? cudaSuccess : cudaErrorIllegalState);
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
    const std::scoped_lock lock(runtime_mutex);
    *graph = new_graph<CUgraph_st>();
    return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* /*dependencies*/, size_t /*count*/,
                                   const cudaKernelNodeParams* launch) {
    static std::deque<CUgraphNode_st> nodes;
    const std::scoped_lock lock(runtime_mutex);
    Work work = captured_launch(*launch);
    if (!work || !live_graphs.contains(graph)) {
        return noted(cudaErrorInvalidValue);
    }
    *node = &nodes.emplace_back(CUgraphNode_st{graph->work.size()});
    graph->work.push_back(std::move(work));
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    const std::scoped_lock lock(runtime_mutex);
    if (!live_graphs.contains(graph)) {
        return noted(cudaErrorInvalidValue);
    }
    *ready = new_graph<CUgraphExec_st>();
    (*ready)->work = graph->work;
    return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
    const std::scoped_lock lock(runtime_mutex);
    Work work = captured_launch(*launch);
    if (!work || !live_graphs.contains(ready) || node == nullptr ||
        node->index >= ready->work.size()) {
        return noted(cudaErrorInvalidValue);
    }
    ready->work[node->index] = std::move(work);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    const std::scoped_lock lock(runtime_mutex);
    if (!live_graphs.contains(ready)) {
        return noted(cudaErrorInvalidValue);
    }
    cudaError_t error = cudaSuccess;
    for (auto work = ready->work.begin(); work != ready->work.end() && error == cudaSuccess;
         ++work) {
        error = in_stream(stream, *work);
    }
    return error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return destroy_graph(ready); }
