#pragma once

#include "harness/compile/backend.hpp"
#include "harness/compile/gpu.hpp"
#include "harness/compile/opencl_setup.hpp"
#include "harness/compile/python_setup.hpp"
#include "harness/compile/toolchain.hpp"
#include "harness/sandbox/sandbox.hpp"

#include <functional>
#include <mutex>

namespace espgrade {

struct PlatformChoice {
    bool emulate = false;
    std::optional<Protection> protection; ///< The best that works, if empty.
    std::string card{}; ///< A GPU's UUID. By default, the first visible GPU is used.
};

/// What this machine has for building and running a course's submissions. Throws a MachineError if
/// that is not enough.
struct Platform {
    Platform(const Assignment& assignment, const PlatformChoice& choice);

    SharedTask task;
    RuntimeFiles runtime;
    Sandbox sandbox;
    HostCompiler host_compiler;
    std::optional<CudaToolkit> toolkit;
    std::optional<Gpu> gpu;
    std::optional<OpenClSetup> opencl;
    std::string why_emulated; ///< Empty unless something stands in for a GPU.
    Machine machine;
    std::unique_ptr<const Backend> backend;

    [[nodiscard]] Target target() const { return machine.target; }
    /// Throws a MachineError if there is none, or if the assignment takes no Python.
    [[nodiscard]] const PythonSetup& python() const;
    /// What results have in place of a compiler's name: "Python 3.12.3".
    [[nodiscard]] std::string python_name() const {
        return std::string(trimmed("Python " + python_.version));
    }
    /// Once for each set of macros among the course's cases, if the sources use any of them.
    [[nodiscard]] Build compile(const Assignment& assignment, const Sources& sources,
                                UnsetLocals unset_locals = UnsetLocals::rubbish) const;
    /// The same, and with what the sanitize stage needs.
    [[nodiscard]] Build compile_to_judge(const Assignment& assignment,
                                         const Sources& sources) const;

    // An instructor's own task is compiled when a part of it is first asked for. If that fails,
    // these throw a TaskFailure with the compiler's words.

    /// One of the task's solutions, such as "gpu-tuned", or a backend's copy_reference.
    [[nodiscard]] Module reference(const std::string& name) const;
    [[nodiscard]] bool has_reference(const std::string& name) const;
    /// Those of the task's references/ folder that run on this target.
    [[nodiscard]] Words further_references() const;
    [[nodiscard]] bool has_yardstick() const { return has_reference(backend->yardstick); }
    /// What shows the device's state and calibrates its clock: the yardstick, or else the copy.
    [[nodiscard]] Module yardstick_or_copy() const {
        return reference(has_yardstick() ? backend->yardstick : backend->copy_reference);
    }
    /// task.cpp, compiled.
    [[nodiscard]] fs::path task_code() const;
    /// The text of a starter kit's task.compiled: task.cpp as an object file, which shows no
    /// source.
    [[nodiscard]] std::string task_for_students() const;

    /// See driver_cache.hpp. Usually empty. It may open the device, so the caller needs a turn.
    [[nodiscard]] fs::path driver_cache() const;

    /// One of the programs that come with the linker, such as "nm".
    [[nodiscard]] std::optional<fs::path> binary_tool(const std::string& name) const;
    /// Runs one of this machine's tools in the sandbox, in a scratch folder of its own.
    [[nodiscard]] ExitStatus run_tool(std::vector<std::string> command,
                                      std::vector<fs::path> readable = {}) const;

private:
    /// Sets `gpu` and gives an empty text, or gives the reason why no GPU can be used.
    std::string find_gpu(const Assignment& assignment);
    std::unique_ptr<Backend> choose_cuda_backend(const Assignment& assignment, bool emulate);
    std::unique_ptr<Backend> choose_opencl_backend(const Assignment& assignment, bool emulate);
    void set_up_python();
    /// Outside the sandbox, which has yet to learn where the driver lies, and with this user's
    /// privileges. No student code runs.
    [[nodiscard]] ExitStatus ask_worker(const char* question, const char* library,
                                        Words environment = {}) const;
    [[nodiscard]] Build compile_with_any_signature(BuildOrder order) const;
    [[nodiscard]] Build compile_each_size(const BuildOrder& order) const;
    [[nodiscard]] Module make_once(const std::string& name,
                                   const std::function<Module()>& make) const;
    [[nodiscard]] Module compile_reference(const std::string& file) const;

    PythonSetup python_{R"(the assignment's `languages` do not include "python")"};
    /// The course's cases, with the task's own flags: a course's must not slow the yardstick.
    Assignment reference_assignment_;
    /// Each has a lock of its own, so that several can be compiled at once.
    struct TaskPart {
        std::mutex mutex;
        std::optional<Module> module;
        std::string failure; ///< Why it cannot be had.
    };
    mutable std::once_flag filled_driver_cache_;
    mutable fs::path driver_cache_;
    mutable std::mutex parts_mutex_;
    mutable std::map<std::string, TaskPart> parts_;
};

/// One of the task's files, with the headers that it includes. A kernel of OpenCL has its host code
/// too.
Sources with_task_headers(const Task& task, const std::string& file);

} // namespace espgrade
