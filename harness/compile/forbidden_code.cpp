#include "harness/compile/forbidden_code.hpp"

#include "harness/support/tokens.hpp"
#include "harness/task/generated_code.hpp"

#include <fmt/core.h>
#include <set>

namespace espgrade {
namespace {

/// The headers that are not the student's, each from its include folder on: "thrust/sort.h".
std::set<std::string> library_headers(const BuildDirectory& directory) {
    const std::string list = replace_all(directory.product("espgrade-headers.d"), "\n", " ");
    std::set<std::string> headers;
    for (const std::string_view word : split(list, ' ')) {
        const std::string path = fs::path(word).lexically_normal();
        // The folders in which a toolkit is installed may have any name.
        std::size_t start =
            path.starts_with('/') || path.starts_with("../") ? 0 : std::string::npos;
        for (const std::string& folder :
             {std::string("/include/"), directory.platform.runtime.file("emulated/").string(),
              std::string(empty_headers_folder) + '/'}) {
            const bool is_own_folder = start == std::string::npos && folder.front() == '/';
            if (const std::size_t found = path.rfind(folder);
                found != std::string::npos && !is_own_folder) {
                start = found + folder.size();
            }
        }
        // The standard library's inner headers have names like those of public ones that they
        // serve.
        if (start != std::string::npos && !search_lines(path, "/(bits|ext|pstl)/")) {
            headers.insert(path.substr(start));
        }
    }
    return headers;
}

/// The headers that even an empty solution brings in. No student can avoid those.
std::set<std::string> unavoidable_headers(CompilerRun* run_compiler, const BuildOrder& order) {
    const Sources empty = empty_sources(*order.assignment.task, order.assignment.track);
    const BuildDirectory directory({order.platform, order.assignment, empty});
    run_compiler(directory);
    return library_headers(directory);
}

/// The files from which the linker has taken something: "libcublas.so.13".
std::set<std::string> used_libraries(const BuildDirectory& directory) {
    const std::string map = directory.product("espgrade-link.map");
    std::set<std::string> libraries;
    // The lists of archive members and of needed libraries come first, each file at a line's start.
    for (const std::string_view line :
         split(std::string_view(map).substr(0, map.find("\nMemory Configuration")), '\n')) {
        if (const std::string name = fs::path(line.substr(0, line.find_first_of(" ("))).filename();
            name.starts_with("lib")) {
            libraries.insert(name);
        }
    }
    return libraries;
}

/// `found` are forbidden headers that the compiler has read.
std::string header_evidence(const Sources& sources, const Words& found) {
    for (const SourceFile& file : sources) {
        for (const Include& include : includes_in(file.text)) {
            if (std::ranges::any_of(found, [&](const std::string& header) {
                    return ('/' + header).ends_with(fmt::format("/{}", include.name));
                })) {
                return fmt::format(
                    "{}:{} includes {}. Remove that line, and write this step yourself.", file.name,
                    1 + std::count(std::string_view(file.text).begin(), include.name.begin(), '\n'),
                    include.name);
            }
        }
    }
    return fmt::format(
        "One of your #include lines brings in {}, directly or through another header.",
        found.front());
}

std::optional<Fault> forbidden_header(CompilerRun* run_compiler, const BuildDirectory& directory,
                                      const Words& names, Feedback& remarks) {
    const std::set<std::string> headers = library_headers(directory);
    if (headers.empty() && !directory.product("module.so").empty()) {
        throw MachineError("the task's `forbid` needs GCC, as this compiler does not list the "
                           "headers that it reads");
    }
    std::optional<std::set<std::string>> unavoidable;
    for (const std::string& name : names) {
        Words found;
        std::ranges::copy_if(headers, std::back_inserter(found),
                             [&](const std::string& header) { return falls_under(header, name); });
        if (!found.empty() && !unavoidable) {
            unavoidable = unavoidable_headers(run_compiler, directory);
        }
        if (std::erase_if(found, [&](const std::string& header) {
                return unavoidable && unavoidable->contains(header);
            }) > 0) {
            remarks.add(NoteKind::flag, unenforced_forbid_code,
                        fmt::format("The task forbids {}, but that cannot be enforced, as even an "
                                    "empty solution includes it.",
                                    name));
        }
        if (!found.empty()) {
            return forbidden_fault(directory.sources.front().name, name,
                                   header_evidence(directory.sources, found));
        }
    }
    return std::nullopt;
}

std::optional<Fault> forbidden_library(const BuildDirectory& directory, const Words& names,
                                       std::string_view log) {
    for (const std::string& library : used_libraries(directory)) {
        for (const std::string& name : names) {
            if (falls_under(library, name) || falls_under(library.substr(3), name)) {
                return forbidden_fault(
                    directory.sources.front().name, name,
                    fmt::format("The linker has taken code from {}. Write this step yourself.",
                                library));
            }
        }
    }
    // CUDA's runtime does so too, but as a member of an archive, whose name ends in a bracket.
    if (const std::string loader = first_group(log, R"(\.o: reference to (dlm?open))");
        !loader.empty()) {
        return forbidden_fault(directory.sources.front().name, loader,
                               fmt::format("With that function, a program could load any library "
                                           "while it runs, and the task forbids some: {}.",
                                           join(names, ", ")));
    }
    return std::nullopt;
}

} // namespace

Fault forbidden_fault(std::string_view file, std::string_view name, std::string evidence) {
    Fault fault{Verdict::compile_error,
                fmt::format("{} uses {}, which this task forbids.", file, name)};
    fault.feedback.add(NoteKind::cause, "forbidden", std::move(evidence));
    return fault;
}

Words forbidden_names(const BuildOrder& order) {
    const Task& task = *order.assignment.task;
    const auto is_tasks_own = [&](const SourceFile& given) {
        return std::ranges::any_of(reference_sources(task.files), [&](const auto& reference) {
            return task.file(reference.second) == given.text;
        });
    };
    return task.forbidden.empty() || !order.is_solution || is_tasks_own(order.sources.front())
               ? Words()
               : task.forbidden;
}

bool falls_under(std::string_view path, std::string_view name) {
    for (std::size_t at = 0; (at = path.find(name, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + name.size();
        const bool goes_on =
            !name.ends_with('/') && end < path.size() && path[end] >= 'a' && path[end] <= 'z';
        if ((at == 0 || path[at - 1] == '/') && !goes_on) {
            return true;
        }
    }
    return false;
}

std::optional<Fault> forbidden_use(CompilerRun* run_compiler, const BuildDirectory& directory,
                                   std::string_view log, Feedback& remarks) {
    const Words names = forbidden_names(directory);
    if (names.empty()) {
        return std::nullopt;
    }
    const std::optional<Fault> fault = forbidden_header(run_compiler, directory, names, remarks);
    return fault ? fault : forbidden_library(directory, names, log);
}

} // namespace espgrade
