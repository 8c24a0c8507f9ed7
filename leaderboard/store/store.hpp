#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/store/schema.hpp"

#include <filesystem>
#include <memory>
#include <mutex>

namespace espgrade {

enum class SeriesOrder : std::uint8_t { one_by_one, interleaved };

/// The results of one job bundle, all from one machine.
struct Harvest {
    std::string name; ///< No other has it.
    UnixTime made_at = 0;
    SeriesOrder order = SeriesOrder::one_by_one;
    std::vector<Timing> yardstick_timings{};
    std::map<SubmissionId, Result> results{};
};

struct ReferenceSpeed {
    std::string name;
    std::string device;
    double gevals_per_second = 0;
};

/// How a student appears in public.
struct Alias {
    std::string pseudonym;
    std::string page;
};

/// By the ranking's devices, and then by student.
using PublishedRanks = std::map<std::string, std::map<std::string, int>>;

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
    /// The notes of each result that a GPU accepted with a flag, or with something unchecked.
    std::map<ResultId, std::vector<Note>> notes_for_review();

    /// A student's identical sources are stored once.
    std::vector<SubmissionId> add_submissions(const std::vector<Submission>& submissions);
    SeriesId add_series(const Machine& machine, SeriesOrder order, UnixTime now);
    /// `series` matters only if the result has a timing.
    ResultId add_result(SubmissionId submission, const Result& result, SeriesId series,
                        UnixTime now);
    void add_yardstick_timing(SeriesId series, const Timing& timing);
    void add_timings(SeriesId series, const std::map<ResultId, Timing>& timings);
    /// False, with nothing changed, if it has been added before.
    bool add_harvest(const Harvest& harvest, UnixTime now);

    void add_people(const std::vector<Person>& people, UnixTime now);
    void add_exam_attempts(const std::vector<std::pair<std::string, double>>& attempts,
                           UnixTime now);
    DecisionId add_decision(const Decision& decision, UnixTime now);

    /// The latest of each reference on each device.
    std::vector<ReferenceSpeed> reference_speeds();
    void add_reference_speeds(const std::vector<ReferenceSpeed>& speeds);
    /// Oldest first.
    std::vector<std::pair<std::string, Alias>> aliases();
    void add_aliases(const std::map<std::string, Alias>& aliases);
    PublishedRanks last_published_ranks();
    void add_publication(const PublishedRanks& ranks, UnixTime now);

    /// For trying something out.
    void copy_to(const std::filesystem::path& path);

private:
    enum class Access : std::uint8_t { read, write };
    template <class Work> auto transact(Access access, Work work);

    std::filesystem::path path_;
    std::unique_ptr<SQLite::Database> database_;
    std::mutex mutex_;
};

} // namespace espgrade
