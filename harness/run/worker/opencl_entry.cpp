// Linked into every submission on the OpenCL track. It defines a few of OpenCL's functions itself,
// hidden in the module, which shows the submission's launches and queues.
#include "harness/compile/opencl_protocol.hpp"
#include "harness/run/worker/habits.hpp"
#include "harness/run/worker/opencl_calls.hpp"
#include "harness/run/worker/protocol.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <unistd.h>
#include <utility>
#include <vector>

/// The loader's function of this name.
#define ESPGRADE_REAL(name)                                                                        \
    [] {                                                                                           \
        static const auto function =                                                               \
            reinterpret_cast<decltype(&(name))>(dlsym(RTLD_DEFAULT, #name));                       \
        return function;                                                                           \
    }()

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name):
// OpenCL's names.
extern "C" {
// For the generated espgrade_solve.
cl_command_queue espgrade_queue = nullptr;
cl_program espgrade_program = nullptr;
}

namespace {

using Text = decltype(espgrade::Report::text);

constexpr size_t most_local_bytes_on_nvidia = 49152;

struct FailedCall {
    Text text;
    cl_int error;
    bool gives_object;
};

/// The submission may call from several threads.
std::recursive_mutex mutex;
espgrade::CallArguments given;
espgrade::CallOptions options;
espgrade::CallRecord record;
std::vector<FailedCall> unread_failures;
bool has_reported_failure = false;
/// The kernel whose launch was the call's first failure, if any.
cl_kernel refused_kernel = nullptr;
/// What a launch that has just failed asked for.
thread_local Text launch_details{};
/// How many references the submission holds on the caller's objects, and on its own queues.
std::map<void*, int> references;
/// The queues that the submission has made. Each is retained here too, so that we can wait for it
/// after the submission has released it.
std::set<cl_command_queue> own_queues;
cl_command_queue last_queue = nullptr;
espgrade::Habits habits;
/// The buffers of timed calls, by their flags and size. Each is retained here too, and serves again
/// once the submission has released it.
std::multimap<std::pair<cl_mem_flags, size_t>, cl_mem> kept_buffers;

bool belongs_to_harness(const void* object) {
    const auto* buffer = std::ranges::find(given.buffers, object);
    const bool is_device_buffer =
        buffer != given.buffers.end() && !given.is_on_host[buffer - given.buffers.begin()];
    return object != nullptr &&
           (object == espgrade_queue || object == espgrade_program || is_device_buffer);
}

template <class Object> cl_int retain(Object object, cl_int (*real)(Object)) {
    const std::scoped_lock lock(mutex);
    if (belongs_to_harness(object) || references.contains(object)) {
        ++references[object];
    }
    return real(object);
}

template <class Object> cl_int release(Object object, cl_int (*real)(Object), const char* name) {
    const std::scoped_lock lock(mutex);
    if (const auto held = references.find(object); held != references.end() && held->second > 0) {
        --held->second;
    } else if (belongs_to_harness(object)) {
        espgrade::send_finding(false, espgrade::released_object_code, name, {});
        return CL_INVALID_OPERATION;
    }
    return real(object);
}

cl_command_queue track_queue(cl_command_queue queue) {
    const std::scoped_lock lock(mutex);
    if (queue != nullptr) {
        ESPGRADE_REAL(clRetainCommandQueue)(queue);
        own_queues.insert(queue);
        references[queue] = 1;
        record.needs_wait = true;
    }
    return queue;
}

void finish_own_queues() {
    const std::scoped_lock lock(mutex);
    // Work on one queue may wait for an event of another that has not been sent to the device yet.
    if (!own_queues.empty()) {
        clFlush(espgrade_queue);
        std::ranges::for_each(own_queues, clFlush);
        record.needs_wait = true;
    }
    std::erase_if(own_queues, [](cl_command_queue queue) {
        ESPGRADE_REAL(clFinish)(queue);
        if (references[queue] > 0) {
            return false;
        }
        references.erase(queue);
        ESPGRADE_REAL(clReleaseCommandQueue)(queue);
        return true;
    });
}

/// Without a local size, the driver chooses one. We assume a warp, which is the least that any
/// driver would choose.
espgrade::LaunchShape shape_of(cl_uint dimensions, const size_t* global, const size_t* local) {
    constexpr size_t warp = 32;
    espgrade::LaunchShape shape{{1, 1, 1}, {1, 1, 1}};
    size_t room = warp;
    for (cl_uint d = 0; d < dimensions; ++d) {
        const size_t items =
            std::max<size_t>(local != nullptr ? local[d] : std::min(global[d], room), 1);
        room = std::max<size_t>(room / items, 1);
        shape.threads[d] = items;
        shape.blocks[d] = (global[d] + items - 1) / items;
    }
    return shape;
}

void describe_launch(cl_uint dimensions, const size_t* global, const size_t* local) {
    const auto append = [&](const char* name, const size_t* sizes) {
        for (cl_uint d = 0; sizes != nullptr && d < dimensions; ++d) {
            const size_t used = std::strlen(launch_details.data());
            snprintf(&launch_details[used], launch_details.size() - used, "%s%zu",
                     d == 0 ? name : "×", sizes[d]);
        }
    };
    launch_details = {};
    append(", for a global size of ", global);
    append(" and a local size of ", local);
}

void warn_above(size_t bytes, size_t usual_limit, const char* kind) {
    static bool has_warned = false;
    const std::scoped_lock lock(mutex);
    if (bytes > usual_limit && !std::exchange(has_warned, true)) {
        Text text{};
        snprintf(text.data(), text.size(),
                 "a kernel has %zu bytes of %s memory, where NVIDIA's cards allow %zu", bytes, kind,
                 usual_limit);
        espgrade::send_finding(false, espgrade::beyond_gpus_code, text.data(), {});
    }
}

void watch_constant_memory(cl_kernel kernel, cl_uint index, const void* value) {
    cl_kernel_arg_address_qualifier memory = 0;
    size_t bytes = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof memory, &memory,
                       nullptr);
    if (memory == CL_KERNEL_ARG_ADDRESS_CONSTANT && value != nullptr) {
        clGetMemObjectInfo(*static_cast<const cl_mem*>(value), CL_MEM_SIZE, sizeof bytes, &bytes,
                           nullptr);
    }
    warn_above(bytes, 65536, "constant");
}

cl_ulong local_bytes_of(cl_kernel kernel) {
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                             nullptr);
    return bytes;
}

