// Reads all facts at once.
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

std::map<SubmissionId, std::vector<ResultSummary>> result_summaries(Database& database) {
    std::map<SubmissionId, std::vector<ResultSummary>> summaries;
    Statement row(database, R"sql(
        SELECT submission, results.id, verdict, target, device, settings,
               gevals_per_second, uncertainty, series.id, interleaved, started_at, waivers, judged_at
        FROM results JOIN setups ON setups.id = results.setup
        LEFT JOIN timings ON timings.id = (SELECT max(id) FROM timings WHERE result = results.id)
        LEFT JOIN series ON series.id = timings.series
        ORDER BY results.id)sql");
    while (row.executeStep()) {
        ResultSummary summary{row.getColumn(1).getInt64(),
                              stored_enum<Verdict>(row.getColumn(2)),
                              stored_enum<Target>(row.getColumn(3)),
                              {row.getColumn(4).getString(), row.getColumn(5).getString()},
                              std::nullopt};
        summary.judged_at = row.getColumn(12).getInt64();
        if (const std::string waivers = row.getColumn(11).getString(); waivers != "[]") {
            summary.waivers = Json::parse(waivers).get<Waivers>();
        }
        if (!row.isColumnNull(6)) {
            summary.measurement = {{row.getColumn(6).getDouble(), row.getColumn(7).getDouble()},
                                   row.getColumn(8).getInt64(),
                                   row.getColumn(9).getInt() != 0,
                                   row.getColumn(10).getInt64()};
        }
        summaries[row.getColumn(0).getInt64()].push_back(std::move(summary));
    }
    return summaries;
}

Roster read_roster(Database& database) {
    std::vector<Person> entries;
    Statement row(database, "SELECT student, university_id, name, email, nickname, completion, "
                            "canvas_id, moodle_id FROM roster_entries ORDER BY id");
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    while (row.executeStep()) {
        entries.push_back({text(0), text(1), text(2), text(3), text(4),
                           enum_named<Completion>(text(5)), text(6), text(7)});
    }
    return Roster(entries);
}

void read_submissions(Database& database, History& history) {
    auto summaries = result_summaries(database);
    std::map<SubmissionId, std::vector<HandInTime>> times;
    Statement time(database, "SELECT submission, submitted_at, on_time_for, is_correction FROM "
                             "hand_in_times ORDER BY id");
    while (time.executeStep()) {
        std::vector<HandInTime>& known = times[time.getColumn(0).getInt64()];
        if (time.getColumn(3).getInt() != 0) {
            known.clear();
        }
        known.push_back(
            {time.isColumnNull(1) ? std::nullopt : std::optional(time.getColumn(1).getInt64()),
             enum_named<Part>(time.getColumn(2).getString())});
    }
    Statement row(database, "SELECT id, student, fingerprint, received_at, digest, problem FROM "
                            "submissions ORDER BY id");
    while (row.executeStep()) {
        const SubmissionId id = row.getColumn(0).getInt64();
        history.submissions.push_back(
            {.id = id,
             .student = history.roster.resolve(row.getColumn(1).getString()),
             .fingerprint = row.getColumn(2).getString(),
             .received_at = row.getColumn(3).getInt64(),
             .results = std::move(summaries[id]),
             .times = std::move(times[id]),
             .digest = row.getColumn(4).getString(),
             .problem = row.getColumn(5).getString()});
    }
}

void read_yardsticks(Database& database, History& history) {
    Statement yardstick(database, R"sql(
            SELECT device, settings, gevals_per_second FROM timings
            JOIN series ON series.id = timings.series JOIN setups ON setups.id = series.setup
            WHERE result IS NULL)sql");
    while (yardstick.executeStep()) {
        const Setup setup{yardstick.getColumn(0).getString(), yardstick.getColumn(1).getString()};
        history.yardstick_speeds[setup].push_back(yardstick.getColumn(2).getDouble());
    }
}

void read_decisions(Database& database, History& history) {
    std::set<DecisionId> withdrawn;
    Statement row(database, "SELECT kind, reason, student, submission, details, id, made_at FROM "
                            "decisions ORDER BY id");
    while (row.executeStep()) {
        Decision& decision = history.decisions.emplace_back(Decision{
            stored_enum<DecisionKind>(row.getColumn(0)), row.getColumn(1).getString(),
            history.roster.resolve(row.getColumn(2).getString()), row.getColumn(3).getInt64()});
        read_details(Json::parse(row.getColumn(4).getString()), decision);
        decision.id = row.getColumn(5).getInt64();
        decision.made_at = row.getColumn(6).getInt64();
        withdrawn.insert(decision.withdraws);
        for (const auto& [student, speed] : std::exchange(decision.field.entrants, {})) {
            decision.field.entrants[history.roster.resolve(student)] = speed;
        }
    }
    for (Decision& decision : history.decisions) {
        decision.is_withdrawn = withdrawn.contains(decision.id);
        const SubmissionHistory* found = history.submission(decision.submission);
        if (decision.is_withdrawn || found == nullptr) {
            continue;
        }
        SubmissionHistory& submission = history.submissions[found - history.submissions.data()];
        submission.is_void |= decision.kind == DecisionKind::void_submission;
        if (decision.kind == DecisionKind::waive) {
            submission.waivers.insert(decision.check);
        }
    }
}

} // namespace

History Store::history() {
    return transact(Access::read, [](Database& database) {
        History history;
        history.roster = read_roster(database);
        read_submissions(database, history);
        read_yardsticks(database, history);
        read_decisions(database, history);
        Statement exam(database, "SELECT student, points FROM exam_attempts ORDER BY id");
        while (exam.executeStep()) {
            history.exams[history.roster.resolve(exam.getColumn(0).getString())].push_back(
                exam.getColumn(1).getDouble());
        }
        return history;
    });
}

} // namespace espgrade
