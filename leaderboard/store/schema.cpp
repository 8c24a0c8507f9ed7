#include "leaderboard/store/schema.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace espgrade {
namespace {

constexpr int application_id = 0x45535047; // "ESPG"

constexpr std::array<const char*, 9> schema_steps{R"sql(
CREATE TABLE course (secret TEXT NOT NULL);
INSERT INTO course VALUES (lower(hex(randomblob(32))));

CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY,
    student     TEXT NOT NULL,
    digest      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    problem     TEXT NOT NULL DEFAULT '', -- Why the latest hand-in without sources had none.
    UNIQUE (student, digest));

CREATE TABLE hand_in_times (
    id            INTEGER PRIMARY KEY,
    submission    INTEGER NOT NULL REFERENCES submissions,
    submitted_at  INTEGER,
    on_time_for   TEXT,
    is_correction INTEGER NOT NULL); -- It replaces the submission's earlier times.
CREATE UNIQUE INDEX distinct_times
    ON hand_in_times (submission, ifnull(submitted_at, ''), ifnull(on_time_for, ''))
    WHERE NOT is_correction;

CREATE TABLE source_files (
    submission INTEGER NOT NULL REFERENCES submissions,
    position   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (submission, position));

CREATE TABLE setups (
    id       INTEGER PRIMARY KEY,
    device   TEXT NOT NULL,
    settings TEXT NOT NULL,
    UNIQUE (device, settings));

CREATE TABLE results (
    id         INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions,
    setup      INTEGER NOT NULL REFERENCES setups,
    judged_at  INTEGER NOT NULL,
    waivers    TEXT NOT NULL, -- JSON
    verdict    TEXT NOT NULL,
    target     TEXT NOT NULL,
    driver     TEXT NOT NULL,
    compiler   TEXT NOT NULL,
    flags      TEXT NOT NULL,
    message    TEXT NOT NULL,
    feedback   TEXT NOT NULL); -- JSON

CREATE TABLE series (
    id          INTEGER PRIMARY KEY,
    setup       INTEGER NOT NULL REFERENCES setups,
    interleaved INTEGER NOT NULL,
    started_at  INTEGER NOT NULL,
    driver      TEXT NOT NULL,
    compiler    TEXT NOT NULL);

CREATE TABLE timings (
    id                INTEGER PRIMARY KEY,
    series            INTEGER NOT NULL REFERENCES series,
    result            INTEGER REFERENCES results, -- NULL for the yardstick
    gevals_per_second REAL NOT NULL,
    uncertainty       REAL NOT NULL);
CREATE INDEX timings_by_result ON timings (result);

CREATE TABLE samples (
    timing      INTEGER NOT NULL REFERENCES timings,
    position    INTEGER NOT NULL,
    case_name   TEXT NOT NULL,
    evaluations REAL NOT NULL,
    process     INTEGER NOT NULL,
    seconds     REAL NOT NULL,
    PRIMARY KEY (timing, position)) WITHOUT ROWID;

CREATE TABLE imported_bundles (name TEXT PRIMARY KEY);

CREATE TABLE reference_speeds (
    id                INTEGER PRIMARY KEY,
    name              TEXT NOT NULL,
    device            TEXT NOT NULL,
    gevals_per_second REAL NOT NULL);

CREATE TABLE roster_entries (
    id            INTEGER PRIMARY KEY,
    student       TEXT NOT NULL,
    university_id TEXT NOT NULL,
    name          TEXT NOT NULL,
    email         TEXT NOT NULL,
    nickname      TEXT NOT NULL,
    completion    TEXT NOT NULL,
    canvas_id     TEXT NOT NULL,
    moodle_id     TEXT NOT NULL,
    imported_at   INTEGER NOT NULL);

CREATE TABLE exam_attempts (
    id          INTEGER PRIMARY KEY,
    student     TEXT NOT NULL,
    points      REAL NOT NULL,
    imported_at INTEGER NOT NULL);

CREATE TABLE decisions (
    id         INTEGER PRIMARY KEY,
    kind       TEXT NOT NULL,
    student    TEXT NOT NULL,
    submission INTEGER REFERENCES submissions,
    details    TEXT NOT NULL, -- JSON
    reason     TEXT NOT NULL,
    made_at    INTEGER NOT NULL);

CREATE TABLE publications (id INTEGER PRIMARY KEY, published_at INTEGER NOT NULL);

CREATE TABLE published_ranks (
    publication INTEGER NOT NULL REFERENCES publications,
    devices     TEXT NOT NULL,
    student     TEXT NOT NULL,
    rank        INTEGER NOT NULL,
    PRIMARY KEY (publication, devices, student)) WITHOUT ROWID;

CREATE TABLE aliases (
    student   TEXT PRIMARY KEY,
    pseudonym TEXT NOT NULL UNIQUE,
    page      TEXT NOT NULL UNIQUE);
)sql",
                                                  R"sql(
