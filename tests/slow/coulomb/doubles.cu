// Takes the root in double precision.
// cause: double_precision
__global__ void potential(const sAtom* atoms, int nAtoms, float gs, int size, float* grid) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size * size * size;
         i += gridDim.x * blockDim.x) {
        const float x = i % size * gs, y = i / size % size * gs, z = i / size / size * gs;
        float sum = 0;
        for (int a = 0; a < nAtoms; ++a) {
            const sAtom atom = atoms[a];
            const float dx = x - atom.x, dy = y - atom.y, dz = z - atom.z;
            const float square = dx * dx + dy * dy + dz * dz;
#ifdef MENDED
            sum += atom.w * rsqrtf(square);
#else
            sum += atom.w / sqrt(1.0 * square); // here
#endif
        }
        grid[i] = sum;
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const int points = gSize * gSize * gSize;
    potential<<<(points + 255) / 256, 256>>>(atoms, nAtoms, gs, gSize, grid);
}