cl_ulong local_limit_of(cl_command_queue queue) {
    cl_device_id device = nullptr;
    cl_ulong bytes = CL_ULONG_MAX;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void*>(&device),
                          nullptr);
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    return bytes;
}

/// Returns true, and sets launch_details, if the kernel needs more local memory than the device
/// has.
bool lacks_local_memory(cl_command_queue queue, cl_kernel kernel) {
    const cl_ulong bytes = local_bytes_of(kernel);
    const cl_ulong limit = local_limit_of(queue);
    if (bytes <= limit) {
        return false;
    }
    if (given.opencl.is_on_processor && bytes <= most_local_bytes_on_nvidia) {
        espgrade::send_finding(true, espgrade::beyond_processor_code,
                               "The processor has less local memory than this kernel needs.", {});
        _exit(1);
    }
    snprintf(launch_details.data(), launch_details.size(),
             ", as the kernel has %zu bytes of local memory, where this device allows %zu and "
             "NVIDIA's cards %zu",
             bytes, limit, most_local_bytes_on_nvidia);
    return true;
}

/// For a timeline. The queue is idle before and after the kernel, so the host's clock can time it.
template <class Launch>
cl_int launch_alone(cl_command_queue queue, cl_kernel kernel, const espgrade::LaunchShape& shape,
                    Launch launch) {
    Text name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    ESPGRADE_REAL(clFinish)(queue);
    const std::int64_t start = espgrade::nanoseconds_now();
    const cl_int error = launch();
    if (error == CL_SUCCESS) {
        ESPGRADE_REAL(clFinish)(queue);
        given.note_step({.name = name.data(), .start = start, .launch = &shape});
    }
    return error;
}

