// Every load and store of a submission comes here just before it is made.
#pragma once

#include "harness/emulator/arena.hpp"

namespace espgrade::emulator {

enum class Use : std::uint8_t { read, volatile_read, write, atomic };

struct Access {
    const void* address;
    std::size_t bytes;
    Use use;
    Site site;

    [[nodiscard]] bool writes() const { return use == Use::write || use == Use::atomic; }
};

void check_access(const Access& access);

/// Call when the running thread stops: its last accesses have been made by then.
void settle_accesses();

/// Call before a kernel runs.
void prepare_checks(const __espgrade::Kernel& kernel);

/// "global read of 4 bytes by thread (0,0,0) in block (0,0,0)"
std::string describe(const Access& access, const Buffer* buffer);

/// Whether `address` is one of the submission's plain static variables.
bool is_static_variable(const void* address);

} // namespace espgrade::emulator
