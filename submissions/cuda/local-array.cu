// Takes up to 8 points a thread, in an array whose length is known only at run time.
// verdict: accepted
// hints: local_memory
#define MAX_RUN 8

__global__ void runs(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int z0 = blockIdx.y * MAX_RUN;
    int run = column < gSize * gSize ? min(MAX_RUN, gSize - z0) : 0;
    float sum[MAX_RUN];
    for (int k = 0; k < run; k++)
        sum[k] = 0;
    for (int a = 0; a < nAtoms && run > 0; a++) {
        sAtom atom = atoms[a];
        float dx = column % gSize * gs - atom.x, dy = column / gSize * gs - atom.y;
        for (int k = 0; k < run; k++) {
            float dz = (z0 + k) * gs - atom.z;
            sum[k] += atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
    for (int k = 0; k < run; k++)
        grid[(z0 + k) * gSize * gSize + column] = sum[k];
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    runs<<<dim3((gSize * gSize + 63) / 64, (gSize + MAX_RUN - 1) / MAX_RUN), 64>>>(atoms, nAtoms,
                                                                                   gs, gSize, grid);
}
