#include "harness/cli/staff_files.hpp"

#include "harness/grading/copies.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/folders.hpp"

namespace espgrade {

fs::path write_overview(const Site& site, CourseView& view) {
    const fs::path pages = "overview-students";
    const auto file_of = [&](const std::string& student) {
        return site.aliases.at(student).page + ".html";
    };
    ClassFindings findings = findings_of(site, view.folder, view.course, view.store);
    make_private_folder(view.folder / pages);
    const DraftFolder draft(view.folder / pages);
    SubmissionsByStudent submissions = view.history.by_student();
    for (const Standing& row : view.standings.rows) {
        ResultPage page = page_of(row, view.standings, submissions[row.student()],
                                  view.results_for(Reader::staff));
        add_flags(findings.flags[row.student()], page);
        draft.write(file_of(row.student()), result_page(page));
    }
    draft.replace_target();
    const StaffLinks links{
        [&](const std::string& student) { return (pages / file_of(student)).string(); },
        std::string(copies_folder_name) + '/'};
    const fs::path overview = view.folder / "overview.html";
    write_private_output(
        overview,
        standalone_page(overview_page(site, findings, links, class_table(site, findings, links)),
                        Audience::staff));
    return overview.lexically_normal();
}

} // namespace espgrade
