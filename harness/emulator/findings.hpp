// What the emulator tells the harness. harness/judge/check.cpp gives the codes their weight.
#pragma once

#include "harness/emulator/emulation.hpp"
#include "harness/emulator/new_memory.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace espgrade::emulator {

/// What the worker hands over when it loads the emulator in place of the CUDA driver.
struct Attachment {
    void (*report)(bool is_fatal, const char* code, const char* text,
                   std::array<std::uint64_t, 2> code_offsets);
    std::size_t guard_bytes; ///< The width of the bands around the buffers on a real GPU.
};

inline Attachment attachment;
inline Emulation emulation = Emulation::plain;
inline NewMemory new_memory = NewMemory::as_it_comes;

/// Where in the submission a call came from: its return address.
using Site = const void*;
#define ESPGRADE_CALLER __builtin_return_address(0)

/// From the start of the submission's module. Zero for a place outside it.
std::uint64_t code_offset(Site site);

/// Whether `code` has not been reported during this call. Each code is reported once a
/// call.
bool is_unreported(const char* code);
void forget_findings();

/// `text` names the sites as {0} and {1}.
void report(const char* code, const std::string& text, Site first, Site second = nullptr);

/// Also if the code has been reported before.
void report_again(const char* code, const std::string& text, Site first, Site second = nullptr);

/// Ends the process.
[[noreturn]] void fail(const char* code, const std::string& text, Site site);
[[noreturn]] void fail_unsupported(const std::string& construct, Site site);

} // namespace espgrade::emulator
