#include "leaderboard/store/submission_reader.hpp"

namespace espgrade {
namespace {

/// A query for so many keeps a writer waiting for a few milliseconds.
constexpr std::int64_t rows_per_query = 2000;

/// Submissions are never deleted, so their ids have no gaps unless the file was edited by hand.
SubmissionHistory& member_of(std::span<SubmissionHistory> slice, SubmissionId id) {
    const auto index = static_cast<std::size_t>(id - slice.front().id);
    const auto found = index < slice.size() && slice[index].id == id
                           ? slice.begin() + static_cast<std::ptrdiff_t>(index)
                           : std::ranges::find(slice, id, &SubmissionHistory::id);
    return found != slice.end() ? *found : throw std::out_of_range("a lost submission");
}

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

SubmissionReader::SubmissionReader(Database& database)
    : database_(database), last_submission_(last_row_of(database, "submissions")),
      last_result_(last_row_of(database, "results")),
      last_timing_(last_row_of(database, "timings")) {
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

template <class Use, class... Values>
void SubmissionReader::for_rows_of(Slice slice, Use use, const char* sql, Values... values) {
    for_each_row(bound_statement(database_, sql, slice.front().id, slice.back().id, values...),
                 use);
}

void SubmissionReader::read_all(History& history) {
    read_yardsticks(history);
    history.submissions.reserve(static_cast<std::size_t>(last_submission_));
    for (SubmissionId first = 1; first <= last_submission_; first += rows_per_query) {
        append(first, std::min(first + rows_per_query - 1, last_submission_), history.roster,
               history.submissions);
    }
}

void SubmissionReader::read_for(const RunResults& run_results, History& history) {
    read_yardsticks(history);
    for (const auto& [id, result] : run_results.results) {
        append(id, id, {}, history.submissions);
    }
}

SubmissionHistory SubmissionReader::read_one(SubmissionId id) {
    std::vector<SubmissionHistory> one;
    append(id, id, {}, one);
    return std::move(one.at(0));
}

void SubmissionReader::read_yardsticks(History& history) {
    std::map<std::pair<std::int64_t, SeriesId>, std::vector<double>> by_series;
    const auto add = [&](SeriesId series, std::int64_t id, double speed, ClockKind clock) {
        if (withdrawn_series_.contains(series)) {
            return;
        }
        const Setup& setup = setups_.at(id);
        std::vector<double>& usual = history.yardstick_speeds[setup];
        if (std::exchange(history.latest_clocks[setup], clock) != clock) {
            usual.clear(); // The clock has changed.
        }
        usual.push_back(speed);
        by_series[{id, series}].push_back(speed);
    };
    for (std::int64_t first = 1; first <= last_timing_; first += rows_per_query) {
        for_each_row(bound_statement(database_, R"sql(
            SELECT series, setup, speed, clock FROM timings JOIN series ON series.id = series
            WHERE result IS NULL AND timings.id BETWEEN ? AND ? ORDER BY timings.id)sql",
                                     first, std::min(first + rows_per_query - 1, last_timing_)),
                     add);
    }
    for (auto& [key, speeds] : by_series) {
        yardsticks_[key.first].emplace_back(key.second, median(std::move(speeds)));
    }
}

// A series without a yardstick of its own belongs to the run that wrote the one before it.
double SubmissionReader::yardstick_beside(SeriesId series, std::int64_t setup) const {
    const auto known = yardsticks_.find(setup);
    if (known == yardsticks_.end()) {
        return 0;
    }
    const auto later =
        std::ranges::upper_bound(known->second, series, {}, &std::pair<SeriesId, double>::first);
    return later != known->second.begin() ? std::prev(later)->second : 0;
}

void SubmissionReader::append(SubmissionId first, SubmissionId last, const Roster& roster,
                              std::vector<SubmissionHistory>& submissions) {
    const std::size_t known = submissions.size();
    const auto add = [&](SubmissionId id, const std::string& student, std::string fingerprint,
                         UnixTime received_at, std::string digest, std::string problem,
                         std::string code, const std::string& known_as) {
        if (id > owners_hold_until_) {
            owners_.clear();
            owners_hold_until_ = roster.teams().unchanged_until(id);
        }
        const auto [owners, is_new] = owners_.try_emplace(student + '\0' + known_as);
        if (is_new) {
            owners->second = with_owners(id, student, known_as, roster);
        }
        SubmissionHistory& submission = submissions.emplace_back(owners->second);
        submission.id = id;
        submission.fingerprint = std::move(fingerprint);
        submission.received_at = received_at;
        submission.digest = std::move(digest);
        submission.problem = std::move(problem);
        submission.code = std::move(code);
    };
    for_each_row(bound_statement(database_, R"sql(
        SELECT id, student, fingerprint, received_at, digest, problem, code, known_as
        FROM submissions WHERE id BETWEEN ? AND ? ORDER BY id)sql",
                                 first, last),
                 add);
    if (const Slice slice = std::span(submissions).subspan(known); !slice.empty()) {
        read_times(slice);
        read_decisions_about(slice);
        read_results(slice);
        read_failed_retimings(slice);
    }
}

void SubmissionReader::read_times(Slice slice) {
    const auto add_given = [&](SubmissionId id, std::optional<UnixTime> at,
                               const std::string& round, bool is_correction) {
        std::vector<HandInTime>& times = member_of(slice, id).times;
        if (is_correction) {
            times.clear();
        }
        times.push_back({at, round, !at && round.empty()});
    };
    // The times from downloads and from decisions, in the order in which they were given.
    for_rows_of(slice, add_given, R"sql(
        SELECT submission, submitted_at, on_time_for, is_correction, id, 0
        FROM hand_in_times WHERE submission BETWEEN ?1 AND ?2
        UNION ALL
        SELECT submission, json_extract(details, '$.at') AS at, NULL,
               json_extract(details, '$.corrects_time'), json_extract(details, '$.last_time'), id
        FROM decisions
        WHERE submission BETWEEN ?1 AND ?2 AND +kind = 'receive' AND at NOTNULL AND id NOT IN withdrawn
        ORDER BY 1, 5, 6)sql");

    // A correction is for what a course system said, and leaves the server's own times standing.
    const auto add_live = [&](SubmissionId id, std::optional<UnixTime> at) {
        SubmissionHistory& submission = member_of(slice, id);
        submission.is_live = true;
        if (std::ranges::count(submission.times, at, &HandInTime::at) == 0) {
            submission.times.push_back({at});
        }
    };
    for_rows_of(slice, add_live, R"sql(
        SELECT submission, min(submitted_at) FROM receipts
        WHERE submission BETWEEN ? AND ? GROUP BY submission)sql");
}

void SubmissionReader::read_decisions_about(Slice slice) {
    std::set<SubmissionId> taken_back;
    const auto apply = [&](SubmissionId id, DecisionKind kind, const std::string& check,
                           bool brought_it, bool is_withdrawn) {
        if (is_withdrawn) {
            if (brought_it) {
                taken_back.insert(id);
            }
        } else if (kind == DecisionKind::receive) {
            taken_back.erase(id);
        } else if (kind == DecisionKind::waive) {
            member_of(slice, id).waivers.insert(check);
        } else if (kind == DecisionKind::void_submission) {
            member_of(slice, id).is_void = true;
        }
    };
    for_rows_of(slice, apply, R"sql(
        SELECT submission, kind, json_extract(details, '$.check'), json_extract(details, '$.is_new'),
               id IN withdrawn
        FROM decisions WHERE submission BETWEEN ? AND ? ORDER BY submission, id)sql");
    // Work that came by a withdrawn `receive` is void, unless it has come again since.
    for (const SubmissionId id : taken_back) {
        SubmissionHistory& submission = member_of(slice, id);
        submission.is_void |= submission.times.empty();
    }
}

void SubmissionReader::read_results(Slice slice) {
    const auto add_result = [&](SubmissionId owner, ResultId id, Verdict verdict, Target target,
                                std::int64_t setup, const std::string& waivers, UnixTime judged_at,
                                bool is_regrade, bool is_unranked) {
        if (std::ranges::none_of(withdrawn_results_, [&](const auto& range) {
                return range.first <= id && id <= range.second;
            })) {
            member_of(slice, owner)
                .results.push_back(
                    {id, verdict, target, setups_.at(setup), std::nullopt,
                     waivers == "[]" ? Waivers() : Json::parse(waivers).get<Waivers>(), judged_at,
                     is_regrade, "", is_unranked});
        }
    };
    for_rows_of(slice, add_result, R"sql(
        SELECT submission, id, verdict, target, setup, waivers, judged_at, is_regrade, is_unranked
        FROM results WHERE submission BETWEEN ? AND ? AND +id <= ? ORDER BY submission, id)sql",
                last_result_);

