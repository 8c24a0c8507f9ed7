// Launches across lines, in a macro, of templates and in namespaces.
// verdict: accepted
#include "potential.h"

#define LAUNCH(kernel, ...) kernel<<<parts(cube(size), 64), 64>>>(__VA_ARGS__)

template <class Value> struct Box {
    Value value;
};

namespace outer {
namespace inner {
template <int Share, class Boxed> __global__ void add(PARAMETERS, Boxed step = {{4}}) {
    if (flat_index() < cube(size))
        grid[flat_index()] += potential(atoms, n, flat_index(), gs, size, Share, step.value.value);
}
} // namespace inner
} // namespace outer

void coulomb(PARAMETERS) {
    const char* text = "k<<<1, 1>>>(x)"; // and k<<<2, 2>>>(y) in a comment
    const Box<Box<int>> step{{text[1] == '<' && text[8] == '>' ? 4 : 1}};
    LAUNCH(outer::inner::add<0>, ARGUMENTS, step);
    // clang-format off
    if (n < 0) return; else ::outer::inner::add<1, Box<Box<int>>>
        <<<dim3(parts(cube(size), 256 >> 2)),
           64, 0>>>
        (ARGUMENTS);
    outer::inner::add<(3 > 2) + 1> << <parts(cube(size), 64), 64, 0, 0 >> > (ARGUMENTS, step);
    // clang-format on
    void (*kernels[])(PARAMETERS, Box<Box<int>>) = {outer::inner::add<3>};
    n > 0 ? kernels[0]<<<parts(cube(size), 64), 64>>>(ARGUMENTS, step)
          : (*kernels[0])<<<1, 1>>>(ARGUMENTS, step);
}
