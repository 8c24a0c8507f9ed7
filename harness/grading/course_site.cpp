#include "harness/grading/course_site.hpp"

#include "harness/grading/copies.hpp"
#include "harness/grading/result_lookup.hpp"
#include "harness/grading/review.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The one that counts, and then each machine's own.
std::vector<Standings> rankings_of(Standings counting, const History& history,
                                   const Rubric& rubric) {
    const bool is_single = counting.machines.size() == 1;
    const Setup first = counting.machines.front().setup;
    std::vector<Standings> rankings;
    rankings.push_back(std::move(counting));
    for (const auto& [setup, speeds] : history.yardstick_speeds) {
        if (setup.settings == first.settings && !(is_single && setup == first)) {
            rankings.push_back(standings_in(setup, history, rubric));
        }
    }
    return rankings;
}

std::vector<Fact> method_of(const Course& course) {
    Words cases;
    std::ranges::transform(course.assignment.cases.timed, std::back_inserter(cases),
                           [](const Case& test_case) { return test_case.description; });
    return {
        {"Timed cases", join(cases, "; ")},
        {"Speed", course.assignment.task->work_means +
                      " A speed is the work of the timed cases over the "
                      "sum of their mean times, with outliers clipped."},
        {"Timing",
         "The clock is outside the solution's process, and covers its work on the device and on "
         "the host. Solutions take turns, each in a new process, until their speeds are steady or "
         "the time is up. Every call comes after a warm-up, with inputs that its process has not "
         "seen, and every output is checked. ± is half the spread between processes."},
        {"To repeat a figure",
         fmt::format("Run espgrade check {} in the starter kit's folder, on the same device.",
                     solution_name(course.assignment.track))}};
}

} // namespace

Site site_of(const Course& course, Store& store, const History& history, Standings standings,
             SiteOptions options) {
    Site site{course.title,
              unix_now(),
              std::move(options),
              history,
              course.assignment.rubric,
              rankings_of(std::move(standings), history, course.assignment.rubric)};
    site.aliases = assign_aliases(store, history.roster, site.rankings.front(), fresh_seed);
    site.earlier_ranks = store.last_published_ranks();
    site.references = store.reference_speeds();
    site.method = method_of(course);
    std::ranges::transform(
        course.assignment.task->lecture, std::back_inserter(site.lecture),
        [](const LectureStep& step) { return ReferenceSpeed{step.name, "", step.speed}; });
    for (const Standings& ranking : site.rankings) {
        const std::optional<Score> entry =
            ranking.rows.empty() ? std::nullopt : ranking.rows.front().entry;
        if (entry && entry->result && ranking.machines.size() == 1) {
            site.machines[ranking.devices()] = store.result(entry->result->id).machine;
        }
    }
    return site;
}

ClassFindings findings_of(const Site& site, const fs::path& folder, const Course& course,
                          Store& store) {
    const ResultLookup results{store, course.assignment, site.history, Reader::staff};
    ClassFindings findings{review_flags(store, site.history), last_copy_search(folder)};
    for (const Standing& row : site.rankings.front().rows) {
        findings.count(results.of(row));
    }
    return findings;
}

} // namespace espgrade
