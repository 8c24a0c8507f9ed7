// Reads all facts at once.
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

std::vector<Import> read_imports(Database& database, const std::set<DecisionId>& withdrawn) {
    std::vector<Import> imports;
    Statement row(database, "SELECT id, kind, source, first_row, last_row, series, imported_at "
                            "FROM imports ORDER BY id");
    const auto number = [&](int column) { return row.getColumn(column).getInt64(); };
    while (row.executeStep()) {
        imports.push_back({number(0), stored_enum<ImportKind>(row.getColumn(1)),
                           row.getColumn(2).getString(), number(3), number(4), number(5), number(6),
                           withdrawn.contains(number(0))});
    }
    return imports;
}

/// Null for a row that an older espgrade wrote while this one upgraded the database.
const Import* import_of(std::int64_t row, ImportKind kind, const History& history) {
    const auto found = std::ranges::find_if(history.imports, [&](const Import& import) {
        return import.kind == kind && import.first_row <= row && row <= import.last_row;
    });
    return found != history.imports.end() ? &*found : nullptr;
}

/// One import after another, so that a name goes to the first student whom it meant.
void read_roster(Database& database, History& history) {
    std::set<std::string> stored_names;
    for (Statement row(database, "SELECT student FROM submissions UNION SELECT student FROM "
                                 "decisions UNION SELECT student FROM exam_attempts UNION "
                                 "SELECT name FROM tokens WHERE role = 'student'");
         row.executeStep();) {
        stored_names.insert(row.getColumn(0).getString());
    }
    std::vector<std::pair<std::vector<Person>, ListReading>> lists;
    const Import* last = nullptr;
    Statement row(
        database,
        "SELECT student, university_id, name, email, nickname, completion, "
        "canvas_id, moodle_id, id, login, seminar, team, last_submission, imported_at FROM "
        "roster_entries LEFT JOIN roster_details ON entry = id ORDER BY id");
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    while (row.executeStep()) {
        const Import* import = import_of(row.getColumn(8).getInt64(), ImportKind::roster, history);
        if (import != nullptr && import->is_withdrawn) {
            continue;
        }
        if (std::exchange(last, import) != import || lists.empty()) {
            lists.emplace_back().second = {row.getColumn(12).getInt64(),
                                           row.getColumn(13).getInt64(),
                                           import != nullptr ? import->id : 0};
        }
        lists.back().first.push_back(
            {text(0), text(1), text(2), text(3), text(4), enum_named<Completion>(text(5)), text(6),
             text(7), text(9), text(10),
             row.isColumnNull(11) ? std::nullopt : std::optional(text(11))});
    }
    for (const auto& [people, reading] : lists) {
        history.roster.add(people, reading);
        history.roster.bind_names(stored_names);
    }
}

void read_exams(Database& database, History& history) {
    for (Statement row(database,
                       "SELECT id, student, points, known_as FROM exam_attempts ORDER BY id");
         row.executeStep();) {
        const Import* import = import_of(row.getColumn(0).getInt64(), ImportKind::exam, history);
        if (import == nullptr || !import->is_withdrawn) {
            const std::string id =
                history.roster.owner_of(row.getColumn(1).getString(), row.getColumn(3).getString());
            history.exams[history.roster.after_merges(id)].push_back(row.getColumn(2).getDouble());
        }
    }
}

void merge_students(History& history) {
    std::vector<Merge> merges;
    for (const Decision& decision : history.decisions) {
        if (decision.kind == DecisionKind::merge && !decision.is_withdrawn) {
            merges.push_back({decision.merged,
                              history.roster.owner_of(decision.student, decision.known_as),
                              {decision.last_submission, decision.made_at, decision.last_import}});
        }
    }
    history.roster.apply_merges(merges);
}

using HandInTimes = std::map<SubmissionId, std::vector<HandInTime>>;

