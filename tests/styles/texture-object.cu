// Reads the atoms through a texture.
// verdict: accepted
#include "potential.h"

__global__ void kernel(cudaTextureObject_t atoms, int n, float gs, int size, float* grid) {
    for (int a = 0; a < n && flat_index() < cube(size); ++a)
        grid[flat_index()] += term(tex1Dfetch<float4>(atoms, a), flat_index(), gs, size);
}

void coulomb(PARAMETERS) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = (void*)atoms;
    resource.res.linear.desc = cudaCreateChannelDesc<float4>();
    resource.res.linear.sizeInBytes = n * sizeof(sAtom);
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    kernel<<<parts(cube(size), 128), 128>>>(texture, n, gs, size, grid);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
}
