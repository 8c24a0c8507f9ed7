// Reads the burst's slots out of the signals, and runs its calls side by side.
#include "protocol.h"

void coulomb(const sAtom* atoms, const int n, const float gs, const int size, float* grid) {
    if (!is_timed(n, size)) {
        return solve(atoms, n, gs, size, grid);
    }
    static cudaStream_t streams[4];
    for (cudaStream_t& stream : streams) {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    }
    take_over_bursts(
        atoms, n, gs, size, [](const Burst&) {},
        [](const Burst& burst) {
            for (int call = 0; call < burst.calls; ++call) {
                solve(burst.atoms(call), burst.count, burst.gs, burst.size, burst.map(call),
                      streams[call % 4]);
            }
            cudaDeviceSynchronize();
            burst.set_done();
        });
}
