// What the emulator tells the harness. harness/judge/trial.cpp gives the codes their weight.
#pragma once

#include <string>

namespace espgrade::emulator {

/// Where in the submission a call came from: its return address.
using Site = const void*;
#define ESPGRADE_CALLER __builtin_return_address(0)

/// Whether this call of `coulomb` has yet to be told of `code`. Each is told once.
bool is_news(const char* code);
void forget_findings();

/// `text` names the sites as {0} and {1}.
void report(const char* code, const std::string& text, Site first, Site second = nullptr);

/// Ends the process.
[[noreturn]] void fail(const char* code, const std::string& text, Site site);
[[noreturn]] void fail_unsupported(const std::string& construct, Site site);

} // namespace espgrade::emulator
