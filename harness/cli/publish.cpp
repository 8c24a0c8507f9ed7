#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "leaderboard/views/history_view.hpp"
#include "leaderboard/views/result_view.hpp"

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
    // A misspelt id must not publish someone who asked not to be.
    for (std::string& student : site.left_out) {
        student = view.row_of(student).student();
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

    const ResultLookup results = view.results_for(Reader::student);
    SubmissionsByStudent submissions = submissions_by_student(view.history);
    for (const Standing& row : view.standings.rows) {
        const Alias& alias = site.aliases.at(row.student());
        PageContext context = student_context(row, view.standings, view.course.rubric, view.history,
                                              submissions[row.student()]);
        context.later_failure = results.later_failure_of(row);
        context.remark = public_name_remark(row, site);
        draft.write(private_path(alias), result_page(results.of(row), context));
    }
    draft.replace_target();
    view.store.add_publication(published_ranks(site), site.published_at);
    write_private_output(view.folder / "addresses.csv", addresses_csv(site));
    write_private_output(
        view.folder / "overview.html",
        standalone_page(overview_of(site, view.course, view.store), Audience::one_reader));
    print_result(fmt::format("The ranking: {}\nFor you alone: {} and {}\n",
                             (options.folder / "index.html").string(),
                             (view.folder / "addresses.csv").lexically_normal().string(),
                             (view.folder / "overview.html").lexically_normal().string()));
    return Exit::done;
}

} // namespace espgrade
