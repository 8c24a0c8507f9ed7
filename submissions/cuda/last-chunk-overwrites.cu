// Each chunk of constant memory stores its sum instead of adding it.
// verdict: wrong_answer
// says: only_last_chunk
const int CHUNK = 4096;
__constant__ sAtom cAtoms[CHUNK];

__global__ void rows(int count, float gs, float* grid) {
    float e = 0;
    for (int a = 0; a < count; a++) {
        float dx = threadIdx.x * gs - cAtoms[a].x;
        float dy = blockIdx.x * gs - cAtoms[a].y;
        float dz = blockIdx.y * gs - cAtoms[a].z;
        e += cAtoms[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
    }
    grid[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = e;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int done = 0; done < nAtoms; done += CHUNK) {
        int count = nAtoms - done < CHUNK ? nAtoms - done : CHUNK;
        cudaMemcpyToSymbol(cAtoms, atoms + done, count * sizeof(sAtom), 0,
                           cudaMemcpyDeviceToDevice);
        rows<<<dim3(gSize, gSize), gSize>>>(count, gs, grid);
    }
}
