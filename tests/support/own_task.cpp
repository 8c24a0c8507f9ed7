#include "tests/support/own_task.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade::test {

TaskDesk::TaskDesk() {
    must({"task", "new", "scaled"});
    const std::string settings = read("scaled/task.toml");
    write("scaled/task.toml", settings.substr(0, settings.find("[cuda]")) +
                                  "[cpu]\ntimed = [{ name = \"timed\", n = 400_000 }]\n");
}

void TaskDesk::edit(const fs::path& name, std::string_view from, std::string_view to) const {
    if (!contains(read(name), from)) {
        throw std::runtime_error(fmt::format("{} lacks: {}", name.string(), from));
    }
    write(name, replace_all(read(name), from, to));
}

void TaskDesk::write_course(std::string_view more) const {
    write("course.toml", fmt::format("task = 'scaled'\ntiming = {{ processes = 1, drift "
                                     "= 1000 }}\n{}",
                                     more));
}

std::vector<fs::path> task_folders() {
    std::vector<fs::path> folders;
    for (const char* parent : {"reference", "tests/tasks"}) {
        for (const fs::path& path : list_folder(data_folder() / parent)) {
            if (fs::is_directory(path / "samples")) {
                folders.push_back(path);
            }
        }
    }
    return folders;
}

std::vector<fs::path> example_folders() {
    return list_folder(data_folder() / "reference/examples");
}

std::string task_test_name(const testing::TestParamInfo<fs::path>& info) {
    return replace_all(info.param.filename(), "-", "_");
}

} // namespace espgrade::test
