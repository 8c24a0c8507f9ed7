#include "harness/compile/build_directory.hpp"

namespace espgrade {
namespace {

ExitStatus run_host_compiler(const BuildDirectory& directory) {
    const Platform& platform = directory.platform;
    return directory.run(Words{platform.host_compiler.program, "-std=gnu++20", "-g1", "-shared",
                               "-fPIC", "-pthread", "-fvisibility=hidden", "-ffunction-sections",
                               "-fmax-errors=20", "-idirafter", "."} +
                         uninitialised_flags() + directory.course.flags +
                         directory.interface_flags() + platform.host_compiler.link_flags +
                         Words{"kernel.cpp", platform.runtime.file("host_entry.o"),
                               std::string("-Wl,") + linker_flags, "-o", "module.so"});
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
    }

    [[nodiscard]] Build compile(const BuildOrder& order) const override {
        return build_with(run_host_compiler, BuildDirectory(order));
    }
};

} // namespace

std::unique_ptr<Backend> cpu_backend() { return std::make_unique<CpuBackend>(); }

} // namespace espgrade