/// For a timed call. Returns a buffer that an earlier call has released, or else a new one.
cl_mem take_buffer(cl_context context, cl_mem_flags flags, size_t bytes, cl_int* error) {
    constexpr std::size_t most_kept = 64;
    const std::scoped_lock lock(mutex);
    habits.note_habit();
    const auto [first, end] = kept_buffers.equal_range({flags, bytes});
    const auto released =
        std::find_if(first, end, [](const auto& kept) { return references[kept.second] == 0; });
    cl_mem buffer = nullptr;
    if (released != end && habits.are_forgiven() && own_queues.empty()) {
        buffer = released->second;
    } else {
        buffer = ESPGRADE_REAL(clCreateBuffer)(context, flags, bytes, nullptr, error);
        if (buffer == nullptr || kept_buffers.size() == most_kept) {
            return buffer;
        }
        kept_buffers.emplace(std::pair(flags, bytes), buffer);
    }
    references[buffer] = 1;
    const cl_int status = ESPGRADE_REAL(clRetainMemObject)(buffer);
    if (error != nullptr) {
        *error = status;
    }
    return buffer;
}

} // namespace

espgrade::InDriver::InDriver() { habits.enter_driver(); }
espgrade::InDriver::~InDriver() { habits.leave_driver(); }

cl_int clFinish(cl_command_queue queue) {
    habits.note_habit();
    return habits.skips_waits() && queue == espgrade_queue && own_queues.empty()
               ? CL_SUCCESS
               : ESPGRADE_REAL(clFinish)(queue);
}

void espgrade::note_unordered_call() {
    const std::scoped_lock lock(mutex);
    habits.note_observer();
    record.needs_wait = true;
}

void espgrade::note_failed_call(const CallSite& site, cl_int error, bool gives_object) {
    constexpr std::size_t most_kept = 16;
    const std::scoped_lock lock(mutex);
    const char* slash = std::strrchr(site.file, '/');
    FailedCall failure{{}, error, gives_object};
    snprintf(failure.text.data(), failure.text.size(),
             "%.60s at %.60s:%d failed with error %d%.200s", site.function,
             slash != nullptr ? slash + 1 : site.file, site.line, error, launch_details.data());
    launch_details = {};
    if (!std::exchange(has_reported_failure, true)) {
        send_finding(false, failed_call_code, failure.text.data(), {});
        if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            send_finding(false, refused_memory_code, "", {});
        }
    }
    if (unread_failures.size() < most_kept) {
        unread_failures.push_back(failure);
    }
}

