#include "harness/course/task_source.hpp"

#include "harness/support/embedded.hpp"
#include "harness/task/task_folder.hpp"

#include <fmt/core.h>

#include <mutex>

namespace espgrade {

const char* const default_task_name = "coulomb";

Words built_in_task_names() {
    Words names;
    for (const EmbeddedFile& file : embedded_files()) {
        if (const fs::path path = file.name;
            path.filename() == task_file_name && file.name.starts_with("tasks/")) {
            names.push_back(path.parent_path().filename());
        }
    }
    std::ranges::sort(
        names, {}, [](const std::string& name) { return name == default_task_name ? "" : name; });
    return names;
}

SharedTask built_in_task(std::string_view name) {
    static std::mutex mutex;
    static std::map<std::string, SharedTask> known;
    const std::scoped_lock lock(mutex);
    const std::string folder = fmt::format("tasks/{}/", name);
    SharedTask& task = known[folder];
    if (!task && !embedded_file(folder + task_file_name).empty()) {
        TaskFiles files;
        for (const auto& [path, content] : embedded_files()) {
            if (path.starts_with(folder) && !path.ends_with(".so")) {
                files.emplace(path.substr(folder.size()), content);
            }
        }
        Task built_in = read_task(std::move(files), name, true);
        // A copy of the task's folder must not get these, so they are not in its task.toml.
        if (name == default_task_name) {
            built_in.takes_molecules = true;
            built_in.has_short_digest = true;
            built_in.renamed_notes = {{"no_function", "no_coulomb"},
                                      {"redefined_type", "redefined_atom"}};
        }
        task = std::make_shared<const Task>(std::move(built_in));
    }
    return task;
}

SharedTask find_task(const std::string& name_or_path, const fs::path& base) {
    if (SharedTask task = built_in_task(name_or_path)) {
        return task;
    }
    fs::path folder = base / name_or_path;
    folder = folder.filename() == task_file_name ? folder.parent_path() : folder;
    if (std::error_code error; !fs::exists(folder / task_file_name, error) && !error) {
        throw InputError(fmt::format("there is no {}, and no built-in task of that name. Those "
                                     "are: {}",
                                     (folder / task_file_name).lexically_normal().string(),
                                     join(built_in_task_names(), ", ")));
    }
    return std::make_shared<const Task>(read_task(read_task_files(folder), folder));
}

TaskFiles public_task_files(const Task& task) {
    TaskFiles files = included_headers(task, {task.header});
    for (const auto& [name, text] : task.files) {
        if (name == task_file_name || name == task.header || name.starts_with("data/")) {
            files[name] = text;
        }
    }
    // A track may follow from its yardstick alone, which is left out here.
    std::string& settings = files[task_file_name];
    for (const auto& [track, own] : task.tracks) {
        const std::string section = fmt::format(R"(^[\s\[]*{}\s*[\].=])", name_of(track));
        if (info_of(track).defaults_from && !search_lines(settings, section.c_str())) {
            settings += fmt::format("\n[{}]\n", name_of(track));
        }
    }
    return files;
}

} // namespace espgrade
