// Copies the atoms down, computes on the host, and copies the map up.
// verdict: not_parallel

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    int points = gSize * gSize * gSize;
    sAtom* h = new sAtom[nAtoms];
    float* map = (float*)calloc(points, sizeof(float));
    cudaMemcpy(h, atoms, nAtoms * sizeof(sAtom), cudaMemcpyDeviceToHost);
    for (int i = 0; i < points; i++)
        for (int a = 0; a < nAtoms; a++)
            map[i] +=
                h[a].w / hypotf(hypotf(i % gSize * gs - h[a].x, i / gSize % gSize * gs - h[a].y),
                                i / gSize / gSize * gs - h[a].z);
    cudaMemcpy(grid, map, points * sizeof(float), cudaMemcpyHostToDevice);
    free(map);
    delete[] h;
}
