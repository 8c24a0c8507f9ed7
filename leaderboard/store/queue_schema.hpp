// The queue's part of the step to database format 7.
#pragma once

namespace espgrade {

constexpr const char* queue_step = R"sql(
CREATE TABLE jobs ( -- The queue. A job's row is deleted when the job ends.
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER REFERENCES submissions,      -- NULL for a trial
    receipt    INTEGER UNIQUE REFERENCES receipts,  -- NULL unless it came from the server
    state      TEXT NOT NULL DEFAULT 'queued',
    turn       INTEGER NOT NULL,                    -- Lower turns go first.
    failures   INTEGER NOT NULL DEFAULT 0,          -- Of the machine.
    not_before INTEGER NOT NULL DEFAULT 0,
    task       TEXT NOT NULL DEFAULT '');           -- The bundle in which it is on a cluster.
CREATE INDEX jobs_in_order ON jobs (state, turn, id);
CREATE INDEX jobs_by_submission ON jobs (submission);
INSERT INTO jobs (submission, receipt, turn, failures, not_before)
    SELECT submission, id, turn, failures, not_before FROM receipts
    WHERE state IN ('queued', 'running') ORDER BY id;
UPDATE receipts SET state = 'open' WHERE state IN ('queued', 'running');
DROP INDEX receipts_in_order;
ALTER TABLE receipts DROP turn;
ALTER TABLE receipts DROP failures;
ALTER TABLE receipts DROP not_before;
)sql";

} // namespace espgrade
