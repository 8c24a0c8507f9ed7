// The part of upgrading a database that SQL cannot do. It runs once, after the schema's steps.
// No other code has to know which release stored something.
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/records/record_json.hpp"
#include "leaderboard/rubric/ranking.hpp"
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// Format 1 stored no digests of code.
constexpr const char* submissions_without_code = "SELECT id FROM submissions WHERE code IS NULL";

/// Up to format 6, a freeze was JSON in its decision. A withdrawn one never counts again.
constexpr const char* old_freeze = R"sql(
    SELECT id, details FROM decisions
    WHERE kind = 'freeze' AND id NOT IN withdrawn AND id NOT IN (SELECT decision FROM freezes))sql";

/// Up to format 8, a trial's speed was only in its result.
constexpr const char* trials_without_speed = R"sql(
    SELECT id, result FROM receipts CROSS JOIN public_runs ON receipt = id
    WHERE verdict NOTNULL AND speed ISNULL)sql";

/// Up to format 6, only the samples had the times of single cases.
constexpr const char* timings_without_cases =
    "SELECT timing FROM samples WHERE position = 0 "
    "LIMIT iif(EXISTS (SELECT * FROM case_timings), 0, -1)";

void add_case_timings(Database& database) {
    for (const std::int64_t timing :
         records_in<std::int64_t, std::int64_t>({database, timings_without_cases})) {
        insert_case_timings(database, timing, samples_of(database, timing));
    }
}

FrozenField old_field(const Json& json, const History& history) {
    FrozenField field;
    for (const Json& row : json.value("entrants", Json::array())) {
        FrozenEntry& entry =
            field.entries.emplace_back(FrozenEntry{row.at(0), {row.at(1), row.at(2)}});
        if (row.size() > 3) {
            entry.place = {row[3].at(0), row[3].at(1), row[3].at(2)};
            entry.submission = row[3].at(3);
        }
    }
    for (const Json& row : json.value("yardsticks", Json::array())) {
        const Setup setup{row.at(0), row.at(1)};
        const Json cards = json.value("card_clocks", Json::array());
        const bool by_card = std::ranges::count(cards, Json::array({row.at(0), row.at(1)})) > 0;
        // Before format 3, every timing was of single calls.
        const bool had_bursts =
            by_card || (history.is_cpu(setup) && json.value("knows_bursts", false));
        field.machines[setup] = {row.at(2), by_card ? ClockKind::card_as_written : ClockKind::host,
                                 !had_bursts && !field.entries.empty()};
    }
    if (json.contains("rule")) {
        field.rules = {required_enum<BonusRule>(json.at("rule")), json.at("bonus_points"),
                       json.at("tie_share"), json.value("follows_fastest", false)};
        field.last_submission = json.at("last_submission");
        field.last_result = json.at("last_result");
    }
    return field;
}

/// A freeze of format 1 has only the entrants' speeds. The times tell what came before it, and
/// the rubric gives the ranks and bonuses, as it did in that release whenever they were shown.
void complete_format_1(Decision& freeze, History& history, const Rubric& rubric) {
    FrozenField& field = freeze.field;
    field.rules = rubric.bonus_rules();
    field.rules.follows_fastest = field.shares_speeds = false;
    for (const SubmissionHistory& submission : history.submissions) {
        field.last_submission =
            submission.received_at <= freeze.made_at ? submission.id : field.last_submission;
        for (const ResultSummary& result : submission.results) {
            field.last_result =
                std::max(field.last_result, result.judged_at <= freeze.made_at ? result.id : 0);
        }
    }
    share_speeds(history);
    std::vector<GradingMachine> machines;
    machines.reserve(field.machines.size());
    for (const auto& [setup, machine] : field.machines) {
        machines.push_back({setup, machine.yardstick_speed});
    }
    std::vector<Speed> speeds(field.entries.size());
    std::ranges::transform(field.entries, speeds.begin(), &FrozenEntry::speed);
    const Field ranking(field.rules, speeds);
    for (const SubmissionHistory& submission : history.submissions) {
        const Score score = score_of(submission, machines, rubric);
        for (FrozenEntry& entry : field.entries) {
            if (score.speed() == entry.speed.value && submission.id <= field.last_submission &&
                submission.students().contains(history.roster.resolve(entry.student)) &&
                (entry.submission == 0 || !submission.is_void)) {
                entry.submission = submission.id;
                entry.place = ranking.place_of(score);
            }
        }
    }
}

void add_trial_speeds(Database& database) {
    std::map<std::int64_t, Result> trials;
    for_each_row({database, trials_without_speed}, [&](std::int64_t id, const std::string& json) {
        Result whole = result_from_json(Json::parse(json));
        trials[id] = {.verdict = whole.verdict, .timing = std::move(whole.timing)};
    });
    for (const auto& [id, result] : trials) {
        summarise_trial(database, id, result);
    }
}

/// Whether the times of single cases, or the speeds of trials, have yet to be filled in.
bool lacks_summaries(Database& database) {
    return Statement(database, timings_without_cases).executeStep() ||
           Statement(database, trials_without_speed).executeStep();
}

} // namespace

bool has_old_data(Database& database) {
    return Statement(database, submissions_without_code).executeStep() ||
           Statement(database, old_freeze).executeStep() || lacks_summaries(database);
}

void Store::convert_old_freeze(const Rubric& rubric) {
    if (assignment_ == first_assignment) {
        convert_old_data(&rubric);
    }
}

void Store::convert_old_data(const Rubric* rubric) {
    std::map<SubmissionId, std::string> codes;
    std::map<DecisionId, Json> freezes;
    bool needs_summaries = false;
    transact(Access::read, [&](Database& database) {
        needs_summaries = lacks_summaries(database);
        if (connection_->hooks.code_digest_of) {
            for_each_row({database, submissions_without_code}, [&](SubmissionId id) { codes[id]; });
        }
        for_each_row({database, old_freeze}, [&](DecisionId id, const std::string& details) {
            if (Json json = Json::parse(details); rubric != nullptr || json.contains("rule")) {
                freezes[id] = std::move(json);
            }
        });
    });
    for (auto& [id, code] : codes) {
        connection_->hooks.stop_if_asked();
        code = connection_->hooks.code_digest_of(sources(id));
    }
    if (!codes.empty() || !freezes.empty() || needs_summaries) {
        History history = freezes.empty() ? History() : std::move(stored_facts({this, 1}).front());
        connection_->database->exec(
            "PRAGMA query_only = OFF"); // An archived course is a copy by now.
        transact(Access::write, [&](Database& database) {
            for (const auto& [id, code] : codes) {
                insert_row(database, "UPDATE submissions SET code = ? WHERE id = ?", code, id);
            }
            add_case_timings(database);
            add_trial_speeds(database);
            // Another process may have converted the freeze in the meantime.
            const auto id = first_value<DecisionId>({database, old_freeze});
            if (const auto details = freezes.find(id); details != freezes.end()) {
                Decision& freeze = *std::ranges::find(history.decisions, id, &Decision::id);
                freeze.field = old_field(details->second, history);
                if (rubric != nullptr && !details->second.contains("rule")) {
                    complete_format_1(freeze, history, *rubric);
                }
                insert_frozen_field(database, id, freeze.field);
            }
        });
    }
    connection_->database->exec(connection_->is_read_only ? "PRAGMA query_only = ON" : "");
}

} // namespace espgrade
