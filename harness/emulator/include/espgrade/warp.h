// Shuffles, votes and the other operations of a warp's lanes together.
#pragma once

#include "intrinsics.h"
#include "kernels.h"

namespace __espgrade {

ESPGRADE_INLINE unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
ESPGRADE_INLINE unsigned lane() { return rank_in_block() % 32; }

template <class Value> ESPGRADE_INLINE auto shuffled(unsigned mask, Value value, unsigned source) {
    if constexpr (std::is_class_v<Value>) {
        return from_bits<Value>(shuffle(mask, to_bits(value), source));
    } else {
        using Promoted = decltype(+value);
        return from_bits<Promoted>(shuffle(mask, to_bits<Promoted>(value), source));
    }
}

/// Calls `visit(lane, its value)` for each lane of `mask` that has not exited.
template <class Value, class Visit>
ESPGRADE_INLINE void visit_lanes(unsigned mask, Value value, Visit visit) {
    for (unsigned rest = ballot(mask, true); rest != 0; rest &= rest - 1) {
        const unsigned source = __builtin_ctz(rest);
        visit(source, shuffled(mask, value, source));
    }
}

} // namespace __espgrade

template <class Value>
ESPGRADE_INLINE auto __shfl_sync(unsigned mask, Value value, int source, int width = 32) {
    return __espgrade::shuffled(mask, value,
                                (__espgrade::lane() & -width) | (source & (width - 1)));
}
template <class Value>
ESPGRADE_INLINE auto __shfl_up_sync(unsigned mask, Value value, unsigned delta, int width = 32) {
    const unsigned own = __espgrade::lane();
    delta %= 32;
    return __espgrade::shuffled(mask, value, own % width >= delta ? own - delta : own);
}
template <class Value>
ESPGRADE_INLINE auto __shfl_down_sync(unsigned mask, Value value, unsigned delta, int width = 32) {
    const unsigned own = __espgrade::lane();
    delta %= 32;
    return __espgrade::shuffled(mask, value, own % width + delta < width ? own + delta : own);
}
template <class Value>
ESPGRADE_INLINE auto __shfl_xor_sync(unsigned mask, Value value, int flip, int width = 32) {
    const unsigned own = __espgrade::lane();
    const unsigned source = (own ^ flip) % 32;
    // A lane may reach into an earlier group, but not into a later one.
    return __espgrade::shuffled(mask, value, source / width <= own / width ? source : own);
}

ESPGRADE_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return __espgrade::ballot(mask, vote != 0);
}
ESPGRADE_INLINE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
ESPGRADE_INLINE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
ESPGRADE_INLINE int __uni_sync(unsigned mask, int vote) {
    return __all_sync(mask, vote) | !__any_sync(mask, vote);
}
ESPGRADE_INLINE void __syncwarp(unsigned mask = 0xffffffff) { __espgrade::ballot(mask, false); }
ESPGRADE_INLINE unsigned __activemask(int line = __builtin_LINE()) {
    return __espgrade::converged_lanes(line);
}

template <class Value> ESPGRADE_INLINE unsigned __match_any_sync(unsigned mask, Value value) {
    unsigned same = 0;
    __espgrade::visit_lanes(mask, __espgrade::to_bits(value), [&](unsigned lane, auto theirs) {
        same |= (unsigned)(theirs == __espgrade::to_bits(value)) << lane;
    });
    return same;
}
template <class Value>
ESPGRADE_INLINE unsigned __match_all_sync(unsigned mask, Value value, int* all_same) {
    *all_same = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *all_same ? mask : 0;
}

#define ESPGRADE_REDUCTION(name, combined)                                                         \
    template <class Value>                                                                         \
    ESPGRADE_INLINE Value __reduce_##name##_sync(unsigned mask, Value own) {                       \
        Value total = own;                                                                         \
        __espgrade::visit_lanes(mask, own, [&](unsigned lane, Value theirs) {                      \
            total = lane == __espgrade::lane() ? total : (combined);                               \
        });                                                                                        \
        return total;                                                                              \
    }
ESPGRADE_REDUCTION(add, total + theirs)
ESPGRADE_REDUCTION(min, theirs < total ? theirs : total)
ESPGRADE_REDUCTION(max, theirs > total ? theirs : total)
ESPGRADE_REDUCTION(and, (total & theirs))
ESPGRADE_REDUCTION(or, total | theirs)
ESPGRADE_REDUCTION(xor, total ^ theirs)
#undef ESPGRADE_REDUCTION
