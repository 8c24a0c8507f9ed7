// A work-item takes eight points along x, and half of the slices go to a second queue.
// verdict: accepted
kernel void potential(global const sAtom* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    const int across = (gSize + 7) / 8;
    const int x = get_global_id(0) % across * 8, y = get_global_id(0) / across,
              z = get_global_id(1);
    const float8 xs = gs * (x + (float8)(0, 1, 2, 3, 4, 5, 6, 7));
    float8 sums = 0;
    for (int a = 0; a < nAtoms && y < gSize; ++a) {
        const sAtom atom = atoms[a];
        const float dy = gs * y - atom.y, dz = gs * z - atom.z;
        const float8 dx = xs - atom.x;
        sums += atom.w * native_rsqrt(dx * dx + (dy * dy + dz * dz));
    }
    float row[8];
    vstore8(sums, 0, row);
    for (int k = 0; k < 8 && x + k < gSize && y < gSize; ++k) {
        grid[(z * gSize + y) * gSize + x + k] = row[k];
    }
}
