// Plain words for OpenCL's calls that have failed.
#pragma once

#include "harness/run/worker_process.hpp"

namespace espgrade {

/// A failure that the code has looked at is a fault only if the call `went_wrong` after it.
std::optional<Fault> opencl_fault_in(std::span<const Finding> findings, bool went_wrong);

/// For a worker's last words. Empty unless they are about OpenCL.
std::optional<Fault> explain_opencl_exit(const Finding& words, bool is_on_processor);

} // namespace espgrade
