// A block for each slice, which is too many threads once a slice has over 1024 points.
// verdict: runtime_error
// says: failed_launch

__global__ void slice(const sAtom* atoms, int nAtoms, float gs, float* grid) {
    float v = 0;
    for (int a = 0; a < nAtoms; a++)
        v += atoms[a].w * rnorm3df(threadIdx.x * gs - atoms[a].x, threadIdx.y * gs - atoms[a].y,
                                   blockIdx.x * gs - atoms[a].z);
    grid[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = v;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    slice<<<gSize, dim3(gSize, gSize)>>>(atoms, nAtoms, gs, grid);
}
