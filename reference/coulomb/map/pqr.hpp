#pragma once

#include "reference/coulomb/coulomb.h"

#include <stdexcept>
#include <string_view>
#include <vector>

namespace espgrade {

class PqrError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The atoms of a PQR file's first model. Throws a PqrError that names the line at fault.
std::vector<sAtom> parse_pqr(std::string_view text);

} // namespace espgrade
