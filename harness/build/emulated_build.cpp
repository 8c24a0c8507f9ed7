#include "harness/build/emulated_build.hpp"

namespace espgrade {

Build build_emulated(const Workshop& /*workshop*/) { return beyond_the_emulator({}); }

Fault beyond_the_emulator(Fault /*fault*/) { return {Verdict::needs_gpu, "CUDA needs a GPU."}; }

} // namespace espgrade
