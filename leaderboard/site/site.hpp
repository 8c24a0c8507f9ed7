// All that one publication is made from.
#pragma once

#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/site/site_options.hpp"
#include "leaderboard/store/store.hpp"
#include "leaderboard/views/page.hpp"
#include <functional>

namespace espgrade {

struct Fact {
    std::string label;
    std::string text;
};

struct Site {
    std::string title;
    UnixTime published_at = 0;
    SiteOptions options;
    const History& history;
    const Rubric& rubric;
    /// The first decides the bonus.
    std::vector<Standings> rankings;
    std::map<std::string, Alias> aliases{};
    PublishedRanks earlier_ranks{};
    std::vector<ReferenceSpeed> references{};
    /// Stands in for references that were never measured. The naive code comes first.
    std::vector<ReferenceSpeed> lecture{};
    std::map<std::string, Machine> machines{}; ///< By device.
    std::vector<Fact> method{};

    [[nodiscard]] bool leaves_out(const std::string& student) const {
        return std::ranges::find(options.left_out, student) != options.left_out.end();
    }
    [[nodiscard]] bool shows(const Standing& row) const {
        return row.rank && (options.top == 0 || *row.rank <= options.top) &&
               !leaves_out(row.student());
    }
    [[nodiscard]] std::string public_name(const Person& person) const {
        if (options.naming == Naming::real) {
            return person.name.empty() ? person.student : person.name;
        }
        return options.naming == Naming::nickname && !person.nickname.empty()
                   ? person.nickname
                   : aliases.at(person.student).pseudonym;
    }
};

/// Each student's pseudonym and private page. They are drawn from `draw`, which has to be
/// unpredictable, and are then stored, so they never change and say nothing of the student.
std::map<std::string, Alias> assign_aliases(Store& store, const Roster& roster,
                                            const Standings& standings,
                                            const std::function<std::uint64_t()>& draw);

/// Below the site's folder.
std::string private_path(const Alias& alias);

/// Tells a student how they appear in public.
std::string public_name_remark(const Standing& row, const Site& site);

/// For a mail merge.
std::string addresses_csv(const Site& site);

struct PublishedRanking {
    Page page;
    std::string json;
    std::string csv;
};

PublishedRanking published_ranking(const Site& site);

/// What anyone may see, by its path below the site's folder.
std::map<std::string, std::string> public_files(const Site& site);

/// For the next publication to show movement against.
PublishedRanks published_ranks(const Site& site);

/// The instructor's page, which is never a part of the site.
class Overview {
public:
    explicit Overview(const Site& site) : site_(site) {}

    /// Call with each student's result.
    void count(const Result& result);
    [[nodiscard]] Page page(const std::map<std::string, std::vector<Note>>& flags) const;

private:
    const Site& site_;
    std::map<std::string, int> faults_;
    std::map<std::string, int> hints_;
};

} // namespace espgrade
