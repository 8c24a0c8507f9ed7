// A submission is compiled with -fsanitize=thread, but linked without that sanitizer's library.
// These functions take its place, and so see every load and store.
#include "harness/emulator/access.hpp"
#include "harness/emulator/fibers.hpp"
#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <cstring>
#include <new>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): GCC's and ld's names.
using namespace espgrade::emulator;

#define ESPGRADE_HOOK extern "C" [[gnu::visibility("default")]]

#define ESPGRADE_ACCESS_HOOKS(bytes)                                                               \
    ESPGRADE_HOOK void __tsan_read##bytes(const void* address) {                                   \
        check_access({address, bytes, Use::read, ESPGRADE_CALLER});                                \
    }                                                                                              \
    ESPGRADE_HOOK void __tsan_write##bytes(const void* address) {                                  \
        check_access({address, bytes, Use::write, ESPGRADE_CALLER});                               \
    }                                                                                              \
    ESPGRADE_HOOK void __tsan_volatile_read##bytes(const void* address) {                          \
        yield_at(address, ESPGRADE_CALLER);                                                        \
        check_access({address, bytes, Use::volatile_read, ESPGRADE_CALLER});                       \
    }                                                                                              \
    ESPGRADE_HOOK void __tsan_volatile_write##bytes(const void* address) {                         \
        yield_at(address, ESPGRADE_CALLER);                                                        \
        check_access({address, bytes, Use::write, ESPGRADE_CALLER});                               \
    }

// Yielding at volatile accesses keeps a warp's lanes in step, as older code expects.
ESPGRADE_ACCESS_HOOKS(1)
ESPGRADE_ACCESS_HOOKS(2)
ESPGRADE_ACCESS_HOOKS(4)
ESPGRADE_ACCESS_HOOKS(8)
ESPGRADE_ACCESS_HOOKS(16)

ESPGRADE_HOOK void __tsan_read_range(const void* address, std::size_t bytes) {
    if (bytes > 0) {
        check_access({address, bytes, Use::read, ESPGRADE_CALLER});
    }
}

ESPGRADE_HOOK void __tsan_write_range(const void* address, std::size_t bytes) {
    if (bytes > 0) {
        check_access({address, bytes, Use::write, ESPGRADE_CALLER});
    }
}

ESPGRADE_HOOK void __tsan_init() {}
ESPGRADE_HOOK void __tsan_vptr_update(void* /*place*/, void* /*table*/) {}

// The host's own atomics, as in std::shared_ptr. The sanitizer's library would carry them out.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter)
#define ESPGRADE_HOST_ATOMICS(bits, Word)                                                          \
    ESPGRADE_HOOK Word __tsan_atomic##bits##_load(const Word* address) {                           \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    ESPGRADE_HOOK void __tsan_atomic##bits##_store(Word* address, Word value) {                    \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    ESPGRADE_HOOK Word __tsan_atomic##bits##_fetch_add(Word* address, Word value) {                \
        return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);                               \
    }
// NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter)
// NOLINTBEGIN(readability-non-const-parameter)
ESPGRADE_HOST_ATOMICS(8, std::uint8_t)
ESPGRADE_HOST_ATOMICS(32, std::uint32_t)
ESPGRADE_HOST_ATOMICS(64, std::uint64_t)
// NOLINTEND(readability-non-const-parameter)

namespace {

/// What GCC passes to the two handlers below.
struct SourcePlace {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
};
struct CheckedAccess {
    SourcePlace place;
    const void* type;
    std::uint8_t alignment_bits; ///< Zero if the check was of the object's size.
    std::uint8_t kind;           ///< 1 for a store.
};
struct IndexType {
    std::uint16_t kind;
    std::uint16_t size_and_sign; ///< Twice the logarithm of its bits, and 1 more if it is signed.
};
struct CheckedIndex {
    SourcePlace place;
    const void* array_type;
    const IndexType* index_type;
};

} // namespace

// The check of an object's size misses what lies before its start, so this looks for that. It does
// not know the array. In a row of a shared tile, a negative index may be meant.
ESPGRADE_HOOK void __ubsan_handle_out_of_bounds(const CheckedIndex* checked, std::uint64_t index) {
    const unsigned bits = 1U << (checked->index_type->size_and_sign / 2);
    const auto value = static_cast<std::int64_t>(index << (64 - std::min(bits, 64U))) >>
                       (64 - std::min(bits, 64U));
    if (on_device && value < 0 && is_unreported(espgrade::negative_index_code)) {
        report(espgrade::negative_index_code,
               fmt::format("{{0}}: {} uses the index {} in an array.", running_thread(), value),
               ESPGRADE_CALLER);
    }
}

ESPGRADE_HOOK void __ubsan_handle_type_mismatch_v1(const CheckedAccess* checked,
                                                   const void* address) {
    if (on_device && checked->alignment_bits == 0 && buffer_near(address) == nullptr) {
        fail("invalid_access",
             fmt::format("{{0}}: invalid {} by {}. The address is past the end of {}.",
                         checked->kind == 1 ? "write" : "read", running_thread(),
                         is_on_fiber_stack(address) ? espgrade::local_array_words : "an array"),
             ESPGRADE_CALLER);
    }
    if (on_device && checked->alignment_bits > 0 && buffer_near(address) != nullptr) {
        fail("invalid_access",
             fmt::format("{{0}}: misaligned access by {}. A float4, or a structure aligned like "
                         "one, has to start at a "
                         "multiple of 16 bytes, a float2 or a double at a multiple of 8.",
                         running_thread()),
             ESPGRADE_CALLER);
    }
}

ESPGRADE_HOOK void __ubsan_handle_divrem_overflow() {
    if (on_device) {
        fail_unsupported("an integer division by zero, which a GPU lets pass", ESPGRADE_CALLER);
    }
}

// The linker sends these of the submission's library calls here.

ESPGRADE_HOOK void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
        check_access({to, bytes, Use::write, ESPGRADE_CALLER});
        check_access({from, bytes, Use::read, ESPGRADE_CALLER});
    }
    return std::memmove(to, from, bytes);
}

ESPGRADE_HOOK [[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, const void* from,
                                                                   std::size_t bytes);

ESPGRADE_HOOK void* __wrap_memset(void* to, int value, std::size_t bytes) {
    if (bytes > 0) {
        check_access({to, bytes, Use::write, ESPGRADE_CALLER});
    }
    return std::memset(to, value, bytes);
}

#define ESPGRADE_HOST_ALLOCATION(name, allocate)                                                   \
    ESPGRADE_HOOK void* __wrap_##name(std::size_t bytes) {                                         \
        if (on_device) {                                                                           \
            fail_unsupported("malloc or new in a kernel", ESPGRADE_CALLER);                        \
        }                                                                                          \
        return allocate(bytes);                                                                    \
    }
ESPGRADE_HOST_ALLOCATION(malloc, std::malloc)
ESPGRADE_HOST_ALLOCATION(_Znwm, ::operator new)
ESPGRADE_HOST_ALLOCATION(_Znam, ::operator new[])
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
