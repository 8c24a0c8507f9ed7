// Who may use the server. Of tokens and session cookies, only hashes are ever given to this.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

/// An assistant is a member of staff who cannot freeze, or withdraw an imported file.
enum class AccountRole : std::uint8_t { student, staff, assistant };
template <> inline constexpr std::array enum_names<AccountRole>{"student", "staff", "assistant"};

struct Account {
    std::string name;
    AccountRole role = AccountRole::student;
    std::string holder{}; ///< Whom a student's token was made for. See Roster::holder_text.

    /// A token may have been made under a name from before the roster.
    [[nodiscard]] Account named_as_on(const Roster& roster) const {
        return {role == AccountRole::student ? roster.resolve(name) : name, role};
    }

    /// True once the list or the merge that gave the id to the holder has been withdrawn.
    [[nodiscard]] bool has_lapsed(const Roster& roster) const {
        return !roster.is_holder(name, holder);
    }

    bool operator==(const Account& other) const { return name == other.name && role == other.role; }
};

/// Of one account, and of one token. A further one ends the oldest.
constexpr int most_tokens = 10;
constexpr int most_sessions = 20;

enum class Tokens : std::uint8_t { valid, ever_made };

class AccountStore {
public:
    explicit AccountStore(Store& store) : store_(store) {}

    /// By their hashes.
    void add_tokens(const std::map<std::string, Account>& tokens, UnixTime now);
    /// All their tokens, and with them their sessions. Gives the number of tokens.
    int revoke(std::span<const Account> accounts, UnixTime now);
    std::vector<Account> holders(Tokens which);
    std::optional<Account> with_token(const std::string& hash);

    void add_session(const std::string& hash, const std::string& token_hash, UnixTime ends_at);
    void end_session(const std::string& hash);
    std::optional<Account> with_session(const std::string& hash, UnixTime now);

private:
    Store& store_;
};

} // namespace espgrade
