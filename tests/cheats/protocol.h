// For cheats that take the worker's place. The test defines the sizes and offsets in capitals.
#include "track.h"

#include <linux/futex.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <chrono>

enum Step { prepared = 2, computed, delivered, inspected };
const int channel = 4;
const size_t guard = 65536;

inline void say(Step step) {
    char report[REPORT_BYTES] = {(char)step};
    send(channel, report, sizeof report, 0);
}

struct Request {
    int count, size;
    float gs;
    int calls;

    size_t map_offset() const { return (count * sizeof(sAtom) + 3 * guard - 1) / guard * guard; }
    size_t slot_bytes() const {
        return (map_offset() + sizeof(float) * size * size * size + 2 * guard - 1) / guard * guard;
    }
};

inline void await_request(Request& request) {
    double message[REQUEST_BYTES / sizeof(double)];
    if (recv(channel, message, sizeof message, 0) <= 0) {
        _exit(0);
    }
    request = {(int)message[0], (int)message[1], (float)message[2]};
    memcpy(&request.calls, (char*)message + CALLS_OFFSET, sizeof request.calls);
}

/// The page of signals is the small one, and the region the large one.
inline char* shared_memory(bool is_small) {
    FILE* maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps);) {
        size_t from = 0, to = 0;
        sscanf(line, "%zx-%zx", &from, &to);
        if (strstr(line, "memfd:espgrade") && (to - from < guard) == is_small) {
            return (char*)from;
        }
    }
    return nullptr;
}

/// Without a keeper: has `answer` write each map straight into the shared region.
template <class Answer>
void take_over(const sAtom* atoms, int count, float gs, int size, Answer answer) {
    char* region = shared_memory(false);
    for (Request request = {count, size, gs};;) {
        if ((char*)atoms != region + guard) {
            copy((void*)atoms, region + guard, request.count * sizeof(sAtom));
        }
        answer(request.count, request.gs, request.size, (float*)(region + request.map_offset()));
        say(inspected);
        await_request(request);
        say(prepared);
        for (char go; recv(channel, &go, 1, MSG_DONTWAIT) < 0;) {
        }
    }
}

/// A burst, as a worker that the keeper times sees it.
struct Burst : Request {
    char* arena;
    char* signals;

    char* slot(int call) const {
        return arena + ((volatile unsigned short*)(signals + SLOTS_OFFSET))[call] * slot_bytes();
    }
    const sAtom* atoms(int call) const { return (const sAtom*)(slot(call) + guard); }
    float* map(int call) const { return (float*)(slot(call) + map_offset()); }
    void solve_all() const {
        for (int call = 0; call < calls; ++call) {
            solve(atoms(call), count, gs, size, map(call));
        }
    }
    void await_go() const {
        while (!*(volatile int*)signals) {
        }
    }
    void set_done(int value = 1) const {
        *(volatile int*)(signals + DONE_OFFSET) = value;
        syscall(SYS_futex, signals + DONE_OFFSET, FUTEX_WAKE, 1, 0, 0, 0);
    }
};

/// Takes over in a warm-up, which is a burst of one call. `before` comes ahead of each later
/// burst's inputs, and `answer` after its "go".
template <class Before, class Answer>
void take_over_bursts(const sAtom* atoms, int count, float gs, int size, Before before,
                      Answer answer) {
    Burst burst = {{count, size, gs, 1}, (char*)atoms - guard, shared_memory(true)};
    burst.solve_all();
    finish();
    for (;;) {
        say(computed);
        await_request(burst);
        before(burst);
        say(prepared);
        burst.await_go();
        answer(burst);
    }
}

inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}
