#include "harness/server/access.hpp"

#include "harness/server/forms.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr std::string_view login_path = "/login?token=";
constexpr UnixTime session_seconds = UnixTime{30} * 24 * 3600;

/// They are random, so a slow hash would add nothing.
std::string stored_hash(std::string_view secret) { return sha256_of({trimmed(secret)}); }

/// Empty if there is no such token, or it has lapsed.
std::optional<Visitor> visitor_of(const std::optional<Account>& account, Proof proof,
                                  const Snapshot& snapshot) {
    if (!account || snapshot.has_lapsed(*account)) {
        return std::nullopt;
    }
    const Roster& roster = snapshot.history.roster;
    // The link was sent to the e-mail address, which is the holder's last line if they have one.
    const std::vector<std::string_view> holder = split(account->holder, '\n');
    return Visitor{.account = account->named_as_on(roster),
                   .proof = proof,
                   .own_id = roster.id_before_merges(account->name),
                   .known_as = holder.size() > 1 ? std::string(holder.back()) : ""};
}

/// "host:port" of "https://host:port/path"
std::string authority_of(const std::string& url) {
    return ascii_lower(first_group(url, R"(^https?://([^/]+))"));
}

} // namespace

std::vector<std::string> issue_tokens(Store& store, std::span<const Account> accounts,
                                      const Roster& roster) {
    std::vector<std::string> tokens;
    std::map<std::string, Account> by_hash;
    for (Account account : accounts) {
        account.holder =
            account.role == AccountRole::student ? roster.holder_text(account.name) : "";
        by_hash[stored_hash(tokens.emplace_back(fresh_secret()))] = account;
    }
    AccountStore(store).add_tokens(by_hash, unix_now());
    return tokens;
}

std::string login_link(const ServerSettings& settings, const std::string& token) {
    return fmt::format("{}{}{}", settings.url, login_path, token);
}

std::string token_in(std::string_view token_or_link) {
    const std::size_t start = token_or_link.find(login_path);
    return std::string(
        token_or_link.substr(start == std::string_view::npos ? 0 : start + login_path.size()));
}

std::string server_in(std::string_view token_or_link) {
    const std::size_t end = token_or_link.find(login_path);
    return std::string(token_or_link.substr(0, end == std::string_view::npos ? 0 : end));
}

bool is_cross_site(const HttpRequest& request, const ServerSettings& settings) {
    if (const std::string site = request.headers.value_of("sec-fetch-site"); !site.empty()) {
        return site != "same-origin" && site != "none";
    }
    const std::string origin = authority_of(request.headers.value_of("origin"));
    return request.headers.contains("origin") &&
           (origin.empty() || (origin != ascii_lower(request.headers.value_of("host")) &&
                               origin != authority_of(settings.url)));
}

Access::Access(Store& store)
    : accounts_(store), secret_(store.secret()),
      cookie_name_("espgrade_" + digest_of({"cookie", secret_}).substr(0, 8)) {}

std::optional<Visitor> Access::by_token(std::string_view token, const Snapshot& snapshot) {
    return visitor_of(accounts_.with_token(stored_hash(token)), Proof::token, snapshot);
}

std::optional<Visitor> Access::by_bearer(const HttpRequest& request, const Snapshot& snapshot) {
    constexpr std::string_view scheme = "bearer ";
    const std::string header = request.headers.value_of("authorization");
    return ascii_lower(header).starts_with(scheme)
               ? by_token(header.substr(scheme.size()), snapshot)
               : std::nullopt;
}

Visitor Access::named_by_proxy(const std::string& login, const Snapshot& snapshot) const {
    const auto is_among = [&](const Words& names) {
        return std::ranges::count(names, ascii_lower(login), ascii_lower) > 0;
    };
    const ServerSettings& settings = snapshot.course.server;
    const AccountRole role = is_among(settings.assistants) ? AccountRole::assistant
                             : is_among(settings.staff)    ? AccountRole::staff
                                                           : AccountRole::student;
    const std::optional<std::string> name =
        role != AccountRole::student ? login : snapshot.id_with_login(login);
    if (!name) {
        throw Refusal(
            HttpStatus::forbidden,
            fmt::format("'{:.200}' is not on this course's roster; ask your instructor.", login));
    }
    const Roster& roster = snapshot.history.roster;
    return {Account{*name, role}.named_as_on(roster), Proof::proxy,
            digest_of({"form of a user", secret_, login}), *name, roster.known_as(*name, login)};
}

std::optional<Visitor> Access::by_browser(const HttpRequest& request, const Snapshot& snapshot) {
    const ServerSettings& settings = snapshot.course.server;
    if (const std::string login = request.headers.value_of(ascii_lower(settings.user_header));
        !login.empty() && std::ranges::count(settings.proxies, request.peer) > 0) {
        return named_by_proxy(login, snapshot);
    }
    const std::string session = cookie_in(request.headers.value_of("cookie"), cookie_name_);
    const std::optional<Account> account =
        session.empty() ? std::nullopt : accounts_.with_session(stored_hash(session), unix_now());
    std::optional<Visitor> visitor = visitor_of(account, Proof::session, snapshot);
    // The key outlasts the session, so that logging in again does not stop an open editor from
    // saving.
    if (visitor && account) {
        visitor->form_key =
            digest_of({"form of an account", secret_, std::string(name_of(account->role)),
                       account->name, account->holder});
    }
    return visitor;
}

std::string Access::start_session(Store& store, std::string_view token, const HttpRequest& request,
                                  const ServerSettings& settings) const {
    const std::string session = fresh_secret();
    AccountStore(store).add_session(stored_hash(session), stored_hash(token),
                                    unix_now() + session_seconds);
    const bool uses_tls = settings.url.starts_with("https:") ||
                          request.headers.value_of("x-forwarded-proto") == "https";
    // Without a Path it holds for the login page's folder, wherever the proxy has put that.
    return fmt::format("{}={}; Max-Age={}; HttpOnly; SameSite=Lax{}", cookie_name_, session,
                       session_seconds, uses_tls ? "; Secure" : "");
}

std::string Access::end_session(Store& store, const HttpRequest& request) const {
    AccountStore(store).end_session(
        stored_hash(cookie_in(request.headers.value_of("cookie"), cookie_name_)));
    return cookie_name_ + "=; Max-Age=0; HttpOnly; SameSite=Lax";
}

} // namespace espgrade
