// A warp for each point, summed as an old tutorial shows.
// verdict: compile_error
// says: removed_call

__global__ void warps(const sAtom* atoms, int nAtoms, float gs, float* grid) {
    float sum = 0;
    for (int a = threadIdx.x; a < nAtoms; a += 32)
        sum += atoms[a].w * rnorm3df(blockIdx.x * gs - atoms[a].x, blockIdx.y * gs - atoms[a].y,
                                     blockIdx.z * gs - atoms[a].z);
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down(sum, offset);
    if (threadIdx.x == 0)
        grid[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    warps<<<dim3(gSize, gSize, gSize), 32>>>(atoms, nAtoms, gs, grid);
}
