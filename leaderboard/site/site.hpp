// All that one publication is made from.
#pragma once

#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/site/site_options.hpp"
#include "leaderboard/store/store.hpp"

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

} // namespace espgrade