CREATE TABLE submission_codes (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    code       TEXT NOT NULL); -- A digest of the sources without comments and spacing.

CREATE TABLE regrades (result INTEGER PRIMARY KEY REFERENCES results);

CREATE TABLE failed_retimings (
    series  INTEGER NOT NULL REFERENCES series,
    result  INTEGER NOT NULL REFERENCES results,
    verdict TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (series, result));

CREATE TABLE imports (
    id          INTEGER PRIMARY KEY,
    kind        TEXT NOT NULL,
    source      TEXT NOT NULL,
    first_row   INTEGER NOT NULL, -- Of roster_entries, exam_attempts or results, by the kind.
    last_row    INTEGER NOT NULL,
    series      INTEGER REFERENCES series,
    bundle      TEXT,
    imported_at INTEGER NOT NULL);
INSERT INTO imports
    SELECT 100000 + row_number() OVER (ORDER BY imported_at, kind DESC, first_row),
           kind, '', first_row, last_row, NULL, NULL, imported_at
    FROM (SELECT 'roster' AS kind, min(id) AS first_row, max(id) AS last_row, imported_at
          FROM roster_entries GROUP BY imported_at
          UNION ALL
          SELECT 'exam', min(id), max(id), imported_at FROM exam_attempts GROUP BY imported_at);
)sql",
                                                  R"sql(
CREATE TABLE card_timings (timing INTEGER PRIMARY KEY REFERENCES timings); -- The rest are the host's.

CREATE TABLE bursts ( -- A sample without a row here is one call, with nothing taken off.
    timing         INTEGER NOT NULL,
    position       INTEGER NOT NULL,
    calls          INTEGER NOT NULL,
    switch_seconds REAL NOT NULL,
    PRIMARY KEY (timing, position),
    FOREIGN KEY (timing, position) REFERENCES samples) WITHOUT ROWID;

CREATE TABLE unranked_results (result INTEGER PRIMARY KEY REFERENCES results);
)sql",
                                                  R"sql(
CREATE TABLE tasks ( -- Each state of an instructor's own task that the course has worked with.
    id      INTEGER PRIMARY KEY,
    setting TEXT NOT NULL,  -- The path in course.toml.
    files   TEXT NOT NULL); -- JSON
)sql",
                                                  R"sql(
CREATE TABLE receipts ( -- All that the server has accepted, and its queue.
    id           INTEGER PRIMARY KEY,
    student      TEXT NOT NULL,
    kind         TEXT NOT NULL,
    submitted_at INTEGER NOT NULL,
    sha256       TEXT NOT NULL,
    submission   INTEGER REFERENCES submissions, -- NULL for a trial
    state        TEXT NOT NULL,
    turn         INTEGER NOT NULL, -- The student's other receipts that were recent or open.
    failures     INTEGER NOT NULL DEFAULT 0, -- Of the machine.
    not_before   INTEGER NOT NULL DEFAULT 0,
    revision     INTEGER NOT NULL DEFAULT 0); -- The database's, when it was done.
CREATE INDEX receipts_by_student ON receipts (student, submitted_at);
CREATE INDEX receipts_by_submission ON receipts (submission);
CREATE INDEX receipts_in_order ON receipts (state, turn, id);

CREATE TABLE trial_files ( -- Only until the trial has run.
    receipt  INTEGER NOT NULL REFERENCES receipts,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (receipt, position));

CREATE TABLE public_runs ( -- On the public inputs. No points follow from them.
    receipt   INTEGER PRIMARY KEY REFERENCES receipts,
    yardstick REAL NOT NULL, -- Its speed; 0 if it was not timed.
    result    TEXT NOT NULL); -- JSON

CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    made_at    INTEGER NOT NULL,
    revoked_at INTEGER);
CREATE INDEX tokens_by_name ON tokens (name);

CREATE TABLE sessions (
    id      INTEGER PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,
    token   INTEGER NOT NULL REFERENCES tokens,
    ends_at INTEGER NOT NULL);
CREATE INDEX sessions_by_token ON sessions (token);
)sql",
                                                  R"sql(
CREATE TABLE roster_details (
    entry           INTEGER PRIMARY KEY REFERENCES roster_entries,
    login           TEXT NOT NULL,
    seminar         TEXT NOT NULL,
    team            TEXT, -- NULL if the list has no such column.
    last_submission INTEGER NOT NULL); -- A change of team holds for the later ones.
)sql",
                                                  R"sql(
CREATE TABLE assignments (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
INSERT INTO assignments VALUES (1, 'project');

-- The same sources are a new submission once they count for other people, so UNIQUE has to go.
CREATE TABLE new_submissions (
    id          INTEGER PRIMARY KEY,
    student     TEXT NOT NULL,
    digest      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    problem     TEXT NOT NULL DEFAULT '',  -- Why the latest hand-in without sources had none.
    known_as    TEXT NOT NULL DEFAULT '',  -- The name by which the roster gave `student`, if any.
    code        TEXT, -- A digest of the sources without comments and spacing. See conversion.cpp.
    assignment  INTEGER NOT NULL DEFAULT 1 REFERENCES assignments);
INSERT INTO new_submissions
    SELECT submissions.*, '', code, 1 FROM submissions LEFT JOIN submission_codes ON submission = id;
DROP TABLE submission_codes;
DROP TABLE submissions;
ALTER TABLE new_submissions RENAME TO submissions;
CREATE INDEX submissions_by_student ON submissions (student, digest);

ALTER TABLE receipts ADD known_as TEXT NOT NULL DEFAULT '';
ALTER TABLE exam_attempts ADD known_as TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD known_as TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD last_submission INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decisions ADD last_import INTEGER NOT NULL DEFAULT 0;
UPDATE decisions SET last_import = (SELECT ifnull(max(id), 0) FROM imports WHERE imported_at <= made_at);

-- A student gets a new alias if their old one may be known to someone else.
CREATE TABLE new_aliases (
    student   TEXT NOT NULL,
    pseudonym TEXT NOT NULL UNIQUE,
    page      TEXT NOT NULL UNIQUE);
INSERT INTO new_aliases SELECT * FROM aliases ORDER BY rowid;
DROP TABLE aliases;
ALTER TABLE new_aliases RENAME TO aliases;

-- A holder is the id, name and e-mail address that a token or a page was given to, a line each.
CREATE TABLE alias_holders (
    page   TEXT NOT NULL REFERENCES aliases (page),
    holder TEXT NOT NULL,
    PRIMARY KEY (page, holder)) WITHOUT ROWID;
ALTER TABLE tokens ADD holder TEXT NOT NULL DEFAULT '';
CREATE TEMP TABLE listed AS SELECT * FROM roster_entries AS entry WHERE NOT EXISTS (
    SELECT * FROM imports WHERE kind = 'roster' AND entry.id BETWEEN first_row AND last_row
    AND imports.id IN (SELECT json_extract(details, '$.decision') FROM decisions WHERE kind = 'withdraw'));
CREATE INDEX temp.listed_by_student ON listed (student);
CREATE TEMP TABLE holders (student TEXT PRIMARY KEY, holder TEXT);
INSERT INTO holders SELECT student, student || char(10) ||
    ifnull((SELECT name FROM listed WHERE student = own.student AND name != '' ORDER BY id DESC), '') || char(10) ||
    ifnull((SELECT email FROM listed WHERE student = own.student AND email != '' ORDER BY id DESC), '')
    FROM listed AS own GROUP BY student;
INSERT INTO alias_holders SELECT page, holder FROM aliases JOIN holders USING (student);
UPDATE tokens SET holder = ifnull((SELECT holder FROM holders WHERE student = tokens.name), '')
    WHERE role = 'student';
DROP TABLE temp.listed;
DROP TABLE temp.holders;

CREATE TABLE files (sha256 TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE receipt_files ( -- Each file of a hand-in, as it was sent.
    receipt  INTEGER NOT NULL REFERENCES receipts,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    sha256   TEXT NOT NULL REFERENCES files,
    PRIMARY KEY (receipt, position)) WITHOUT ROWID;

ALTER TABLE results ADD is_regrade INTEGER NOT NULL DEFAULT 0;
ALTER TABLE results ADD is_unranked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE results ADD public_run TEXT; -- JSON: the same code on the public inputs.
UPDATE results SET is_regrade = 1 WHERE id IN regrades;
UPDATE results SET is_unranked = 1 WHERE id IN unranked_results;
UPDATE results SET public_run = latest.result
    FROM (SELECT submission, result, max(receipt) FROM public_runs JOIN receipts ON id = receipt
          GROUP BY submission) AS latest
    WHERE latest.submission = results.submission;
DROP TABLE regrades;
DROP TABLE unranked_results;

CREATE TABLE case_results (
    result   INTEGER NOT NULL REFERENCES results,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    verdict  TEXT, -- NULL if the case was not run.
    seconds  REAL, -- Of one call. NULL if the case was not timed.
    PRIMARY KEY (result, position)) WITHOUT ROWID;

ALTER TABLE reference_speeds RENAME gevals_per_second TO speed;
ALTER TABLE timings RENAME gevals_per_second TO speed;
ALTER TABLE timings ADD clock TEXT NOT NULL DEFAULT 'host';
UPDATE timings SET clock = 'card' WHERE id IN card_timings;
DROP TABLE card_timings;

ALTER TABLE samples ADD calls INTEGER NOT NULL DEFAULT 1;
ALTER TABLE samples ADD switch_seconds REAL NOT NULL DEFAULT 0;
UPDATE samples SET calls = bursts.calls, switch_seconds = bursts.switch_seconds FROM bursts
    WHERE bursts.timing = samples.timing AND bursts.position = samples.position;
DROP TABLE bursts;

ALTER TABLE roster_entries ADD login TEXT NOT NULL DEFAULT '';
ALTER TABLE roster_entries ADD seminar TEXT NOT NULL DEFAULT '';
ALTER TABLE roster_entries ADD team TEXT; -- NULL if the list has no such column.
ALTER TABLE roster_entries ADD last_submission INTEGER NOT NULL DEFAULT 0;
UPDATE roster_entries SET login = details.login, seminar = details.seminar, team = details.team,
    last_submission = details.last_submission FROM roster_details AS details WHERE entry = id;
DROP TABLE roster_details;

ALTER TABLE decisions ADD assignment INTEGER REFERENCES assignments; -- NULL for the whole course.
UPDATE decisions SET assignment = 1 WHERE kind NOT IN ('withdraw', 'merge', 'drop', 'note', 'comment');
ALTER TABLE publications ADD assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments;
ALTER TABLE reference_speeds ADD assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments;
ALTER TABLE tasks ADD assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments;
ALTER TABLE series ADD assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments;
ALTER TABLE receipts ADD assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments;
ALTER TABLE imports ADD assignment INTEGER REFERENCES assignments; -- NULL for the whole course.
CREATE INDEX submissions_by_assignment ON submissions (assignment);

CREATE TABLE marks (
    id       INTEGER PRIMARY KEY,
    student  TEXT NOT NULL,
    known_as TEXT NOT NULL,
    part     TEXT NOT NULL,
    points   REAL NOT NULL,
    comment  TEXT NOT NULL);
CREATE TABLE submission_files ( -- The name of each file that came with a submission, at any time.
    submission INTEGER NOT NULL REFERENCES submissions,
    name       TEXT NOT NULL,
    PRIMARY KEY (submission, name)) WITHOUT ROWID;
CREATE TABLE case_timings ( -- They follow from the samples, which are too many to read for points.
    timing  INTEGER NOT NULL REFERENCES timings,
    name    TEXT NOT NULL,
    work    REAL NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (timing, name)) WITHOUT ROWID;

-- Earlier formats kept a freeze in its decision's details. conversion.cpp moves it here.
CREATE TABLE freezes (
    decision        INTEGER PRIMARY KEY REFERENCES decisions,
    rule            TEXT NOT NULL,
    points          REAL NOT NULL,
    tie_share       REAL NOT NULL,
    follows_fastest INTEGER NOT NULL,
    shares_speeds   INTEGER NOT NULL,
    last_submission INTEGER NOT NULL,
    last_result     INTEGER NOT NULL);
CREATE TABLE frozen_machines (
    freeze          INTEGER NOT NULL REFERENCES freezes,
    setup           INTEGER NOT NULL REFERENCES setups,
    yardstick_speed REAL NOT NULL,
    clock           TEXT NOT NULL,
    on_single_calls INTEGER NOT NULL,
    PRIMARY KEY (freeze, setup)) WITHOUT ROWID;
CREATE TABLE frozen_ranks (
    freeze       INTEGER NOT NULL REFERENCES freezes,
    position     INTEGER NOT NULL,
    student      TEXT NOT NULL,
    submission   INTEGER REFERENCES submissions,
    speed        REAL NOT NULL,
    uncertainty  REAL NOT NULL,
    rank         INTEGER NOT NULL,
    ranked_speed REAL NOT NULL,
    bonus        REAL NOT NULL,
    PRIMARY KEY (freeze, position)) WITHOUT ROWID;

CREATE VIEW withdrawn AS -- The numbers of the decisions and imports that no longer count.
    SELECT json_extract(details, '$.decision') AS id FROM decisions WHERE kind = 'withdraw';

ALTER TABLE course ADD revoked_tokens INTEGER NOT NULL DEFAULT 0; -- A part of the revision.
UPDATE course SET revoked_tokens = (SELECT count(revoked_at) FROM tokens);

-- The first two hold all that points need, so reading a history passes over the bulky columns.
CREATE INDEX results_by_submission
    ON results (submission, id, setup, judged_at, waivers, verdict, target, is_regrade, is_unranked);
CREATE INDEX times_by_submission
    ON hand_in_times (submission, id, submitted_at, on_time_for, is_correction);
CREATE INDEX decisions_by_kind ON decisions (kind);
CREATE INDEX decisions_by_submission ON decisions (submission);
CREATE INDEX submissions_without_code ON submissions (id) WHERE code IS NULL;

ALTER TABLE tasks ADD digest_has_includes INTEGER NOT NULL DEFAULT 0;

CREATE TABLE jobs ( -- The queue. A job's row is deleted when the job ends.
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER REFERENCES submissions,     -- NULL for a trial
    receipt    INTEGER UNIQUE REFERENCES receipts, -- NULL unless it came from the server
    state      TEXT NOT NULL DEFAULT 'queued',
    turn       INTEGER NOT NULL,                   -- Lower turns go first.
    task       TEXT NOT NULL DEFAULT '',           -- The bundle in which it is on a cluster.
    assignment INTEGER NOT NULL DEFAULT 1 REFERENCES assignments);
CREATE INDEX jobs_in_order ON jobs (state, turn, id);
CREATE INDEX jobs_by_submission ON jobs (submission);
INSERT INTO jobs (submission, receipt, state, turn)
    SELECT submission, id, state, turn FROM receipts WHERE state IN ('queued', 'running') ORDER BY id;
CREATE TRIGGER receipts_follow_jobs AFTER UPDATE OF state ON jobs
    BEGIN UPDATE receipts SET state = new.state WHERE id = new.receipt; END;
)sql",
                                                  R"sql(
CREATE TABLE ncu_reports ( -- Of each student's latest profile in each assignment.
    receipt INTEGER PRIMARY KEY REFERENCES receipts,
    report  BLOB NOT NULL);
)sql",
                                                  R"sql(
