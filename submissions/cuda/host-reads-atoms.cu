// Keeps the lecture's outer loop over the atoms, on the host, where atoms cannot be read.
// verdict: runtime_error
// says: device_pointer_on_host

__global__ void addAtom(sAtom atom, float gs, int gSize, float* grid) {
    int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
    float dx = x * gs - atom.x, dy = y * gs - atom.y, dz = z * gs - atom.z;
    grid[z * gSize * gSize + y * gSize + x] += atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int a = 0; a < nAtoms; a++) {
        sAtom atom = atoms[a];
        addAtom<<<dim3(gSize, gSize), gSize>>>(atom, gs, gSize, grid);
    }
}
