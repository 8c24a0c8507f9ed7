// You write:
// float solveGPU(sGalaxy A, sGalaxy B, int n);
#ifndef ESPGRADE_GALAXIES_H
#define ESPGRADE_GALAXIES_H

// The stars' coordinates, in three arrays on the device.
struct sGalaxy {
    float* x;
    float* y;
    float* z;
};

#endif
