#pragma once

#include <map>
#include <string>

namespace espgrade {

using NamedValues = std::map<std::string, double, std::less<>>;

/// The value of a formula such as "n * (n - 1) / 2" or "x >= 1024 and x % 128 == 0", in doubles.
/// True is 1. Throws an InputError that says what is wrong with it.
double evaluate(std::string_view formula, const NamedValues& names);

} // namespace espgrade
