#include "harness/profile/causes.hpp"

namespace espgrade {

SlowCauseWords words_for(SlowCause cause) {
    switch (cause) {
    case SlowCause::few_blocks:
        return {"Too few threads to fill the card",
                "Split the work into more and smaller pieces, so that each multiprocessor gets "
                "several blocks."};
    case SlowCause::small_blocks:
        return {"Too few threads in a block",
                "Give each block a multiple of 32 threads. 128 or 256 is a good start."};
    case SlowCause::low_occupancy:
        return {"Too few warps fit a multiprocessor",
                "Make room for more warps, with larger blocks, or with less shared memory or fewer "
                "registers for each. They then hide one another's waits."};
    case SlowCause::idle_threads:
        return {"Most threads of a warp stand idle",
                "Share the work out so that neighbouring threads take the same branches, and loop "
                "equally often."};
    case SlowCause::uncoalesced:
        return {"Accesses that are not coalesced",
                "Change the indices so that threads with neighbouring threadIdx.x touch "
                "neighbouring addresses."};
    case SlowCause::bank_conflicts:
        return {"Bank conflicts in shared memory",
                "Let neighbouring threads use neighbouring words, or make each row of the array "
                "one element longer."};
    case SlowCause::contended_atomics:
        return {"Atomics that have to take turns", "Combine the values within each warp or block "
                                                   "first, and make one atomic for all of them."};
    case SlowCause::atomics:
        return {"Atomic operations",
                "Sum in a variable of the thread's own, and touch memory once at the end."};
    case SlowCause::pow_in_loop:
        return {"General powers",
                "Multiply instead. powf and pow cost dozens of instructions, even for a square."};
    case SlowCause::double_precision:
        return {"Arithmetic in double precision",
                "Stay with float where its precision is enough. A literal such as 1.0 is a double, "
                "and 1.0f is a float."};
    case SlowCause::local_memory:
        return {"Arrays indexed at run time, or spilled registers",
                "An array stays in registers only if all its indices are known when it is "
                "compiled. If the registers have run out, keep fewer values at a time."};
    case SlowCause::division:
        return {"Divisions and exact square roots",
                "A division or an exact root takes many machine instructions. Move it out of the "
                "loop if you can, or look among CUDA's mathematical functions for one that does "
                "the job in one step."};
    case SlowCause::barrier:
        return {"Waiting at a barrier", "Give all threads of a block equal work between two "
                                        "barriers, or do more work for each barrier."};
    case SlowCause::repeated_loads:
        return {"The same data is loaded again and again",
                "Load a value once and use it several times: in registers for one thread, or in "
                "shared memory for a whole block."};
    case SlowCause::one_point_a_thread:
        return {
            "One result for each thread",
            "Let each thread compute several results, so that they share loads and arithmetic."};
    case SlowCause::allocation_or_copy:
        return {"Copies or allocations in every call",
                "Leave the data where it is on the card, copy as seldom as you can, and allocate "
                "memory only once."};
    case SlowCause::many_launches:
        return {"Many short kernels",
                "Do more work in each launch. One launch can have millions of blocks."};
    case SlowCause::host_work:
        return {"The card waits for the host",
                "Move the host's work into a kernel, or leave it out."};
    case SlowCause::idle_cores:
        return {"Cores that stand idle",
                "Share the outermost loop among threads, for example with OpenMP."};
    case SlowCause::not_vectorised:
        return {"Loops that were not vectorised",
                "Make the innermost loop run over neighbouring elements, with no branch, call or "
                "dependence between its rounds."};
    case SlowCause::global_memory:
        return {"Loads and stores in global memory"};
    case SlowCause::shared_memory:
        return {"Loads and stores in shared memory"};
    case SlowCause::special_functions:
        return {"Special functions, such as roots"};
    case SlowCause::arithmetic:
        break;
    }
    return {"Arithmetic and control flow"};
}

} // namespace espgrade
