#pragma once

namespace espgrade {

/// Prints the first visible GPU's properties, one "key value" a line. Throws a DriverError.
void describe_gpu(const char* driver_library);

} // namespace espgrade
