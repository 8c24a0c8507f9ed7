#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_init(const InitOptions& options) {
    const fs::path settings = options.folder / course_file_name;
    if (std::error_code ignored; fs::exists(fs::symlink_status(settings, ignored))) {
        throw InputError(
            fmt::format("{} exists already, and was left as it is", settings.string()));
    }
    make_folder(options.folder);
    open_store(options.folder, tell);
    write_file(settings, course_template(options.track));
    tell(fmt::format("Wrote {}. Next, in that folder: espgrade grade HAND_INS", settings.string()));
    return Exit::done;
}

} // namespace espgrade
