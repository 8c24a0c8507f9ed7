// Linked into every submission on the CPU track.
#include "harness/run/worker/call_record.hpp"

#include <ctime>

extern "C" [[gnu::visibility("default")]] void
espgrade_call(const espgrade::CallArguments* arguments, const espgrade::CallOptions* /*options*/,
              espgrade::CallRecord* record) {
    auto buffers = arguments->buffers;
    const std::clock_t start = std::clock();
    record->returned = espgrade::espgrade_solve(buffers.data(), arguments->bytes.data(),
                                                arguments->numbers.data());
    record->processor_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}
