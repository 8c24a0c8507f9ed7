// Records the timeline of one call, for a profile. The module's entry point tells what the host
// does, and NVIDIA's library CUPTI what the card does. Neither needs the hardware's counters.
//
// The timeline is a text file in the worker's folder. Each line starts with its kind, and with its
// start and end in nanoseconds from the start of the call:
//
//   call    START END
//   host    START END FUNCTION CODE_OFFSET     (a launch has its kernel's name)
//   kernel  START END NAME BLOCKS_X _Y _Z THREADS_X _Y _Z DYNAMIC_SHARED_BYTES
//   copy    START END DIRECTION BYTES          (to_device, to_host, on_device or fill)
#pragma once

#include "harness/run/worker/call_record.hpp"

namespace espgrade {

constexpr const char* timeline_file_name = "timeline.txt";
/// In the worker's environment, it has the path of CUPTI's library.
constexpr const char* cupti_variable = "ESPGRADE_CUPTI";

/// Has CUPTI watch the card, if the environment names it. Call this before the worker is confined.
void watch_card();

/// The device has to be idle at both of these.
void begin_timeline(CallArguments& arguments);
void write_timeline();

} // namespace espgrade
