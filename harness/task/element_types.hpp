// The types of elements that espgrade knows by name.
#pragma once

#include "harness/task/case.hpp"

namespace espgrade {

/// Any name that is not known gives a structure without a size.
ElementType element_type(const std::string& name);

/// The known names, for a message.
constexpr const char* known_element_types =
    "float, double, half, bfloat16, bool, an integer type such as unsigned short or uint8_t, or a "
    "vector such as float4 or uchar3";

/// Whether C++ itself lacks the type, as it does half and float4.
bool needs_definition(const ElementType& type);

/// C++ that gives these types their names, with CUDA's headers or without.
std::string type_definitions(const std::vector<ElementType>& types);

/// The header that those definitions include for real numbers of 16 bits.
constexpr const char* narrow_float_header = "reference/narrow_float.hpp";

/// The C++ type that has this format's bits wherever reference/task.hpp is included.
std::string number_type_name(NumberFormat format);

/// What an OpenCL kernel calls the element. Vectors of three give their numbers' type, since
/// OpenCL pads them to four.
std::string opencl_type_name(const ElementType& type);

/// Whether the code defines a type or a macro of this name.
bool defines_type(std::string_view code, std::string_view name);

} // namespace espgrade