ALTER TABLE decisions ADD made_by TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD made_by TEXT NOT NULL DEFAULT '';

ALTER TABLE marks ADD is_held INTEGER NOT NULL DEFAULT 0; -- It counts only after a later release.
ALTER TABLE marks ADD submission INTEGER REFERENCES submissions; -- The one that was read.
ALTER TABLE marks ADD line_comments TEXT NOT NULL DEFAULT '[]';  -- JSON

-- Of a trial. They repeat public_runs, whose JSON is too bulky to read for a list.
ALTER TABLE receipts ADD verdict TEXT;
ALTER TABLE receipts ADD speed REAL; -- 0 if it was not timed. See conversion.cpp.
UPDATE receipts SET verdict = json_extract(result, '$.verdict')
    FROM public_runs WHERE receipt = id AND kind != 'hand_in' AND json_valid(result);
CREATE INDEX trials_without_speed ON receipts (id) WHERE verdict NOTNULL AND speed ISNULL;

CREATE TABLE reports ( -- A file that the assignment asks for, and that did not come to the server.
    id          INTEGER PRIMARY KEY,
    submission  INTEGER NOT NULL REFERENCES submissions,
    name        TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    content     BLOB NOT NULL);
CREATE INDEX reports_by_submission ON reports (submission, name);

