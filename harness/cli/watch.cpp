#include "harness/cli/commands.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/sources.hpp"

#include <fmt/core.h>

#include <thread>

namespace espgrade {
namespace {

/// The solution and its headers, or why they cannot be read: an editor may be replacing one.
Words saved_texts(const fs::path& file, const Task* task) {
    try {
        return mapped(read_sources(file, task), &SourceFile::text);
    } catch (const InputError& error) {
        return {error.what()};
    }
}

/// It reads the files again and again, as a folder that WSL or a container shares sends no events.
void await_save(const fs::path& file, const Task* task, Words& texts) {
    for (const Words checked = texts;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(150));
        throw_if_interrupted();
        // Twice the same, or the editor may be halfway through.
        if (const Words before = std::exchange(texts, saved_texts(file, task));
            texts == before && texts != checked) {
            return;
        }
    }
}

} // namespace

Exit run_watch(const CheckOptions& options) {
    const SharedTask task = task_in_use(options);
    Words texts = saved_texts(options.file, task.get());
    try {
        // Bad usage ends it here, and only what a later save brings is forgiven.
        run_check(options);
        for (int count = 1;; ++count) {
            tell(fmt::format("Check {} is done. Waiting for {} to be saved; Ctrl-C ends this.",
                             count, options.file.string()));
            await_save(options.file, task.get(), texts);
            try {
                run_check(options);
            } catch (const InputError& error) {
                tell(fmt::format("espgrade: {}", error.what()));
            }
        }
    } catch (const Interrupted&) {
        return Exit::interrupted;
    }
}

} // namespace espgrade
