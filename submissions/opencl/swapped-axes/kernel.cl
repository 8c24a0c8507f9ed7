// It stores the map with z running fastest.
// verdict: wrong_answer
// says: axes_swapped
kernel void potential(global const float4* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const float3 point = gs * (float3)(x, y, z);
    float sum = 0;
    for (int a = 0; a < nAtoms; ++a) {
        const float4 atom = atoms[a];
        const float3 gap = point - atom.xyz;
        sum += atom.w * rsqrt(dot(gap, gap));
    }
    grid[(x * gSize + y) * gSize + z] = sum;
}
