#include "leaderboard/store/schema.hpp"
#include "leaderboard/store/store.hpp"
#include "tests/support/program.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

namespace espgrade {
namespace {

class Schema : public testing::Test {
protected:
    Schema() : secret(Store(path).secret()) {}

    void migrate_further(const char* step) const {
        std::vector<const char*> steps(released_migrations().begin(), released_migrations().end());
        steps.push_back(step);
        SQLite::Database database(path.string(), SQLite::OPEN_READWRITE);
        migrate(database, steps);
    }

    void expect_refusal(const char* cause) const {
        const std::string before = desk.read(path);
        EXPECT_THAT([&] { Store(path).history(); },
                    testing::ThrowsMessage<StoreError>(testing::HasSubstr(cause)));
        EXPECT_EQ(desk.read(path), before);
    }

    test::Desk desk;
    fs::path path = desk / "espgrade.db";
    std::string secret;
};

TEST_F(Schema, MigrationMakesABackupFirst) {
    migrate_further("CREATE TABLE later (x)");
    EXPECT_EQ(desk.query("SELECT count(*) FROM later"), "0");
    const std::string backup =
        "espgrade.db.v" + std::to_string(released_migrations().size()) + ".bak";
    EXPECT_EQ(Store(desk / backup).secret(), secret);
}

TEST_F(Schema, AFailedMigrationChangesNothing) {
    EXPECT_ANY_THROW(migrate_further("DROP TABLE course; nonsense"));
    EXPECT_EQ(Store(path).secret(), secret);
}

TEST_F(Schema, RefusesANewerFormatUntouched) {
    migrate_further("CREATE TABLE later (x)");
    expect_refusal("newer espgrade");
}

TEST_F(Schema, RefusesADamagedFileUntouched) {
    desk.write(path, desk.read(path).replace(4096, 8192, 8192, 'x'));
    expect_refusal("damaged");
}

TEST_F(Schema, RefusesAnotherProgramsDatabase) {
    fs::remove(path);
    SQLite::Database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec("CREATE TABLE recipes (x)");
    expect_refusal("another program's");
}

TEST_F(Schema, MovesTheSideTablesOfFormat6IntoColumns) {
    fs::remove(path);
    {
        SQLite::Database database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
        migrate(database, released_migrations().first(6));
        database.exec(R"sql(
            INSERT INTO submissions VALUES (1, 'a', 'digest', 'fingerprint', 0, '');
            INSERT INTO submission_codes VALUES (1, 'code');
            INSERT INTO setups VALUES (1, 'card', 'settings');
            INSERT INTO results VALUES (1, 1, 1, 0, '[]', 'accepted', 'gpu', '', '', '', '', '{}');
            INSERT INTO regrades VALUES (1);
            INSERT INTO unranked_results VALUES (1);
            INSERT INTO series VALUES (1, 1, 1, 0, '', '');
            INSERT INTO timings VALUES (1, 1, 1, 500, 0);
            INSERT INTO card_timings VALUES (1);
            INSERT INTO samples VALUES (1, 0, 'x', 1, 0, 1), (1, 1, 'x', 1, 0, 1);
            INSERT INTO bursts VALUES (1, 1, 8, 0.25);
            INSERT INTO tokens VALUES (1, 'hash', 'a', 'student', 0, 1))sql");
    }
    Store store(path);
    const SubmissionHistory submission = store.submission(1);
    EXPECT_EQ(submission.code, "code");
    const ResultSummary& result = submission.results.at(0);
    EXPECT_TRUE(result.is_regrade && result.is_unranked);
    EXPECT_EQ(result.measurement.value_or(Measurement{}).clock, ClockKind::card_as_written);
    const Timing timing = store.result(1).timing;
    EXPECT_EQ(std::tuple(timing.at(0).calls, timing.at(1).calls, timing.at(1).switch_seconds),
              std::tuple(1, 8, 0.25));
    EXPECT_EQ(store.revision(), 6); // Receipts remember revisions, so they must not go back.
    EXPECT_EQ(
        desk.query("SELECT name FROM submissions JOIN assignments ON assignment = assignments.id"),
        "project");
}

TEST_F(Schema, KeepsARowForEachCase) {
    Store store(path);
    const Result result{
        .verdict = Verdict::wrong_answer,
        .cases = {{"timed", Verdict::accepted, 0.5}, {"tiny", Verdict::wrong_answer}, {"huge"}}};
    const SubmissionId id = store.add_submissions({{.student = "a"}}).front();
    EXPECT_EQ(store.result(store.add_result(id, result, 0, 0)).cases, result.cases);
}

TEST_F(Schema, GivesOneSubmissionAsALongHistoryHasIt) {
    Store store(path);
    std::vector<Submission> submissions(4100);
    RunResults judged;
    for (SubmissionId id = 1; Submission & submission : submissions) {
        submission = {.student = "a", .digest = std::to_string(id), .time = {id}};
        judged.results[id].timing = {{"x", 1e9 * static_cast<double>(id), 0, 1}};
        ++id;
    }
    store.add_submissions(submissions);
    store.add_run_results(judged, 0);
    store.add_decision({.kind = DecisionKind::void_submission, .submission = 2000}, 0);
    store.add_decision({.kind = DecisionKind::waive, .submission = 2001, .check = "memcheck"}, 0);
    const History history = store.history();
    ASSERT_EQ(history.submissions.size(), submissions.size());
    for (const SubmissionId id : {1, 2000, 2001, 4100}) {
        for (const SubmissionHistory& read : {store.submission(id), *history.submission(id)}) {
            EXPECT_EQ(read.is_void, id == 2000);
            EXPECT_EQ(read.waivers.contains("memcheck"), id == 2001);
            EXPECT_EQ(read.times.at(0).at, id);
            EXPECT_EQ(read.results.at(0).measurement.value_or(Measurement{}).speed.value, id);
        }
    }
}

TEST_F(Schema, KeepsTheSecretFromOtherUsers) {
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

} // namespace
} // namespace espgrade
