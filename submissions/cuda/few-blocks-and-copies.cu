// Reorders the atoms on the host, then lets 16 blocks stride over the whole grid.
// verdict: accepted
// hints: few_blocks allocation_or_copy
#include <vector>

__global__ void stride(const float* soa, int n, float gs, int size, float* grid) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size * size * size;
         i += gridDim.x * blockDim.x) {
        float x = i % size * gs, y = i / size % size * gs, z = i / size / size * gs;
        for (int a = 0; a < n; a++) {
            float dx = x - soa[a], dy = y - soa[n + a], dz = z - soa[2 * n + a];
            grid[i] += soa[3 * n + a] * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    std::vector<sAtom> host(nAtoms);
    cudaMemcpy(host.data(), atoms, nAtoms * sizeof(sAtom), cudaMemcpyDeviceToHost);
    std::vector<float> soa(4 * nAtoms);
    for (int a = 0; a < nAtoms; a++) {
        soa[a] = host[a].x;
        soa[nAtoms + a] = host[a].y;
        soa[2 * nAtoms + a] = host[a].z;
        soa[3 * nAtoms + a] = host[a].w;
    }
    float* device;
    cudaMalloc(&device, soa.size() * sizeof(float));
    cudaMemcpy(device, soa.data(), soa.size() * sizeof(float), cudaMemcpyHostToDevice);
    stride<<<16, 1024>>>(device, nAtoms, gs, gSize, grid);
    cudaFree(device);
}
