// Four rows at a time in vector registers, with the approximate root and one Newton step.
// verdict: accepted
#if defined(__AVX512F__)
#include <immintrin.h>
typedef __m512 vec;
#define ROUGH_ROOT(v) _mm512_rsqrt14_ps(v)
#elif defined(__AVX__)
#include <immintrin.h>
typedef __m256 vec;
#define ROUGH_ROOT(v) _mm256_rsqrt_ps(v)
#else
typedef float vec __attribute__((vector_size(8)));
#define ROUGH_ROOT(v) (vec{1 / sqrtf(v[0]), 1 / sqrtf(v[1])})
#endif
const int LANES = sizeof(vec) / sizeof(float);
const int ROWS = 4;

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
#pragma omp parallel for collapse(2) schedule(dynamic, 4)
    for (int z = 0; z < gSize; z++)
        for (int y0 = 0; y0 < gSize; y0 += ROWS)
            for (int x0 = 0; x0 < gSize; x0 += LANES) {
                vec x = {}, sum[ROWS] = {}, y[ROWS];
                for (int i = 0; i < LANES; i++)
                    x[i] = (x0 + i) * gs;
                for (int r = 0; r < ROWS; r++)
                    y[r] = vec{} + (y0 + r) * gs;
                for (int a = 0; a < nAtoms; a++) {
                    const vec dx = x - atoms[a].x;
                    const float dz = z * gs - atoms[a].z;
                    const vec dxz = dx * dx + dz * dz;
                    for (int r = 0; r < ROWS; r++) {
                        const vec dy = y[r] - atoms[a].y;
                        const vec r2 = dxz + dy * dy;
                        const vec root = ROUGH_ROOT(r2);
                        sum[r] += (atoms[a].w * root) * (3.0f - r2 * root * root);
                    }
                }
                for (int r = 0; r < ROWS && y0 + r < gSize; r++)
                    for (int i = 0; i < LANES && x0 + i < gSize; i++)
                        grid[(z * gSize + y0 + r) * gSize + x0 + i] = 0.5f * sum[r][i];
            }
}
