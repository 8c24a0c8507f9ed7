#include "harness/cli/kit_tools.hpp"

#include "harness/judge/outcome.hpp"
#include "harness/support/embedded.hpp"
#include "harness/task/opencl_interface.hpp"

namespace espgrade {
namespace {

/// One that a debugger gets through quickly, and whose name can be a folder's in a Makefile.
Case debugging_case(const Course& course) {
    const std::vector<Case> cases = all_cases(course);
    return std::ranges::max(cases, {}, [](const Case& recipe) {
        return std::tuple(shell_word(recipe.name) == recipe.name, recipe.is_small,
                          recipe.name != parallelism_case_name,
                          -std::abs(std::log(recipe.work / 2e5)));
    });
}

std::string make_word(std::string_view word) {
    return replace_all(replace_all(replace_all(shell_word(word), "$", "$$"), "#", "\\#"), "\n",
                       " ");
}

constexpr const char* opencl_library_check =
    "\t@echo 'int main() {}' | $(COMPILER) -include CL/cl.h -DCL_TARGET_OPENCL_VERSION=300 -x c++ "
    "- "
    "-lOpenCL -o /dev/null || { echo 'The OpenCL library or its headers are missing. On Debian or "
    "Ubuntu: sudo apt install ocl-icd-opencl-dev' >&2; false; }\n";

std::string makefile(const Course& course) {
    const bool is_cuda = course.track == Track::cuda;
    const bool is_opencl = course.track == Track::opencl;
    Words flags;
    // OpenCL's flags are for the kernel, and reach it through the case's header.
    std::ranges::transform(is_opencl ? Words{"-O2"} : course.flags, std::back_inserter(flags),
                           make_word);
    const bool names_architecture = search_lines(join(flags, " "), "-arch|-gencode").has_value();
    const std::string name = debugging_case(course).name;
    const std::string shown = shell_word(name) == name && !name.starts_with('.') ? name : "NAME";
    std::string text(embedded_file("student/Makefile"));
    for (const auto& [mark, value] : std::map<std::string, std::string>{
             {"@CASE@", shown},
             {"@SOLUTION@", solution_name(course.track)},
             {"@SOURCE@", is_opencl ? opencl_host_name : "$(SOLUTION)"},
             {"@LIBRARIES@", is_opencl ? " -lOpenCL" : ""},
             {"@LIBRARY_CHECK@", is_opencl ? opencl_library_check : ""},
             {"@COMPILER_PACKAGE@", is_cuda
                                        ? "the CUDA Toolkit, or use make check, which needs none"
                                        : "the package g++"},
             {"@COMPILER@", !is_cuda             ? "g++ -std=gnu++20 -pthread"
                            : names_architecture ? "nvcc -std=c++20"
                                                 : "nvcc -std=c++20 -arch=native"},
             {"@FLAGS@", join(flags, " ")},
             {"@DEBUG_FLAGS@", is_cuda ? "-g -G" : "-g"},
             {"@PROFILE_FLAGS@", is_cuda ? "-g -lineinfo" : "-g"},
             {"@LANGUAGE@", is_cuda ? "-x cu" : ""},
             {"@TOOLS@", is_cuda
                             ? "cuda-gdb, compute-sanitizer, ncu or nsys profile, and the program."
                         : is_opencl ? "oclgrind --data-races or gdb, and the program."
                                     : "gdb, valgrind or perf record, and the program."}}) {
        text = replace_all(std::move(text), mark, value);
    }
    return text;
}

std::string editor_flags(const Course& course) {
    Words flags{"-std=gnu++20"};
    if (course.track == Track::cuda) {
        flags = flags + Words{"-xcuda",
                              "--cuda-host-only",
                              "-nocudainc",
                              "-nocudalib",
                              "-Xclang",
                              "-fcuda-allow-variadic-functions",
                              "-Wno-unknown-cuda-version",
                              "-isystem.editor",
                              "-include.editor/editor.h"};
    }
    if (course.track == Track::opencl) {
        // The one list serves both files, and clangd knows the kernel's language by its suffix.
        return "-DCL_TARGET_OPENCL_VERSION=300\n";
    }
    flags.push_back("-include" + course.task->header);
    std::ranges::copy_if(course.flags, std::back_inserter(flags), [](const std::string& flag) {
        return search_lines(flag, R"(^(-[DU]\S+|-march=native)$)") && !contains(flag, "\n");
    });
    return join(flags + as_define_flags(debugging_case(course).macros), "\n") + '\n';
}

} // namespace

std::map<std::string, std::string> kit_tools(const Course& course) {
    std::map<std::string, std::string> files{{"Makefile", makefile(course)},
                                             {"compile_flags.txt", editor_flags(course)}};
    for (const std::string name : {"Dockerfile", "devcontainer.json"}) {
        files[".devcontainer/" + name] = embedded_file("student/" + name);
    }
    if (course.track == Track::opencl) {
        std::string& recipe = files[".devcontainer/Dockerfile"];
        recipe =
            replace_all(recipe, "gdb make", "gdb make ocl-icd-opencl-dev oclgrind pocl-opencl-icd");
    }
    if (course.track == Track::cuda) {
        files[".editor/editor.h"] = embedded_file("student/editor.h");
        for (const auto& [name, text] : embedded_files()) {
            if (constexpr std::string_view folder = "emulated/"; name.starts_with(folder)) {
                files[".editor/" + std::string(name.substr(folder.size()))] = text;
            }
        }
    }
    return files;
}

} // namespace espgrade
