// This header is included ahead of every host.cpp, and macros send the student's OpenCL calls
// through it. The harness thus learns which call failed, on which line, and whether the code ever
// reads the error.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
// A solution may define this macro again, which then has no effect.
#undef CL_TARGET_OPENCL_VERSION

#include <type_traits>

namespace espgrade {

struct CallSite {
    const char* function;
    const char* file;
    int line;
    /// The function starts no work that could overlap the submission's next call.
    bool keeps_queue_order;
};

/// While one exists, time counts as the driver's, and not as the program's own work on the host.
struct InDriver {
    InDriver();
    InDriver(const InDriver&) = delete;
    InDriver& operator=(const InDriver&) = delete;
    ~InDriver();
};

void note_unordered_call();
/// `gives_object` means that the function returns an object. Code may then test that object, and
/// not the error.
void note_failed_call(const CallSite& site, cl_int error, bool gives_object);
/// Notes that the code reads this error, and returns the error. The attribute is untrue on purpose:
/// it lets the compiler drop the call exactly where the value is never used.
[[gnu::const]] cl_int note_error_read(cl_int error);

template <class First, class... Rest>
[[gnu::always_inline]] inline auto& last_of(First& first, Rest&... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return first;
    } else {
        return last_of(rest...);
    }
}

/// Wraps an OpenCL function. It has the same parameter types, so that arguments such as NULL
/// convert as usual.
template <class Value, class... Parameters> struct WatchedCall {
    Value (*function)(Parameters...);
    CallSite site;

    [[gnu::always_inline]] Value operator()(Parameters... arguments) const {
        const InDriver in_driver;
        if (!site.keeps_queue_order) {
            note_unordered_call();
        }
        if constexpr (std::is_same_v<Value, cl_int>) {
            return watched(function(arguments...), false);
        } else if constexpr (std::is_same_v<decltype(last_of(site, arguments...)), cl_int*&>) {
            cl_int*& place = last_of(arguments...);
            cl_int* const callers = place;
            cl_int error = CL_SUCCESS;
            place = &error;
            const Value made = function(arguments...);
            if (const cl_int seen = watched(error, true); callers != nullptr) {
                *callers = seen;
            }
            return made;
        } else {
            return function(arguments...);
        }
    }

    [[nodiscard, gnu::always_inline]] cl_int watched(cl_int error, bool gives_object) const {
        if (error == CL_SUCCESS) {
            return CL_SUCCESS;
        }
        note_failed_call(site, error, gives_object);
        return note_error_read(error);
    }
};

template <class Value, class... Parameters>
[[gnu::always_inline]] inline WatchedCall<Value, Parameters...>
watched_call(Value (*function)(Parameters...), CallSite site) {
    return {function, site};
}

} // namespace espgrade
