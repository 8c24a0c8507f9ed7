#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/course/starter_kit.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_starter(const ViewOptions& view, const fs::path& folder) {
    CourseView shown(view);
    Course& course = shown.course;
    if (course.timing.grading_device.empty() && shown.standings.venues.front().yardstick_speed) {
        course.timing.grading_device = shown.standings.venues.front().setup.device;
    }
    make_empty_folder(folder);
    for (const fs::path& molecule : course.molecule_files) {
        fs::copy_file(molecule, folder / molecule.filename());
    }
    write_file(folder / solution_name(course.track), solution_skeleton(course.track));
    write_file(folder / "coulomb.h", embedded_file("include/coulomb.h"));
    write_file(folder / course_file_name, public_course_text(view.course, course));
    write_file(folder / "ASSIGNMENT.md", assignment_sheet(course));
    tell(fmt::format("Wrote the starter kit to {}. It holds no secret.", folder.string()));
    return Exit::done;
}

} // namespace espgrade
