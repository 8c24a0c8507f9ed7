// Has the libraries compile a Python solution's kernels once, for all its later processes.
//
// The warm-up calls the solution with each case's sizes, but with no inputs, and leaves its
// launches out. What the libraries write meanwhile is the solution's cache. Each later worker gets
// a copy of its own, which is thrown away. So no process that has seen an input can leave anything
// for another: neither an answer for the next timing, nor secret inputs for the public run.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// Does nothing for code whose libraries keep no cache, or without a GPU. The caller has to have a
/// turn on the device. A fault is ignored, since the check stage meets it again.
void warm_up_python(const JudgeContext& context, const Module& module, int most_processes);

} // namespace espgrade
