#pragma once

// The compiler makes such a function once for each instruction set, and the loader chooses.
#ifdef __x86_64__
#define ESPGRADE_VECTORISED __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define ESPGRADE_VECTORISED
#endif
