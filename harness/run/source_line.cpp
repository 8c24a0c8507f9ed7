#include "harness/run/worker_process.hpp"

#include "harness/support/text.hpp"
#include "harness/task/generated_code.hpp"

#include <fmt/core.h>

namespace espgrade {

std::string student_place(const Module& module, const fs::path& file, std::string_view line) {
    if (module.python) {
        // Any other file is a library's.
        return file.filename() == python_solution_name && line != "0"
                   ? fmt::format("{}:{}", module.source_name, line)
                   : "";
    }
    const std::string path = file;
    // The generated code that calls the solution has the last two of these names.
    if (line == "0" || contains(path, "/kit/") || file.filename() == call_header_name ||
        file.filename() == task_file_name ||
        (file.is_absolute() && !contains(path, "/espgrade-scratch-"))) {
        return "";
    }
    const bool is_solution = file.filename() == "kernel.cu" || file.filename() == "kernel.cpp";
    return fmt::format("{}:{}", is_solution ? module.source_name : file.filename().string(), line);
}

std::string source_line(const Platform& platform, const Module& module, std::uint64_t offset) {
    if (module.python) {
        return student_place(module, python_solution_name, std::to_string(offset));
    }
    const std::optional<fs::path> tool = platform.binary_tool("addr2line");
    if (offset == 0 || !tool) {
        return "";
    }
    const ExitStatus exit_status = platform.run_tool(
        {*tool, "--inlines", "-e", module.path, fmt::format("{:#x}", offset)}, {module.path});
    for (const std::string_view frame : split(exit_status.output, '\n')) {
        if (const auto groups = search_lines(frame, R"(^([^?].*):(\d+))")) {
            if (std::string place = student_place(module, groups->at(1), groups->at(2));
                !place.empty()) {
                return place;
            }
        }
    }
    return "";
}

} // namespace espgrade
