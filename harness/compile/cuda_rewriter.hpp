// Turns preprocessed CUDA into C++ for the emulator (harness/emulator/include/espgrade/kernels.h).
//
//   k<<<b, t>>>(x)               (configure(b, t), k(x))
//   __global__ void k(...) {B}   void k(...) { launch(bounds, [=]() mutable {B}); }
//   (void*)k                     (void*)known_kernel(k)
//   __shared__ float s[9];       static float s_[9]; static auto& s = place<shared>(s_);
//
// Macros are already expanded and comments gone. No token changes its line, except that a kernel's
// name moves to the end of its launch configuration. What it cannot read it leaves to the compiler.
#pragma once

#include "harness/compile/execution_spaces.hpp"

#include <string>
#include <string_view>

namespace espgrade {

std::string rewrite_cuda(std::string_view preprocessed, CallGuards guards = CallGuards::none);

} // namespace espgrade
