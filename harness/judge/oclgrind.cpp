#include "harness/judge/oclgrind.hpp"

#include "harness/compile/opencl_protocol.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A report is a line at the margin, and the indented ones after it.
std::vector<std::string_view> reports_in(std::string_view log) {
    std::vector<std::string_view> reports;
    for (const std::string_view line : split(log, '\n')) {
        if (line.starts_with('\t') && !reports.empty()) {
            reports.back() = {reports.back().begin(), line.end()};
        } else {
            reports.push_back(line);
        }
    }
    return reports;
}

std::string line_in(const Module& module, std::string_view report) {
    const auto place = search_lines(report, R"(^\tAt line (\d+) .*of (.*):$)");
    if (!place || place->at(1) == "0") {
        return module.source_name;
    }
    const std::string file = fs::path(place->at(2)).filename();
    return fmt::format("{}:{}",
                       contains(place->at(2), opencl_source_link) ? file : module.source_name,
                       place->at(1));
}

std::string work_item_in(std::string_view report) {
    const auto item =
        search_lines(report, R"(Global(\([\d,]+\)) Local\([\d,]+\) Group(\([\d,]+\)))");
    return item ? fmt::format("work-item {} in work-group {}", item->at(1), item->at(2))
                : "a work-group";
}

std::optional<Fault> invalid_access_of(const Module& module, std::string_view report) {
    if (const auto access =
            search_lines(report, R"(^Invalid (read|write) of size (\d+) at (\w+) memory)")) {
        return Fault{Verdict::memory_error,
                     fmt::format("{}: invalid {} {} of {} bytes by {}.", line_in(module, report),
                                 access->at(3), access->at(1), access->at(2),
                                 work_item_in(report))};
    }
    if (search_lines(report, "^Invalid memory (load|store) - .*not aligned|^Unaligned address")) {
        return Fault{Verdict::memory_error,
                     fmt::format("{}: {} uses an address that is not aligned to its type.",
                                 line_in(module, report), work_item_in(report))};
    }
    return std::nullopt;
}

std::optional<Fault> race_of(const Module& module, std::string_view report) {
    if (report.starts_with("Work-group divergence detected (barrier)")) {
        return Fault{
            Verdict::data_race,
            fmt::format("{}: not all work-items of work-group {} reach this barrier, so it "
                        "orders nothing. None may return or branch off before it.",
                        line_in(module, report),
                        first_group(report, R"(Work-group: (\([\d,]+\)))"))};
    }
    const std::string memory = first_group(report, R"(^\w+-write data race at (\w+) memory)");
    const std::size_t middle = report.find("\tSecond entity");
    if (memory.empty() || middle == std::string_view::npos) {
        return std::nullopt;
    }
    const std::array sides{report.substr(0, middle), report.substr(middle)};
    const auto reads = [](std::string_view side) {
        return search_lines(side, R"(^\t  \S+ = load |^\t  .*call .*@_Z\d+vload)").has_value();
    };
    const auto is_atomic = [](std::string_view side) {
        return search_lines(side, R"(^\t  .*call .*@_Z\d+atom)").has_value();
    };
    // OpenCL 1.2 has no atomic load, so every loop around atomic_cmpxchg starts with a plain one.
    if (std::ranges::any_of(sides, reads) && std::ranges::any_of(sides, is_atomic)) {
        return std::nullopt;
    }
    const auto access = [&](std::string_view side) {
        return fmt::format("the {} at {} by {}", reads(side) ? "read" : "write",
                           line_in(module, side), work_item_in(side));
    };
    return Fault{Verdict::data_race,
                 fmt::format("Work-items race in {} memory: nothing orders {} and {}. {}", memory,
                             access(sides[0]), access(sides[1]),
                             memory == "local"
                                 ? "Is a barrier with CLK_LOCAL_MEM_FENCE missing between them?"
                                 : "Only atomics or another launch order two work-groups, and "
                                   "within one, a barrier with CLK_GLOBAL_MEM_FENCE.")};
}

} // namespace

Words oclgrind_command(const fs::path& program, SanitizerTool tool) {
    // Its own limits are below a GPU's. The reports have to fit what is kept of a job's output.
    const Words command{program, "--max-wgsize",      "1024",       "--local-mem-size",
                        "65536", "--global-mem-size", "4294967295", "--max-errors",
                        "200"};
    return tool == SanitizerTool::racecheck ? command + Words{"--data-races"} : command;
}

SanitizerReport read_oclgrind_log(const Module& module, SanitizerTool tool, std::string_view log,
                                  bool finished) {
    for (const std::string_view report : reports_in(log)) {
        if (std::optional<Fault> fault = tool == SanitizerTool::memcheck
                                             ? invalid_access_of(module, report)
                                             : race_of(module, report)) {
            return {std::move(fault)};
        }
    }
    if (contains(log, "OCLGRIND FATAL ERROR")) {
        return {std::nullopt, "it lacks a function that the kernel calls"};
    }
    if (contains(log, "suppressing further errors")) {
        return {std::nullopt, fmt::format("{} to the end, as it keeps reporting harmless accesses",
                                          cannot_follow)};
    }
    return {std::nullopt, finished ? "" : "the program did not get through it"};
}

} // namespace espgrade
