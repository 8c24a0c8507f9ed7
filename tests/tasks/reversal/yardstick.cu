__global__ void swap_ends(short* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 2) {
        const short first = values[i];
        values[i] = values[n - 1 - i];
        values[n - 1 - i] = first;
    }
}

void reverse(short** values, int n) { swap_ends<<<n / 512 + 1, 256>>>(*values, n); }
