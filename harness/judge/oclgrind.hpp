// Oclgrind, a simulated OpenCL device, in the sanitizer's part.
#pragma once

#include "harness/judge/sanitizer.hpp"

namespace espgrade {

/// It interprets each instruction, at about a million evaluations in ten seconds.
constexpr double most_work_for_oclgrind = 1e5;

/// The command to run a worker under.
Words oclgrind_command(const fs::path& program, SanitizerTool tool);

/// `finished` says whether every call came through.
SanitizerReport read_oclgrind_log(const Module& module, SanitizerTool tool, std::string_view log,
                                  bool finished);

} // namespace espgrade
