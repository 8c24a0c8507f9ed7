#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/server/access.hpp"
#include "harness/support/encoding.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

std::string account_name(const std::string& typed) {
    constexpr std::size_t most_bytes = 200;
    std::string name(trimmed(typed_text(typed)));
    if (name.empty() || name.size() > most_bytes || printable(name) != name) {
        throw InputError(
            fmt::format("a name has to be printable, and 1 to {} bytes long", most_bytes));
    }
    return name;
}

/// Without a roster, the first token or hand-in is how a student joins the course.
std::string student_meant(const std::string& typed, const CourseView& view,
                          std::span<const Account> holders) {
    const std::string name = account_name(typed);
    const Roster& roster = view.state.any().history.roster;
    const bool is_own_id =
        roster.people().empty() || std::ranges::count(holders, Account{name}) > 0;
    if (is_own_id) {
        return roster.id_before_merges(name);
    }
    std::ignore = view.row_named(name); // It refuses someone who is not in the course.
    return id_named(name, view.state.any().history);
}

std::vector<Account> whole_class(const CourseView& view) {
    std::set<std::string> students;
    for (const Standing& row : view.state.any().standings.rows) {
        if (!view.state.any().history.roster.is_stranger(row.student())) {
            students.insert(row.student());
        }
    }
    if (students.empty()) {
        throw InputError("the course has no students yet; `espgrade roster FILE` reads them");
    }
    std::vector<Account> accounts(students.size());
    std::ranges::transform(students, accounts.begin(),
                           [](const std::string& student) { return Account{student}; });
    return accounts;
}

std::string mail_merge_csv(const CourseView& view, std::span<const Account> accounts,
                           const Words& tokens) {
    const ServerSettings& settings = view.course.server;
    const auto entry = [&](const Person& person, const std::string& token) {
        return Json{{"student", person.student},
                    {"name", person.name},
                    {"email", person.email},
                    {"token", token},
                    {"link", login_link(settings, token)}};
    };
    Json rows = Json::array();
    for (std::size_t i = 0; i < accounts.size(); ++i) {
        rows.push_back(entry(view.state.any().history.roster.person(accounts[i].name), tokens[i]));
    }
    return objects_as_csv(entry({}, ""), rows);
}

void revoke_tokens_of(const std::optional<Account>& account, std::vector<Account> holders,
                      const CourseView& view) {
    std::erase_if(holders, [&](const Account& holder) {
        return account ? holder.named_as_on(view.state.any().history.roster) !=
                             account->named_as_on(view.state.any().history.roster)
                       : holder.role != AccountRole::student;
    });
    if (account && holders.empty()) {
        throw InputError(fmt::format("'{}' has never had a token", account->name));
    }
    const int revoked = AccountStore(view.state.store).revoke(holders, unix_now());
    tell(fmt::format("Revoked {}. Every login with them has ended.",
                     counted(static_cast<std::size_t>(revoked), "token")));
    if (!view.course.server.user_header.empty()) {
        tell("Single sign-on still admits the students on the roster, and the names in `staff` and "
             "`assistants`. To keep one out, `drop` the student, or remove the name.");
    }
}

} // namespace

Exit run_token(const fs::path& folder, const TokenOptions& options) {
    if (!options.all && options.student.empty() && options.staff.empty() &&
        options.assistant.empty()) {
        throw InputError("name a student, or give --all, --staff NAME or --assistant NAME");
    }
    const CourseView view({folder});
    const std::vector<Account> holders = AccountStore(view.state.store).holders(Tokens::ever_made);
    std::optional<Account> account;
    if (!options.staff.empty()) {
        account = {account_name(options.staff), AccountRole::staff};
    } else if (!options.assistant.empty()) {
        account = {account_name(options.assistant), AccountRole::assistant};
    } else if (!options.all) {
        account = {student_meant(options.student, view, holders)};
    }
    if (options.revoke) {
        revoke_tokens_of(account, holders, view);
        return Exit::done;
    }
    if (!options.output.empty()) {
        view.require_unrelated(options.output);
        require_writable(options.output);
    }
    const std::vector<Account> accounts = account ? std::vector{*account} : whole_class(view);
    const Words tokens = issue_tokens(view.state.store, accounts, view.state.any().history.roster);
    if (account && account->role == AccountRole::student) {
        view.warn_of_dropped({account->name});
    }
    if (account) {
        print_result(tokens.front() + '\n');
        tell(fmt::format("The login link of {}: {}", account->name,
                         login_link(view.course.server, tokens.front())));
    } else if (options.output.empty()) {
        print_result(mail_merge_csv(view, accounts, tokens));
    } else {
        write_private_output(options.output,
                             for_spreadsheets(mail_merge_csv(view, accounts, tokens)));
    }
    if (view.course.server.url.empty()) {
        tell("The links lack the server's address, as `url` under [serve] is not set. Put the "
             "address before /login in each.");
    }
    return Exit::done;
}

} // namespace espgrade
