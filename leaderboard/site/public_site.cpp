#include "leaderboard/site/charts.hpp"
#include "leaderboard/site/public_template.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// All that the public learns of a student.
struct PublicRow {
    int rank = 0;
    std::string name;
    Speed speed;
    std::optional<double> bonus;
    std::optional<int> places_gained; ///< Empty for one who is new.
    bool is_tied = false;
    double yardstick_speed = 1; ///< As timed beside their entry.
    std::string entrant{};      ///< It is not shown.
};

struct PublicRanking {
    const Standings& standings;
    std::vector<PublicRow> rows;
    double yardstick_speed = 0;
    std::optional<ReferenceSpeed> naive; ///< What speed-ups are over, if the task has that.
    bool was_published = false;
};

bool is_on(const Standings& standings, const std::string& device) {
    return std::ranges::any_of(standings.machines, [&](const GradingMachine& grading_machine) {
        return grading_machine.setup.device == device;
    });
}

PublicRanking public_ranking(const Standings& standings, const Site& site) {
    std::map<std::string, int> earlier;
    const auto published = site.earlier_ranks.find(standings.devices());
    for (const auto& [student, rank] :
         published != site.earlier_ranks.end() ? published->second : std::map<std::string, int>()) {
        earlier[site.history.roster.resolve(student)] = rank;
    }
    const auto measured = std::ranges::find(site.references, "cpu-naive", &ReferenceSpeed::name);
    PublicRanking ranking{standings,
                          {},
                          standings.yardstick_speed().value_or(1),
                          measured != site.references.end() ? std::optional(*measured)
                          : site.lecture.empty()            ? std::nullopt
                                                            : std::optional(site.lecture.front()),
                          !earlier.empty()};
    std::map<std::optional<int>, int> holders;
    const std::vector<const Standing*> entrants = standings.entrants();
    for (const Standing* entrant : entrants) {
        ++holders[entrant->rank];
    }
    for (const Standing* entrant : entrants) {
        const Standing& row = *entrant;
        if (const std::optional<Score>& entry = row.entry; entry && site.shows(row)) {
            const int rank = row.rank.value_or(0);
            // An override is one member's own.
            const std::optional<double> bonus =
                entry->team.empty() ? row.points(PartKind::contest) : row.earned(PartKind::contest);
            ranking.rows.push_back(
                {rank,
                 site.public_name(row),
                 {row.ranked_speed.value_or(0), row.speed().value_or(Speed{}).uncertainty},
                 &standings == &site.standings ? bonus : std::nullopt,
                 earlier.contains(row.student()) ? std::optional(earlier[row.student()] - rank)
                                                 : std::nullopt,
                 holders[rank] > 1,
                 entry->sum_of(&RatedSpeed::yardstick),
                 row.entrant()});
        }
    }
    // Within a tie, the order of the ids would give them away.
    std::ranges::sort(ranking.rows, {},
                      [](const PublicRow& row) { return std::tie(row.rank, row.name); });
    return ranking;
}

Json public_row_json(const PublicRow& row, const PublicRanking& ranking) {
    const double speed = row.speed.value;
    return {{"device", ranking.standings.devices()},
            {"rank", row.rank},
            {"name", row.name},
            {"uncertainty", row.speed.uncertainty},
            {"share_of_yardstick", speed / row.yardstick_speed},
            {"speed_up", ranking.naive ? Json(speed / ranking.naive->speed) : Json(nullptr)},
            {"bonus", or_null(row.bonus)},
            {"places_gained", or_null(row.places_gained)},
            {"speed", speed},
            {"unit", ranking.standings.unit}};
}

/// `table` tells a page's tables apart.
std::string row_id(const PublicRow& row, const PublicRanking& ranking, std::size_t table) {
    return fmt::format("place-{}-{}", table, &row - ranking.rows.data() + 1);
}

void add_own_rows(const PublicRanking& ranking, std::size_t table,
                  std::multimap<std::string, std::string>& own_rows) {
    std::map<std::string_view, const PublicRow*> by_entrant;
    for (const PublicRow& row : ranking.rows) {
        by_entrant[row.entrant] = &row;
    }
    for (const Standing& standing : ranking.standings.rows) {
        if (const auto own = by_entrant.find(standing.entrant()); own != by_entrant.end()) {
            own_rows.emplace(standing.student(), row_id(*own->second, ranking, table));
        }
    }
}

