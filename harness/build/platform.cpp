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

std::string first_group(std::string_view text, const char* pattern) {
    const auto groups = search_lines(text, pattern);
    return groups ? groups->at(1) : "";
}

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

fs::path required_compiler() {
    if (const auto compiler = find_program("g++")) {
        return *compiler;
    }
    throw MachineError("g++ is not installed; on Debian and Ubuntu: apt install g++");
}

} // namespace

Platform::Platform(const Course& course, PlatformChoice choice)
    : sandbox(choose_sandbox(kit.file("launcher"), choice.protection)),
      host_compiler(required_compiler()) {
    sandbox.allow_installation_of(host_compiler);
    machine.setup = {processor_name(), settings_digest(course)};
    machine.flags = join(course.flags, " ");
    machine.compiler =
        fmt::format("g++ {}", trimmed(run_tool({host_compiler, "-dumpfullversion"}).output));
    if (course.track == Track::cpu) {
        return;
    }

    find_cuda_tools();
    why_emulated = choice.emulate ? "--emulate was given" : find_gpu();
    if (!why_emulated.empty()) {
        machine.target = Target::emulated;
        machine.setup.device = "CUDA emulator";
    } else if (nvcc) {
        machine.target = Target::gpu;
        machine.compiler = fmt::format(
            "nvcc {} with {}", first_group(run_tool({*nvcc, "--version"}).output, R"(, V([\d.]+))"),
            machine.compiler);
    }
}

void Platform::find_cuda_tools() {
    std::vector<fs::path> usual_places;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const fs::path home = environment_variable(variable); !home.empty()) {
            usual_places.push_back(home / "bin");
        }
    }
    if (usual_places.empty()) {
        usual_places = {"/usr/local/cuda/bin", "/opt/cuda/bin"};
    }
    nvcc = find_program("nvcc", usual_places);
    if (nvcc) {
        sandbox.allow_installation_of(*nvcc);
        sanitizer = find_program("compute-sanitizer", {nvcc->parent_path()});
    }
    if (sanitizer) {
        sandbox.allow_installation_of(*sanitizer);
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
    if (!nvcc) {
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