cl_int espgrade::note_error_read(cl_int error) {
    const std::scoped_lock lock(mutex);
    std::erase_if(unread_failures,
                  [&](const FailedCall& failure) { return failure.error == error; });
    return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint awaited_count, const cl_event* awaited, cl_event* event) {
    const auto launch = [&] {
        return ESPGRADE_REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                                     local, awaited_count, awaited, event);
    };
    if (dimensions < 1 || dimensions > 3 || global == nullptr) {
        return launch();
    }
    const std::scoped_lock lock(mutex);
    if (event != nullptr) {
        habits.note_observer();
    }
    const espgrade::LaunchShape shape = shape_of(dimensions, global, local);
    record.streams += record.streams == 0 || queue != last_queue ? 1 : 0;
    last_queue = queue;
    const bool is_parallel =
        shape.block_size() > 1 && (shape.block_count() > 1 || record.streams > 1);
    // OpenCL allows an empty launch only from version 2.1 on. Skipping it makes all drivers agree.
    if (shape.block_count() == 0 || (is_parallel && options.skip_parallel_launches)) {
        return event != nullptr ? clEnqueueMarkerWithWaitList(queue, awaited_count, awaited, event)
                                : CL_SUCCESS;
    }
    // PoCL would abort the program, where a GPU refuses the launch.
    if (given.opencl.is_on_processor && lacks_local_memory(queue, kernel)) {
        return CL_OUT_OF_RESOURCES;
    }
    const cl_int error =
        given.note_step != nullptr ? launch_alone(queue, kernel, shape, launch) : launch();
    if (error == CL_SUCCESS) {
        record.count_launch(shape, is_parallel);
        if (kernel == refused_kernel) {
            refused_kernel = nullptr;
            espgrade::send_finding(false, espgrade::launched_again_code, "", {});
        }
        if (given.opencl.is_on_processor) {
            warn_above(local_bytes_of(kernel), most_local_bytes_on_nvidia, "local");
        }
        return error;
    }
    refused_kernel = has_reported_failure ? refused_kernel : kernel;
    if (!lacks_local_memory(queue, kernel)) {
        describe_launch(dimensions, global, local);
    }
    return error;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
    // The code has passed a cl_mem instead of its address. A driver would read the object's insides
    // as a handle, and the kernel would get the blame.
    if (belongs_to_harness(value)) {
        return CL_INVALID_ARG_VALUE;
    }
    const cl_int error = ESPGRADE_REAL(clSetKernelArg)(kernel, index, bytes, value);
    if (error == CL_SUCCESS && given.opencl.is_on_processor) {
        watch_constant_memory(kernel, index, value);
    }
    return error;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint awaited_count,
                     const cl_event* awaited, cl_event* event) {
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, awaited_count, awaited,
                                  event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* error) {
    if (habits.is_allowed() && host == nullptr && (flags & CL_MEM_ALLOC_HOST_PTR) == 0) {
        ++record.allocations;
        return take_buffer(context, flags, bytes, error);
    }
    espgrade::note_unordered_call();
    // A buffer without initial contents is filled, so that code which forgets to clear it fails
    // reliably.
    std::vector<unsigned char> filling;
    if (options.new_memory != espgrade::NewMemory::as_it_comes && host == nullptr && bytes > 0 &&
        bytes <= espgrade::most_filled_bytes &&
        (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0) {
        filling.assign(bytes, filling_byte(options.new_memory));
        flags |= CL_MEM_COPY_HOST_PTR;
        host = filling.data();
    }
    return ESPGRADE_REAL(clCreateBuffer)(context, flags, bytes, host, error);
}

// The harness's buffers are sub-buffers already, and OpenCL cannot nest those. So the new one is
// cut from the parent.
cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* details, cl_int* error) {
    cl_mem whole = nullptr;
    cl_buffer_region own{};
    if (belongs_to_harness(buffer) && details != nullptr) {
        clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                           static_cast<void*>(&whole), nullptr);
        clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof own.origin, &own.origin, nullptr);
        clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof own.size, &own.size, nullptr);
    }
    if (whole == nullptr) {
        return ESPGRADE_REAL(clCreateSubBuffer)(buffer, flags, type, details, error);
    }
    const auto& [origin, size] = *static_cast<const cl_buffer_region*>(details);
    const cl_buffer_region part{own.origin + origin, size};
    // The driver refuses a missing region with the same error as one that does not fit.
    const bool fits = origin <= own.size && size <= own.size - origin;
    return ESPGRADE_REAL(clCreateSubBuffer)(whole, flags, type, fits ? &part : nullptr, error);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
    return track_queue(ESPGRADE_REAL(clCreateCommandQueue)(context, device, properties, error));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* error) {
    return track_queue(
        ESPGRADE_REAL(clCreateCommandQueueWithProperties)(context, device, properties, error));
}

#define ESPGRADE_COUNT_REFERENCES(Kind, Object)                                                    \
    cl_int clRetain##Kind(Object object) { return retain(object, ESPGRADE_REAL(clRetain##Kind)); } \
    cl_int clRelease##Kind(Object object) {                                                        \
        return release(object, ESPGRADE_REAL(clRelease##Kind), "clRelease" #Kind);                 \
    }

ESPGRADE_COUNT_REFERENCES(MemObject, cl_mem)
ESPGRADE_COUNT_REFERENCES(CommandQueue, cl_command_queue)
ESPGRADE_COUNT_REFERENCES(Program, cl_program)

extern "C" [[gnu::visibility("default")]] void
espgrade_call(const espgrade::CallArguments* arguments, const espgrade::CallOptions* call_options,
              espgrade::CallRecord* call_record) {
    options = *call_options;
    record = {};
    unread_failures.clear();
    has_reported_failure = false;
    refused_kernel = nullptr;
    given = *arguments;
    espgrade_queue = static_cast<cl_command_queue>(given.opencl.queue);
    espgrade_program = static_cast<cl_program>(given.opencl.program);
    auto buffers = given.buffers;
    habits.begin_call(options);
    record.returned = espgrade::call_solution(given, buffers.data());
    habits.end_call(record);
    finish_own_queues();
    // Failing to make an object is a fault only if a use of that object has failed as well.
    if (!std::ranges::all_of(unread_failures, &FailedCall::gives_object)) {
        espgrade::send_finding(false, espgrade::unchecked_call_code,
                               unread_failures.front().text.data(), {});
    }
    *call_record = record;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