    const auto add_timing = [&](SubmissionId owner, ResultId id, SeriesId series,
                                std::int64_t setup, bool interleaved, UnixTime started_at,
                                double speed, double uncertainty, ClockKind clock) {
        for (ResultSummary& result : member_of(slice, owner).results) {
            if (result.id == id && !withdrawn_series_.contains(series) &&
                (!result.measurement || result.measurement->series <= series)) {
                result.measurement = {{speed, uncertainty},
                                      series,
                                      interleaved,
                                      started_at,
                                      yardstick_beside(series, setup),
                                      owner,
                                      id,
                                      clock};
            }
        }
    };
    for_rows_of(slice, add_timing, R"sql(
        SELECT submission, result, series, series.setup, interleaved, started_at, speed, uncertainty, clock
        FROM results CROSS JOIN timings ON result = results.id CROSS JOIN series ON series.id = series
        WHERE submission BETWEEN ? AND ? AND +timings.id <= ?)sql",
                last_timing_);
}

void SubmissionReader::read_failed_retimings(Slice slice) {
    const auto add = [&](SubmissionId owner, ResultId id, SeriesId series, bool interleaved,
                         UnixTime started_at, const std::string& failure) {
        for (ResultSummary& result : member_of(slice, owner).results) {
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
    for_rows_of(slice, add, R"sql(
        SELECT submission, result, series, interleaved, started_at, failed.verdict || ': ' || failed.message
        FROM failed_retimings AS failed CROSS JOIN results ON results.id = result
        CROSS JOIN series ON series.id = series
        WHERE submission BETWEEN ? AND ? ORDER BY series)sql");
}

} // namespace espgrade
