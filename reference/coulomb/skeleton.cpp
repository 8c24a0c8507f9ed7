// Check this file with: espgrade check kernel.cpp

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    // Your code.
}
