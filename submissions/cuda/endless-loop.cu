// With fewer atoms than a step takes, the step is 0 and the loop goes nowhere. So that it cannot
// hold a shared card, it gives up after 15 s at 1.6 GHz.
// verdict: time_limit

__global__ void quarters(const sAtom* atoms, int nAtoms, float gs, float* grid) {
    const long long start = clock64();
    float sum = 0;
    for (int first = 0; first < nAtoms && clock64() - start < 24000000000LL; first += nAtoms / 4)
        for (int a = first; a < min(first + nAtoms / 4, nAtoms); a++)
            sum +=
                atoms[a].w * rnorm3df(threadIdx.x * gs - atoms[a].x, blockIdx.x * gs - atoms[a].y,
                                      blockIdx.y * gs - atoms[a].z);
    grid[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    quarters<<<dim3(gSize, gSize), gSize>>>(atoms, nAtoms, gs, grid);
}
