// Keeps the main that it was tested with at home.
// verdict: accepted
#include "potential.h"

void load_molecule(const char* path);

void coulomb(PARAMETERS) { plain<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }

int main(int, char** arguments) { load_molecule(arguments[1]); }
