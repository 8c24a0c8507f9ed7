#include "leaderboard/store/submission_reader.hpp"

namespace espgrade {
namespace {

/// A query for so many keeps a writer waiting for a few milliseconds.
constexpr std::int64_t rows_per_query = 2000;

/// A blank submission with all for whom it counts, found from the names that it was stored under.
SubmissionHistory with_owners(SubmissionId id, const std::string& stored_name,
                              const std::string& known_as, const Roster& roster) {
    SubmissionHistory submission{.own_id = roster.owner_of(stored_name, known_as)};
    if (!known_as.empty() && submission.own_id != roster.id_before_merges(stored_name)) {
        submission.misfiled_under = roster.resolve(stored_name);
    }
    // A folder with a team's name may have come before the list of teams.
    if (roster.is_stranger(submission.own_id)) {
        const std::set<std::string> members =
            roster.members_for_folder(roster.after_merges(submission.own_id), id);
        submission.own_id = members.empty() ? submission.own_id : *members.begin();
    }
    submission.student = roster.after_merges(submission.own_id);
    submission.team = roster.team_at(submission.own_id, id);
    submission.teammates = roster.members_of(submission.team, id);
    submission.teammates.erase(submission.student);
    return submission;
}

} // namespace

SubmissionReader::SubmissionReader(Database& database, std::span<const Store> assignments,
                                   std::span<History> histories)
    : database_(database), last_submission_(last_row_of(database, "submissions")),
      last_result_(last_row_of(database, "results")),
      last_timing_(last_row_of(database, "timings")) {
    for (std::size_t i = 0; i < assignments.size(); ++i) {
        readings_[assignments[i].assignment_] = {&assignments[i], &histories[i]};
        needs_cases_ |= assignments[i].goes_by_case_;
    }
    for_each_row({database, "SELECT id, device, settings FROM setups"},
                 [&](std::int64_t id, const std::string& device, const std::string& settings) {
                     setups_[id] = {device, settings};
                 });
    for_each_row({database, "SELECT first_row, last_row, series FROM imports "
                            "WHERE kind = 'results' AND id IN withdrawn"},
                 [&](ResultId first, ResultId last, SeriesId series) {
                     withdrawn_results_.emplace_back(first, last);
                     withdrawn_series_.insert(series);
                 });
}

SubmissionReader::Reading* SubmissionReader::Slice::reading_of(SubmissionId id) const {
    return members.at(static_cast<std::size_t>(id - first)).first;
}

SubmissionHistory& SubmissionReader::Slice::at(SubmissionId id) const {
    const auto& [reading, index] = members.at(static_cast<std::size_t>(id - first));
    return reading->history->submissions[index];
}

template <class... Columns, class Use, class... Values>
void SubmissionReader::for_rows_of(const Slice& slice, Use use, const char* sql, Values... values) {
    const SubmissionId last = slice.first + std::ssize(slice.members) - 1;
    for_each_row(bound_statement(database_, sql, slice.first, last, values...),
                 [&](SubmissionId id, const Columns&... columns) {
                     if (slice.reading_of(id) != nullptr) {
                         use(slice.at(id), columns...);
                     }
                 });
}

void SubmissionReader::read_all() {
    read_yardsticks();
    for (const auto& [assignment, reading] : readings_) {
        reading.history->submissions.reserve(first_value<std::size_t>(bound_statement(
            database_, "SELECT count(*) FROM submissions WHERE assignment = ?", assignment)));
    }
    for (SubmissionId first = 1; first <= last_submission_; first += rows_per_query) {
        append(first, std::min(first + rows_per_query - 1, last_submission_));
    }
}

void SubmissionReader::read_for(const RunResults& run_results) {
    read_yardsticks();
    for (const auto& [id, result] : run_results.results) {
        read_one(id);
    }
}

void SubmissionReader::read_one(SubmissionId id) { append(id, id); }

SubmissionReader::TimesByTiming SubmissionReader::case_times_in(Statement query) {
    TimesByTiming times;
    for_each_row(std::move(query),
                 [&](std::int64_t timing, std::string name, double work, double seconds) {
                     times[timing].push_back({std::move(name), work, seconds});
                 });
    return times;
}

void SubmissionReader::read_yardsticks() {
    struct Timings {
        std::vector<double> speeds;
        std::map<std::string, std::vector<double>> seconds;
    };
    std::map<std::tuple<AssignmentId, std::int64_t, SeriesId>, Timings> by_series;
    TimesByTiming cases;
    const auto add = [&](std::int64_t timing, AssignmentId assignment, SeriesId series,
                         std::int64_t id, double speed, ClockKind clock) {
        if (withdrawn_series_.contains(series) || !readings_.contains(assignment)) {
            return;
        }
        History& history = *readings_.at(assignment).history;
        const Setup& setup = setups_.at(id);
        std::vector<double>& usual = history.yardstick_speeds[setup];
        if (std::exchange(history.latest_clocks[setup], clock) != clock) {
            usual.clear(); // The clock has changed.
        }
        usual.push_back(speed);
        Timings& together = by_series[{assignment, id, series}];
        together.speeds.push_back(speed);
        for (const CaseTime& time : cases[timing]) {
            together.seconds[time.name].push_back(time.seconds);
        }
    };
    for (std::int64_t first = 1; first <= last_timing_; first += rows_per_query) {
        const std::int64_t last = std::min(first + rows_per_query - 1, last_timing_);
        if (needs_cases_) {
            cases = case_times_in(bound_statement(database_, R"sql(
                SELECT id, name, work, seconds FROM timings CROSS JOIN case_timings ON timing = id
                WHERE result IS NULL AND id BETWEEN ? AND ?)sql",
                                                  first, last));
        }
        for_each_row(bound_statement(database_, R"sql(
            SELECT timings.id, assignment, series, setup, speed, clock
            FROM timings JOIN series ON series.id = series
            WHERE result IS NULL AND timings.id BETWEEN ? AND ? ORDER BY timings.id)sql",
                                     first, last),
                     add);
    }
    for (auto& [key, together] : by_series) {
        const auto [assignment, setup, series] = key;
        Yardstick& yardstick =
            readings_.at(assignment)
                .yardsticks[setup]
                .emplace_back(Yardstick{series, median(std::move(together.speeds))});
        for (auto& [name, seconds] : together.seconds) {
            yardstick.seconds[name] = median(std::move(seconds));
        }
    }
}

