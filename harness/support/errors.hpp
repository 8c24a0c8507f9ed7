// A student's fault is a verdict. Everything else that can go wrong is one of these.
#pragma once

#include <stdexcept>
#include <string_view>

namespace espgrade {

/// The user has to change a file or an argument.
class InputError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// This machine could not do the job.
class MachineError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// Ctrl-C or SIGTERM. It unwinds, so that processes end and scratch folders go.
class Interrupted : public std::runtime_error {
public:
    Interrupted() : runtime_error("interrupted") {}
};

/// Throws a MachineError that adds errno's meaning.
[[noreturn]] void throw_system_failure(std::string_view action);

void catch_interrupts();
bool was_interrupted();
void throw_if_interrupted();
/// While it is set, the work in hand unwinds as on Ctrl-C, though the process is meant to go on.
void set_work_cancelled(bool is_cancelled);

} // namespace espgrade
