// All that one assignment's publication is made from.
#pragma once

#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/site/site_options.hpp"
#include "leaderboard/store/store.hpp"
#include "leaderboard/views/page.hpp"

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
    const Standings& standings;            ///< Those that points go by.
    std::vector<Standings> other_rankings; ///< Each further machine's own.
    std::map<std::string, Alias> aliases{};
    PublishedRanks earlier_ranks{};
    std::vector<ReferenceSpeed> references{};
    /// Stands in for references that were never measured. The naive code comes first.
    std::vector<ReferenceSpeed> lecture{};
    std::map<std::string, Machine> machines{}; ///< By device.
    std::vector<Fact> method{};

    /// `standings`, and then the others.
    [[nodiscard]] std::vector<const Standings*> rankings() const;
    /// A team is left out if one of its members is.
    [[nodiscard]] bool leaves_out(const Standing& row) const;
    [[nodiscard]] bool shows(const Standing& row) const {
        return row.rank && (options.top == 0 || *row.rank <= options.top) && !leaves_out(row);
    }
    /// Of the team, if their entry is a team's.
    [[nodiscard]] std::string public_name(const Standing& row) const;
};

/// Each student's pseudonym and private page, and each team's pseudonym. They are drawn from
/// `draw`, which has to be unpredictable, and are then stored, so they never change and say nothing
/// of the student.
std::map<std::string, Alias> assign_aliases(Store& store, const Roster& roster,
                                            std::span<const Standings* const> assignments,
                                            const std::function<std::uint64_t()>& draw);

/// Those that were drawn so far, by student. One that a withdrawn list or merge has given to
/// another person is left out.
std::map<std::string, Alias> stored_aliases(Store& store, const Roster& roster);

/// Below the site's folder.
std::string private_path(const Alias& alias);
std::string private_address(const Alias& alias, const SiteOptions& options);

/// Tells a student how they appear in public.
std::string public_name_remark(const Standing& row, const Site& site);
constexpr std::string_view private_page_remark = "This page is for you alone.";

/// For a mail merge.
std::string addresses_csv(const Site& site);

struct PublishedRanking {
    Page page;
    std::string json;
    std::string csv;
    /// By student, the ids of the page's rows that are theirs. This is never published.
    std::multimap<std::string, std::string> own_rows{};
};

/// `query` follows the page's links to the two files.
PublishedRanking published_ranking(const Site& site, const std::string& query = "");

/// An assignment's ranking, as the course's page links to it.
struct LinkedRanking {
    std::string name;
    std::string title;
    std::string address;
    const Site* site = nullptr;
};

/// The course's page, which has the first ranks of each. Its two files have the rows of them all.
PublishedRanking published_rankings(const std::string& title, const std::string& date,
                                    std::span<const LinkedRanking> rankings);

/// The files of a page and its data, by their names.
std::map<std::string, std::string> public_files(PublishedRanking ranking);
/// It stands in the folder of the private pages, which a web server might otherwise list.
std::string private_index();

/// For the next publication to show movement against.
PublishedRanks published_ranks(const Site& site);

} // namespace espgrade
