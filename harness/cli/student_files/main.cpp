// Calls your solution once, on the case that lies beside this program, and compares the outputs.
// `espgrade check` has the last word, as it also looks for stray accesses and for kept results.
#include "reference/narrow_float.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

template <class Number> long double read_number(const char* bytes, unsigned long index) {
    return reinterpret_cast<const Number*>(bytes)[index];
}

struct Buffer {
    const char* name;
    unsigned long numbers;
    unsigned long number_bytes;
    long double (*number_at)(const char* bytes, unsigned long index);
    bool has_input;
    bool is_compared;
    bool is_returned;
    bool is_on_host;
    unsigned blank_word; // Fills it if it has no input.
};

#include "espgrade_case.h"

// In espgrade_call.h, which is compiled with your file. It gives the bytes of your function's
// value.
extern "C" unsigned long espgrade_solve(void** buffers, const unsigned long* bytes,
                                        const double* numbers);

extern "C" __attribute__((weak)) void espgrade_set_up(const double* numbers);

using Bytes = std::vector<char>;

#ifdef __CUDACC__
static void require(cudaError_t error, const char* step) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s failed: %s\n", step, cudaGetErrorString(error));
        exit(1);
    }
}

static void* upload(const Bytes& bytes) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, bytes.size()), "Allocating a buffer");
    require(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyDefault), "The upload");
    require(cudaDeviceSynchronize(), "The upload");
    return memory;
}

static void download(Bytes& bytes, const void* memory) {
    require(cudaDeviceSynchronize(), "A kernel");
    require(cudaMemcpy(bytes.data(), memory, bytes.size(), cudaMemcpyDefault), "The download");
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        fprintf(stderr, "A launch or a CUDA call failed: %s\n", cudaGetErrorString(error));
    }
}
#elif defined(ESPGRADE_OPENCL_OPTIONS)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

extern "C" {
cl_command_queue espgrade_queue;
cl_program espgrade_program;
}

static void require(cl_int error, const char* step) {
    if (error != CL_SUCCESS) {
        fprintf(stderr, "%s failed with OpenCL's error %d.\n", step, error);
        exit(1);
    }
}

// The first GPU, or else any device.
static cl_device_id find_device() {
    cl_platform_id platforms[16] = {};
    clGetPlatformIDs(16, platforms, nullptr);
    for (const cl_device_type type :
         {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
        for (cl_platform_id platform : platforms) {
            cl_device_id device = nullptr;
            if (platform != nullptr &&
                clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) {
                return device;
            }
        }
    }
    fputs("OpenCL offers no device. `espgrade doctor` says what to install.\n", stderr);
    exit(1);
}

// Builds the kernel.cl of the current folder.
static cl_context start_opencl() {
    cl_device_id device = find_device();
    cl_int error = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    require(error, "Making a context");
    espgrade_queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
    std::string source;
    std::getline(std::ifstream("kernel.cl"), source, '\0');
    const char* text = source.c_str();
    espgrade_program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    error = clBuildProgram(espgrade_program, 1, &device, "-I . " ESPGRADE_OPENCL_OPTIONS, nullptr,
                           nullptr);
    Bytes log(1 << 20);
    clGetProgramBuildInfo(espgrade_program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                          nullptr);
    fputs(log.data(), stderr);
    require(error, "Building kernel.cl");
    return context;
}

static void* upload(const Bytes& bytes) {
    static cl_context context = start_opencl();
    cl_int error = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(),
                                   const_cast<char*>(bytes.data()), &error);
    require(error, "Allocating a buffer");
    return memory;
}

static void download(Bytes& bytes, void* memory) {
    require(clEnqueueReadBuffer(espgrade_queue, static_cast<cl_mem>(memory), CL_TRUE, 0,
                                bytes.size(), bytes.data(), 0, nullptr, nullptr),
            "The download");
}
#else
static void* upload(const Bytes& bytes) {
    void* memory = nullptr;
    if (posix_memalign(&memory, 256, bytes.size()) != 0) {
        fputs("There is no memory for a buffer.\n", stderr);
        exit(1);
    }
    return memcpy(memory, bytes.data(), bytes.size());
}

static void download(Bytes& bytes, const void* memory) {
    memcpy(bytes.data(), memory, bytes.size());
}
#endif

static Bytes read_beside_program(const std::string& name, unsigned long size) {
    const auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
    Bytes bytes(size);
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), size)) {
        fprintf(stderr, "Cannot read %s.\n", path.c_str());
        exit(2);
    }
    return bytes;
}

static Bytes first_content(const Buffer& buffer) {
    const unsigned long size = buffer.numbers * buffer.number_bytes;
    if (buffer.has_input) {
        return read_beside_program(std::string(buffer.name) + ".input", size);
    }
    Bytes bytes(size);
    for (unsigned long i = 0; i < size; ++i) {
        bytes[i] = static_cast<char>(buffer.blank_word >> i % 4 * 8);
    }
    return bytes;
}

// Each number is expected between two others. Where those are both infinite, even NaN is right.
static bool is_right(const Buffer& buffer, const Bytes& got) {
    const Bytes expected =
        read_beside_program(std::string(buffer.name) + ".expected", 2 * got.size());
    for (unsigned long i = 0; i < buffer.numbers; ++i) {
        const long double value = buffer.number_at(got.data(), i);
        const long double low = buffer.number_at(expected.data(), 2 * i);
        const long double high = buffer.number_at(expected.data(), 2 * i + 1);
        if (!(value >= low && value <= high) && !(low == -INFINITY && high == INFINITY)) {
            printf("%s[%lu] is %.9Lg, and has to lie between %.9Lg and %.9Lg.\n", buffer.name, i,
                   value, low, high);
            return false;
        }
    }
    printf(is_judged_in_code ? "%s has no fault that shows here.\n" : "%s is right.\n",
           buffer.name);
    return true;
}

int main() {
    upload(Bytes(1)); // This opens the device, also if all buffers are on the host.
    std::vector<Bytes> contents;
    std::vector<void*> addresses;
    std::vector<unsigned long> sizes;
    for (const Buffer& buffer : buffers) {
        Bytes& content = contents.emplace_back(first_content(buffer));
        addresses.push_back(buffer.is_on_host ? content.data() : upload(content));
        sizes.push_back(contents.back().size());
    }

    if (espgrade_set_up != nullptr) {
        espgrade_set_up(numbers);
    }
    const unsigned long returned = espgrade_solve(addresses.data(), sizes.data(), numbers);

    int compared = 0;
    int wrong = 0;
    for (unsigned long b = 0; b < contents.size(); ++b) {
        if (!buffers[b].is_on_host) {
            download(contents[b], addresses[b]);
        }
        if (buffers[b].is_returned) {
            memcpy(contents[b].data(), &returned, sizes[b]);
        }
        if (buffers[b].is_compared) {
            ++compared;
            wrong += is_right(buffers[b], contents[b]) ? 0 : 1;
        }
    }
    if (is_judged_in_code) {
        puts("Your function ran to its end. To learn whether its answer is right, run `espgrade "
             "check`, which has this task's checker.");
    } else if (compared == 0) {
        puts("Your function ran to its end. The outputs of a large case are not compared here.");
    }
    return wrong == 0 ? 0 : 1;
}