Json row_for_page(const PublicRow& row, const PublicRanking& ranking, std::size_t table) {
    const double speed = row.speed.value;
    const int gained = row.places_gained.value_or(0);
    return {{"id", row_id(row, ranking, table)},
            {"rank", std::to_string(row.rank)},
            {"tie", row.is_tied ? "=" : ""},
            {"name", printable(row.name)},
            {"move", !row.places_gained && ranking.was_published ? "new"
                     : gained == 0                               ? ""
                                   : fmt::format("{}{}", gained > 0 ? "▲" : "▼", std::abs(gained))},
            {"move_style", gained < 0 ? "down" : "up"},
            {"key", fmt::format("{:.6g}", speed)},
            {"speed", speed_text(speed)},
            {"uncertainty", fmt::format("{:.2f}", 100 * row.speed.uncertainty)},
            {"share", fmt::format("{:.0f}", 100 * speed / row.yardstick_speed)},
            {"speed_up", ranking.naive ? speed_text(speed / ranking.naive->speed) : ""},
            {"bonus", points_text(row.bonus)}};
}

std::string field_chart(const PublicRanking& ranking, const Site& site) {
    const Standings& standings = ranking.standings;
    std::vector<Bar> bars;
    const auto add = [&](const std::string& label, double speed, bool stands_out = false) {
        bars.push_back({label, speed, speed_text(speed), stands_out});
    };
    const auto machine = site.machines.find(standings.devices());
    const bool is_gpu = machine != site.machines.end() && is_card(machine->second.target);
    std::vector<double> dots(ranking.rows.size());
    std::ranges::transform(ranking.rows, dots.begin(),
                           [](const PublicRow& row) { return row.speed.value; });
    // A far faster reference would squeeze the whole class into the chart's left edge.
    const double most =
        3 * std::max(ranking.yardstick_speed, dots.empty() ? 0 : std::ranges::max(dots));
    for (const auto& [name, device, speed] : site.references) {
        const bool is_the_yardstick =
            name == (is_gpu ? "gpu-tuned" : "cpu-parallel") || name == "opencl-tuned";
        if (machine != site.machines.end() && !is_the_yardstick && speed <= most &&
            (is_on(standings, device) || (is_gpu && name.starts_with("cpu")))) {
            add(name, speed);
        }
    }
    const bool has_no_references = bars.empty();
    for (const ReferenceSpeed& step : site.lecture) {
        if (has_no_references && step.speed < 2 * ranking.yardstick_speed) {
            add(fmt::format("the lecture's {} step", step.name), step.speed);
        }
    }
    add("the yardstick", ranking.yardstick_speed);
    const double full = standings.machines.size() == 1 ? standings.machines.front().scale.full : 0;
    if (full > 0) {
        add("full points (the dashed line)", full, true);
    }
    std::ranges::sort(bars, std::greater{}, &Bar::value);
    return bar_chart("The class's speeds against the references", bars, dots, full);
}

Json facts_json(const std::vector<Fact>& facts) {
    Json list = Json::array();
    for (const auto& [label, text] : facts) {
        if (!text.empty()) {
            list.push_back({{"label", label}, {"text", printable(text)}});
        }
    }
    return list;
}

std::string capitalised(std::string text) {
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

/// `model` is a blank row.
PublishedRanking with_data_files(Page page, const std::string& title, const std::string& date,
                                 bool is_final, const Json& model, const Json& rows,
                                 std::multimap<std::string, std::string> own_rows) {
    return {
        std::move(page),
        json_text({{"title", title}, {"published", date}, {"final", is_final}, {"rows", rows}}, 2) +
            '\n',
        for_spreadsheets(objects_as_csv(model, rows)), std::move(own_rows)};
}

Json ranking_for_page(const PublicRanking& ranking, std::size_t number, const Site& site) {
    const Standings& standings = ranking.standings;
    const std::string unit = printable(standings.unit);
    const Part* contest = contest_among(standings.parts);
    const std::optional<ReferenceSpeed>& naive = ranking.naive;
    const std::vector<Milestone> milestones = progress_of(standings, site);
    const Machine machine = site.machines.contains(standings.devices())
                                ? site.machines.at(standings.devices())
                                : Machine{};
    Json json{{"devices", printable(standings.devices()) +
                              (standings.machines.size() > 1 ? ", speeds added up" : "")},
              {"number", std::to_string(number)},
              {"has_bonus", &standings == &site.standings && contest != nullptr},
              {"bonus_title", contest != nullptr ? capitalised(contest->name) : ""},
              {"figures",
               facts_json({{unit + ", the fastest", speed_text(ranking.rows.front().speed.value)},
                           {unit + ", the median", speed_text(milestones.back().median)},
                           {unit + ", the yardstick", speed_text(ranking.yardstick_speed)},
                           {"in the ranking", std::to_string(ranking.rows.size())}})},
              {"unit", unit},
              {"terms", speed_terms},
              {"has_speed_up", naive.has_value()},
              {"field_chart", field_chart(ranking, site)},
              {"progress_chart", progress_chart(milestones)},
              {"legend",
               fmt::format(
                   "Speeds within {:.1f}% tie (=). ▲ and ▼ show places gained or lost since the "
                   "last publication. The yardstick is timed again beside each entry, so a "
                   "percentage may be based on a slightly different speed than the one above.{} {}",
                   100 * standings.tie_tolerance,
                   naive ? fmt::format(" The speed-up is over the naive CPU code, at {} {} {}.",
                                       speed_text(naive->speed), unit,
                                       naive->device.empty() ? "in the lecture"
                                                             : "on " + printable(naive->device))
                         : "",
                   bonus_caveat(standings.parts))},
              {"facts", facts_json({{"Driver", machine.driver},
                                    {"Compiler", machine.compiler},
                                    {"Flags", machine.flags}})}};
    for (const PublicRow& row : ranking.rows) {
        json["rows"].push_back(row_for_page(row, ranking, number));
    }
    return json;
}

} // namespace

