// The course at one moment, with all that is slow to work out. Requests only ever read one.
#pragma once

#include "harness/course/course.hpp"
#include "harness/grading/course_state.hpp"
#include "harness/server/pages/frame.hpp"
#include "leaderboard/site/site.hpp"
#include "leaderboard/store/account_store.hpp"
#include "leaderboard/views/history_view.hpp"

namespace espgrade {

struct RankingFiles {
    HttpResponse page;
    HttpResponse json;
    HttpResponse csv;
    // For the page of someone who is logged in.
    Page content;
    std::multimap<std::string, std::string> own_rows; ///< See PublishedRanking.
};

class Snapshot {
public:
    /// `stored` was read before anything else.
    Snapshot(Course rules, Revision stored, Store& store);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    [[nodiscard]] const Site& site_of(const AssignmentState& own) const {
        return sites[state.index_of(own)];
    }
    /// What goes after a page's path to say which assignment it is about. Empty if there is only
    /// one.
    [[nodiscard]] std::string query_for(const Assignment& assignment, char first = '?') const;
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

    Revision revision;
    /// Read before the history, so that its roster has everyone whom they were made for.
    std::vector<Account> valid_tokens;
    CourseState state;
    const Course& course = state.course;
    const History& history =
        state.any().history; ///< For the roster, and what else holds for the whole course.
    std::vector<Site> sites; ///< One for each assignment.
    /// If it is not empty, the ranking might show someone who asked not to be, and is kept back.
    std::string ranking_trouble;
    Words strangers; ///< Those whose token is valid, though the roster lacks them.
    std::vector<RankingFiles> rankings; ///< One for each assignment.
    RankingFiles course_ranking;

private:
    void read_token_holders(AccountStore accounts);
    SiteOptions with_left_out_found();
    void index_logins();

    std::map<std::string, std::set<std::string>> token_names_; ///< By student.
    std::map<std::string, std::set<std::string>> logins_;
    std::set<std::pair<std::string, std::string>> lapsed_; ///< Names and holders.
};

} // namespace espgrade
