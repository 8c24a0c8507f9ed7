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
    /// Whom a login, a university id or an e-mail address stands for. A person's name never counts.
    [[nodiscard]] std::optional<std::string> student_with_login(const std::string& login) const;

    Course course;
    Revision revision;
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
};

} // namespace espgrade
