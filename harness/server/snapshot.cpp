#include "harness/server/snapshot.hpp"

#include "harness/grading/course_site.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A browser that has it already need not fetch it again.
HttpResponse with_tag(HttpResponse response) {
    response.headers["etag"] = '"' + digest_of({*response.body}) + '"';
    response.headers["cache-control"] = "no-cache";
    return response;
}

RankingFiles files_of(PublishedRanking ranking) {
    Page content{ranking.page.title,
                 R"(<div id="ranking" data-refresh="5">)" + ranking.page.body + "</div>"};
    return {with_tag(page_response(content, {.current = "ranking", .is_for_anyone = true})),
            with_tag(response_with("application/json", std::move(ranking.json))),
            with_tag(response_with("text/csv; charset=utf-8", std::move(ranking.csv))), content,
            std::move(ranking.own_rows)};
}

} // namespace

Snapshot::Snapshot(Course rules, Revision stored, Store& store)
    : revision(stored), valid_tokens(AccountStore(store).holders(Tokens::valid)),
      state(std::move(rules), store) {
    read_token_holders(AccountStore(store));
    for (const auto& [student, person] : history.roster.people()) {
        if (const std::string kept = history.roster.after_merges(student); kept != student) {
            token_names_[kept].insert(student);
        }
    }
    index_logins();
    sites = sites_of(state, with_left_out_found());
    for (const AssignmentState& own : state.assignments) {
        rankings.push_back(files_of(published_ranking(site_of(own), query_for(own.assignment))));
    }
    if (course.has_several() || !state.any().is_visible_to(Reader::student)) {
        course_ranking = files_of(course_rankings(state, sites, [&](const std::string& name) {
            return "ranking" + query_for(course.chosen(name));
        }));
    }
}

std::string Snapshot::query_for(const Assignment& assignment, char first) const {
    return course.has_several() ? fmt::format("{}assignment={}", first, assignment.name) : "";
}

void Snapshot::read_token_holders(AccountStore accounts) {
    for (const Account& account : accounts.holders(Tokens::ever_made)) {
        if (account.role == AccountRole::student) {
            token_names_[history.roster.resolve(account.name)].insert(account.name);
        }
    }
    for (const Account& account : valid_tokens) {
        if (account.has_lapsed(history.roster)) {
            lapsed_.emplace(account.name, account.holder);
        } else if (account.role == AccountRole::student) {
            const std::string id = history.roster.id_before_merges(account.name);
            logins_[ascii_lower(id)].insert(id);
            if (history.roster.is_stranger(id)) {
                strangers.push_back(account.name);
            }
        }
    }
}

std::set<std::string> Snapshot::names_of(const std::string& student) const {
    const auto found = token_names_.find(student);
    std::set<std::string> names =
        found != token_names_.end() ? found->second : std::set<std::string>();
    names.insert(student);
    return names;
}

std::string Snapshot::warning_for(const std::string& student) const {
    return history.roster.is_stranger(student)
               ? fmt::format("'{}' is not on the course's roster, so these points may not reach "
                             "your grade. Tell your instructor.",
                             student)
               : "";
}

SiteOptions Snapshot::with_left_out_found() {
    SiteOptions options = course.site;
    for (std::string& student : options.left_out) {
        try {
            if (state.row_of(student) == nullptr && !token_names_.contains(student)) {
                student = student_to_leave_out(student, history, state.any().standings);
            }
        } catch (const InputError& error) {
            ranking_trouble = fmt::format(
                "The ranking is hidden until `leave_out` under [publish] is corrected: {}.",
                error.what());
        }
    }
    return options;
}

void Snapshot::index_logins() {
    for (const auto& [student, person] : history.roster.people()) {
        for (const std::string& login : {student, person.id, person.login, person.email}) {
            logins_[ascii_lower(login)].insert(student);
        }
    }
    logins_.erase("");
}

std::optional<std::string> Snapshot::id_with_login(const std::string& login) const {
    const auto found = logins_.find(ascii_lower(login));
    if (found == logins_.end()) {
        return std::nullopt;
    }
    // A merge copies the logins to the id that stays. A login that both ids have is the other id's.
    std::set<std::string> ids = found->second;
    for (const std::string& id : found->second) {
        if (const std::string kept = history.roster.after_merges(id); kept != id) {
            ids.erase(kept);
        }
    }
    const std::string person = history.roster.after_merges(*ids.begin());
    return std::ranges::all_of(
               ids,
               [&](const std::string& id) { return history.roster.after_merges(id) == person; })
               ? std::optional(*ids.begin())
               : std::nullopt;
}

} // namespace espgrade
