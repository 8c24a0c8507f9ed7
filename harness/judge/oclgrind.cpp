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
    if (const std::string misuse =
            first_group(report, R"(^Invalid ((read from|write to) .*buffer.*))");
        !misuse.empty()) {
        return Fault{Verdict::memory_error,
                     fmt::format("{}: invalid {} by {}.", line_in(module, report), misuse,
                                 work_item_in(report))};
    }
    if (search_lines(report, "^Invalid memory (load|store) - .*not aligned|^Unaligned address")) {
        return Fault{Verdict::memory_error,
                     fmt::format("{}: {} uses an address that is not aligned to its type.",
                                 line_in(module, report), work_item_in(report))};
    }
    return std::nullopt;
}

/// The two accesses of a race.
std::array<std::string_view, 2> sides_of(std::string_view report) {
    const std::size_t middle = std::min(report.find("\tSecond entity"), report.size());
    return {report.substr(0, middle), report.substr(middle)};
}

bool reads(std::string_view side) {
    return search_lines(side, R"(^\t  \S+ = load |^\t  .*call .*@_Z\d+vload)").has_value();
}

/// OpenCL 1.2 has no atomic load, so every loop around atomic_cmpxchg starts with a plain one.
bool is_read_beside_atomic(std::string_view report) {
    const auto is_atomic = [](std::string_view side) {
        return search_lines(side, R"(^\t  .*call .*@_Z\d+atom)").has_value();
    };
    const std::array sides = sides_of(report);
    return contains(report, " data race ") && std::ranges::any_of(sides, reads) &&
           std::ranges::any_of(sides, is_atomic);
}

/// The optimiser may read memory ahead of the condition that guards the read. That has no line.
bool has_access_without_line(std::string_view report) {
    return (report.starts_with("Invalid") || contains(report, " data race ")) &&
           (contains(report, "\tAt line 0 ") ||
            contains(report, "Debugging information not available"));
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
    if (report.starts_with("Work-item finished without waiting for events")) {
        return Fault{
            Verdict::data_race,
            fmt::format(
                "{}: a work-item ends without waiting for its async_work_group_copy. "
                "Only wait_group_events makes sure that the copy is done; a barrier does not.",
                module.source_name)};
    }
    if (const std::string call = first_group(report, R"(^Work-group divergence detected \((.*)\))");
        !call.empty()) {
        return Fault{
            Verdict::data_race,
            fmt::format("{}: the work-items of a work-group differ in this {}. All have to "
                        "reach it, with the same arguments.",
                        line_in(module, report), call)};
    }
    const std::string memory = first_group(report, R"(^\w+-write data race at (\w+) memory)");
    if (memory.empty() || is_read_beside_atomic(report)) {
        return std::nullopt;
    }
    const std::array sides = sides_of(report);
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

std::vector<Case> affordable_for_oclgrind(std::vector<Case> cases) {
    // The added cases come with the most telling first.
    double spare_work = 2 * most_work_for_oclgrind;
    std::vector<Case> chosen;
    for (Case& test_case : cases) {
        const double most_work = test_case.is_added ? std::min(spare_work, most_work_for_oclgrind)
                                                    : most_work_for_oclgrind;
        if (test_case.work <= most_work) {
            spare_work -= test_case.is_added ? test_case.work : 0;
            chosen.push_back(std::move(test_case));
        }
    }
    return chosen;
}

SanitizerReport read_oclgrind_log(const Module& module, SanitizerTool tool, std::string_view log,
                                  bool finished) {
    SanitizerReport result;
    bool has_other_tools_finding = false;
    for (const std::string_view report : reports_in(log)) {
        // What the program prints itself names no kernel.
        if (!contains(report, "\n\tKernel: ") || is_read_beside_atomic(report)) {
            continue;
        }
        const std::optional<Fault> invalid_access = invalid_access_of(module, report);
        const std::optional<Fault> race = race_of(module, report);
        if (const std::optional<Fault>& own =
                tool == SanitizerTool::memcheck ? invalid_access : race) {
            result.finding = own;
            result.may_be_optimisers_doing = has_access_without_line(report);
            if (!result.may_be_optimisers_doing) {
                break;
            }
        } else if (invalid_access || race) {
            has_other_tools_finding = true;
        } else if (result.warning.empty()) {
            result.warning =
                fmt::format("{}: Oclgrind reports for {}: {:.200}.", line_in(module, report),
                            work_item_in(report), split(report, '\n').front());
        }
    }
    if (result.finding) {
        return result;
    }
    if (contains(log, "OCLGRIND FATAL ERROR")) {
        result.why_unchecked = "it lacks a function that the kernel calls";
    } else if (contains(log, "suppressing further errors")) {
        // Only reads beside atomics are known to need no review.
        result.why_unchecked =
            result.warning.empty() && !has_other_tools_finding
                ? fmt::format("{} to the end, as it keeps reporting reads beside atomics",
                              cannot_follow)
                : "it stopped after too many other reports";
    } else if (!finished) {
        result.why_unchecked = "the program did not run to its end under this tool";
    }
    return result;
}

} // namespace espgrade
