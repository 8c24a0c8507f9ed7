// An assignment's settings as a starter kit or a bundle carries them.
#include "harness/course/course_file.hpp"
#include "harness/support/toml_library.hpp"
#include "harness/support/toml_section.hpp"

#include <fmt/format.h>
#include <sstream>

namespace espgrade {

std::string public_course_text(const fs::path& folder, const Course& course,
                               const Assignment& assignment) {
    const auto table_in = [&](const std::string& file) {
        return parse_toml(read_toml_text(folder / file), folder / file);
    };
    toml::table table = table_in(assignment.file);
    const auto section = [&](std::string_view key) -> toml::table& {
        return *table.emplace<toml::table>(key).first->second.as_table();
    };
    // They name students and accounts.
    table.erase("publish");
    table.erase("slurm");
    table.erase("serve");
    // A student's machine has other devices.
    table.erase("opencl_device");
    if (!course.server.url.empty()) {
        section("serve").insert_or_assign("url", course.server.url);
    }

    if (!assignment.is_in_course_file()) {
        table.insert_or_assign("name", assignment.name);
        table.insert_or_assign("time_zone",
                               table_in(course_file_name)["time_zone"].value_or("UTC"));
        // It has only what differs from the course's policy, which the assignment sheet has whole.
        table.erase("late");
    }
    toml::array molecules;
    for (const fs::path& path : assignment.molecule_files) {
        molecules.push_back(path.filename().string());
    }
    if (assignment.task->takes_molecules) {
        section("cases").insert_or_assign("molecules", molecules);
    }
    if (!assignment.task->is_built_in) {
        table.insert_or_assign("task", carried_task_folder);
    }
    section("timing").insert_or_assign("device", assignment.timing.grading_device);
    section("timing").erase("card_mib");
    if (assignment.architecture) {
        section("build").insert_or_assign("architecture",
                                          fmt::format("sm_{}", *assignment.architecture));
    }
    if (!assignment.standard.empty()) {
        section("build").insert_or_assign("standard", assignment.standard);
    }
    std::ostringstream text;
    text << "# The course's rules, which `espgrade check` applies in this folder.\n"
         << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings |
                                            toml::format_flags::relaxed_float_precision)
         << '\n';
    return text.str();
}

} // namespace espgrade
