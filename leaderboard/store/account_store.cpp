#include "leaderboard/store/account_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

/// From a query for names, roles and holders.
std::vector<Account> accounts_in(Statement query) {
    return records_in<Account, std::string, AccountRole, std::string>(std::move(query));
}

std::optional<Account> first_account(Statement query) {
    const std::vector<Account> accounts = accounts_in(std::move(query));
    return accounts.empty() ? std::nullopt : std::optional(accounts.front());
}

/// Revokes all but the newest `kept`, and gives their number.
int revoke_tokens(Database& database, const Account& account, int kept, UnixTime now) {
    const int revoked = bound_statement(database, R"sql(
        UPDATE tokens SET revoked_at = ? WHERE id IN (
            SELECT id FROM tokens WHERE name = ? AND role = ? AND revoked_at IS NULL
            ORDER BY id DESC LIMIT -1 OFFSET ?))sql",
                                        now, account.name, account.role, kept)
                            .exec();
    insert_row(database, "UPDATE course SET revoked_tokens = revoked_tokens + ?", revoked);
    return revoked;
}

} // namespace

void AccountStore::add_tokens(const std::map<std::string, Account>& tokens, UnixTime now) {
    store_.transact(Store::Access::write, [&](Database& database) {
        for (const auto& [hash, account] : tokens) {
            insert_row(database, "INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?, NULL, ?)", hash,
                       account.name, account.role, now, account.holder);
            revoke_tokens(database, account, most_tokens, now);
        }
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
        return accounts_in(bound_statement(
            database,
            "SELECT DISTINCT name, role, holder FROM tokens WHERE ? OR revoked_at IS NULL",
            which == Tokens::ever_made));
    });
}

std::optional<Account> AccountStore::with_token(const std::string& hash) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return first_account(bound_statement(
            database, "SELECT name, role, holder FROM tokens WHERE hash = ? AND revoked_at IS NULL",
            hash));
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
        return first_account(bound_statement(database, R"sql(
            SELECT name, role, holder FROM sessions JOIN tokens ON tokens.id = token
            WHERE sessions.hash = ? AND ends_at > ? AND revoked_at IS NULL)sql",
                                             hash, now));
    });
}

} // namespace espgrade
