// The queue's part of the step to database format 7.
#pragma once

namespace espgrade {

constexpr const char* queue_step = R"sql(
)sql";

} // namespace espgrade
