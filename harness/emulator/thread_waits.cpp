#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace espgrade::emulator {
namespace {

template <class Test> unsigned lanes_where(std::span<const Thread> lanes, Test test) {
    unsigned mask = 0;
    for (unsigned lane = 0; lane < lanes.size(); ++lane) {
        mask |= test(lanes[lane]) ? 1U << lane : 0;
    }
    return mask;
}

bool has_lane(unsigned mask, unsigned lane) { return (mask >> lane & 1) != 0; }

unsigned companions_of(std::span<const Thread> lanes, const Thread& one) {
    return lanes_where(lanes, [&](const Thread& other) {
        return other.state == one.state && other.mask == one.mask && other.line == one.line;
    });
}

void check_mask(const Thread& thread, unsigned lane) {
    if (!has_lane(thread.mask, lane) && is_unreported("caller_outside_mask")) {
        report(
            "caller_outside_mask",
            fmt::format(
                "{{0}}: the mask {:#010x} leaves out lane {}, which makes this warp "
                "operation. On a GPU that is undefined. For a whole warp, the mask is 0xffffffff.",
                thread.mask, lane),
            thread.site);
    } else if (thread.state == State::at_shuffle && has_lane(thread.mask, lane) &&
               !has_lane(thread.mask, thread.source_lane) && is_unreported("source_outside_mask")) {
        report(
            "source_outside_mask",
            fmt::format("{{0}}: lane {} shuffles from lane {}, which the mask {:#010x} leaves out. "
                        "On a GPU, the value that it gets is undefined.",
                        lane, thread.source_lane, thread.mask),
            thread.site);
    }
}

void answer(std::span<Thread> lanes, unsigned group) {
    const unsigned votes =
        group & lanes_where(lanes, [](const Thread& lane) { return lane.value != 0; });
    for (unsigned lane = 0; lane < lanes.size(); ++lane) {
        Thread& thread = lanes[lane];
        if (!has_lane(group, lane)) {
            continue;
        }
        if (thread.state != State::converging) {
            check_mask(thread, lane);
        }
        if (thread.state == State::at_shuffle) {
            thread.answer =
                has_lane(group, thread.source_lane) ? lanes[thread.source_lane].value : 0;
        } else {
            thread.answer = thread.state == State::converging ? group : votes & thread.mask;
        }
        thread.state = State::ready;
    }
}

} // namespace

bool release_lanes(std::span<Thread> lanes, Others others) {
    const unsigned alive =
        lanes_where(lanes, [](const Thread& lane) { return lane.state != State::exited; });
    bool released = false;
    const Thread* stuck = nullptr;
    for (const Thread& lane : lanes) {
        if (lane.state == State::converging && others == Others::stopped) {
            answer(lanes, companions_of(lanes, lane));
            released = true;
        } else if (lane.state == State::at_shuffle || lane.state == State::at_ballot) {
            const unsigned group = companions_of(lanes, lane);
            if ((lane.mask & alive & ~group) == 0) {
                answer(lanes, group);
                released = true;
            } else {
                stuck = &lane;
            }
        }
    }
    if (released || stuck == nullptr || others == Others::running) {
        return released;
    }
    const unsigned group = companions_of(lanes, *stuck);
    report("warp_race",
           fmt::format("{{0}}: the mask {:#010x} names lanes that never come to this warp "
                       "operation; only {:#010x} do. On a GPU that is undefined, and can hang.",
                       stuck->mask, group),
           stuck->site);
    answer(lanes, group);
    return true;
}

bool release_barrier(std::span<Thread> threads) {
    const auto first = std::ranges::find(threads, State::at_barrier, &Thread::state);
    if (first == threads.end()) {
        return false;
    }
    Bits votes = 0;
    for (const Thread& thread : threads) {
        if (thread.state != State::at_barrier) {
            continue;
        }
        votes += thread.value;
        if (thread.line != first->line && is_unreported("divergent_barrier")) {
            const std::string last_to_run = running_thread();
            report("divergent_barrier",
                   fmt::format("In {}, thread {} waits at the barrier at {{0}}, while thread {} "
                               "has gone on to the one at {{1}}. All threads of a block have to "
                               "reach the same barrier.",
                               last_to_run.substr(last_to_run.find("block")),
                               first - threads.begin(), &thread - threads.data()),
                   first->site, thread.site);
        }
    }
    for (Thread& thread : threads) {
        if (thread.state == State::at_barrier) {
            thread.answer = votes;
            thread.state = State::ready;
        }
    }
    return true;
}

} // namespace espgrade::emulator
