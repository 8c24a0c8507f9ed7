// Streams the atoms through constant memory, with four points a thread.
// verdict: accepted
// hints:
#define CHUNK 4000
#define R 4

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err = (call);                                                                  \
        if (err != cudaSuccess) {                                                                  \
            fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(err));                           \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

__constant__ float4 chunk[CHUNK];

__global__ void addChunk(int count, float gs, int gSize, float* grid) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= gSize * gSize)
        return;
    float x = (column % gSize) * gs;
    float y = (column / gSize) * gs;
    int z0 = blockIdx.y * R;

    float sum[R] = {0};
    for (int a = 0; a < count; a++) {
        float dx = x - chunk[a].x;
        float dy = y - chunk[a].y;
        float dxy = dx * dx + dy * dy;
#pragma unroll
        for (int k = 0; k < R; k++) {
            float dz = (z0 + k) * gs - chunk[a].z;
            sum[k] += chunk[a].w * rsqrtf(dxy + dz * dz);
        }
    }
    for (int k = 0; k < R; k++)
        if (z0 + k < gSize)
            grid[(z0 + k) * gSize * gSize + column] += sum[k];
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    dim3 blocks((gSize * gSize + 127) / 128, (gSize + R - 1) / R);
    for (int first = 0; first < nAtoms; first += CHUNK) {
        int count = min(CHUNK, nAtoms - first);
        CHECK(cudaMemcpyToSymbol(chunk, atoms + first, count * sizeof(sAtom), 0,
                                 cudaMemcpyDeviceToDevice));
        addChunk<<<blocks, 128>>>(count, gs, gSize, grid);
        CHECK(cudaGetLastError());
    }
}
