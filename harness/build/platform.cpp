#include "harness/build/platform.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace espgrade {
namespace {

constexpr const char* cuda_driver = "libcuda.so.1";
constexpr Seconds tool_time_limit{60};

std::string system_file(const char* path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

std::string processor_name() {
    const std::string model =
        first_group(system_file("/proc/cpuinfo"), R"(^model name\s*: (.*\S))");
    const std::string threads = environment_variable("OMP_NUM_THREADS");
    return fmt::format("{}, {}{}", model.empty() ? "CPU" : model,
                       counted(static_cast<std::size_t>(usable_cores()), "core"),
                       threads.empty() ? "" : ", OMP_NUM_THREADS=" + threads);
}

void admit(Sandbox& sandbox, const fs::path& program, const std::vector<fs::path>& parts) {
    sandbox.allow_installation_of(program);
    for (const fs::path& part : parts) {
        sandbox.allow_reading(part);
    }
}

} // namespace

Platform::Platform(const Course& course, PlatformChoice choice)
    : sandbox(choose_sandbox(kit.file("launcher"), choice.protection)),
      host_compiler(find_host_compiler()) {
    admit(sandbox, host_compiler.program, host_compiler.parts);
    machine.setup = {processor_name(), settings_digest(course)};
    machine.flags = join(course.flags, " ");
    machine.compiler = host_compiler.name;
    if (course.track == Track::cpu) {
        return;
    }

    toolkit = find_cuda_toolkit(host_compiler);
    if (toolkit) {
        admit(sandbox, toolkit->nvcc, toolkit->parts);
        admit(sandbox, toolkit->host.program, toolkit->host.parts);
        if (toolkit->sanitizer) {
            sandbox.allow_installation_of(*toolkit->sanitizer);
        }
    }
    why_emulated = choice.emulate ? "--emulate was given" : find_gpu();
    if (!why_emulated.empty()) {
        machine.target = Target::emulated;
        machine.setup.device = "CUDA emulator";
    } else if (toolkit) {
        machine.target = Target::gpu;
        machine.compiler = fmt::format("nvcc {} with {}", toolkit->version, toolkit->host.name);
    }
}

std::string Platform::find_gpu() {
    // Outside the sandbox, which has yet to learn where the driver lies. No student code runs.
    const Scratch scratch(kit.work_folder());
    const Ending ending =
        Sandbox(kit.file("launcher"), Protection::none)
            .run({{kit.file("worker"), "describe", cuda_driver}, Role::loader, scratch.path()},
                 tool_time_limit);
    if (!ending.succeeded()) {
        return contains(ending.output, cuda_driver)
                   ? "this machine has no NVIDIA driver"
                   : fmt::format("the NVIDIA driver says: {}", trimmed(ending.output));
    }
    if (!toolkit) {
        return "there is a GPU, but no nvcc on PATH or under CUDA_HOME";
    }
    if (embedded_file("gpu-tuned.so").empty()) {
        return "there is a GPU, but this espgrade was built without the CUDA Toolkit";
    }
    const auto property = [&](std::string_view key) {
        return first_group(ending.output, fmt::format("^{} (.*)", key).c_str());
    };
    gpu = {property("name"), property("uuid"), property("architecture"),
           std::stoi(property("multiprocessors"))};
    for (const std::string_view line : split(ending.output, '\n')) {
        if (line.starts_with("sibling ")) {
            gpu->siblings.emplace_back(line.substr(line.find(' ') + 1));
        }
    }
    sandbox.allow_reading(fs::canonical(property("library")).parent_path());
    sandbox.allow_reading(fs::path(property("library")).parent_path());
    machine.setup.device = gpu->name;
    machine.driver = trimmed(fmt::format(
        "{} (CUDA {})",
        first_group(system_file("/proc/driver/nvidia/version"), R"(NVRM.* (\d+\.\d+[.\d]*) )"),
        property("cuda")));
    return "";
}

std::string Platform::driver_library() const {
    return target() == Target::emulated ? kit.file("emulator.so").string() : cuda_driver;
}

Ending Platform::run_tool(std::vector<std::string> command, std::vector<fs::path> readable) const {
    const Scratch scratch(kit.work_folder());
    return sandbox.run(
        {.command = std::move(command), .scratch = scratch.path(), .readable = std::move(readable)},
        tool_time_limit);
}

} // namespace espgrade
