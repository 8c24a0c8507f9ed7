#pragma once

#include "intrinsics.h"

// `next` is the new value, in terms of `old` and `value`.
#define ESPGRADE_ATOMIC_IN(name, Value, next)                                                      \
    ESPGRADE_INLINE Value name(Value* address, Value value) {                                      \
        const Value old =                                                                          \
            __espgrade::from_bits<Value>(__espgrade::begin_atomic(address, sizeof(Value)));        \
        __espgrade::end_atomic(address, sizeof(Value), __espgrade::to_bits<Value>(next));          \
        return old;                                                                                \
    }
#define ESPGRADE_ATOMIC(name, Value, next)                                                         \
    ESPGRADE_ATOMIC_IN(name, Value, next)                                                          \
    ESPGRADE_ATOMIC_IN(name##_block, Value, next)                                                  \
    ESPGRADE_ATOMIC_IN(name##_system, Value, next)

#define ESPGRADE_INTEGER_ATOMICS(Value)                                                            \
    ESPGRADE_ATOMIC(atomicAdd, Value, old + value)                                                 \
    ESPGRADE_ATOMIC(atomicSub, Value, old - value)                                                 \
    ESPGRADE_ATOMIC(atomicExch, Value, value)                                                      \
    ESPGRADE_ATOMIC(atomicMin, Value, value < old ? value : old)                                   \
    ESPGRADE_ATOMIC(atomicMax, Value, value > old ? value : old)                                   \
    ESPGRADE_ATOMIC(atomicAnd, Value, (old & value))                                               \
    ESPGRADE_ATOMIC(atomicOr, Value, old | value)                                                  \
    ESPGRADE_ATOMIC(atomicXor, Value, old ^ value)                                                 \
    ESPGRADE_INLINE Value atomicCAS(Value* address, Value expected, Value value) {                 \
        const Value old = (Value)__espgrade::begin_atomic(address, sizeof(Value));                 \
        __espgrade::end_atomic(address, sizeof(Value),                                             \
                               __espgrade::to_bits(old == expected ? value : old));                \
        return old;                                                                                \
    }

ESPGRADE_INTEGER_ATOMICS(int)
ESPGRADE_INTEGER_ATOMICS(unsigned)
ESPGRADE_INTEGER_ATOMICS(long long)
ESPGRADE_INTEGER_ATOMICS(unsigned long long)
ESPGRADE_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
ESPGRADE_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
ESPGRADE_ATOMIC(atomicAdd, float, old + value)
ESPGRADE_ATOMIC(atomicAdd, double, old + value)
ESPGRADE_ATOMIC(atomicExch, float, value)

#undef ESPGRADE_INTEGER_ATOMICS
#undef ESPGRADE_ATOMIC
#undef ESPGRADE_ATOMIC_IN
