// OpenCL's functions, looked up at run time so that the worker starts where there is no OpenCL.
#pragma once

#include "harness/compile/opencl_protocol.hpp"
#include "harness/run/worker/opencl_calls.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

/// Calls one of OpenCL's functions, and throws an OpenClError if it fails.
#define ESPGRADE_OPENCL(name, ...) espgrade::OpenClFunction<decltype(name)>{#name}(__VA_ARGS__)

namespace espgrade {

/// what() has "error -5" or the like, for which the harness knows the name.
class OpenClError : public std::runtime_error {
public:
    OpenClError(const std::string& function, cl_int error)
        : runtime_error(function + " failed with error " + std::to_string(error)) {}
};

template <class Function> struct OpenClFunction;

template <class Value, class... Parameters> struct OpenClFunction<Value(Parameters...)> {
    const char* name;

    /// Searches all libraries, and not only the loader, because Oclgrind puts its functions in
    /// front of the loader's.
    [[nodiscard]] auto find() const -> Value (*)(Parameters...) {
        void* address = dlsym(RTLD_DEFAULT, name);
        if (address == nullptr) {
            throw std::runtime_error(std::string("the OpenCL loader has no ") + name);
        }
        return reinterpret_cast<Value (*)(Parameters...)>(address);
    }

    /// For a function that makes an object, leave out the last argument. This call adds the place
    /// for the error.
    template <class... Arguments> auto operator()(Arguments... arguments) const {
        cl_int error = CL_SUCCESS;
        if constexpr (std::is_same_v<Value, cl_int>) {
            require(find()(arguments...));
        } else {
            const Value made = find()(arguments..., &error);
            require(error);
            return made;
        }
    }

    void require(cl_int error) const {
        if (error != CL_SUCCESS) {
            throw OpenClError(name, error);
        }
    }
};

enum class Warnings : std::uint8_t { none, of_unset_variables };

/// The device that opencl_device_variable names, or else the first, with a context on it.
class OpenClContext {
public:
    explicit OpenClContext(const char* loader);

    [[nodiscard]] cl_context get() const { return context_; }
    [[nodiscard]] cl_device_id device() const { return device_; }
    [[nodiscard]] std::string device_name() const;

    /// Throws a KernelBuildError.
    [[nodiscard]] cl_program build(const std::string& source, const std::string& options) const;
    /// Builds the kernel.cl that lies beside `module`, with the headers and options there.
    [[nodiscard]] cl_program build_beside(const std::filesystem::path& module,
                                          Warnings warnings = Warnings::none) const;
    [[nodiscard]] std::string build_log(cl_program program) const;

private:
    cl_device_id device_ = nullptr;
    cl_context context_ = nullptr;
};

/// what() is the compiler's log.
class KernelBuildError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// Prints a line for each device, with tabs between its properties, and one for each library.
void describe_opencl(const char* loader);

} // namespace espgrade
