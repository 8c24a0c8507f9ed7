#include "harness/cli/staff_files.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* site_marker = ".espgrade-site";

void claim_site_folder(const fs::path& folder, const fs::path& course) {
    const fs::path within =
        fs::weakly_canonical(course).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
    if (!within.empty() && *within.begin() != "..") {
        throw InputError(
            fmt::format("{} holds the course, which must not be published", folder.string()));
    }
    if (!fs::exists(folder / site_marker)) {
        make_empty_folder(folder);
        write_file(folder / site_marker,
                   "espgrade publish replaces all but the hidden files in this folder.\n");
    }
}

SiteOptions chosen_options(const CourseView& view, const PublishOptions& options) {
    SiteOptions site = view.course.site;
    site.naming = options.naming.value_or(site.naming);
    site.top = options.top.value_or(site.top);
    site.left_out.insert(site.left_out.end(), options.left_out.begin(), options.left_out.end());
    for (std::string& student : site.left_out) {
        student = student_to_leave_out(student, view.history, view.standings);
    }
    return site;
}

} // namespace

Exit run_publish(const ViewOptions& shown, const PublishOptions& options) {
    CourseView view(shown, CourseUse::writing);
    view.warn();
    SiteOptions chosen = chosen_options(view, options);
    claim_site_folder(options.folder, view.folder);
    const DraftFolder draft(options.folder);
    const Site site =
        site_of(view.course, view.store, view.history, view.standings, std::move(chosen));
    for (const auto& [name, content] : public_files(site)) {
        draft.write(name, content);
    }

    hide_listing((options.folder / private_path({})).parent_path());
    const ResultLookup results = view.results_for(Reader::student);
    SubmissionsByStudent submissions = view.history.by_student();
    for (const Standing& row : view.standings.rows) {
        const Alias& alias = site.aliases.at(row.student());
        ResultPage page = page_of(row, view.standings, submissions[row.student()], results);
        page.remark = public_name_remark(row, site) + ' ' + page.remark;
        draft.write(private_path(alias), result_page(page));
    }
    draft.replace_target();
    view.store.add_publication(published_ranks(site), site.published_at);
    write_private_output(view.folder / "addresses.csv", addresses_csv(site));
    const fs::path overview = write_overview(site, view);
    print_result(fmt::format(
        "The ranking: {}\nFor you alone: {} and {}\n", (options.folder / "index.html").string(),
        (view.folder / "addresses.csv").lexically_normal().string(), overview.string()));
    return Exit::done;
}

} // namespace espgrade
