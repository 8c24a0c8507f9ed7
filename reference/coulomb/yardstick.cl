// The OpenCL track's yardstick, by the method of yardstick.cu. Grades are shares of its speed, so
// a release never changes it.
#define ITEMS 128
#define DEPTH 8

// NVIDIA's native_rsqrt spends three more instructions on denormal numbers, which cannot occur.
static float bare_rsqrt(float square) {
#ifdef __NV_CL_C_VERSION
    float root;
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    return root;
#else
    return native_rsqrt(square);
#endif
}

static float4 bare_rsqrts(float4 squares) {
    return (float4)(bare_rsqrt(squares.x), bare_rsqrt(squares.y), bare_rsqrt(squares.z),
                    bare_rsqrt(squares.w));
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
columns(global const float4* restrict atoms, int atom_count, float spacing, int size,
        global float* restrict grid) {
    local float4 staged[ITEMS];
    local float4 lower_dz_squared[ITEMS];
    local float4 upper_dz_squared[ITEMS];

    const int item = get_local_id(0);
    const int column = get_global_id(0);
    const int first_z = get_group_id(1) * DEPTH;
    const float x = (column % size) * spacing;
    const float y = (column / size) * spacing;
    float4 lower = 0;
    float4 upper = 0;

    for (int base = 0; base < atom_count; base += ITEMS) {
        const int count = min(ITEMS, atom_count - base);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < count) {
            const float4 atom = atoms[base + item];
            const float4 lower_dz = (first_z + (float4)(0, 1, 2, 3)) * spacing - atom.z;
            const float4 upper_dz = (first_z + (float4)(4, 5, 6, 7)) * spacing - atom.z;
            staged[item] = atom;
            lower_dz_squared[item] = lower_dz * lower_dz;
            upper_dz_squared[item] = upper_dz * upper_dz;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
        for (int a = 0; a < count; ++a) {
            const float4 atom = staged[a];
            const float dx = x - atom.x;
            const float dy = y - atom.y;
            const float planar = dx * dx + dy * dy;
            lower += atom.w * bare_rsqrts(planar + lower_dz_squared[a]);
            upper += atom.w * bare_rsqrts(planar + upper_dz_squared[a]);
        }
    }

    const float sums[DEPTH] = {lower.x, lower.y, lower.z, lower.w,
                               upper.x, upper.y, upper.z, upper.w};
#pragma unroll
    for (int k = 0; k < DEPTH; ++k) {
        if (column < size * size && first_z + k < size) {
            grid[(size_t)(first_z + k) * size * size + column] = sums[k];
        }
    }
}
