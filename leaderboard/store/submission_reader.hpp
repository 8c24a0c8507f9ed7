#pragma once

#include "leaderboard/store/sql.hpp"

namespace espgrade {

/// Reads submissions with their times, their results and the decisions about them.
///
/// While a query runs, nobody can commit, so a large course is read in many short queries. Facts
/// are only ever appended, so the reader still sees one moment: it passes over the results and
/// timings that are stored after its construction. What came with a withdrawn import is left out.
class SubmissionReader {
public:
    /// Call within a transaction.
    explicit SubmissionReader(Database& database);

    /// Fills in the history's submissions and the yardstick's speeds. It needs the roster.
    void read_all(History& history);
    /// See Store::history_for.
    void read_for(const RunResults& run_results, History& history);
    /// See Store::submission.
    SubmissionHistory read_one(SubmissionId id);

private:
    /// Consecutive submissions, which are read together.
    using Slice = std::span<SubmissionHistory>;

    void read_yardsticks(History& history);
    /// With an empty roster, students keep the names that they were stored under.
    void append(SubmissionId first, SubmissionId last, const Roster& roster,
                std::vector<SubmissionHistory>& submissions);
    /// The query's first two parameters are the slice's first and last id.
    template <class Use, class... Values>
    void for_rows_of(Slice slice, Use use, const char* sql, Values... values);
    void read_times(Slice slice);
    void read_decisions_about(Slice slice);
    void read_results(Slice slice);
    void read_failed_retimings(Slice slice);
    [[nodiscard]] double yardstick_beside(SeriesId series, std::int64_t setup) const;

    Database& database_;
    SubmissionId last_submission_;
    ResultId last_result_;
    std::int64_t last_timing_;
    std::map<std::int64_t, Setup> setups_;
    std::vector<std::pair<ResultId, ResultId>> withdrawn_results_; ///< Each the first and the last.
    std::set<SeriesId> withdrawn_series_;
    /// By the stored names. Looking them up is slow, and they stay the same until a team changes.
    std::unordered_map<std::string, SubmissionHistory> owners_;
    SubmissionId owners_hold_until_ = 0;
    /// By setup: the series that have timed the yardstick, in order, each with the median speed.
    std::map<std::int64_t, std::vector<std::pair<SeriesId, double>>> yardsticks_;
};

} // namespace espgrade
