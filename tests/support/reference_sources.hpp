#pragma once

#include "harness/course/course.hpp"

namespace espgrade::test {

/// A solution of the Coulomb map that may include the headers of its GPU references.
Sources with_reference_headers(const std::string& kernel);

/// Multilevel summation on a lattice of that size, whether or not the bound allows it, for calls
/// with that many atoms. All others get the direct sum.
Sources multilevel_solution(int lattice_size, int atom_count);

} // namespace espgrade::test
