// Who sent a request, and whether they meant to.
#pragma once

#include "harness/server/snapshot.hpp"
#include "leaderboard/store/account_store.hpp"

namespace espgrade {

enum class Proof : std::uint8_t { token, session, proxy };

struct Visitor {
    Account account; ///< A student's name is their id on today's roster.
    Proof proof = Proof::token;
    /// Their forms carry it, and no other site can know it.
    std::string form_key{};
    // What a student hands in is stored under these, so that it stays theirs if a merge or a roster
    // is withdrawn.
    std::string own_id{};   ///< Before merges.
    std::string known_as{}; ///< See Roster::known_as.

    [[nodiscard]] bool is_staff() const { return account.role != AccountRole::student; }
    [[nodiscard]] bool is_assistant() const { return account.role == AccountRole::assistant; }
};

/// One for each account, in order. They cannot be shown again.
std::vector<std::string> issue_tokens(Store& store, std::span<const Account> accounts,
                                      const Roster& roster);
std::string login_link(const ServerSettings& settings, const std::string& token);

/// People paste a whole login link as readily as its token.
std::string token_in(std::string_view token_or_link);
/// Empty unless it is a login link that names one.
std::string server_in(std::string_view token_or_link);

/// Whether the browser says that a page of another site has sent it.
bool is_cross_site(const HttpRequest& request, const ServerSettings& settings);

class Access {
public:
    explicit Access(Store& store);

    /// For the API. It goes by the token alone, so that another site cannot have a browser use it.
    std::optional<Visitor> by_bearer(const HttpRequest& request, const Snapshot& snapshot);
    /// For pages. Throws a Refusal for someone whom the proxy knows, but the course does not.
    std::optional<Visitor> by_browser(const HttpRequest& request, const Snapshot& snapshot);
    std::optional<Visitor> by_token(std::string_view token, const Snapshot& snapshot);

    // Both write to `store`, and give the Set-Cookie header's value.
    std::string start_session(Store& store, std::string_view token, const HttpRequest& request,
                              const ServerSettings& settings) const;
    std::string end_session(Store& store, const HttpRequest& request) const;

private:
    [[nodiscard]] Visitor named_by_proxy(const std::string& login, const Snapshot& snapshot) const;

    AccountStore accounts_;
    std::string secret_;
    /// Cookies ignore the port, so each course on a host needs a name of its own.
    std::string cookie_name_;
};

} // namespace espgrade
