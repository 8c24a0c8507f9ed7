// Linked into every submission on the CPU track. The linker's --wrap sends the submission's
// allocations through here, so that they can be filled.
#include "harness/run/worker/call_record.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>

namespace {

espgrade::NewMemory new_memory = espgrade::NewMemory::as_it_comes;

void* filled(void* memory, std::size_t bytes) {
    if (memory != nullptr && new_memory != espgrade::NewMemory::as_it_comes) {
        std::memset(memory, filling_byte(new_memory), std::min(bytes, espgrade::most_filled_bytes));
    }
    return memory;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): ld's names.
// The real function is weak, since the built-in references are linked without --wrap.
#define ESPGRADE_FILLING(name, ...)                                                                \
    extern "C" [[gnu::weak, gnu::visibility("default")]] void* __real_##name(__VA_ARGS__);         \
    extern "C" void* __wrap_##name(__VA_ARGS__)

ESPGRADE_FILLING(malloc, std::size_t bytes) { return filled(__real_malloc(bytes), bytes); }

ESPGRADE_FILLING(aligned_alloc, std::size_t alignment, std::size_t bytes) {
    return filled(__real_aligned_alloc(alignment, bytes), bytes);
}

// _Znam is the mangled name of new[].
ESPGRADE_FILLING(_Znam, std::size_t bytes) { return filled(__real__Znam(bytes), bytes); }

extern "C" [[gnu::weak, gnu::visibility("default")]] int __real_posix_memalign(void**, std::size_t,
                                                                               std::size_t);
extern "C" int __wrap_posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) {
    const int error = __real_posix_memalign(memory, alignment, bytes);
    filled(error == 0 ? *memory : nullptr, bytes);
    return error;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

extern "C" [[gnu::visibility("default")]] void
espgrade_call(const espgrade::CallArguments* arguments, const espgrade::CallOptions* options,
              espgrade::CallRecord* record) {
    new_memory = options->new_memory;
    auto buffers = arguments->buffers;
    const std::clock_t start = std::clock();
    record->returned = espgrade::call_solution(*arguments, buffers.data());
    record->processor_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}
