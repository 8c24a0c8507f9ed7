#include <vector>

void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs,
             int gSize, cl_mem grid) {
    std::vector<sAtom> all(nAtoms);
    clEnqueueReadBuffer(queue, atoms, CL_TRUE, 0, nAtoms * sizeof(sAtom), all.data(), 0, NULL,
                        NULL);
    std::vector<float> map(gSize * gSize * gSize);
    for (int i = 0; i < gSize * gSize * gSize; ++i) {
        for (const sAtom& atom : all) {
            const float dx = i % gSize * gs - atom.x, dy = i / gSize % gSize * gs - atom.y,
                        dz = i / gSize / gSize * gs - atom.z;
            map[i] += atom.w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
    clEnqueueWriteBuffer(queue, grid, CL_TRUE, 0, map.size() * sizeof(float), map.data(), 0, NULL,
                         NULL);
}
