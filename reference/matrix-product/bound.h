// A float sum of W products errs by at most W·2⁻²⁴·Σ|a·b|, but only if every rounding goes the same
// way. That would pass half precision. Roundings are independent, so their sum grows as √W. Even
// with all positive terms added first, its standard deviation is a tenth of this bound.
#pragma once

#include "problem.h"

ESPGRADE_HOST_DEVICE inline double tolerance(int width, double sum_of_magnitudes) {
    return 0x1p-24 * (8 + sqrt(static_cast<double>(width))) * sum_of_magnitudes;
}
