#pragma once

#include "harness/build/workshop.hpp"

namespace espgrade {

/// Compiles a submission for the platform's target. Throws a MachineError if the compiler, and not
/// the submission, is at fault.
Build compile(const Platform& platform, const Course& course, const Sources& sources);

/// A module of the kit: "gpu-tuned", "cpu-parallel" and so on.
Module reference_module(const Platform& platform, std::string_view name);

} // namespace espgrade
