#include "reference/coulomb/kernels/cpu_slab_loop.hpp"

#include <immintrin.h>

void espgrade::slab_avx512(const Slab& slab) {
    slab_loop<__m512>(slab, [](__m512 x) { return _mm512_maskz_rsqrt14_ps(0xFFFF, x); });
}
