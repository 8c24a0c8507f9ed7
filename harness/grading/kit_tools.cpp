#include "harness/grading/kit_tools.hpp"

#include "harness/judge/outcome.hpp"
#include "harness/support/embedded.hpp"

namespace espgrade {
namespace {

constexpr const char* python_for_container =
    R"(# For kernel.py. Without a GPU, only Triton and Numba can run it.
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv \
    && python3 -m venv /opt/python && /opt/python/bin/pip install numba triton
ENV ESPGRADE_PYTHON=/opt/python/bin/python
)";

/// One that a debugger gets through quickly, and whose name can be a folder's in a Makefile.
Case debugging_case(const Assignment& assignment) {
    const std::vector<Case> cases = all_cases(assignment);
    return std::ranges::max(cases, {}, [](const Case& test_case) {
        return std::tuple(shell_word(test_case.name) == test_case.name, test_case.is_small,
                          test_case.name != parallelism_case_name && !test_case.is_added,
                          -std::abs(std::log(test_case.work / 2e5)));
    });
}

std::string make_word(std::string_view word) {
    return replace_all(replace_all(replace_all(shell_word(word), "$", "$$"), "#", "\\#"), "\n",
                       " ");
}

/// The words of the kit's Makefile that depend on the track.
std::map<std::string, std::string> track_marks(const Assignment& assignment) {
    std::map<std::string, std::string> marks{
        {"@SOURCE@", "$(SOLUTION)"},
        {"@LIBRARIES@", ""},
        {"@LIBRARY_CHECK@", ""},
        {"@COMPILER_PACKAGE@", "the package g++"},
        {"@COMPILER@", "g++ -std=gnu++20 -pthread"},
        {"@DEBUG_FLAGS@", "-g"},
        {"@PROFILE_FLAGS@", "-g"},
        {"@LANGUAGE@", ""},
        {"@TOOLS@", "gdb, valgrind or perf record, and the program."}};
    if (assignment.track == Track::cuda) {
        marks["@COMPILER_PACKAGE@"] = "the CUDA Toolkit, or use make check, which needs none";
        marks["@COMPILER@"] =
            "nvcc -std=" + (assignment.standard.empty() ? "c++20" : assignment.standard) +
            (search_lines(join(assignment.flags, " "), "-arch|-gencode") ? "" : " -arch=native");
        marks["@DEBUG_FLAGS@"] = "-g -G";
        marks["@PROFILE_FLAGS@"] = "-g -lineinfo";
        marks["@LANGUAGE@"] = "-x cu";
        marks["@TOOLS@"] = "cuda-gdb, compute-sanitizer, ncu or nsys profile, and the program.";
    } else if (assignment.track == Track::opencl) {
        marks["@SOURCE@"] = opencl_host_name;
        marks["@LIBRARIES@"] = " -lOpenCL";
        marks["@LIBRARY_CHECK@"] =
            "\t@echo 'int main() {}' | $(COMPILER) -include CL/cl.h -DCL_TARGET_OPENCL_VERSION=300 "
            "-x c++ - -lOpenCL -o /dev/null || { echo 'The OpenCL library or its headers are "
            "missing. On Debian or Ubuntu: sudo apt install ocl-icd-opencl-dev' >&2; false; }\n";
        marks["@TOOLS@"] = "oclgrind --data-races or gdb, and the program.";
    }
    return marks;
}

std::string makefile(const Assignment& assignment) {
    Words flags;
    // OpenCL's flags are for the kernel, and reach it through the case's header.
    std::ranges::transform(assignment.track == Track::opencl ? Words{"-O2"} : assignment.flags,
                           std::back_inserter(flags), make_word);
    const std::string name = debugging_case(assignment).name;
    std::map<std::string, std::string> marks = track_marks(assignment);
    marks["@CASE@"] = shell_word(name) == name && !name.starts_with('.') ? name : "NAME";
    marks["@SOLUTION@"] = solution_name(assignment.track);
    marks["@FURTHER@"] = "";
    if (assignment.task->takes_several_sources) {
        const bool uses_nvcc = info_of(assignment.track).uses_nvcc;
        flags = flags + (uses_nvcc ? Words{"-rdc=true"} : Words());
        marks["@FURTHER@"] = fmt::format(" -I . -include $(FOLDER)/espgrade_call.h $(filter-out "
                                         "{},$(wildcard *.cpp *.cc *.cxx{}))",
                                         marks["@SOURCE@"], uses_nvcc ? " *.cu" : "");
    }
    marks["@FLAGS@"] = join(flags, " ");
    std::string text(embedded_file("student/Makefile"));
    for (const auto& [mark, value] : marks) {
        text = replace_all(std::move(text), mark, value);
    }
    return text;
}

std::string editor_flags(const Assignment& assignment) {
    Words flags{"-std=gnu++20"};
    if (assignment.track == Track::cuda) {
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
    if (assignment.track == Track::opencl) {
        // The one list serves both files, and clangd knows the kernel's language by its suffix.
        return "-DCL_TARGET_OPENCL_VERSION=300\n";
    }
    flags.push_back("-include" + assignment.task->header);
    std::ranges::copy_if(assignment.flags, std::back_inserter(flags), [](const std::string& flag) {
        return search_lines(flag, R"(^(-[DU]\S+|-march=native)$)") && !contains(flag, "\n");
    });
    return join(flags + as_define_flags(debugging_case(assignment).macros), "\n") + '\n';
}

} // namespace

std::map<std::string, std::string> kit_tools(const Assignment& assignment) {
    std::map<std::string, std::string> files;
    for (const std::string name : {"Dockerfile", "devcontainer.json"}) {
        files[".devcontainer/" + name] = embedded_file("student/" + name);
    }
    if (assignment.form().takes(Language::python)) {
        files[".devcontainer/Dockerfile"] += python_for_container;
    }
    if (!assignment.form().takes(Language::cpp)) {
        return files;
    }
    files["Makefile"] = makefile(assignment);
    files["compile_flags.txt"] = editor_flags(assignment);
    if (assignment.track == Track::opencl) {
        std::string& test_case = files[".devcontainer/Dockerfile"];
        test_case = replace_all(test_case, "gdb make",
                                "gdb make ocl-icd-opencl-dev oclgrind pocl-opencl-icd");
    }
    if (assignment.track == Track::cuda) {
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
