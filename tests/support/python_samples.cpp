#include "tests/support/python_samples.hpp"

#include "harness/course/task_source.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade::test {

Assignment python_assignment(const std::string& task) {
    Assignment assignment = default_assignment(
        Track::cuda, find_task(contains(task, "/") ? (data_folder() / task).string() : task));
    assignment.languages = {Language::cpp, Language::python};
    return assignment;
}

std::string why_no_python(const Words& modules) {
    try {
        const Platform platform(python_assignment(), {.emulate = true});
        const std::set<std::string>& installed = platform.python().libraries;
        for (const std::string& module : modules) {
            if (!installed.contains(module)) {
                return "needs Python's " + module;
            }
        }
        return "";
    } catch (const MachineError& error) {
        return error.what();
    }
}

std::map<std::string, SampleFile> python_samples() {
    std::map<std::string, SampleFile> samples;
    for (const fs::path& path : list_folder(data_folder() / "submissions/python")) {
        samples[path.stem()] = {path};
    }
    return samples;
}

void expect_python_samples_as_stated(const Desk& desk) {
    const std::map<std::string, SampleFile> samples = python_samples();
    Store store(desk / "espgrade.db");
    for (const SubmissionHistory& submission : store.history().submissions) {
        if (samples.contains(submission.student)) {
            expect_as_stated(samples.at(submission.student),
                             store.result(submission.results.back().id));
        }
    }
}

} // namespace espgrade::test
