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
    /// Call within a transaction. Each of the `histories` gets the facts of its assignment. With an
    /// empty roster there, students keep the names that they were stored under.
    SubmissionReader(Database& database, std::span<const Store> assignments,
                     std::span<History> histories);

    /// Fills in the submissions and the yardstick's speeds.
    void read_all();
    /// See Store::history_for.
    void read_for(const RunResults& run_results);
    /// See Store::submission.
    void read_one(SubmissionId id);

private:
    /// The yardstick in one series: the medians of its timings there.
    struct Yardstick {
        SeriesId series = 0;
        double speed = 0;
        std::map<std::string, double> seconds{}; ///< By case, if points go by single cases.
    };

    /// One of the assignments that are read.
    struct Reading {
        const Store* store = nullptr;
        History* history = nullptr;
        /// By the stored names. Looking them up is slow, and they stay the same until a team
        /// changes.
        std::unordered_map<std::string, SubmissionHistory> owners{};
        SubmissionId owners_hold_until = 0;
        std::map<std::int64_t, std::vector<Yardstick>> yardsticks{}; ///< By setup, and in order.
    };

    /// Submissions with ids close together, which are read together.
    struct Slice {
        SubmissionId first = 0;
        /// By id, from `first`. Those of other assignments have no reading.
        std::vector<std::pair<Reading*, std::size_t>> members{};

        /// Null for one of another assignment.
        [[nodiscard]] Reading* reading_of(SubmissionId id) const;
        /// Only for one that has a reading.
        [[nodiscard]] SubmissionHistory& at(SubmissionId id) const;
    };

    void read_yardsticks();
    /// By timing, for those that the query gives with their cases.
    using TimesByTiming = std::unordered_map<std::int64_t, std::vector<CaseTime>>;
    static TimesByTiming case_times_in(Statement query);
    void append(SubmissionId first, SubmissionId last);

    /// The query's first two parameters are the slice's first and last id, and its first column is
    /// a submission. `use` gets that submission, and the other columns.
    template <class... Columns, class Use, class... Values>
    void for_rows_of(const Slice& slice, Use use, const char* sql, Values... values);
    void read_times(const Slice& slice);
    void read_decisions_about(const Slice& slice);
    void read_results(const Slice& slice);
    void read_timings(const Slice& slice);
    void read_failed_cases(const Slice& slice);
    void read_failed_retimings(const Slice& slice);
    static const Yardstick& yardstick_beside(const Reading& reading, SeriesId series,
                                             std::int64_t setup);

    Database& database_;
    SubmissionId last_submission_;
    ResultId last_result_;
    std::int64_t last_timing_;
    std::map<std::int64_t, Setup> setups_;
    std::vector<std::pair<ResultId, ResultId>> withdrawn_results_; ///< Each the first and the last.
    std::set<SeriesId> withdrawn_series_;
    std::map<AssignmentId, Reading> readings_;
    bool needs_cases_ = false; ///< The points of some assignment go by single cases.
};

} // namespace espgrade
