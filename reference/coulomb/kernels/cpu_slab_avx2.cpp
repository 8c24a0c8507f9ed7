#include "reference/coulomb/kernels/cpu_slab_loop.hpp"

#include <immintrin.h>

void espgrade::slab_avx2(const Slab& slab) {
    slab_loop<__m256>(slab, [](__m256 x) { return _mm256_rsqrt_ps(x); });
}
