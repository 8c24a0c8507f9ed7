// task list, task new and task verify.
#include "harness/cli/commands.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/encoding.hpp"
#include "harness/verify/verification.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <regex>

namespace espgrade {
namespace {

void print_finding(std::string_view track, const TaskFinding& finding) {
    constexpr std::size_t indent = 11;
    const std::string text =
        fmt::format("{}{}{}: {}", track, track.empty() ? "" : " ", finding.subject, finding.text);
    print_result(fmt::format("{:<{}}{}\n", name_of(finding.soundness), indent,
                             wrapped(printable_lines(text), indent)));
}

/// A sample of several files is a folder. Its main file is the one that states the verdict.
fs::path main_file_of(const fs::path& sample) {
    std::vector<fs::path> sources = list_folder(sample);
    std::erase_if(sources, [](const fs::path& file) {
        return (!track_of(file) && language_of(file) != Language::python) ||
               file.filename().string().starts_with('.');
    });
    return sources.empty() ? sample : std::ranges::max(sources, {}, [](const fs::path& file) {
        return contains(read_source_file(file, most_source_bytes), "verdict:");
    });
}

std::vector<fs::path> samples_of(const Task& task, const fs::path& path) {
    const fs::path folder =
        (path.filename() == task_file_name ? path.parent_path() : path) / "samples";
    std::error_code ignored;
    std::vector<fs::path> samples = !task.is_built_in && fs::is_directory(folder, ignored)
                                        ? list_folder(folder)
                                        : std::vector<fs::path>();
    // Editors and macOS leave hidden files beside the real ones.
    std::erase_if(samples,
                  [](const fs::path& file) { return file.filename().string().starts_with('.'); });
    for (fs::path& sample : samples) {
        if (fs::is_directory(sample, ignored)) {
            sample = main_file_of(sample);
        }
    }
    return samples;
}

Words example_names() {
    Words names;
    for (const EmbeddedFile& file : embedded_files()) {
        if (const fs::path path = file.name;
            file.name.starts_with("examples/") && path.filename() == task_file_name) {
            names.push_back(path.parent_path().filename());
        }
    }
    return names;
}

} // namespace

Exit run_task_list() {
    std::vector<Cells> lines{{"name", "tracks", "unit", "title"}};
    for (const std::string& name : built_in_task_names()) {
        const SharedTask task = built_in_task(name);
        lines.push_back({name, task->track_names(", "), task->unit, task->title});
    }
    print_result(text_table(lines, "llll"));
    tell(fmt::format("Example labs, to copy with `task new DIR --from NAME`: {}",
                     join(example_names(), ", ")));
    return Exit::done;
}

Exit run_task_new(const fs::path& folder, const std::string& example) {
    if (!example.empty() && std::ranges::count(example_names(), example) == 0) {
        throw InputError(fmt::format("there is no example '{}'. There are: {}", printable(example),
                                     join(example_names(), ", ")));
    }
    const std::string prefix = example.empty() ? "template/" : fmt::format("examples/{}/", example);
    make_private_folder(folder); // It will hold the solutions.
    make_empty_folder(folder);
    const std::string name = std::regex_replace(fs::canonical(folder).filename().string(),
                                                std::regex("^[^A-Za-z0-9]+|[^A-Za-z0-9_-]"), "")
                                 .substr(0, 64);
    const DraftFolder draft(folder);
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(prefix)) {
            const std::string_view file = path.substr(prefix.size());
            draft.write(file, file != task_file_name || name.empty()
                                  ? std::string(text)
                                  : std::regex_replace(std::string(text),
                                                       std::regex(R"((^|\n)name = "[^"]*")"),
                                                       fmt::format("$1name = \"{}\"", name)));
        }
    }
    draft.replace_target();
    tell(fmt::format("Wrote a task to {0}. Edit it, and then run: espgrade task verify {0}",
                     folder.string()));
    return Exit::done;
}

Exit run_task_verify(const std::string& name_or_path, const RunOptions& run) {
    SharedTask task;
    try {
        task = task_named(name_or_path);
    } catch (const BrokenPromise& error) {
        print_finding("", {Soundness::fault, "cases", error.what()});
        return Exit::fault;
    }
    const std::vector<fs::path> samples = samples_of(*task, name_or_path);
    std::mutex mutex;
    std::size_t faults = 0;
    if (trimmed(task->file("statement.md")).empty()) {
        ++faults;
        print_finding(
            "", {Soundness::fault, "statement.md",
                 "It is missing or empty, so the assignment sheet would not say what to compute."});
    }
    ToleranceFindings known;
    for (const auto& entry : task->tracks) {
        const Assignment assignment = default_assignment(entry.first, task);
        std::optional<Platform> found;
        try {
            found.emplace(assignment, run.platform);
        } catch (const NoOpenCl& lack) {
            print_finding(
                name_of(assignment.track),
                {Soundness::unchecked, "track", fmt::format("All of it, as {}.", lack.what())});
            continue;
        }
        const Platform& platform = *found;
        tell(fmt::format("Verifying the {} track on: {}", name_of(assignment.track),
                         platform.machine.setup.device));
        const auto on_finding = [&](const TaskFinding& finding) {
            const std::scoped_lock lock(mutex);
            faults += finding.soundness == Soundness::fault ? 1 : 0;
            print_finding(name_of(assignment.track), finding);
        };
        verify_task(platform, assignment, samples, run.cores(), on_finding, known);
    }
    print_result(faults == 0 ? fmt::format("No fault was found in {}.\n", task->name)
                             : fmt::format("{} in {}.\n", counted(faults, "fault"), task->name));
    return faults == 0 ? Exit::done : Exit::fault;
}

} // namespace espgrade
