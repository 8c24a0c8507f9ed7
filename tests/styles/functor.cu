// A struct with operators, passed by value, and a lambda in the kernel.
// verdict: accepted
#include "potential.h"

struct Field {
    const float4* atoms;
    int n, size;
    float gs;
    __device__ __noinline__ float operator()(int i) const {
        const auto one = [&](int a) { return term(__ldg(atoms + a), i, gs, size); };
        float sum = 0;
        for (int a = 0; a < n; ++a)
            sum = __fadd_rn(sum, one(a));
        return sum;
    }
};

template <class Function> __global__ void tabulate(Function function, int count, float* values) {
    if (flat_index() < count)
        values[flat_index()] = function(flat_index());
}

void coulomb(PARAMETERS) {
    tabulate<<<parts(cube(size), 128), 128>>>(Field{(const float4*)atoms, n, size, gs}, cube(size),
                                              grid);
}
