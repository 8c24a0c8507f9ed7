#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/review.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/site/site.hpp"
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

/// The one that counts, and then each machine's own.
std::vector<Standings> rankings_of(const CourseView& view) {
    std::vector<Standings> rankings{view.standings};
    const bool is_single = view.standings.machines.size() == 1;
    for (const auto& [setup, speeds] : view.history.yardstick_speeds) {
        if (setup.settings == view.standings.machines.front().setup.settings &&
            !(is_single && setup == view.standings.machines.front().setup)) {
            rankings.push_back(standings_in(setup, view.history, view.course.rubric));
        }
    }
    return rankings;
}

std::vector<Fact> method_of(const Course& course) {
    Words cases;
    std::ranges::transform(course.cases.timed, std::back_inserter(cases),
                           [](const Case& recipe) { return recipe.description; });
    return {{"Timed cases", join(cases, "; ")},
            {"Speed", course.task->work_means + " A speed is the work of the timed cases over the "
                                                "sum of their mean times, with outliers clipped."},
            {"Timing",
             fmt::format("The clock is outside the solution's process, and covers all of its "
                         "work. Up to {} of up to {} a case, "
                         "each after a warm-up and with inputs that it has not seen.{} Every "
                         "output is checked. ± is half the spread between processes, in which one "
                         "with fewer calls counts less.",
                         course.timing.processes == 1
                             ? "1 process"
                             : fmt::format("{} processes", course.timing.processes),
                         counted(static_cast<std::size_t>(course.timing.calls), "call"),
                         course.timing.extra > Seconds(0) ? " Unsteady solutions get more." : "")},
            {"To repeat a figure",
             fmt::format("Run espgrade check {} in the starter kit's folder, on the same device.",
                         solution_name(course.track))}};
}

} // namespace

Exit run_publish(const ViewOptions& shown, const PublishOptions& options) {
    CourseView view(shown, CourseUse::writing);
    view.warn();
    Site site{view.course.title, unix_now(),         chosen_options(view, options),
              view.history,      view.course.rubric, rankings_of(view)};
    claim_site_folder(options.folder, view.folder);
    const DraftFolder draft(options.folder);
    site.aliases = assign_aliases(view.store, view.history.roster, view.standings, fresh_seed);
    site.earlier_ranks = view.store.last_published_ranks();
    site.references = view.store.reference_speeds();
    site.method = method_of(view.course);
    std::ranges::transform(
        view.course.task->lecture, std::back_inserter(site.lecture),
        [](const LectureStep& step) { return ReferenceSpeed{step.name, "", step.speed}; });
    for (const Standings& ranking : site.rankings) {
        const std::optional<Score> entry =
            ranking.rows.empty() ? std::nullopt : ranking.rows.front().taken[Part::bonus];
        if (entry && entry->result && ranking.machines.size() == 1) {
            site.machines[ranking.devices()] = view.store.result(entry->result->id).machine;
        }
    }
    for (const auto& [name, content] : public_files(site)) {
        draft.write(name, content);
    }

    Overview overview(site);
    SubmissionsByStudent submissions = submissions_by_student(view.history);
    for (const Standing& row : view.standings.rows) {
        const Result result = view.result_of(row);
        const Alias& alias = site.aliases.at(row.student());
        PageContext context = student_context(row, view.standings, view.course.rubric, view.history,
                                              submissions[row.student()]);
        context.later_failure = view.later_failure_of(row);
        context.remark = public_name_remark(row, site);
        draft.write(private_path(alias), result_page(result, context));
        overview.count(result);
    }
    draft.replace_target();
    view.store.add_publication(published_ranks(site), site.published_at);
    write_private_output(view.folder / "addresses.csv", addresses_csv(site));
    write_private_output(view.folder / "overview.html",
                         overview.page(review_flags(view.store, view.history)));
    print_result(fmt::format("The ranking: {}\nFor you alone: {} and {}\n",
                             (options.folder / "index.html").string(),
                             (view.folder / "addresses.csv").lexically_normal().string(),
                             (view.folder / "overview.html").lexically_normal().string()));
    return Exit::done;
}

} // namespace espgrade
