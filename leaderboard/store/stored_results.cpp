#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

struct StoredSeries {
    Setup setup;
    Measurement common; ///< The fields that all its timings share.
    std::vector<double> yardstick_speeds{};
};

using AllSeries = std::map<SeriesId, StoredSeries>;

AllSeries series_in_force(Database& database, const History& history) {
    AllSeries all;
    for (Statement row(database, "SELECT series.id, device, settings, interleaved, started_at "
                                 "FROM series JOIN setups ON setups.id = setup");
         row.executeStep();) {
        const SeriesId id = row.getColumn(0).getInt64();
        all[id] = {{row.getColumn(1).getString(), row.getColumn(2).getString()},
                   {{}, id, row.getColumn(3).getInt() != 0, row.getColumn(4).getInt64()}};
    }
    for (const Import& import : history.imports) {
        all.erase(import.is_withdrawn ? import.series : 0);
    }
    return all;
}

void add_usual_speed(const Setup& setup, ClockKind clock, double speed, History& history) {
    const bool has_changed = clock == ClockKind::card
                                 ? history.latest_card_clocks.insert(setup).second
                                 : history.latest_card_clocks.erase(setup) > 0;
    std::vector<double>& speeds = history.yardstick_speeds[setup];
    if (has_changed) {
        speeds.clear();
    }
    speeds.push_back(speed);
}

void read_yardsticks(Database& database, AllSeries& all, History& history) {
    for (Statement row(database, "SELECT series, gevals_per_second, id IN card_timings FROM "
                                 "timings WHERE result IS NULL ORDER BY id");
         row.executeStep();) {
        if (const auto series = all.find(row.getColumn(0).getInt64()); series != all.end()) {
            series->second.yardstick_speeds.push_back(row.getColumn(1).getDouble());
            add_usual_speed(series->second.setup, stored_clock(row.getColumn(2)),
                            row.getColumn(1).getDouble(), history);
        }
    }
    // A series without a yardstick of its own belongs to the run that wrote the one before it.
    std::map<Setup, double> latest;
    for (auto& [id, series] : all) {
        if (!series.yardstick_speeds.empty()) {
            latest[series.setup] = median(series.yardstick_speeds);
        }
        series.common.yardstick_speed = latest[series.setup];
    }
}

void read_timings(Database& database, const AllSeries& all,
                  std::map<ResultId, ResultSummary>& results) {
    Statement row(database, R"sql(
        SELECT series, result, gevals_per_second, uncertainty, '', id IN card_timings
        FROM timings WHERE result NOTNULL
        UNION ALL
        SELECT series, result, 0, 0, verdict || ': ' || message, 0 FROM failed_retimings
        ORDER BY series)sql");
    while (row.executeStep()) {
        const auto series = all.find(row.getColumn(0).getInt64());
        const auto found = results.find(row.getColumn(1).getInt64());
        if (series == all.end() || found == results.end()) {
            continue;
        }
        ResultSummary& result = found->second;
        Measurement latest = series->second.common;
        latest.speed = {row.getColumn(2).getDouble(), row.getColumn(3).getDouble()};
        latest.clock = stored_clock(row.getColumn(5));
        result.failed_retiming = row.getColumn(4).getString();
        if (result.failed_retiming.empty()) {
            result.measurement = latest;
        } else if (result.measurement) {
            // It keeps its speed, and counts as timed with the others, or it would be tried
            // forever.
            latest.speed = result.measurement->speed;
            latest.clock = result.measurement->clock;
            latest.outlasted_a_failure = true;
            latest.yardstick_speed = result.measurement->yardstick_speed;
            result.measurement = latest;
        }
    }
}

} // namespace

void read_results(Database& database, History& history) {
    std::map<ResultId, ResultSummary> results;
    std::map<ResultId, SubmissionId> owners;
    Statement row(database, R"sql(
        SELECT results.id, verdict, target, device, settings, waivers, judged_at, submission,
               results.id IN regrades, results.id IN unranked_results
        FROM results JOIN setups ON setups.id = results.setup)sql");
    while (row.executeStep()) {
        ResultSummary summary{.id = row.getColumn(0).getInt64(),
                              .verdict = stored_enum<Verdict>(row.getColumn(1)),
                              .target = stored_enum<Target>(row.getColumn(2)),
                              .setup = {row.getColumn(3).getString(), row.getColumn(4).getString()},
                              .judged_at = row.getColumn(6).getInt64(),
                              .is_regrade = row.getColumn(8).getInt() != 0,
                              .is_unranked = row.getColumn(9).getInt() != 0};
        if (const std::string waivers = row.getColumn(5).getString(); waivers != "[]") {
            summary.waivers = Json::parse(waivers).get<Waivers>();
        }
        owners[summary.id] = row.getColumn(7).getInt64();
        results[summary.id] = summary;
    }
    for (const Import& import : history.imports) {
        if (import.is_withdrawn && import.kind == ImportKind::results) {
            results.erase(results.lower_bound(import.first_row),
                          results.lower_bound(import.last_row + 1));
        }
    }
    AllSeries series = series_in_force(database, history);
    read_yardsticks(database, series, history);
    read_timings(database, series, results);
    for (auto& [id, result] : results) {
        if (result.measurement) {
            result.measurement->submission = owners[id];
            result.measurement->result = id;
        }
        if (SubmissionHistory* owner = history.submission(owners[id])) {
            owner->results.push_back(std::move(result));
        }
    }
}

} // namespace espgrade
