// Reads the fields of an interface's plain structures. C++ solutions need none of this, as their
// compiler reads the interface itself.
#pragma once

#include "harness/task/case.hpp"

namespace espgrade {

struct DeclaredField {
    std::string name;
    ElementType type;      ///< Of an array's element, or of what a pointer points to.
    std::size_t count = 1; ///< More than 1 for an array.
    bool is_pointer = false;
};

/// Empty unless `code` defines the structure with nothing but such fields.
std::vector<DeclaredField> fields_of(std::string_view code, std::string_view name);

} // namespace espgrade
