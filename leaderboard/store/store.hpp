#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/store/schema.hpp"

#include <filesystem>
#include <memory>
#include <mutex>

namespace espgrade {

enum class SeriesOrder : std::uint8_t { one_by_one, interleaved };

/// A course's database. Facts are only ever appended, each call in one transaction. Any thread may
/// call; failures are StoreErrors.
class Store {
public:
    /// Creates the file if need be, readable by its owner alone: it holds the secret seed.
    explicit Store(const std::filesystem::path& path);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store();

    std::string secret();
    History history();
    Sources sources(SubmissionId submission);
    /// With its latest timing.
    Result result(ResultId id);

    /// A student's identical sources are stored once.
    std::vector<SubmissionId> add_submissions(const std::vector<Submission>& submissions);
    SeriesId add_series(const Machine& machine, SeriesOrder order, UnixTime now);
    /// `series` matters only if the result has a timing.
    ResultId add_result(SubmissionId submission, const Result& result, SeriesId series,
                        UnixTime now);
    void add_yardstick_timing(SeriesId series, const Timing& timing);
    void add_timings(SeriesId series, const std::map<ResultId, Timing>& timings);

private:
    enum class Access : std::uint8_t { read, write };
    template <class Work> auto transact(Access access, Work work);

    std::filesystem::path path_;
    std::unique_ptr<SQLite::Database> database_;
    std::mutex mutex_;
};

} // namespace espgrade
