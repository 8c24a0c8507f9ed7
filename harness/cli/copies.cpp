#include "harness/grading/copies.hpp"
#include "harness/cli/staff_files.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_site.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// One for each entrant, with all of its submissions that some part's points go by.
std::vector<WorkToCompare> counted_work(const AssignmentState& own) {
    std::set<SubmissionId> counted_ids;
    for (const Standing& row : own.standings.rows) {
        for (const PartStanding& part : row.parts) {
            if (const std::optional<Score>& taken = part.taken) {
                counted_ids.insert(taken->submission);
            }
        }
    }
    std::map<std::string, WorkToCompare> by_entrant;
    for (const SubmissionId id : counted_ids) {
        const SubmissionHistory& submission = *own.history.submission(id);
        if (Sources sources = own.store.sources(id);
            holds_solution(sources, *own.assignment.task, own.assignment.track)) {
            WorkToCompare& work = by_entrant[submission.entrant()];
            work.label = submission.team.empty()
                             ? title_of(own.history.roster.person(submission.student))
                             : "team " + submission.team;
            work.submission = id;
            work.hand_ins.push_back(std::move(sources));
        }
    }
    std::vector<WorkToCompare> works;
    works.reserve(by_entrant.size());
    for (auto& [entrant, work] : by_entrant) {
        works.push_back(std::move(work));
    }
    return works;
}

std::vector<WorkToCompare> earlier_work(const fs::path& path, const CourseView& view) {
    const Assignment& assignment = view.one().assignment;
    std::vector<WorkToCompare> works;
    if (fs::exists(path / database_file_name)) {
        if (fs::equivalent(path, view.folder)) {
            throw InputError(fmt::format("--earlier {} is this course itself", path.string()));
        }
        const CourseView earlier({path});
        works =
            counted_work(earlier.state.chosen(earlier.course.has_several() ? assignment.name : ""));
    } else {
        for (HandIn& hand_in : collect_hand_ins({path}, {.track = assignment.track,
                                                         .task = assignment.task,
                                                         .encoding = view.course.encoding})
                                   .hand_ins) {
            if (!hand_in.sources.empty()) {
                works.push_back({hand_in.student, 0, {std::move(hand_in.sources)}});
            }
        }
    }
    for (WorkToCompare& work : works) {
        work.label += ", of " + decode_name(fs::canonical(path).filename().string());
        work.submission = 0;
    }
    return works;
}

} // namespace

Exit run_copies(const ViewOptions& shown, const CopiesOptions& options) {
    compare50_program();
    const CourseView view(shown);
    const AssignmentState& own = view.one();
    std::vector<WorkToCompare> works = counted_work(own);
    const std::size_t current = works.size();
    for (const fs::path& path : options.earlier) {
        std::ranges::move(earlier_work(path, view), std::back_inserter(works));
    }
    if (current == 0 || works.size() < 2) {
        throw InputError("there are not yet two solutions to compare");
    }
    tell(fmt::format("Comparing {} of this course, and {} of earlier years.",
                     counted(current, "solution"), works.size() - current));
    const CopySearch search =
        search_for_copies(works, own.assignment, view.folder / copies_folder_of(own.assignment),
                          options.pairs, own.history.last_submission());
    std::vector<Cells> lines{{"one", "in common", "the other", "in common"}};
    for (const auto& [sides, page] : search.pairs) {
        lines.push_back({printable(sides[0].label), fmt::format("{}%", sides[0].percent),
                         printable(sides[1].label), fmt::format("{}%", sides[1].percent)});
    }
    print_result(search.pairs.empty()
                     ? "No two solutions have a tenth of their own code in common.\n"
                     : text_table(lines, "lrlr"));
    const fs::path overview = write_overview(sites_of(view.state, view.course.site), view);
    tell(fmt::format("No points have changed. This private page shows each pair side by side: {}",
                     overview.string()));
    return Exit::done;
}

} // namespace espgrade
