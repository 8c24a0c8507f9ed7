// The expected maps of large cases, with the bound of map/error_bound.hpp.
#include "reference/interval.cl"

kernel void intervals(global const float4* atoms, int atom_count, float spacing, int size,
                      int first_z, global float2* grid) {
    const int column = get_global_id(0);
    const int z = first_z + get_global_id(1);
    if (column >= size * size || z >= size) {
        return;
    }
    const double3 point = (double3)(column % size, column / size, z) * (double)spacing;
    double potential = 0;
    double magnitude = 0;
    double gradient = 0;
    for (int a = 0; a < atom_count; ++a) {
        const double4 atom = convert_double4(atoms[a]);
        const double3 gap = point - atom.xyz;
        const double inverse = rsqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
        const double term = atom.w * inverse;
        potential += term;
        magnitude += fabs(term);
        gradient += fabs(term) * inverse;
    }
    const double summation = (64 + 3 * sqrt((double)atom_count)) * magnitude;
    const double coordinates = (4 + size / 2.0) * size * spacing * gradient;
    grid[(size_t)z * size * size + column] =
        accepted_floats(potential, 0x1p-24 * (summation + coordinates));
}
