// One work-item loops over all points.
// verdict: not_parallel
kernel void potential(global const float4* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    for (int i = 0; i < gSize * gSize * gSize; ++i) {
        const float3 point = gs * (float3)(i % gSize, i / gSize % gSize, i / gSize / gSize);
        float sum = 0;
        for (int a = 0; a < nAtoms; ++a) {
            const float4 atom = atoms[a];
            const float3 gap = point - atom.xyz;
            sum += atom.w * rsqrt(dot(gap, gap));
        }
        grid[i] = sum;
    }
}