/// Those of downloads and of decisions, in the order in which they were given.
HandInTimes given_times(Database& database, const std::vector<Decision>& decisions) {
    struct Given {
        SubmissionId submission;
        HandInTime time;
        bool corrects;
    };
    std::multimap<std::int64_t, Given> in_order;
    Statement row(database, "SELECT submission, submitted_at, on_time_for, is_correction, id FROM "
                            "hand_in_times");
    while (row.executeStep()) {
        in_order.emplace(
            row.getColumn(4).getInt64(),
            Given{row.getColumn(0).getInt64(),
                  {row.isColumnNull(1) ? std::nullopt : std::optional(row.getColumn(1).getInt64()),
                   enum_named<Part>(row.getColumn(2).getString()),
                   row.isColumnNull(1) && row.isColumnNull(2)},
                  row.getColumn(3).getInt() != 0});
    }
    for (const Decision& decision : decisions) {
        if (const ReceivedWork& work = decision.received; work.at && !decision.is_withdrawn) {
            in_order.emplace(work.last_time,
                             Given{decision.submission, {work.at}, work.corrects_time});
        }
    }
    HandInTimes times;
    for (const auto& [order, given] : in_order) {
        std::vector<HandInTime>& known = times[given.submission];
        if (given.corrects) {
            known.clear();
        }
        known.push_back(given.time);
    }
    return times;
}

/// Finds all for whom it counts, from the names that it was stored under.
void add_owners(const std::string& stored_name, const std::string& known_as, const Roster& roster,
                SubmissionHistory& submission) {
    submission.own_id = roster.owner_of(stored_name, known_as);
    if (!known_as.empty() && submission.own_id != roster.id_before_merges(stored_name)) {
        submission.misfiled_under = roster.resolve(stored_name);
    }
    // A folder with a team's name may have come before the list of teams.
    if (roster.is_stranger(submission.own_id)) {
        const std::set<std::string> members =
            roster.members_for_folder(roster.after_merges(submission.own_id), submission.id);
        submission.own_id = members.empty() ? submission.own_id : *members.begin();
    }
    submission.student = roster.after_merges(submission.own_id);
    submission.team = roster.team_at(submission.own_id, submission.id);
    submission.teammates = roster.members_of(submission.team, submission.id);
    submission.teammates.erase(submission.student);
}

void read_submissions(Database& database, History& history) {
    HandInTimes times = given_times(database, history.decisions);
    // A correction is for what a course system said, and leaves the server's own times standing.
    std::set<SubmissionId> live;
    for (Statement first(database, "SELECT submission, min(submitted_at) FROM receipts WHERE "
                                   "submission NOTNULL GROUP BY submission");
         first.executeStep();) {
        std::vector<HandInTime>& known = times[*live.insert(first.getColumn(0).getInt64()).first];
        if (const std::optional<UnixTime> at = first.getColumn(1).getInt64();
            std::ranges::count(known, at, &HandInTime::at) == 0) {
            known.push_back({at});
        }
    }
    Statement row(database,
                  "SELECT id, student, fingerprint, received_at, digest, problem, code, known_as "
                  "FROM submissions LEFT JOIN submission_codes ON submission = id ORDER BY id");
    while (row.executeStep()) {
        const SubmissionId id = row.getColumn(0).getInt64();
        history.submissions.push_back({.id = id,
                                       .fingerprint = row.getColumn(2).getString(),
                                       .received_at = row.getColumn(3).getInt64(),
                                       .times = std::move(times[id]),
                                       .digest = row.getColumn(4).getString(),
                                       .problem = row.getColumn(5).getString(),
                                       .code = row.getColumn(6).getString(),
                                       .is_live = live.contains(id)});
        add_owners(row.getColumn(1).getString(), row.getColumn(7).getString(), history.roster,
                   history.submissions.back());
    }
}

/// A freeze of format 1 does not say what came before it, but the times do.
void find_last_ids(const History& history, Decision& freeze) {
    FrozenField& field = freeze.field;
    for (const SubmissionHistory& submission : history.submissions) {
        if (submission.received_at <= freeze.made_at) {
            field.last_submission = submission.id;
        }
        for (const ResultSummary& result : submission.results) {
            if (result.judged_at <= freeze.made_at) {
                field.last_result = std::max(field.last_result, result.id);
            }
        }
    }
}

