#include "harness/compile/platform.hpp"
#include "harness/compile/build_directory.hpp"
#include "harness/compile/cuda_dialect.hpp"
#include "harness/compile/driver_cache.hpp"
#include "harness/compile/opencl_protocol.hpp"
#include "harness/compile/python_module.hpp"
#include "harness/compile/python_protocol.hpp"
#include "harness/compile/remedies.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/source_files.hpp"
#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <sstream>

namespace espgrade {
namespace {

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

Platform::Platform(const Assignment& assignment, const PlatformChoice& choice)
    : task(assignment.task), runtime(*task, assignment.track),
      sandbox(choose_sandbox(runtime.file("launcher"), choice.protection)),
      host_compiler(find_host_compiler()),
      reference_assignment_(default_assignment(assignment.track, task)) {
    reference_assignment_.cases = assignment.cases;
    reference_assignment_.cases.added.clear();
    sandbox.card = choice.card;
    admit(sandbox, host_compiler.program, host_compiler.parts);
    machine.setup = {processor_name(), settings_digest(assignment)};
    machine.flags = join(assignment.flags, " ");
    machine.compiler = host_compiler.name;
    backend = assignment.track == Track::cpu    ? cpu_backend()
              : assignment.track == Track::cuda ? choose_cuda_backend(assignment, choice.emulate)
                                                : choose_opencl_backend(assignment, choice.emulate);
    machine.target = backend->is_timed() ? info_of(assignment.track).target : Target::emulated;
    if (assignment.form().takes(Language::python)) {
        set_up_python();
    }
}

void Platform::set_up_python() {
    runtime.add_python(*task);
    python_ = find_python(runtime, sandbox);
    if (gpu) {
        fs::create_symlink(fs::canonical(gpu->driver_library), runtime.file(real_driver_file));
    }
}

const PythonSetup& Platform::python() const {
    if (!python_.trouble.empty()) {
        throw MachineError(python_.trouble);
    }
    return python_;
}

std::unique_ptr<Backend> Platform::choose_cuda_backend(const Assignment& assignment, bool emulate) {
    toolkit = find_cuda_toolkit(host_compiler);
    if (toolkit) {
        admit(sandbox, toolkit->nvcc, toolkit->parts);
        admit(sandbox, toolkit->host.program, toolkit->host.parts);
        if (toolkit->sanitizer) {
            sandbox.allow_installation_of(*toolkit->sanitizer);
            toolkit->sanitizer_options =
                options_to_start(*toolkit->sanitizer, runtime.file("sanitizer"));
        }
    }
    why_emulated = emulate ? "--emulate was given" : find_gpu(assignment);
    if (!why_emulated.empty() || !toolkit) {
        machine.setup.device = "CUDA emulator";
        return emulated_backend(*this, assignment);
    }
    machine.compiler = fmt::format("nvcc {} with {}, {}", toolkit->version, toolkit->host.name,
                                   cuda_dialect(assignment, *toolkit, gpu).text());
    return gpu_backend(*this);
}

std::unique_ptr<Backend> Platform::choose_opencl_backend(const Assignment& assignment,
                                                         bool emulate) {
    const OpenClSetup& setup = opencl.emplace(
        read_opencl_setup(ask_worker("devices", opencl_loader), assignment.opencl_device, emulate));
    admit_opencl(setup, sandbox);
    const OpenClDevice& device = setup.device;
    machine.driver = device.driver;
    if (device.is_gpu) {
        Gpu& card = gpu.emplace(Gpu{device.name, device.uuid, device.compute_units});
        card.is_exclusive = card_state(card).value_or(CardState{}).is_exclusive;
        card.limit_memory(assignment.timing);
        machine.setup.device = device.name;
    } else {
        why_emulated = emulate ? "--emulate was given"
                       : std::ranges::any_of(setup.devices, &OpenClDevice::is_gpu)
                           ? "the settings choose the processor"
                           : "OpenCL offers no GPU here";
        machine.setup.device = "OpenCL on the processor";
    }
    return opencl_backend(*this);
}

ExitStatus Platform::ask_worker(const char* question, const char* library,
                                Words environment) const {
    const ScratchFolder scratch(runtime.work_folder());
    Sandbox open(runtime.file("launcher"), Protection::none);
    open.card = sandbox.card;
    return open.run({.command = {runtime.file("worker"), question, library},
                     .role = Role::loader,
                     .scratch = scratch.path(),
                     .environment = std::move(environment),
                     .keeps_privileges = true},
                    tool_time_limit);
}

fs::path Platform::driver_cache() const {
    std::call_once(filled_driver_cache_, [&] {
        if (!opencl || !opencl->device.has("cl_nv_device_attribute_query")) {
            return;
        }
        const auto fill = [&](const std::string& setting) {
            return ask_worker("open", opencl_loader, backend->device_environment + Words{setting})
                .succeeded();
        };
        driver_cache_ =
            filled_driver_cache(machine.setup.device + machine.driver, runtime.work_folder(), fill);
    });
    return driver_cache_;
}

std::string Platform::find_gpu(const Assignment& assignment) {
    const ExitStatus exit_status = ask_worker("describe", cuda_driver);
    if (!exit_status.succeeded()) {
        return contains(exit_status.output, cuda_driver)
                   ? "this machine has no NVIDIA driver"
                   : with_remedy(*this, fmt::format("the NVIDIA driver says: {}",
                                                    trimmed(exit_status.output)));
    }
    if (!toolkit) {
        return "there is a GPU, but no nvcc on PATH or under CUDA_HOME";
    }
    if (embedded_file("gpu-copy.so").empty()) {
        return "there is a GPU, but this espgrade was built without the CUDA Toolkit";
    }
    Gpu card = described_gpu(exit_status.output);
    if (std::string reason = why_unsupported(card, *toolkit, assignment); !reason.empty()) {
        return reason;
    }
    card.limit_memory(assignment.timing);
    sandbox.allow_reading(fs::canonical(card.driver_library).parent_path());
    sandbox.allow_reading(card.driver_library.parent_path());
    machine.setup.device = card.name;
    machine.driver = trimmed(fmt::format(
        "{} (CUDA {})",
        first_group(system_file("/proc/driver/nvidia/version"), R"(NVRM.* (\d+\.\d+[.\d]*) )"),
        card.driver_cuda));
    gpu = std::move(card);
    return "";
}

ExitStatus Platform::run_tool(std::vector<std::string> command,
                              std::vector<fs::path> readable) const {
    const ScratchFolder scratch(runtime.work_folder());
    return sandbox.run(
        {.command = std::move(command), .scratch = scratch.path(), .readable = std::move(readable)},
        tool_time_limit);
}

std::optional<fs::path> Platform::binary_tool(const std::string& name) const {
    // Not one on PATH, which the sandbox may be unable to read.
    const auto beside_compiler = find_program(host_compiler.program.parent_path() / name);
    return beside_compiler ? beside_compiler : find_program("/usr/bin/" + name);
}

Build Platform::compile(const Assignment& assignment, const Sources& sources,
                        UnsetLocals unset_locals) const {
    return compile_with_any_signature({.platform = *this,
                                       .assignment = assignment,
                                       .sources = sources,
                                       .unset_locals = unset_locals});
}

Build Platform::compile_to_judge(const Assignment& assignment, const Sources& sources) const {
    return compile_with_any_signature(
        {.platform = *this,
         .assignment = assignment,
         .sources = sources,
         .is_for_sanitizer = assignment.sanitizer != SanitizerPolicy::off});
}

Build Platform::compile_with_any_signature(BuildOrder order) const {
    if (is_python(order.sources)) {
        return compile_python(order);
    }
    Build build = compile_each_size(order);
    const auto* fault = std::get_if<Fault>(&build);
    if (fault == nullptr || !fault->feedback.has("wrong_signature")) {
        return build;
    }
    order.converts_arguments = true;
    Build converting = compile_each_size(order);
    auto* module = std::get_if<Module>(&converting);
    if (module == nullptr) {
        return std::get<Fault>(converting).verdict == Verdict::needs_gpu ? converting : build;
    }
    const TaskTrack& track = task->on(order.assignment.track);
    module->remarks.add(
        NoteKind::advice, "other_signature",
        "Your function's parameters differ from those that the task declares, so the arguments are "
        "converted.\n" +
            (track.set_up ? compared_signatures(order.sources, *track.set_up) + '\n' : "") +
            compared_signatures(order.sources, track.function));
    return converting;
}

Build Platform::compile_each_size(const BuildOrder& order) const {
    std::vector<Case> cases = all_cases(order.assignment);
    if (!backend->is_timed()) {
        // nvcc sees only the first size there, and a timed one says most about limits and speed.
        cases.insert(cases.begin(), order.assignment.cases.timed.begin(),
                     order.assignment.cases.timed.end());
    }
    std::vector<std::string> macro_sets;
    for (const Case& test_case : cases) {
        if (std::ranges::count(macro_sets, test_case.macros) == 0) {
            macro_sets.push_back(test_case.macros);
        }
    }
    if (macro_sets.empty() || !uses_macros(*task, order.sources)) {
        return backend->compile(order);
    }
    constexpr int most_compilers = 4;
    std::vector<Build> builds(macro_sets.size());
    const auto build = [&](std::size_t i) {
        BuildOrder own = order;
        own.macros = macro_sets[i];
        own.is_further_build = i > 0;
        builds[i] = backend->compile(own);
    };
    // Most faults show with any size.
    build(0);
    if (std::holds_alternative<Module>(builds.front())) {
        for_each_parallel(builds.size() - 1, std::min(usable_cores(), most_compilers),
                          [&](std::size_t i) { build(i + 1); });
    }
    Module module;
    for (std::size_t i = 0; i < builds.size(); ++i) {
        if (auto* fault = std::get_if<Fault>(&builds[i])) {
            fault->feedback.add(NoteKind::fault, "macros",
                                "Your file is compiled once for each size. The build that failed "
                                "had these macros:\n" +
                                    std::string(trimmed(macro_sets[i])));
            const auto needs_this_build = [&](const Case& test_case) {
                return !test_case.is_added && test_case.macros == macro_sets[i];
            };
            if (std::ranges::any_of(cases, needs_this_build)) {
                return std::move(*fault);
            }
            // It counts only if the case does, and the check stage decides that.
            module.failed_builds[macro_sets[i]] = std::move(*fault);
            continue;
        }
        module = i == 0 ? std::get<Module>(builds[i]) : std::move(module);
        module.builds[macro_sets[i]] =
            std::make_shared<Module>(std::get<Module>(std::move(builds[i])));
    }
    return module;
}

} // namespace espgrade
