// A work-group makes a tile of 128 × 128, and a work-item 8 × 8 of it, by the method of
// yardstick.cu. Grades are shares of this speed, so a release never changes it.
#define TILE 128
#define DEPTH 8
// In fours. A's slice is stored transposed, and its padding spreads those stores over the banks.
#define A_ROW (TILE / 4 + 1)
#define B_ROW (TILE / 4)
#define INLINE static __attribute__((always_inline))
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void

// Four neighbours in a row. Unless the tiles are whole, what lies outside the matrix is zero.
INLINE float4 load_four(global const float* matrix, int width, int row, int column, bool whole) {
    global const float* first = matrix + (size_t)row * width + column;
    if (whole) {
        return *(global const float4*)first;
    }
    const int count = row < width ? width - column : 0;
    return (float4)(count > 0 ? first[0] : 0, count > 1 ? first[1] : 0, count > 2 ? first[2] : 0,
                    count > 3 ? first[3] : 0);
}

INLINE void store_four(global float* matrix, int width, int row, int column, float4 four,
                       bool whole) {
    global float* first = matrix + (size_t)row * width + column;
    if (whole) {
        *(global float4*)first = four;
        return;
    }
    const float values[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (row < width && column + i < width) {
            first[i] = values[i];
        }
    }
}

INLINE void multiply(global const float* A, global const float* B, global float* C, int width,
                     local float4* a_sides, local float4* b_sides, bool whole) {
    const int item = get_local_id(0);
    const int top = get_group_id(1) * TILE;
    const int left = get_group_id(0) * TILE;
    // A warp covers 4 × 8 work-items' places, so that it reads few distinct values.
    const int own_row = item / 64 * 4 + item % 32 / 8;
    const int own_column = item / 32 % 2 * 8 + item % 8;

    float4 sums[16] = {0};
    float4 next_a = load_four(A, width, top + item / 2, item % 2 * 4, whole);
    float4 next_b = load_four(B, width, item / 32, left + item % 32 * 4, whole);
    for (int base = 0, side = 0; base < width; base += DEPTH, side ^= 1) {
        local float4* a = a_sides + side * DEPTH * A_ROW;
        local float4* b = b_sides + side * DEPTH * B_ROW;
        local float* transposed = (local float*)(a + item % 2 * 4 * A_ROW) + item / 2;
        transposed[0] = next_a.x;
        transposed[4 * A_ROW] = next_a.y;
        transposed[8 * A_ROW] = next_a.z;
        transposed[12 * A_ROW] = next_a.w;
        b[item] = next_b;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (base + DEPTH < width) {
            next_a = load_four(A, width, top + item / 2, base + DEPTH + item % 2 * 4, whole);
            next_b = load_four(B, width, base + DEPTH + item / 32, left + item % 32 * 4, whole);
        }
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            const float4 upper = a[k * A_ROW + own_row];
            const float4 lower = a[k * A_ROW + own_row + TILE / 8];
            const float down[8] = {upper.x, upper.y, upper.z, upper.w,
                                   lower.x, lower.y, lower.z, lower.w};
            const float4 near = b[k * B_ROW + own_column];
            const float4 far = b[k * B_ROW + own_column + TILE / 8];
#pragma unroll
            for (int i = 0; i < 8; ++i) {
                sums[2 * i] += down[i] * near;
                sums[2 * i + 1] += down[i] * far;
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 16; ++i) {
        store_four(C, width, top + 4 * own_row + i / 8 * (TILE / 2) + i / 2 % 4,
                   left + 4 * own_column + i % 2 * (TILE / 2), sums[i], whole);
    }
}

TILE_KERNEL multiply_whole_tiles(global const float* restrict A, global const float* restrict B,
                                 global float* restrict C, int width) {
    local float4 a[2 * DEPTH * A_ROW];
    local float4 b[2 * DEPTH * B_ROW];
    multiply(A, B, C, width, a, b, true);
}

TILE_KERNEL multiply_any(global const float* restrict A, global const float* restrict B,
                         global float* restrict C, int width) {
    local float4 a[2 * DEPTH * A_ROW];
    local float4 b[2 * DEPTH * B_ROW];
    multiply(A, B, C, width, a, b, false);
}
