#include "harness/run/worker/opencl_library.hpp"

#include <link.h>

#include <array>
#include <fstream>
#include <pthread.h>
#include <sstream>

namespace espgrade {
namespace {

struct OfferedDevice {
    cl_device_id id;
    /// Identifies the device in the sandbox, where other platforms may be missing.
    std::string key;
};

template <class Value> Value device_property(cl_device_id device, cl_device_info property) {
    Value value{};
    // A property of an extension that the device lacks stays zero.
    OpenClFunction<decltype(clGetDeviceInfo)>{"clGetDeviceInfo"}.find()(
        device, property, sizeof value, &value, nullptr);
    return value;
}

std::string device_text(cl_device_id device, cl_device_info property) {
    return device_property<std::array<char, 16384>>(device, property).data();
}

std::vector<OfferedDevice> offered_devices(const char* loader) {
    constexpr cl_uint most = 64;
    if (dlopen(loader, RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        throw std::runtime_error(dlerror());
    }
    // Both functions fail where there is nothing to list.
    std::vector<cl_platform_id> platforms(most);
    OpenClFunction<decltype(clGetPlatformIDs)>{"clGetPlatformIDs"}.find()(most, platforms.data(),
                                                                          nullptr);
    std::erase(platforms, nullptr);
    std::vector<OfferedDevice> offered;
    for (cl_platform_id platform : platforms) {
        std::array<char, 256> name{};
        ESPGRADE_OPENCL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, name.size(), name.data(),
                        nullptr);
        std::array<cl_device_id, most> devices{};
        OpenClFunction<decltype(clGetDeviceIDs)>{"clGetDeviceIDs"}.find()(
            platform, CL_DEVICE_TYPE_ALL, most, devices.data(), nullptr);
        for (std::size_t i = 0; i < most && devices[i] != nullptr; ++i) {
            offered.push_back({devices[i], std::to_string(i) + ' ' + name.data()});
        }
    }
    return offered;
}

/// The device's UUID, as NVIDIA's tools print it.
std::string uuid_of(cl_device_id device) {
    const auto bytes =
        device_property<std::array<unsigned char, CL_UUID_SIZE_KHR>>(device, CL_DEVICE_UUID_KHR);
    std::ostringstream text;
    text << "GPU" << std::hex;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        text << (i <= 10 && i % 2 == 0 && i != 2 ? "-" : "") << bytes[i] / 16 << bytes[i] % 16;
    }
    return text.str();
}

/// While this object lives, new threads get a large stack. PoCL keeps the private memory of a whole
/// work-group on one thread's stack, and a GPU allows 512 KiB for each of 1,024 items.
class LargeThreadStacks {
public:
    LargeThreadStacks() {
        constexpr std::size_t stack_bytes = std::size_t{528} << 20;
        pthread_attr_t large;
        pthread_getattr_default_np(&usual_);
        pthread_attr_init(&large);
        pthread_attr_setstacksize(&large, stack_bytes);
        pthread_setattr_default_np(&large);
    }
    LargeThreadStacks(const LargeThreadStacks&) = delete;
    LargeThreadStacks& operator=(const LargeThreadStacks&) = delete;
    ~LargeThreadStacks() { pthread_setattr_default_np(&usual_); }

private:
    pthread_attr_t usual_{};
};

std::string text_of_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

} // namespace

OpenClContext::OpenClContext(const char* loader) {
    const char* wanted = std::getenv(opencl_device_variable);
    const LargeThreadStacks while_the_driver_starts;
    for (const OfferedDevice& device : offered_devices(loader)) {
        if (device_ == nullptr && (wanted == nullptr || device.key == wanted)) {
            device_ = device.id;
        }
    }
    if (device_ == nullptr) {
        throw std::runtime_error("the OpenCL device does not show in the sandbox");
    }
    context_ = ESPGRADE_OPENCL(clCreateContext, nullptr, 1U, &device_, nullptr, nullptr);
}

std::string OpenClContext::device_name() const { return device_text(device_, CL_DEVICE_NAME); }

std::string OpenClContext::build_log(cl_program program) const {
    std::size_t bytes = 0;
    ESPGRADE_OPENCL(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG, 0U, nullptr,
                    &bytes);
    std::vector<char> log(bytes + 1);
    ESPGRADE_OPENCL(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG, bytes,
                    log.data(), nullptr);
    return log.data();
}

cl_program OpenClContext::build(const std::string& source, const std::string& options) const {
    const char* text = source.c_str();
    cl_program program = ESPGRADE_OPENCL(clCreateProgramWithSource, context_, 1U, &text, nullptr);
    try {
        ESPGRADE_OPENCL(clBuildProgram, program, 1U, &device_, options.c_str(), nullptr, nullptr);
    } catch (const OpenClError& error) {
        const std::string log = build_log(program);
        throw KernelBuildError(log.size() > 1 ? log : error.what());
    }
    std::size_t bytes = 0;
    // This query makes PoCL generate machine code now. It would otherwise do so at the first
    // launch, within that call's time limit.
    ESPGRADE_OPENCL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes,
                    nullptr);
    return program;
}

cl_program OpenClContext::build_beside(const std::filesystem::path& module,
                                       Warnings warnings) const {
    // Compilers disagree on how to quote a path, so they get a link with a plain name.
    const std::filesystem::path folder = opencl_source_link;
    std::filesystem::remove(folder);
    std::filesystem::create_directory_symlink(module.parent_path(), folder);
    // Host code may read the kernel's files too, to build them with options of its own.
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
        std::error_code exists_already;
        std::filesystem::create_symlink(file, file.filename(), exists_already);
    }
    const bool warns = warnings == Warnings::of_unset_variables;
    const std::string preamble(warns ? opencl_warnings_preamble : "");
    // OpenCL refuses an empty source, so there is always a line end.
    const std::string source = preamble + text_of_file(folder / "kernel.cl") + '\n';
    const std::string options = (warns ? "-I " : "-w -I ") + folder.string() + ' ' +
                                text_of_file(folder / opencl_options_file);
    if (options.find("-cl-std=") != std::string::npos) {
        return build(source, options);
    }
    // Name the language version, as drivers differ in their default. NVIDIA's accepts parts of 2.0
    // even in 1.2, and a kernel that only this driver could build would escape Oclgrind.
    std::string first_log;
    for (const char* language : {"CL1.2", "CL2.0", "CL3.0"}) {
        try {
            return build(source, options + " -cl-std=" + language);
        } catch (const KernelBuildError& error) {
            first_log = first_log.empty() ? error.what() : first_log;
        }
    }
    throw KernelBuildError(first_log);
}

void describe_opencl(const char* loader) {
    for (const auto& [device, key] : offered_devices(loader)) {
        // Accelerators, such as Intel's FPGA emulator, are neither.
        const auto type = device_property<cl_device_type>(device, CL_DEVICE_TYPE);
        const char* kind = (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
                           : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                              : "other";
        std::printf("device\t%s\t%s\t%s\t%s\t%u\t%s\t%s \n", key.c_str(),
                    device_text(device, CL_DEVICE_NAME).c_str(), kind,
                    device_text(device, CL_DRIVER_VERSION).c_str(),
                    device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
                    uuid_of(device).c_str(), device_text(device, CL_DEVICE_EXTENSIONS).c_str());
    }
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void*) {
            std::printf("library\t%s\n", library->dlpi_name);
            return 0;
        },
        nullptr);
}

} // namespace espgrade