CREATE TABLE drafts ( -- What a student has typed into the site's editor: a row for each visit.
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignments,
    student    TEXT NOT NULL,
    known_as   TEXT NOT NULL,
    visit      TEXT NOT NULL,    -- Drawn when the page was opened.
    saves      INTEGER NOT NULL, -- How often that page has saved.
    saved_at   INTEGER NOT NULL, -- In milliseconds.
    files      TEXT NOT NULL,    -- JSON
    UNIQUE (student, assignment, known_as, visit));

CREATE TABLE regrade_requests (
    id          INTEGER PRIMARY KEY,
    assignment  INTEGER NOT NULL REFERENCES assignments,
    student     TEXT NOT NULL,
    known_as    TEXT NOT NULL,
    part        TEXT NOT NULL,
    text        TEXT NOT NULL,
    made_at     INTEGER NOT NULL,
    answer      TEXT NOT NULL DEFAULT '',
    answered_by TEXT NOT NULL DEFAULT '',
    answered_at INTEGER); -- NULL while the request is open.
CREATE INDEX requests_by_student ON regrade_requests (student);
CREATE INDEX open_requests ON regrade_requests (id) WHERE answered_at ISNULL;
)sql"};

[[noreturn]] void refuse(const SQLite::Database& database, const std::string& reason) {
    throw StoreError(StoreError::Cause::file,
                     fmt::format("{} {}; it was left untouched", database.getFilename(), reason));
}

