#include "harness/compile/build_directory.hpp"

#include <future>

namespace espgrade {
namespace {

ExitStatus compile_with_flags(const BuildDirectory& directory, const Words& last_flags) {
    const Platform& platform = directory.platform;
    return directory.run(
        Words{platform.host_compiler.program, "-std=gnu++20", "-g1", "-shared", "-fPIC", "-pthread",
              "-fvisibility=hidden", "-ffunction-sections", "-fmax-errors=20", "-idirafter", "."} +
        directory.units() +
        Words{platform.runtime.file("host_entry.o"), "-Wl," + directory.linker_flags(),
              "-Wl,--wrap=malloc,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=_Znam", "-o",
              "module.so"} +
        // A library among the course's flags has to follow the code that uses it.
        uninitialised_flags() + directory.assignment.flags + last_flags +
        directory.interface_flags() + platform.host_compiler.link_flags);
}

ExitStatus run_host_compiler(const BuildDirectory& directory) {
    return compile_with_flags(directory, {});
}

/// Null if the compiler has no AddressSanitizer, or the source does not compile.
std::shared_ptr<const Module> build_for_sanitizer(const BuildOrder& order) {
    const BuildDirectory directory(order);
    // More optimisation would only lengthen the build, and blur the lines.
    const auto run_compiler = [](const BuildDirectory& place) {
        return compile_with_flags(place, {"-O1", "-fsanitize=address", "-w"});
    };
    return directory.compile(run_compiler).succeeded()
               ? std::make_shared<Module>(directory.take_module())
               : nullptr;
}

class CpuBackend : public Backend {
public:
    CpuBackend() {
        yardstick = "cpu-parallel";
        copy_reference = "cpu-copy";
        worker_buffers = "host";
        shortest_burst = Seconds(0.002);
        device_id = "cpu";
        compiles_on_device = true;
        access_checks = AccessChecks::address_sanitizer;
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override {
        std::future<std::shared_ptr<const Module>> sanitized;
        if (order.is_for_sanitizer) {
            sanitized = std::async(std::launch::async, build_for_sanitizer, order);
        }
        Build build = build_with(run_host_compiler, BuildDirectory(order));
        if (auto* module = std::get_if<Module>(&build); module != nullptr && sanitized.valid()) {
            module->sanitized = sanitized.get();
        }
        return build;
    }

    [[nodiscard]] std::string loop_report(const BuildOrder& order) const override {
        const BuildDirectory directory(order);
        const auto run_compiler = [](const BuildDirectory& place) {
            return compile_with_flags(place, {"-fopt-info-vec-optimized-missed=loops.txt"});
        };
        return directory.compile(run_compiler).succeeded() ? directory.product("loops.txt") : "";
    }
};

} // namespace

std::unique_ptr<Backend> cpu_backend() { return std::make_unique<CpuBackend>(); }

} // namespace espgrade
