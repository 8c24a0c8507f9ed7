// The Platform's parts of a task: unpacked if it is built in, and else compiled.
#include "harness/compile/build_directory.hpp"
#include "harness/support/digest.hpp"
#include "harness/task/generated_code.hpp"
#include "harness/task/source_files.hpp"
#include "reference/task_call.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

namespace espgrade {
namespace {

/// Unlike the other copies it is embedded as source, as only the device's driver can compile it.
constexpr const char* opencl_copy_name = "opencl-copy";

std::string_view embedded_module(const Task& task, const std::string& name) {
    return name.ends_with("-copy") ? embedded_file(name + ".so")
           : task.is_built_in      ? embedded_file(fmt::format("tasks/{}/{}.so", task.name, name))
                                   : "";
}

[[noreturn]] void refuse_to_compile(std::string_view file, std::string_view log) {
    constexpr std::size_t most_lines = 3;
    // One line of them all, as it may become a result's message.
    Words errors;
    for (const std::string_view line : split(log, '\n')) {
        if (errors.size() < most_lines &&
            search_lines(line, "error|required from here|undefined")) {
            errors.emplace_back(trimmed(line).substr(0, 400));
        }
    }
    throw TaskFailure(
        fmt::format("the task's {} does not compile: {}", file,
                    errors.empty() ? trimmed(log).substr(0, 400) : join(errors, "; ")));
}

/// A cached file ends with a digest of the rest. Returns nothing if it is absent or damaged.
std::optional<std::string> read_cached(const fs::path& path) {
    const std::string bytes = read_untrusted_file(path, 256 * mebibyte).value_or("");
    std::string code = bytes.substr(0, bytes.size() - digest_of({}).size());
    return bytes == code + digest_of({code}) ? std::optional(std::move(code)) : std::nullopt;
}

/// The sources, and all of espgrade's and the task's files that go into their build.
Words parts_of_build(const Task& task, Track track, const Sources& sources) {
    Words parts = mapped(sources, &SourceFile::text);
    parts.push_back(task.whole_interface());
    for (const auto& [name, text] : generated_headers(task, track)) {
        parts.push_back(text);
    }
    for (const auto& [name, text] : embedded_files()) {
        if (name.starts_with("include/") || name.ends_with("_entry.o") || name == "task_host") {
            parts.emplace_back(text);
        }
    }
    return parts;
}

/// Returns the library from the user's cache, or else compiles it and keeps it there.
std::string cached_or_compiled(const Words& parts, const std::function<std::string()>& compile) {
    const fs::path cache = user_cache_folder();
    const fs::path cached = cache.empty() ? cache : cache / (digest_of(parts) + ".so");
    if (std::optional<std::string> code = read_cached(cached)) {
        return std::move(*code);
    }
    std::string code = compile();
    if (!cached.empty()) {
        write_file(cached, code + digest_of({code}));
    }
    return code;
}

/// The first line of a compiled task, which says where it can be used.
std::string compiled_task_head() {
    utsname system{};
    uname(&system);
    return fmt::format("espgrade task {} for {}", task_call_version, system.machine);
}

/// Runs the compiler with `arguments`, and returns the file "product" that it makes.
std::string run_task_compiler(const BuildDirectory& directory, const Words& arguments) {
    // Without contraction, seeded inputs are the same on every processor.
    const ExitStatus exit_status = directory.run(
        Words{directory.platform.host_compiler.program, "-std=gnu++20", "-O3", "-ffp-contract=off",
              "-fno-math-errno", "-fPIC", "-pthread", "-fvisibility=hidden", "-fmax-errors=5"} +
        directory.interface_flags() + arguments + Words{"-o", "product"});
    if (!exit_status.succeeded()) {
        refuse_to_compile("task.cpp", exit_status.limit ? "the compiler exceeded a limit"
                                                        : errors_of(exit_status.output));
    }
    return directory.product("product");
}

std::string object_in(std::string_view compiled) {
    const std::string_view head = compiled.substr(0, compiled.find('\n'));
    if (head != compiled_task_head()) {
        throw TaskFailure(fmt::format("this starter kit was made for another kind of machine: it "
                                      "has '{:.60}', and this machine needs '{}'. Ask for a kit "
                                      "that was made on such a machine, or use `check --remote`",
                                      head, compiled_task_head()));
    }
    std::string object = from_base64(compiled.substr(head.size()));
    if (object.empty()) {
        throw TaskFailure(fmt::format("the starter kit's {} is damaged; unpack the kit again",
                                      compiled_task_name));
    }
    return object;
}

/// The task's code as a library: compiled from task.cpp, or else linked from a starter kit's
/// object.
std::string compiled_task(const Platform& platform, const Assignment& assignment) {
    const bool has_source = platform.task->files.contains("task.cpp");
    const Sources sources =
        has_source ? with_task_headers(*platform.task, "task.cpp")
                   : Sources{{"task.cpp", platform.task->files.at(compiled_task_name)}};
    const Words parts =
        Words{platform.host_compiler.name} +
        parts_of_build(*platform.task, platform.task->tracks.begin()->first, sources);
    return cached_or_compiled(parts, [&] {
        const BuildDirectory directory({platform, assignment, sources, "", false});
        if (!has_source) {
            directory.add_file("task.o", object_in(sources.front().text));
        }
        return run_task_compiler(
            directory, platform.host_compiler.link_flags + Words{"-shared", "-Wl,-z,defs"} +
                           (has_source ? Words{"-x", "c++", solution_name(assignment.track)}
                                       : Words{"task.o"}));
    });
}

} // namespace

Sources with_task_headers(const Task& task, const std::string& file) {
    Words files;
    Sources sources = program_sources(file, [&](const std::string& name) -> std::string_view {
        return task.files.at(files.emplace_back(name));
    });
    for (const auto& [name, text] : included_headers(task, files)) {
        sources.push_back({name, text});
    }
    return sources;
}

Module Platform::make_once(const std::string& name, const std::function<Module()>& make) const {
    TaskPart& part = [&]() -> TaskPart& {
        const std::scoped_lock lock(parts_mutex_);
        return parts_[name];
    }();
    const std::scoped_lock lock(part.mutex);
    if (!part.module && part.failure.empty()) {
        try {
            const std::string_view embedded = embedded_module(*task, name);
            part.module = embedded.empty() ? make() : Module{runtime.add_reference(name, embedded)};
        } catch (const TaskFailure& error) {
            part.failure = error.what();
        }
    }
    if (!part.module) {
        throw TaskFailure(part.failure);
    }
    return *part.module;
}

Module Platform::compile_reference(const std::string& file) const {
    const Sources sources = file == opencl_copy_name ? program_sources(file + ".cl", embedded_file)
                                                     : with_task_headers(*task, file);
    const auto compile_module = [&] {
        Build build = file == "expected.cu" || file == opencl_copy_name
                          ? backend->compile({*this, reference_assignment_, sources, "", false})
                          : compile(reference_assignment_, sources);
        if (const auto* fault = std::get_if<Fault>(&build)) {
            refuse_to_compile(file, fault->feedback.compiler_log.empty()
                                        ? fault->message
                                        : fault->feedback.compiler_log);
        }
        return std::get<Module>(std::move(build));
    };
    // Only a module that is one file can be cached. OpenCL's has its kernel beside it, and code
    // that uses the task's macros has a build for each size.
    if (opencl || !backend->is_timed() || uses_macros(*task, sources)) {
        return compile_module();
    }
    const Words parts =
        Words{machine.compiler, machine.setup.device, toolkit.value_or(CudaToolkit{}).nvcc} +
        reference_assignment_.flags + parts_of_build(*task, reference_assignment_.track, sources);
    const std::string code =
        cached_or_compiled(parts, [&] { return read_file(compile_module().path, 256 * mebibyte); });
    return {.path = runtime.add_reference(digest_of(parts), code),
            .source_name = file,
            .may_use_streams = speaks_of_streams(sources, reference_assignment_.flags)};
}

bool Platform::has_reference(const std::string& name) const {
    return name == opencl_copy_name || !embedded_module(*task, name).empty() ||
           reference_sources(task->files).contains(name);
}

Words Platform::further_references() const {
    Words names;
    for (const auto& [name, file] : reference_sources(task->files)) {
        if (file.starts_with("references/") && track_of(file) == reference_assignment_.track) {
            names.push_back(name);
        }
    }
    // A built-in task's are embedded without their sources, and named for their target.
    const std::string start = fmt::format("tasks/{}/{}-", task->name,
                                          name_of(info_of(reference_assignment_.track).target));
    for (const auto& [path, code] : embedded_files()) {
        const std::string name = fs::path(path).stem();
        if (task->is_built_in && !opencl && path.starts_with(start) && name != backend->yardstick &&
            name != backend->exact_reference && name != backend->peak_reference) {
            names.push_back(name);
        }
    }
    return names;
}

Module Platform::reference(const std::string& name) const {
    if (!has_reference(name)) {
        throw MachineError(fmt::format("the task has no reference {}", name));
    }
    return make_once(name, [&] {
        return compile_reference(
            name == opencl_copy_name ? name : reference_sources(task->files).at(name));
    });
}

std::string Platform::task_for_students() const {
    if (!task->files.contains("task.cpp")) {
        return task->files.at(compiled_task_name);
    }
    const Sources sources = with_task_headers(*task, "task.cpp");
    // An object, unlike a library, is not bound to this machine's versions of the system's
    // libraries.
    const std::string object =
        run_task_compiler(BuildDirectory({*this, reference_assignment_, sources, "", false}),
                          {"-g0", "-c", "-x", "c++", solution_name(reference_assignment_.track)});
    return compiled_task_head() + '\n' + to_base64(object) + '\n';
}

fs::path Platform::task_code() const {
    const auto make = [&] {
        return Module{runtime.add_reference("task", compiled_task(*this, reference_assignment_))};
    };
    return make_once("task", make).path;
}

} // namespace espgrade
