// The points that staff give for manual parts, and the reports that they read for that.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

/// See Submission::reports.
struct StoredReport {
    std::int64_t id = 0;
    SubmissionId submission = 0;
    std::string name;
    UnixTime received_at = 0;
};

class MarkStore {
public:
    explicit MarkStore(Store& store) : store_(store) {}

    /// Stores the marks as one import, and returns its number. `source` says where they came from.
    DecisionId add(const std::vector<Mark>& marks, const std::string& source, UnixTime now);
    /// The same, unless `objects` returns true for the marks that are stored at that moment. Nobody
    /// else can write in between, so two people cannot overwrite each other unawares.
    std::optional<DecisionId>
    add_unless(const std::function<bool(const std::vector<Mark>&)>& objects,
               const std::vector<Mark>& marks, const std::string& source, UnixTime now,
               const Roster& roster);
    /// History::marks as of now, without the cost of a whole history.
    std::vector<Mark> all(const Roster& roster);

    /// Those that came with these submissions, newest first.
    std::vector<StoredReport> reports_of(const std::vector<SubmissionId>& submissions);
    /// Its name and its bytes. Empty if there is no such report.
    std::optional<SourceFile> report(std::int64_t id);

private:
    Store& store_;
};

} // namespace espgrade
