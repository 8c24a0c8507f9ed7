// AddressSanitizer, which is the CPU track's sanitizer.
#pragma once

#include "harness/judge/sanitizer.hpp"

namespace espgrade {

/// The command to run a worker under. Empty if the host's compiler has no such library.
Words address_sanitizer_command(const Platform& platform);

/// The builds of `module` that are made for the sanitizer. Returns nothing if one is missing.
std::optional<Module> sanitized_builds(const Module& module);

/// `last_words` are the worker's, and `finished` says whether every call came through.
SanitizerReport read_address_sanitizer(const Platform& platform, const Module& build,
                                       const Finding& last_words, bool finished);

} // namespace espgrade
