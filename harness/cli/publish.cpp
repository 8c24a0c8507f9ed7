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
        student =
            student_to_leave_out(student, view.state.any().history, view.state.any().standings);
    }
    return site;
}

void write_public_files(const CourseView& view, std::span<const Site> sites,
                        const DraftFolder& draft) {
    const auto write = [&](const fs::path& folder, PublishedRanking ranking) {
        for (const auto& [name, content] : public_files(std::move(ranking))) {
            draft.write(folder / name, content);
        }
    };
    const auto folder_of = [](const std::string& name) { return fs::path("assignments") / name; };
    if (!view.is_whole_course() && view.one().is_visible_to(Reader::student)) {
        return write("", published_ranking(sites[view.state.index_of(view.one())]));
    }
    write("", course_rankings(view.state, sites, [&](const std::string& name) {
              return (folder_of(name) / "index.html").string();
          }));
    for (const AssignmentState& own : view.covered()) {
        if (has_public_ranking(own)) {
            write(folder_of(own.assignment.name),
                  published_ranking(sites[view.state.index_of(own)]));
        }
    }
}

void write_private_pages(const CourseView& view, std::span<const Site> sites,
                         const DraftFolder& draft) {
    const PageAddition add_public_name = [&](const AssignmentState& own, const Standing& row,
                                             ResultPage& page) {
        if (has_public_ranking(own)) {
            page.remark =
                public_name_remark(row, sites[view.state.index_of(own)]) + ' ' + page.remark;
        }
    };
    draft.write(fs::path(private_path({})).replace_filename("index.html"), private_index());
    for_each_student(view, [&](const CourseRow& row) {
        draft.write(private_path(sites.front().aliases.at(row.student())),
                    whole_page(row, view.state, Reader::student, std::string(private_page_remark),
                               add_public_name));
    });
}

} // namespace

Exit run_publish(const ViewOptions& shown, const PublishOptions& options) {
    const CourseView view(shown, CourseUse::writing);
    if (!view.named.empty() && !view.one().is_visible_to(Reader::student)) {
        throw InputError(
            fmt::format("{} has yet to open, so nothing of it is published", view.named));
    }
    view.warn();
    const SiteOptions chosen = chosen_options(view, options);
    claim_site_folder(options.folder, view.folder);
    const DraftFolder draft(options.folder);
    const std::vector<Site> sites = sites_of(view.state, chosen);
    write_public_files(view, sites, draft);
    hide_listing((options.folder / private_path({})).parent_path());
    write_private_pages(view, sites, draft);
    draft.replace_target();
    for (const AssignmentState& own : view.covered()) {
        const Site& site = sites[view.state.index_of(own)];
        if (own.is_visible_to(Reader::student)) {
            own.store.add_publication(published_ranks(site), site.published_at);
        }
    }

    write_private_output(view.folder / "addresses.csv", addresses_csv(sites.front()));
    const fs::path overview = write_overview(sites, view);
    print_result(fmt::format("The ranking: {}\nPrivate, not to be published: {} and {}\n",
                             (options.folder / "index.html").string(),
                             (view.folder / "addresses.csv").lexically_normal().string(),
                             overview.string()));
    return Exit::done;
}

} // namespace espgrade
