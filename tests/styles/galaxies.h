// The arithmetic that this folder's files for the task "galaxies" share.
#pragma once

__device__ float distance(sGalaxy stars, int i, int j) {
    const float x = stars.x[i] - stars.x[j], y = stars.y[i] - stars.y[j],
                z = stars.z[i] - stars.z[j];
    return sqrtf(x * x + y * y + z * z);
}

__device__ float squared_change(sGalaxy A, sGalaxy B, int i, int j) {
    const float change = distance(A, i, j) - distance(B, i, j);
    return change * change;
}
