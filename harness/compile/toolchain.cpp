#include "harness/compile/toolchain.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/subprocess.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Outside the sandbox, so `tool` must never come from course.toml, which `check` may find in a
/// student's folder.
std::string answer_of(const fs::path& tool, std::vector<std::string> question) {
    // A toolkit on a cold network file system is slow to start.
    constexpr Seconds patience{60};
    question.insert(question.begin(), {"/usr/bin/env", "LC_ALL=C", tool});
    return run_command(question, patience).text();
}

fs::path prefix_of(const fs::path& program) { return program.parent_path().parent_path(); }

HostCompiler host_compiler_behind(const fs::path& entry) {
    const std::string answer = answer_of(entry, {"-v"});
    const std::string called = first_group(answer, "^COLLECT_GCC=(.+)");
    HostCompiler compiler{(called.empty() ? std::nullopt : find_program(called)).value_or(entry),
                          fmt::format("{} {}", called.empty() ? entry.filename().string() : "g++",
                                      first_group(answer, R"((?:gcc|clang) version ([\d.]+))"))};
    compiler.can_fill_locals = first_number(answer, R"(gcc version (\d{1,4}))") >= 12;
    // Where conda's compilers keep the C library's headers.
    if (const std::string target = first_group(answer, R"(^Target: (\S+))"); !target.empty()) {
        compiler.parts.push_back(prefix_of(compiler.program) / target);
    }
    // The worker has the system's C++ library loaded, which can be too old for this one's code.
    if (prefix_of(compiler.program) != "/usr" &&
        answer_of(compiler.program, {"-print-file-name=libstdc++.a"}).starts_with('/')) {
        compiler.link_flags = {"-static-libstdc++"};
    }
    return compiler;
}

/// As in NVCC_CCBIN, `place` is a compiler or its folder.
std::optional<HostCompiler> host_compiler_at(fs::path place) {
    if (std::error_code ignored; fs::is_directory(place, ignored)) {
        place /= "g++";
    }
    const std::optional<fs::path> entry = find_program(place);
    return entry ? std::optional(host_compiler_behind(*entry)) : std::nullopt;
}

/// nvcc says nothing unless it can run a host compiler, though any will do.
std::optional<fs::path> find_nvcc(const HostCompiler& host) {
    std::vector<fs::path> usual_places;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const fs::path home = environment_variable(variable); !home.empty()) {
            usual_places.push_back(home / "bin");
        }
    }
    if (usual_places.empty()) {
        usual_places = {"/usr/local/cuda/bin", "/opt/cuda/bin"};
    }
    const std::optional<fs::path> entry = find_program("nvcc", usual_places);
    if (!entry) {
        return std::nullopt;
    }
    const fs::path folder = first_group(
        answer_of(*entry, {"--dryrun", "-ccbin", host.program, "-E", "-x", "cu", "/dev/null"}),
        R"(^#\$ _HERE_=(.+))");
    return folder.empty() ? entry : find_program(folder / "nvcc").value_or(*entry);
}

/// The toolkit's own comes first, as the one on PATH may be a wrapper or of another version.
std::optional<fs::path> find_toolkit_program(const fs::path& nvcc, const char* name) {
    const std::optional<fs::path> own = find_program(nvcc.parent_path() / name);
    return own ? own : find_program(name);
}

std::optional<fs::path> find_cupti(const CudaToolkit& toolkit) {
    const fs::path prefix = prefix_of(toolkit.nvcc);
    // NVIDIA's packages, its installer, conda and Debian each have their own place.
    for (const fs::path& folder : {prefix / "lib64", prefix / "extras/CUPTI/lib64", prefix / "lib",
                                   fs::path("/usr/lib/x86_64-linux-gnu")}) {
        for (const std::string& name : {"libcupti.so." + first_group(toolkit.version, R"(^(\d+))"),
                                        std::string("libcupti.so")}) {
            std::error_code error;
            if (fs::path library = fs::canonical(folder / name, error); !error) {
                return library;
            }
        }
    }
    return std::nullopt;
}

std::set<int> architectures_of(const fs::path& nvcc) {
    std::set<int> architectures;
    const std::string listing = answer_of(nvcc, {"--list-gpu-code"});
    for (const std::string_view line : split(listing, '\n')) {
        if (const std::string number = first_group(line, R"(^sm_(\d{2,3})$)"); !number.empty()) {
            architectures.insert(std::stoi(number));
        }
    }
    return architectures;
}

} // namespace

HostCompiler find_host_compiler() {
    if (const auto entry = find_program("g++")) {
        return host_compiler_behind(*entry);
    }
    throw MachineError("g++ is not installed; on Debian and Ubuntu: apt install g++");
}

std::optional<CudaToolkit> find_cuda_toolkit(const HostCompiler& usual_host) {
    std::optional<HostCompiler> host;
    if (const std::string named = environment_variable("NVCC_CCBIN"); !named.empty()) {
        host = host_compiler_at(named);
        if (!host) {
            throw MachineError(fmt::format("NVCC_CCBIN is {}, where there is no compiler", named));
        }
    }
    const std::optional<fs::path> nvcc = find_nvcc(host.value_or(usual_host));
    if (!nvcc) {
        return std::nullopt;
    }
    // Distributions put one that their toolkit takes beside nvcc.
    host = host ? host : host_compiler_at(nvcc->parent_path());
    CudaToolkit toolkit{*nvcc, first_group(answer_of(*nvcc, {"--version"}), R"(, V([\d.]+))"),
                        host.value_or(usual_host)};
    if (std::set<int> listed = architectures_of(*nvcc); !listed.empty()) {
        toolkit.architectures = std::move(listed);
    }
    // Debian's is a link into /etc.
    std::error_code error;
    if (fs::path profile = fs::canonical(nvcc->parent_path() / "nvcc.profile", error); !error) {
        toolkit.parts.push_back(std::move(profile));
    }
    toolkit.sanitizer = find_toolkit_program(*nvcc, "compute-sanitizer");
    toolkit.profiler = find_toolkit_program(*nvcc, "ncu");
    toolkit.disassembler = find_toolkit_program(*nvcc, "nvdisasm");
    toolkit.cupti = find_cupti(toolkit);
    return toolkit;
}

std::vector<std::string> options_to_start(const fs::path& sanitizer, const fs::path& new_folder) {
    const fs::path libraries = prefix_of(sanitizer) / "lib/nvidia-cuda-toolkit/compute-sanitizer";
    std::error_code ignored;
    // NVIDIA's own toolkit has its libraries in one of the last two places.
    if (!fs::is_directory(libraries, ignored) ||
        fs::exists(sanitizer.parent_path() / "libsanitizer-collection.so", ignored) ||
        fs::exists(prefix_of(sanitizer) / "compute-sanitizer", ignored)) {
        return {};
    }
    std::vector<fs::path> helpers;
    for (const char* name : {"TreeLauncherSubreaper", "TreeLauncherTargetLdPreloadHelper"}) {
        if (!fs::exists(libraries / name, ignored) &&
            fs::exists(sanitizer.parent_path() / name, ignored)) {
            helpers.push_back(sanitizer.parent_path() / name);
        }
    }
    if (helpers.empty()) {
        return {"--injection-path", libraries};
    }
    make_folder(new_folder);
    for (const std::vector<fs::path>& parts : {list_folder(libraries), helpers}) {
        for (const fs::path& part : parts) {
            fs::create_symlink(part, new_folder / part.filename());
        }
    }
    return {"--injection-path", new_folder};
}

} // namespace espgrade
