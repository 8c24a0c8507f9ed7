#include "harness/cli/staff_files.hpp"

#include "harness/grading/copies.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/parallel.hpp"

namespace espgrade {
namespace {

std::string overview_file_of(const std::string& assignment) {
    return "overview-of-" + assignment + ".html";
}

} // namespace

void for_each_student(const CourseView& view, const std::function<void(const CourseRow&)>& work) {
    const std::vector<CourseRow>& rows = view.state.totals.rows;
    // They share the database, so more threads would only wait for each other.
    constexpr int most_threads = 4;
    for_each_parallel(rows.size(), std::min(usable_cores(), most_threads),
                      [&](std::size_t i) { work(rows[i]); });
}

fs::path write_overview(std::span<const Site> sites, const CourseView& view) {
    const CourseState& state = view.state;
    const fs::path pages = "overview-students";
    const auto file_of = [&](const std::string& student) {
        return sites.front().aliases.at(student).page + ".html";
    };
    const AddressOf to_student = [&](const std::string& student) {
        return (pages / file_of(student)).string();
    };
    const std::vector<ClassFindings> findings =
        mapped<ClassFindings>(state.assignments, [&](const AssignmentState& own) {
            return findings_of(own, view.folder);
        });

    make_private_folder(view.folder / pages);
    const DraftFolder draft(view.folder / pages);
    const PageAddition add_own_flags = [&](const AssignmentState& own, const Standing& row,
                                           ResultPage& page) {
        add_flags(findings[state.index_of(own)].flags, row.student(), page);
    };
    for_each_student(view, [&](const CourseRow& row) {
        draft.write(file_of(row.student()),
                    whole_page(row, state, Reader::staff, "", add_own_flags));
    });
    draft.replace_target();

    const auto write = [&](const std::string& file, const Page& page) {
        write_private_output(view.folder / file, standalone_page(page, Audience::staff));
    };
    const std::string first_file = "overview.html";
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const Assignment& assignment = state.assignments[i].assignment;
        const StaffLinks links{to_student, copies_folder_of(assignment) + '/'};
        write(
            view.course.has_several() ? overview_file_of(assignment.name) : first_file,
            overview_page(sites[i], findings[i], links, class_table(sites[i], findings[i], links)));
    }
    if (view.course.has_several()) {
        write(first_file, course_overview(view.course.title, state.totals, findings,
                                          overview_file_of, totals_html(state.totals, to_student)));
    }
    return (view.folder / first_file).lexically_normal();
}

} // namespace espgrade
