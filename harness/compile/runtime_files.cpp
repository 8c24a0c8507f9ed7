#include "harness/compile/runtime_files.hpp"

#include "harness/task/generated_code.hpp"
#include "harness/task/python_interface.hpp"

namespace espgrade {
namespace {

void unpack(const fs::path& path, std::string_view content) {
    fs::create_directories(path.parent_path());
    write_file(path, content);
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_exec);
}

} // namespace

RuntimeFiles::RuntimeFiles(const Task& task, Track track) {
    for (const auto& [name, content] : embedded_files()) {
        // A folder that is named for a track is needed only there.
        const std::optional<Track> owner = enum_named<Track>(name.substr(0, name.find('/')));
        if (!name.starts_with("tasks/") && !name.starts_with("template/") &&
            !name.starts_with("examples/") && !name.starts_with("student/") &&
            !name.starts_with("proof/") && !name.starts_with("site/") &&
            !name.starts_with("python/") && !contains(name, "-copy") &&
            owner.value_or(track) == track) {
            unpack(file(name), content);
        }
    }
    for (const auto& [name, text] : generated_headers(task, track)) {
        unpack(file("include") / name, text);
    }
    for (const auto& [name, text] : included_headers(task, {task.header})) {
        if (name != task.header) {
            unpack(file("include") / name, text);
        }
    }
}

void RuntimeFiles::add_python(const Task& task) const {
    for (const auto& [name, content] : embedded_files()) {
        if (name.starts_with("python/")) {
            unpack(file(name), content);
        }
    }
    unpack(file(python_call_file), python_call_code(task));
}

fs::path RuntimeFiles::add_reference(const std::string& name, std::string_view code) const {
    fs::path path = work_.path() / "references" / (name + ".so");
    unpack(path, code);
    return path;
}

} // namespace espgrade
