// What to do about a machine that cannot run code on its GPU.
#pragma once

#include "harness/compile/platform.hpp"

namespace espgrade {

/// `cause`, and after it a sentence on how to mend it, if that is known. Like a MachineError's
/// text, it has no full stop at its end.
std::string with_remedy(const Platform& platform, std::string_view cause);

/// Why this card should be left alone and CUDA emulated, with the toolkit that it needs. Empty if
/// the card can be used.
std::string why_unsupported(const Gpu& gpu, const CudaToolkit& toolkit,
                            const Assignment& assignment);

} // namespace espgrade
