#include "harness/grading/course_site.hpp"

#include "harness/grading/copies.hpp"
#include "harness/grading/result_lookup.hpp"
#include "harness/grading/review.hpp"
#include "harness/grading/student_page.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Each machine's own, unless that is the one that counts.
std::vector<Standings> other_rankings_of(const AssignmentState& state) {
    const bool is_single = state.standings.machines.size() == 1;
    const Setup& first = state.standings.machines.front().setup;
    std::vector<Standings> rankings;
    for (const auto& [setup, speeds] : state.history.yardstick_speeds) {
        if (setup.settings == first.settings && !(is_single && setup == first)) {
            rankings.push_back(standings_in(setup, state.history, state.assignment.rubric));
        }
    }
    return rankings;
}

std::vector<Fact> method_of(const Assignment& assignment) {
    Words cases;
    std::ranges::transform(assignment.cases.timed, std::back_inserter(cases),
                           [](const Case& test_case) { return test_case.description; });
    return {
        {"Timed cases", join(cases, "; ")},
        {"Speed", assignment.task->work_means + " A speed is the work of the timed cases over the "
                                                "sum of their mean times, with outliers clipped."},
        {"Timing", "The clock is outside the solution's process, and covers its work on the device "
                   "and on the host. Solutions take turns, each in a new process, until their "
                   "speeds are steady or the time is up. Every call comes after a warm-up, with "
                   "inputs that its process has not seen, and every output is checked. The figure "
                   "after ± is half the spread between a solution's processes."},
        {"To repeat a figure",
         fmt::format("Run espgrade check {} in the starter kit's folder, on the same device.",
                     assignment.form().names().front())}};
}

Site site_of(const AssignmentState& state, const SiteOptions& options) {
    const Assignment& assignment = state.assignment;
    Site site{state.course.title_for(assignment),
              unix_now(),
              options,
              state.history,
              assignment.rubric,
              state.standings,
              other_rankings_of(state)};
    site.earlier_ranks = state.store.last_published_ranks();
    site.references = state.store.reference_speeds();
    site.method = method_of(assignment);
    site.lecture = mapped<ReferenceSpeed>(assignment.task->lecture, [](const LectureStep& step) {
        return ReferenceSpeed{step.name, "", step.speed};
    });
    for (const Standings* ranking : site.rankings()) {
        const std::optional<Score> entry =
            ranking->rows.empty() ? std::nullopt : ranking->rows.front().entry;
        if (entry && entry->result && ranking->machines.size() == 1) {
            site.machines[ranking->devices()] = state.store.result(entry->result->id).machine;
        }
    }
    return site;
}

} // namespace

std::vector<Site> sites_of(const CourseState& state, const SiteOptions& options) {
    const std::map<std::string, Alias> aliases = assign_aliases(
        state.store, state.any().history.roster,
        mapped<const Standings*>(state.totals.assignments, &CountedAssignment::standings),
        fresh_seed);
    std::vector<Site> sites;
    sites.reserve(state.assignments.size());
    for (const AssignmentState& own : state.assignments) {
        sites.emplace_back(site_of(own, options)).aliases = aliases;
    }
    return sites;
}

bool has_public_ranking(const AssignmentState& state) {
    return state.is_visible_to(Reader::student) && state.assignment.is_timed();
}

PublishedRanking course_rankings(const CourseState& state, std::span<const Site> sites,
                                 const std::function<std::string(const std::string&)>& address_of) {
    std::vector<LinkedRanking> rankings;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        if (const Assignment& assignment = state.assignments[i].assignment;
            has_public_ranking(state.assignments[i])) {
            rankings.push_back(
                {assignment.name, assignment.title, address_of(assignment.name), &sites[i]});
        }
    }
    return published_rankings(state.course.title,
                              state.course.calendar.text(sites.front().published_at), rankings);
}

ClassFindings findings_of(const AssignmentState& state, const fs::path& folder) {
    const ResultLookup results = state.results_for(Reader::staff);
    ClassFindings findings{review_flags(state.store, state.history),
                           last_copy_search(folder / copies_folder_of(state.assignment))};
    for (const Standing& row : state.standings.rows) {
        findings.count(results.of(row));
        // Someone who has handed in nothing lacks the code first of all.
        if (const Words missing = row.scores.empty()
                                      ? Words()
                                      : files_missing_from(state.submissions_of(row.student()),
                                                           state.assignment, state.store);
            !missing.empty()) {
            findings.flags[row.student()].push_back(
                {NoteKind::flag, "missing_file", "No hand-in has " + join(missing, " or ") + '.'});
        }
    }
    return findings;
}

} // namespace espgrade
