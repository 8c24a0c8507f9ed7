// What accesses would cost on a GPU, where a warp's lanes make each one together.
//
// Here they run one by one, so the accesses of a few warps are recorded. The nth time that each
// lane passes a place in the code then makes up one request.
#pragma once

#include "harness/emulator/access.hpp"

namespace espgrade::emulator {

inline bool is_traced_warp = false;

/// Call before a launch.
void plan_traces(dim3 blocks, dim3 threads);
/// Call before a warp runs.
void select_traced_warp(uint3 block, unsigned warp);
void trace(const Access& access, const Buffer& buffer);
/// Call when all of a block's threads wait or have ended.
void weigh_traces();

/// Reports the kinds of waste that are a large share of the call's traffic, and forgets all.
void report_traffic();

} // namespace espgrade::emulator
