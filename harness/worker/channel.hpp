#pragma once

#include "harness/worker/protocol.hpp"

#include <sys/socket.h>

namespace espgrade {

/// From inside the worker's process. Safe in a signal handler.
inline void send_report(const Report& report) {
    send(channel_descriptor, &report, sizeof report, MSG_NOSIGNAL);
}

inline void send_failure(const char* code, const char* text, std::uint64_t code_offset = 0) {
    Report report{.step = Step::failed, .code_offsets = {code_offset, 0}};
    set_text(report.code, code);
    set_text(report.text, text);
    send_report(report);
}

} // namespace espgrade
