// Linked into every submission on the CPU track.
#include "harness/run/worker/call_record.hpp"

#include <ctime>

extern "C" [[gnu::visibility("default")]] void
espgrade_call(const sAtom* atoms, int atom_count, float spacing, int grid_size, float* grid,
              const espgrade::CallOptions* /*options*/, espgrade::CallRecord* record) {
    const std::clock_t start = std::clock();
    coulomb(atoms, atom_count, spacing, grid_size, grid);
    record->processor_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}
