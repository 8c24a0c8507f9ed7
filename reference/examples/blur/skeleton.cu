// Check this file with: espgrade check kernel.cu
#include "interface.h"

__global__ void blur_pixels(const uchar4* image, const float* weights, uchar4* blurred, int width,
                            int height) {
    // Find this thread's pixel, add up its window, and store the result.
}

void blur(const uchar4* image, const float* weights, uchar4* blurred, int width, int height) {
    // Launch blur_pixels, with a dim3 for the blocks and one for their threads.
}
