// A work-item moves 16 bytes of each vector. Grades are shares of this speed, so a release never
// changes it.
kernel void add(global const float4* restrict a, global const float4* restrict b,
                global float4* restrict c, int n) {
    const int quad = get_global_id(0);
    if (quad < n / 4) {
        c[quad] = a[quad] + b[quad];
    } else if (quad == n / 4) {
        for (int i = 4 * quad; i < n; ++i) {
            ((global float*)c)[i] = ((global const float*)a)[i] + ((global const float*)b)[i];
        }
    }
}
