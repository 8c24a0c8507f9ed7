// OpenCL, on a GPU or on the processor. g++ compiles host.cpp into the module, and each worker has
// the device's driver build the kernel.cl that lies beside it.
#include "harness/compile/build_directory.hpp"
#include "harness/compile/opencl_protocol.hpp"
#include "harness/compile/usual_mistakes.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/task/opencl_interface.hpp"

#include <fmt/core.h>

#include <regex>

namespace espgrade {
namespace {

constexpr const char* watching_header_name = "espgrade_opencl.h";
/// What a task's expected.cl includes.
constexpr std::array shared_kernel_headers{"reference/interval.cl", "reference/float_pair.cl"};

/// Sends each of OpenCL's functions through run/worker/opencl_calls.hpp.
std::string watching_header() {
    static const std::regex declaration(R"(\n(cl[A-Z]\w+)\()");
    static const std::regex ordered(
        "cl(Get(?!Event)|Retain|Release)\\w+|clSetKernelArg|clCreate(Kernel|Buffer)|"
        "clFlush|clFinish|clEnqueue(NDRangeKernel|CopyBuffer|FillBuffer)");
    const std::string_view functions = embedded_file("opencl/CL/cl.h");
    std::string text = "#pragma GCC system_header\n#include <espgrade_opencl_calls.h>\n";
    for (std::cregex_iterator found(functions.begin(), functions.end(), declaration), end;
         found != end; ++found) {
        text +=
            fmt::format("#define {0}(...) espgrade::watched_call({0}, espgrade::CallSite{{\"{0}\", "
                        "__FILE__, __LINE__, {1}}})(__VA_ARGS__)\n",
                        found->str(1), std::regex_match(found->str(1), ordered));
    }
    return text;
}

ExitStatus compile_host_code(const BuildDirectory& directory) {
    static const std::string header = watching_header();
    const Platform& platform = directory.platform;
    directory.add_file(watching_header_name, header);
    // Only an optimising compiler drops the errors that the code never looks at.
    return directory.run(Words{platform.host_compiler.program, "-std=gnu++20", "-O2", "-g1",
                               "-shared", "-fPIC", "-pthread", "-fvisibility=hidden",
                               "-ffunction-sections", "-fmax-errors=20",
                               "-ftrack-macro-expansion=0", "-Wno-ignored-attributes", "-idirafter",
                               platform.runtime.file("opencl"), "-idirafter", ".", "-include",
                               watching_header_name} +
                         uninitialised_flags() + directory.interface_flags() +
                         platform.host_compiler.link_flags + directory.units() +
                         Words{platform.runtime.file("opencl_entry.o"),
                               platform.opencl.value_or(OpenClSetup{}).loader, "-ldl",
                               "-Wl," + directory.linker_flags(), "-o", "module.so"});
}

/// Each driver has its own name for the text that it is given. `added_lines` stood before the
/// kernel.
std::string with_kernel_name(std::string_view log, const std::string& name,
                             std::ptrdiff_t added_lines) {
    std::string text;
    for (const std::string_view line : split(log, '\n')) {
        std::string named(line);
        if (const auto place = search_lines(
                line,
                R"((?:^|: |from )((?:<kernel>|<source>|input\.cl|\d|\S*/(?:tempfile_\w+\.cl|CompileSource\S*?)):(\d{1,9}):))")) {
            named = replace_all(std::move(named), place->at(1),
                                fmt::format("{}:{}:", name, std::stoi(place->at(2)) - added_lines));
        }
        // PoCL renames the built-in functions by macros, and says where.
        for (const std::string& noise :
             {first_group(line, "( <Spelling=[^>]*>)"), std::string("_cl_"),
              fmt::format("./{}/", opencl_source_link), fmt::format("{}/", opencl_source_link)}) {
            named = noise.empty() ? named : replace_all(std::move(named), noise, "");
        }
        text += named + '\n';
    }
    return text;
}

ExitStatus build_kernel(const BuildDirectory& directory, const std::string& options) {
    const Platform& platform = directory.platform;
    directory.add_file(opencl_options_file, options);
    for (const char* header : shared_kernel_headers) {
        directory.add_file_if_possible(header, embedded_file(fmt::format("include/{}", header)));
    }
    Words command{platform.runtime.file("worker"), "build", opencl_loader, "module.so"};
    if (platform.sandbox.protection() != Protection::none) {
        command.emplace_back("confined");
    }
    ExitStatus exit_status = directory.run(command, Role::loader);
    exit_status.output = with_kernel_name(
        exit_status.output, directory.sources.front().name,
        exit_status.succeeded() ? std::ranges::count(opencl_warnings_preamble, '\n') : 0);
    return exit_status;
}

/// Throws a MachineError if the driver, or one of the course's flags, is at fault.
void require_working_driver(const BuildOrder& order) {
    const Sources empty{{"", "kernel void empty() {}"}, {opencl_host_name, ""}};
    const std::string flags = join(order.assignment.flags, " ");
    if (const ExitStatus exit_status =
            build_kernel(BuildDirectory({order.platform, order.assignment, empty}), flags);
        !exit_status.succeeded()) {
        throw MachineError(
            fmt::format("OpenCL cannot build even an empty kernel with the flags '{}': {:.600}",
                        flags, with_opencl_error_names(std::string(trimmed(exit_status.output)))));
    }
}

void add_kernel_files(const Module& module, const Sources& sources, const std::string& options) {
    const fs::path folder = module.folder->path();
    make_folder(folder / "reference");
    for (const char* header : shared_kernel_headers) {
        write_file(folder / header, embedded_file(fmt::format("include/{}", header)));
    }
    for (const SourceFile& file : std::span(sources).subspan(2)) {
        if (const fs::path path = folder / file.name; path != module.path) {
            fs::create_directories(path.parent_path());
            write_file(path, without_paste_marks(file.text));
        }
    }
    write_file(folder / "kernel.cl", without_paste_marks(sources.front().text));
    write_file(folder / opencl_options_file, options);
}

class OpenClBackend : public Backend {
public:
    OpenClBackend(const Platform& platform, const OpenClDevice& device) : gpu_(platform.gpu) {
        worker_buffers = device.is_gpu ? "guarded" : "host";
        worker_options = {"opencl"};
        driver_library = opencl_loader;
        access_checks = AccessChecks::oclgrind;
        compiles_on_device = true;
        // PoCL is held to a GPU's limit, and kept from compiling anew for each size of work-group.
        device_environment = {fmt::format("{}={}", opencl_device_variable, device.key),
                              "POCL_MAX_WORK_GROUP_SIZE=1024", "POCL_WORK_GROUP_SPECIALIZATION=0"};
        if (device.is_gpu) {
            time_on(device, *platform.task);
        } else {
            tries_large_cases = true;
            left_unchecked = fmt::format("Speed, and a GPU's own limits. This ran on {}, as {}.",
                                         device.name, platform.why_emulated);
        }
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override {
        if (order.sources.size() < 2) {
            return Fault{Verdict::compile_error, fmt::format("{} is missing.", opencl_host_name)};
        }
        const BuildDirectory directory(order);
        Build build = build_with(compile_host_code, directory);
        auto* module = std::get_if<Module>(&build);
        if (module == nullptr) {
            return build;
        }
        std::string kernel_code;
        for (const SourceFile& file : order.sources) {
            kernel_code += &file == &order.sources[1] || file.name == order.assignment.task->header
                               ? ""
                               : file.text + '\n';
        }
        // The worker warns of too much constant memory there, and has to know which arguments are.
        const Words flags =
            is_gpu ? order.assignment.flags : order.assignment.flags + Words{"-cl-kernel-arg-info"};
        const std::string options =
            opencl_build_options(*order.assignment.task, flags, order.macros, kernel_code);
        const ExitStatus exit_status = build_kernel(directory, options);
        if (!exit_status.succeeded()) {
            require_working_driver(order);
            // The worker ends so if it cannot open the device, whose memory a neighbour may hold.
            if (exit_status.exit_code == 1) {
                throw MachineError("OpenCL failed: " + with_opencl_error_names(std::string(
                                                           trimmed(exit_status.output))));
            }
            return explain_kernel_failure(exit_status, order.sources, order.assignment);
        }
        module->warnings += exit_status.output;
        if (const std::optional<std::string> text = uninitialised_variable(module->warnings)) {
            module->remarks.add(NoteKind::advice, uninitialised_code, *text);
        }
        add_kernel_files(*module, order.sources, options);
        return build;
    }

    [[nodiscard]] std::string disturbance(const TimingPlan& plan,
                                          unsigned own_programs) const override {
        return gpu_ ? disturbance_on(*gpu_, plan, own_programs) : "";
    }

private:
    void time_on(const OpenClDevice& device, const Task& task) {
        yardstick = "opencl-tuned";
        // An instructor's expected.cl may use double precision, which some GPUs lack.
        exact_reference = task.is_built_in || device.has("cl_khr_fp64") ? "opencl-exact" : "";
        copy_reference = "opencl-copy";
        shortest_burst = Seconds(0.01);
        // For NVIDIA's cards it is CUDA's, so that both tracks take turns.
        device_id = device.uuid;
        is_gpu = true;
        multiprocessors = device.compute_units;
        if (!device.has("cl_nv_device_attribute_query") ||
            !device.has("cl_khr_external_memory_opaque_fd")) {
            why_no_keeper = "this device's driver cannot share buffers with espgrade's timing "
                            "process (the keeper)";
        } else if (embedded_file("keeper.fatbin").empty()) {
            why_no_keeper = "this espgrade was built without the CUDA Toolkit, which its timing "
                            "process (the keeper) needs";
        }
    }

    std::optional<Gpu> gpu_;
};

} // namespace

std::unique_ptr<Backend> opencl_backend(const Platform& platform) {
    return std::make_unique<OpenClBackend>(platform,
                                           platform.opencl.value_or(OpenClSetup{}).device);
}

} // namespace espgrade
