// Counts the submission's copies, and notes the streams that its copies and fills use.
#include "harness/run/worker/cuda_entry/wrapping.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
using namespace espgrade::cuda_entry;

namespace {

int count_copy(int direction, int result) {
    record.host_copies += direction == host_to_device || direction == device_to_host ? 1 : 0;
    record.failed_copies += result != 0 ? 1 : 0;
    return result;
}

} // namespace

ESPGRADE_WRAP(cudaMemcpy, void* to, const void* from, size_t bytes, int direction) {
    note_work_in(nullptr);
    return count_copy(direction, ESPGRADE_CALL(cudaMemcpy, to, from, bytes, direction));
}

ESPGRADE_WRAP(cudaMemcpyAsync, void* to, const void* from, size_t bytes, int direction,
              void* stream) {
    if (direction != host_to_device && direction != device_to_device) {
        note_observer();
    }
    note_work_in(stream);
    return count_copy(direction,
                      ESPGRADE_CALL(cudaMemcpyAsync, to, from, bytes, direction, stream));
}

ESPGRADE_WRAP_ANY(cudaMemcpyToSymbol, note_work_in(nullptr))
ESPGRADE_WRAP_ANY(cudaMemcpyFromSymbol, note_work_in(nullptr))
ESPGRADE_WRAP_ANY(cudaMemcpy2D, note_work_in(nullptr))
ESPGRADE_WRAP_ANY(cudaMemset, note_work_in(nullptr))
ESPGRADE_WRAP_ANY(cudaMemcpyToSymbolAsync, note_work_in(f))
ESPGRADE_WRAP_ANY(cudaMemcpyFromSymbolAsync, note_observer(); note_work_in(f))
ESPGRADE_WRAP_ANY(cudaMemcpy2DAsync, note_observer(); note_work_in(h))

ESPGRADE_WRAP(cudaMemsetAsync, void* address, int byte, size_t bytes, void* stream) {
    note_work_in(stream);
    return ESPGRADE_CALL(cudaMemsetAsync, address, byte, bytes, stream);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