std::vector<const Standings*> Site::rankings() const {
    std::vector<const Standings*> all{&standings};
    for (const Standings& other : other_rankings) {
        all.push_back(&other);
    }
    return all;
}

PublishedRanking published_ranking(const Site& site, const std::string& query) {
    const bool is_final = site.standings.frozen_at.has_value();
    const std::string date = site.rubric.calendar.text(site.published_at);
    Json page{{"title", printable(site.title)},
              {"status", is_final ? "Final" : "Provisional"},
              {"date", date},
              {"query", query},
              {"rankings", Json::array()},
              {"method", facts_json(site.method)}};
    Json rows = Json::array();
    std::multimap<std::string, std::string> own_rows;
    for (const Standings* ranked : site.rankings()) {
        const Standings& standings = *ranked;
        const PublicRanking ranking = public_ranking(standings, site);
        if (!ranking.rows.empty()) {
            page["rankings"].push_back(
                ranking_for_page(ranking, page["rankings"].size() + 1, site));
            add_own_rows(ranking, page["rankings"].size(), own_rows);
        }
        for (const PublicRow& row : ranking.rows) {
            rows.push_back(public_row_json(row, ranking));
        }
    }
    return with_data_files({printable(site.title), render_html(public_page_template, page)},
                           site.title, date, is_final, public_row_json({}, {site.standings}), rows,
                           std::move(own_rows));
}

PublishedRanking published_rankings(const std::string& title, const std::string& date,
                                    std::span<const LinkedRanking> rankings) {
    constexpr std::size_t most_shown = 5;
    const auto with_name = [](Json row, const std::string& name) {
        row["assignment"] = name;
        return row;
    };
    Json page{{"title", printable(title)}, {"date", date}, {"assignments", Json::array()}};
    Json rows = Json::array();
    std::multimap<std::string, std::string> own_rows;
    bool is_final = !rankings.empty();
    for (const auto& [name, heading, address, site] : rankings) {
        const Standings& standings = site->standings;
        const PublicRanking ranking = public_ranking(standings, *site);
        is_final &= standings.frozen_at.has_value();
        Json& section = page["assignments"].emplace_back(
            Json{{"name", name},
                 {"heading", printable(heading)},
                 {"address", address},
                 {"status", standings.frozen_at ? "Final" : "Provisional"},
                 {"count", std::to_string(ranking.rows.size())},
                 {"unit", printable(standings.unit)},
                 {"has_rows", !ranking.rows.empty()},
                 {"rows", Json::array()}});
        for (const PublicRow& row : ranking.rows) {
            rows.push_back(with_name(public_row_json(row, ranking), name));
            if (section["rows"].size() < most_shown) {
                section["rows"].push_back(row_for_page(row, ranking, page["assignments"].size()));
            }
        }
        add_own_rows(ranking, page["assignments"].size(), own_rows);
    }
    const Standings none;
    return with_data_files({printable(title), render_html(course_page_template, page)}, title, date,
                           is_final, with_name(public_row_json({}, {none}), ""), rows,
                           std::move(own_rows));
}

std::map<std::string, std::string> public_files(PublishedRanking ranking) {
    return {{"index.html", standalone_page(ranking.page, Audience::everyone)},
            {"ranking.json", std::move(ranking.json)},
            {"ranking.csv", std::move(ranking.csv)}};
}

std::string private_index() {
    return standalone_page({"Private", "<p>Ask your instructor for your address.</p>"},
                           Audience::one_reader);
}

PublishedRanks published_ranks(const Site& site) {
    PublishedRanks ranks;
    for (const Standings* ranked : site.rankings()) {
        const Standings& standings = *ranked;
        for (const Standing& row : standings.rows) {
            if (site.shows(row)) {
                ranks[standings.devices()][row.student()] = row.rank.value_or(0);
            }
        }
    }
    return ranks;
}

} // namespace espgrade
