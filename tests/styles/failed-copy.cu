// Copies from a pointer that was never set, and does not look at the result.
// verdict: runtime_error
// says: failed_copy

void coulomb(const sAtom* atoms, const int, const float, const int, float* grid) {
    cudaMemcpy(grid, nullptr, sizeof(float), cudaMemcpyHostToDevice);
}