/// With the names as they were stored.
std::vector<Decision> read_decisions(Database& database, const std::set<DecisionId>& withdrawn) {
    std::vector<Decision> decisions;
    Statement row(database, "SELECT kind, reason, student, submission, details, id, made_at, "
                            "known_as, last_submission, last_import FROM "
                            "decisions ORDER BY id");
    while (row.executeStep()) {
        Decision& decision = decisions.emplace_back(
            Decision{stored_enum<DecisionKind>(row.getColumn(0)), row.getColumn(1).getString(),
                     row.getColumn(2).getString(), row.getColumn(3).getInt64()});
        read_details(Json::parse(row.getColumn(4).getString()), decision);
        decision.id = row.getColumn(5).getInt64();
        decision.made_at = row.getColumn(6).getInt64();
        decision.known_as = row.getColumn(7).getString();
        decision.last_submission = row.getColumn(8).getInt64();
        decision.last_import = row.getColumn(9).getInt64();
        decision.is_withdrawn = withdrawn.contains(decision.id);
    }
    return decisions;
}

void apply_decisions(History& history) {
    for (Decision& decision : history.decisions) {
        SubmissionHistory* submission = history.submission(decision.submission);
        const Roster& roster = history.roster;
        decision.student =
            submission != nullptr
                ? submission->student
                : roster.after_merges(roster.owner_of(decision.student, decision.known_as));
        for (FrozenEntry& entry : decision.field.entries) {
            entry.student = roster.resolve(entry.student);
            if (const SubmissionHistory* work = history.submission(entry.submission);
                work != nullptr && work->misfiled_under == entry.student) {
                entry.student = work->student;
            }
        }
        if (decision.kind == DecisionKind::freeze && !decision.field.rules) {
            find_last_ids(history, decision);
        }
        if (submission != nullptr && !decision.is_withdrawn) {
            submission->is_void |= decision.kind == DecisionKind::void_submission;
            if (decision.kind == DecisionKind::waive) {
                submission->waivers.insert(decision.check);
            }
        }
    }
}

/// Work that came by a withdrawn `receive` is void, unless it has come again since.
void void_withdrawn_hand_ins(History& history) {
    std::set<SubmissionId> taken_back;
    for (const Decision& decision : history.decisions) {
        if (decision.received.is_new && decision.is_withdrawn) {
            taken_back.insert(decision.submission);
        } else if (decision.kind == DecisionKind::receive && !decision.is_withdrawn) {
            taken_back.erase(decision.submission);
        }
    }
    for (const SubmissionId id : taken_back) {
        SubmissionHistory& submission = *history.submission(id);
        submission.is_void |= submission.times.empty();
    }
}

} // namespace

History Store::history() {
    History stored = transact(Access::read, [](Database& database) {
        const std::set<DecisionId> withdrawn = withdrawn_ids(database);
        History history{.imports = read_imports(database, withdrawn),
                        .read_at = std::time(nullptr)};
        history.decisions = read_decisions(database, withdrawn);
        read_roster(database, history);
        merge_students(history);
        read_exams(database, history);
        read_submissions(database, history);
        read_results(database, history);
        apply_decisions(history);
        void_withdrawn_hand_ins(history);
        return history;
    });
    // Outside the transaction, which keeps all writers waiting.
    share_speeds(stored);
    return stored;
}

Revision Store::revision() { return transact(Access::read, revision_of); }

Revision revision_of(Database& database) {
    Revision sum = 0;
    for (const char* table :
         {"submissions", "hand_in_times", "results", "series", "timings", "imports", "decisions",
          "reference_speeds", "publications", "tasks", "tokens"}) {
        sum += last_row_of(database, table);
    }
    return sum + database.execAndGet("SELECT count(revoked_at) FROM tokens").getInt64();
}

} // namespace espgrade
