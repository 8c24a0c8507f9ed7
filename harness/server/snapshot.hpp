// The course at one moment, with all that is slow to work out. Requests only ever read one.
#pragma once

#include "harness/course/course.hpp"
#include "harness/server/pages/frame.hpp"
#include "leaderboard/site/site.hpp"
#include "leaderboard/store/account_store.hpp"
#include "leaderboard/views/history_view.hpp"

namespace espgrade {

class Snapshot {
public:
    /// `stored` was read before anything else.
    Snapshot(Course rules, Revision stored, Store& store);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    [[nodiscard]] const Standings& standings() const { return site.rankings.front(); }
    /// Null for a student who is not on the roster, and has handed nothing in.
    [[nodiscard]] const Standing* row_of(const std::string& student) const;
    [[nodiscard]] std::span<const SubmissionHistory* const>
    submissions_of(const std::string& student) const;
    /// All that their receipts may be stored under: a token can be older than the roster.
    [[nodiscard]] std::set<std::string> names_of(const std::string& student) const;
    /// Empty unless the roster lacks them.
    [[nodiscard]] std::string warning_for(const std::string& student) const;
    /// The id, before merges, that a login, a university id or an e-mail address stands for. A
    /// person's name never counts, and an id off the roster only while it has a valid token.
    [[nodiscard]] std::optional<std::string> id_with_login(const std::string& login) const;
    /// See Account::has_lapsed. False for a token that is newer than the snapshot.
    [[nodiscard]] bool has_lapsed(const Account& account) const {
        return lapsed_.contains({account.name, account.holder});
    }

    Course course;
    Revision revision;
    /// Read before the history, so that its roster has everyone whom they were made for.
    std::vector<Account> valid_tokens;
    History history;
    Site site;
    /// If it is not empty, the ranking might show someone who asked not to be, and is kept back.
    std::string ranking_trouble;
    Words strangers; ///< Those whose token is valid, though the roster lacks them.
    HttpResponse ranking_page;
    HttpResponse ranking_json;
    HttpResponse ranking_csv;

private:
    void read_token_holders(AccountStore accounts);
    void find_left_out();
    void index_logins();

    std::map<std::string_view, const Standing*> rows_;
    SubmissionsByStudent submissions_;
    std::map<std::string, std::set<std::string>> token_names_; ///< By student.
    std::map<std::string, std::set<std::string>> logins_;
    std::set<std::pair<std::string, std::string>> lapsed_; ///< Names and holders.
};

} // namespace espgrade
