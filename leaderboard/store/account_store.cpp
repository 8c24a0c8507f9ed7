#include "leaderboard/store/account_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

std::optional<Account> next_account(Statement& row) {
    return row.executeStep() ? std::optional(Account{row.getColumn(0).getString(),
                                                     stored_enum<AccountRole>(row.getColumn(1)),
                                                     row.getColumn(2).getString()})
                             : std::nullopt;
}

/// Revokes all but the newest `kept`, and gives their number.
int revoke_tokens(Database& database, const Account& account, int kept, UnixTime now) {
    return bound_statement(database, R"sql(
        UPDATE tokens SET revoked_at = ? WHERE id IN (
            SELECT id FROM tokens WHERE name = ? AND role = ? AND revoked_at IS NULL
            ORDER BY id DESC LIMIT -1 OFFSET ?))sql",
                           now, account.name, std::string(name_of(account.role)), kept)
        .exec();
}

} // namespace

void AccountStore::add_tokens(const std::map<std::string, Account>& tokens, UnixTime now) {
    store_.transact(Store::Access::write, [&](Database& database) {
        for (const auto& [hash, account] : tokens) {
            insert_row(database, "INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?, NULL, ?)", hash,
                       account.name, std::string(name_of(account.role)), now, account.holder);
            revoke_tokens(database, account, most_tokens, now);
        }
        return true;
    });
}

int AccountStore::revoke(std::span<const Account> accounts, UnixTime now) {
    return store_.transact(Store::Access::write, [&](Database& database) {
        int tokens = 0;
        for (const Account& account : accounts) {
            tokens += revoke_tokens(database, account, 0, now);
        }
        return tokens;
    });
}

std::vector<Account> AccountStore::holders(Tokens which) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        std::vector<Account> accounts;
        Statement row = bound_statement(
            database,
            "SELECT DISTINCT name, role, holder FROM tokens WHERE ? OR revoked_at IS NULL",
            which == Tokens::ever_made ? 1 : 0);
        while (const std::optional<Account> account = next_account(row)) {
            accounts.push_back(*account);
        }
        return accounts;
    });
}

std::optional<Account> AccountStore::with_token(const std::string& hash) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        Statement row = bound_statement(
            database, "SELECT name, role, holder FROM tokens WHERE hash = ? AND revoked_at IS NULL",
            hash);
        return next_account(row);
    });
}

void AccountStore::add_session(const std::string& hash, const std::string& token_hash,
                               UnixTime ends_at) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        insert_row(database,
                   "INSERT INTO sessions SELECT NULL, ?, id, ? FROM tokens WHERE hash = ?", hash,
                   ends_at, token_hash);
        return bound_statement(database, R"sql(
            DELETE FROM sessions WHERE id IN (
                SELECT sessions.id FROM sessions JOIN tokens ON tokens.id = token WHERE tokens.hash = ?
                ORDER BY sessions.id DESC LIMIT -1 OFFSET ?))sql",
                               token_hash, most_sessions)
            .exec();
    });
}

void AccountStore::end_session(const std::string& hash) {
    store_.transact(Store::Access::keep, [&](Database& database) {
        return bound_statement(database, "DELETE FROM sessions WHERE hash = ?", hash).exec();
    });
}

std::optional<Account> AccountStore::with_session(const std::string& hash, UnixTime now) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        Statement row = bound_statement(database, R"sql(
            SELECT name, role, holder FROM sessions JOIN tokens ON tokens.id = token
            WHERE sessions.hash = ? AND ends_at > ? AND revoked_at IS NULL)sql",
                                        hash, now);
        return next_account(row);
    });
}

} // namespace espgrade
