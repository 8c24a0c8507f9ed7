// A block's threads, each a fiber that runs until it has to wait for others.
#pragma once

#include "harness/emulator/arena.hpp"
#include "harness/emulator/fibers.hpp"

#include <span>

namespace espgrade::emulator {

enum class State : std::uint8_t {
    ready,
    at_barrier,
    at_grid_barrier,
    at_shuffle,
    at_ballot,
    converging,
    exited
};

/// What a waiting thread brings. It is given `answer` when it may go on.
struct Thread {
    State state = State::exited;
    Site site = nullptr;
    int line = 0;
    unsigned mask = 0;
    unsigned source_lane = 0;
    Bits value = 0;
    Bits answer = 0;
};

/// Whether this host thread is running a kernel.
[[gnu::tls_model("initial-exec")]] inline thread_local bool on_device = false;

/// Runs the blocks one after another, each as far as its end or a barrier for the whole grid.
void run_grid(const __espgrade::Kernel& kernel);

/// Suspends the running thread until its request is answered. Fails on the host.
Bits wait_as(Thread request);

/// Lets others run before an access by which threads may be signalling each other.
void yield_at(const void* address, Site site);

/// Whether it lies on a stack of theirs, or in blockDim and its kin.
bool belongs_to_threads(const void* address);

/// "thread (3,0,0) in block (1,2,0)"
std::string running_thread();

// Barriers, shuffles and votes: when threads that wait for each other may go on, and with which
// values. A thread that has exited is waited for by nobody.

/// Whether any lane of the warp can still come.
enum class Others : std::uint8_t { running, stopped };

/// Answers a warp's shuffles and votes. True if any lane may go on.
bool release_lanes(std::span<Thread> lanes, Others others);

/// For a block in which no thread can run. False if all have exited.
bool release_barrier(std::span<Thread> threads);

} // namespace espgrade::emulator
