// A kernel that is only half translated from CUDA.
// verdict: compile_error
// says: cuda_in_opencl
kernel void potential(global const float4* atoms, int nAtoms, float gs, int gSize,
                      global float* grid) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    if (i >= gSize * gSize * gSize) {
        return;
    }
    const float3 point = gs * (float3)(i % gSize, i / gSize % gSize, i / gSize / gSize);
    float sum = 0;
    for (int a = 0; a < nAtoms; ++a) {
        const float4 atom = atoms[a];
        const float3 gap = point - atom.xyz;
        sum += atom.w * rsqrt(dot(gap, gap));
    }
    grid[i] = sum;
}
