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

TEST_F(Schema, KeepsTheSecretFromOtherUsers) {
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

} // namespace
} // namespace espgrade
