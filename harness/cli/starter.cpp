#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/starter_kit.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_starter(const ViewOptions& view, const fs::path& folder) {
    const CourseView shown(view);
    const AssignmentState& own = shown.one();
    make_empty_folder(folder);
    const DraftFolder draft(folder);
    for (const auto& [name, content] : starter_kit(own, view.course, tell)) {
        draft.write(name, content);
    }
    draft.replace_target();
    tell(fmt::format("Wrote the starter kit to {}. It holds no secret, and no solution's source.",
                     folder.string()));
    return Exit::done;
}

} // namespace espgrade
