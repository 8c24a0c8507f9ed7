// The launch is rounded up, and the kernel does not skip the work-items that this adds.
// verdict: memory_error
kernel void potential(global const float4* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    const int i = get_global_id(0);
    const float3 point = gs * (float3)(i % gSize, i / gSize % gSize, i / gSize / gSize);
    float sum = 0;
    for (int a = 0; a < nAtoms; ++a) {
        const float4 atom = atoms[a];
        const float3 gap = point - atom.xyz;
        sum += atom.w * rsqrt(dot(gap, gap));
    }
    grid[i] = sum;
}