// A series without a yardstick of its own belongs to the run that wrote the one before it.
const SubmissionReader::Yardstick&
SubmissionReader::yardstick_beside(const Reading& reading, SeriesId series, std::int64_t setup) {
    static const Yardstick none;
    const auto known = reading.yardsticks.find(setup);
    if (known == reading.yardsticks.end()) {
        return none;
    }
    const auto later = std::ranges::upper_bound(known->second, series, {}, &Yardstick::series);
    return later != known->second.begin() ? *std::prev(later) : none;
}

void SubmissionReader::append(SubmissionId first, SubmissionId last) {
    Slice slice;
    const auto add = [&](SubmissionId id, AssignmentId assignment, const std::string& student,
                         std::string fingerprint, UnixTime received_at, std::string digest,
                         std::string problem, std::string code, const std::string& known_as) {
        Reading& reading = readings_.at(assignment);
        const Roster& roster = reading.history->roster;
        if (id > reading.owners_hold_until) {
            reading.owners.clear();
            reading.owners_hold_until = roster.teams().unchanged_until(id);
        }
        const auto [owners, is_new] = reading.owners.try_emplace(student + '\0' + known_as);
        if (is_new) {
            owners->second = with_owners(id, student, known_as, roster);
        }
        std::vector<SubmissionHistory>& submissions = reading.history->submissions;
        slice.first = slice.members.empty() ? id : slice.first;
        slice.members.resize(static_cast<std::size_t>(id - slice.first));
        slice.members.emplace_back(&reading, submissions.size());

        SubmissionHistory& submission = submissions.emplace_back(owners->second);
        submission.id = id;
        submission.fingerprint = std::move(fingerprint);
        submission.received_at = received_at;
        submission.digest = std::move(digest);
        submission.problem = std::move(problem);
        submission.code = std::move(code);
    };
    Json wanted = Json::array();
    for (const auto& [assignment, reading] : readings_) {
        wanted.push_back(assignment);
    }
    for_each_row(bound_statement(database_, R"sql(
        SELECT id, assignment, student, fingerprint, received_at, digest, problem, code, known_as
        FROM submissions
        WHERE id BETWEEN ? AND ? AND +assignment IN (SELECT value FROM json_each(?))
        ORDER BY id)sql",
                                 first, last, json_text(wanted)),
                 add);
    if (!slice.members.empty()) {
        read_times(slice);
        read_decisions_about(slice);
        read_results(slice);
        read_timings(slice);
        read_failed_retimings(slice);
        if (needs_cases_) {
            read_failed_cases(slice);
        }
    }
}