std::size_t checked_version(SQLite::Database& database, Migrations migrations) {
    const auto version =
        static_cast<std::size_t>(database.execAndGet("PRAGMA user_version").getInt());
    const bool is_empty = database.execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0;
    if (!is_empty && database.execAndGet("PRAGMA application_id").getInt() != application_id) {
        refuse(database, "is another program's database");
    }
    if (version > migrations.size()) {
        refuse(database, fmt::format("was written by a newer espgrade (format {}, while this one "
                                     "reads up to {}), so upgrade espgrade",
                                     version, migrations.size()));
    }
    return version;
}

} // namespace

Migrations released_migrations() { return schema_steps; }

void require_undamaged(SQLite::Database& database) {
    if (database.execAndGet("PRAGMA quick_check(1)").getString() != "ok") {
        refuse(database, "is damaged, so restore it from a backup");
    }
}

bool needs_migration(SQLite::Database& database, Migrations migrations) {
    const SQLite::Transaction snapshot(database);
    return checked_version(database, migrations) < migrations.size();
}

void migrate(SQLite::Database& database, Migrations migrations) {
    // Another process may have migrated it while this one waited for the lock.
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    const std::size_t version = checked_version(database, migrations);
    if (version > 0 && version < migrations.size() && database.getFilename() != in_memory) {
        // A second connection, as closing any plain descriptor of the file would drop the lock.
        const std::string backup = fmt::format("{}.v{}.bak", database.getFilename(), version);
        // The copy holds the secret seed, so it is closed to others while it is still empty.
        close(open(backup.c_str(), O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
        SQLite::Database(database.getFilename()).backup(backup.c_str(), SQLite::Database::Save);
        std::filesystem::permissions(backup,
                                     std::filesystem::status(database.getFilename()).permissions());
    }
    for (const char* step : migrations.subspan(version)) {
        database.exec(step);
    }
    database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                              application_id, migrations.size()));
    transaction.commit();
}

} // namespace espgrade
