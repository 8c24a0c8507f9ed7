// Run by the build, which compiles the built-in tasks against these headers, and with these flags.
//
// usage: write_task_headers TASK OUTPUT
#include "harness/task/generated_code.hpp"
#include "harness/task/task_folder.hpp"

#include <cstdio>

int main(int /*count*/, char** arguments) {
    using namespace espgrade;
    try {
        const fs::path output = arguments[2];
        make_folder(output);
        std::string all;
        const Task task = read_task(read_task_files(arguments[1]), arguments[1]);
        TaskFiles files = generated_headers(task, Track::cuda);
        files["nvcc-flags"] = join(task.on(Track::cuda).flags, " ") + '\n';
        for (const auto& [name, text] : files) {
            all += text;
            // An unchanged file keeps its time, so that the build compiles nothing again.
            if (read_untrusted_file(output / name, mebibyte) != text) {
                write_file(output / name, text);
            }
        }
        // The GPU modules depend on this one file, which changes only with the headers.
        if (read_untrusted_file(output / "written", mebibyte) != all) {
            write_file(output / "written", all);
        }
        return 0;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
