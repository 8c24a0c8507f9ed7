// Its maps are right, but it loads atoms past the last one.
// verdict: memory_error
kernel void potential(global const float4* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    local float4 tile[64];
    const int i = get_global_id(0), item = get_local_id(0);
    const float3 point = gs * (float3)(i % gSize, i / gSize % gSize, i / gSize / gSize);
    float sum = 0;
    for (int base = 0; base < nAtoms; base += 64) {
        tile[item] = atoms[base + item];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int a = 0; a < min(64, nAtoms - base); ++a) {
            const float3 gap = point - tile[a].xyz;
            sum += tile[a].w * native_rsqrt(dot(gap, gap));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < gSize * gSize * gSize) {
        grid[i] = sum;
    }
}