void SubmissionReader::read_times(const Slice& slice) {
    const auto add_given = [&](SubmissionHistory& submission, std::optional<UnixTime> at,
                               const std::string& round, bool is_correction) {
        if (is_correction) {
            submission.times.clear();
        }
        submission.times.push_back({at, round, !at && round.empty()});
    };
    // The times from downloads and from decisions, in the order in which they were given.
    for_rows_of<std::optional<UnixTime>, std::string, bool>(slice, add_given, R"sql(
        SELECT submission, submitted_at, on_time_for, is_correction, id, 0
        FROM hand_in_times WHERE submission BETWEEN ?1 AND ?2
        UNION ALL
        SELECT submission, json_extract(details, '$.at') AS at, NULL,
               json_extract(details, '$.corrects_time'), json_extract(details, '$.last_time'), id
        FROM decisions
        WHERE submission BETWEEN ?1 AND ?2 AND +kind = 'receive' AND at NOTNULL
              AND id NOT IN withdrawn
        ORDER BY 1, 5, 6)sql");

    // A correction is for what a course system said, and leaves the server's own times standing.
    const auto add_live = [&](SubmissionHistory& submission, std::optional<UnixTime> at) {
        submission.is_live = true;
        if (std::ranges::count(submission.times, at, &HandInTime::at) == 0) {
            submission.times.push_back({at});
        }
    };
    for_rows_of<std::optional<UnixTime>>(slice, add_live, R"sql(
        SELECT submission, min(submitted_at) FROM receipts
        WHERE submission BETWEEN ? AND ? GROUP BY submission)sql");
}

void SubmissionReader::read_decisions_about(const Slice& slice) {
    std::set<SubmissionHistory*> taken_back;
    const auto apply = [&](SubmissionHistory& submission, DecisionKind kind,
                           const std::string& check, bool brought_it, bool is_withdrawn) {
        if (is_withdrawn) {
            if (brought_it) {
                taken_back.insert(&submission);
            }
        } else if (kind == DecisionKind::receive) {
            taken_back.erase(&submission);
        } else if (kind == DecisionKind::waive) {
            submission.waivers.insert(check);
        } else if (kind == DecisionKind::void_submission) {
            submission.is_void = true;
        }
    };
    for_rows_of<DecisionKind, std::string, bool, bool>(slice, apply, R"sql(
        SELECT submission, kind, json_extract(details, '$.check'),
               json_extract(details, '$.is_new'), id IN withdrawn
        FROM decisions WHERE submission BETWEEN ? AND ? ORDER BY submission, id)sql");
    // Work that came by a withdrawn `receive` is void, unless it has come again since.
    for (SubmissionHistory* submission : taken_back) {
        submission->is_void |= submission->times.empty();
    }
}

void SubmissionReader::read_results(const Slice& slice) {
    const auto add = [&](SubmissionHistory& owner, ResultId id, Verdict verdict, Target target,
                         std::int64_t setup, const std::string& waivers, UnixTime judged_at,
                         bool is_regrade, bool is_unranked) {
        if (std::ranges::none_of(withdrawn_results_, [&](const auto& range) {
                return range.first <= id && id <= range.second;
            })) {
            owner.results.push_back(
                {id, verdict, target, setups_.at(setup), std::nullopt,
                 waivers == "[]" ? Waivers() : Json::parse(waivers).get<Waivers>(), judged_at,
                 is_regrade, "", is_unranked,
                 !is_real_device(target) && slice.reading_of(owner.id)->store->trusts_emulator_});
        }
    };
    for_rows_of<ResultId, Verdict, Target, std::int64_t, std::string, UnixTime, bool, bool>(
        slice, add, R"sql(
        SELECT submission, id, verdict, target, setup, waivers, judged_at, is_regrade, is_unranked
        FROM results WHERE submission BETWEEN ? AND ? AND +id <= ? ORDER BY submission, id)sql",
        last_result_);
}

void SubmissionReader::read_timings(const Slice& slice) {
    TimesByTiming cases;
    if (needs_cases_) {
        cases = case_times_in(bound_statement(database_, R"sql(
            SELECT timing, name, work, seconds
            FROM results CROSS JOIN timings ON result = results.id
                 CROSS JOIN case_timings ON timing = timings.id
            WHERE submission BETWEEN ? AND ?)sql",
                                              slice.first,
                                              slice.first + std::ssize(slice.members) - 1));
    }
    const auto add = [&](SubmissionHistory& owner, ResultId id, std::int64_t timing,
                         SeriesId series, std::int64_t setup, bool interleaved, UnixTime started_at,
                         double speed, double uncertainty, ClockKind clock) {
        const auto result = std::ranges::find(owner.results, id, &ResultSummary::id);
        if (result == owner.results.end() || withdrawn_series_.contains(series) ||
            (result->measurement && result->measurement->series > series)) {
            return;
        }
        const Yardstick& yardstick = yardstick_beside(*slice.reading_of(owner.id), series, setup);
        Measurement measurement{{speed, uncertainty}, series,   interleaved, started_at,
                                yardstick.speed,      owner.id, id,          clock};
        if (auto own = cases.extract(timing)) {
            for (CaseTime& time : own.mapped()) {
                time.yardstick_seconds =
                    yardstick.seconds.contains(time.name) ? yardstick.seconds.at(time.name) : 0;
            }
            measurement.cases =
                std::make_shared<const std::vector<CaseTime>>(std::move(own.mapped()));
        }
        result->measurement = std::move(measurement);
    };
    for_rows_of<ResultId, std::int64_t, SeriesId, std::int64_t, bool, UnixTime, double, double,
                ClockKind>(slice, add, R"sql(
        SELECT submission, result, timings.id, series, series.setup, interleaved, started_at,
               speed, uncertainty, clock
        FROM results CROSS JOIN timings ON result = results.id
             CROSS JOIN series ON series.id = series
        WHERE submission BETWEEN ? AND ? AND +timings.id <= ?)sql",
                           last_timing_);
}

void SubmissionReader::read_failed_cases(const Slice& slice) {
    std::shared_ptr<std::vector<CaseResult>> cases;
    const auto add = [&](SubmissionHistory& owner, ResultId id, std::string name, Verdict verdict) {
        const auto result = std::ranges::find(owner.results, id, &ResultSummary::id);
        if (result != owner.results.end()) {
            // The rows of one result come one after the other.
            if (!result->cases) {
                result->cases = cases = std::make_shared<std::vector<CaseResult>>();
            }
            cases->push_back({std::move(name), verdict});
        }
    };
    for_rows_of<ResultId, std::string, Verdict>(slice, add, R"sql(
        SELECT submission, id, name, cases.verdict
        FROM results CROSS JOIN case_results AS cases ON result = id
        WHERE submission BETWEEN ? AND ? AND results.verdict != 'accepted' AND cases.verdict NOTNULL
        ORDER BY submission, id)sql");
}

void SubmissionReader::read_failed_retimings(const Slice& slice) {
    const auto add = [&](SubmissionHistory& owner, ResultId id, SeriesId series, bool interleaved,
                         UnixTime started_at, const std::string& failure) {
        for (ResultSummary& result : owner.results) {
            std::optional<Measurement>& kept = result.measurement;
            if (result.id != id || withdrawn_series_.contains(series) ||
                (kept && kept->series > series)) {
                continue;
            }
            result.failed_retiming = failure;
            // The result keeps its speed. It counts as timed with the others, or else it would be
            // tried forever.
            if (kept) {
                kept->series = series;
                kept->interleaved = interleaved;
                kept->measured_at = started_at;
                kept->outlasted_a_failure = true;
            }
        }
    };
    for_rows_of<ResultId, SeriesId, bool, UnixTime, std::string>(slice, add, R"sql(
        SELECT submission, result, series, interleaved, started_at,
               failed.verdict || ': ' || failed.message
        FROM failed_retimings AS failed CROSS JOIN results ON results.id = result
             CROSS JOIN series ON series.id = series
        WHERE submission BETWEEN ? AND ? ORDER BY series)sql");
}

} // namespace espgrade
