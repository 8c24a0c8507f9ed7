#include "leaderboard/rubric/close_ranks.hpp"

#include "leaderboard/rubric/standings_steps.hpp"

namespace espgrade {
namespace {

void join(TimingGroup& group, const Score& score) {
    if (score.measurement) {
        group[score.measurement->submission] = score.measurement->result;
    }
}

bool met_different_yardsticks(const Measurement& one, const Measurement& other, DriftLimit drift) {
    const auto [slower, faster] = std::minmax(one.yardstick_speed, other.yardstick_speed);
    return one.series != other.series && slower > 0 &&
           faster > slower * (1 + drift.share_at(slower));
}

/// Entries are close if each is within `closeness` of the next. Adds every run of close entries
/// that was not timed together. Timings from different days or yardsticks all count as close.
void add_entries_in_mixed_groups(const Standings& standings, DriftLimit drift, TimingGroup& group) {
    constexpr UnixTime half_a_day = UnixTime{12} * 3600;
    constexpr double least_closeness = 0.015;
    std::vector<Measurement> entries;
    for (const Standing& row : standings.rows) {
        if (const std::optional<Score>& entry = row.entry; entry && entry->measurement) {
            entries.push_back(*entry->measurement);
        }
    }
    if (entries.empty()) {
        return;
    }
    const auto speed = [](const Measurement& entry) { return entry.speed.value; };
    std::ranges::sort(entries, std::greater{}, speed);
    const auto [earliest, latest] = std::ranges::minmax(entries, {}, &Measurement::measured_at);
    const auto [slow_day, fast_day] =
        std::ranges::minmax(entries, {}, &Measurement::yardstick_speed);
    const bool are_comparable = latest.measured_at - earliest.measured_at <= half_a_day &&
                                !met_different_yardsticks(slow_day, fast_day, drift);
    const double closeness =
        are_comparable ? std::max(2 * standings.tie_tolerance, least_closeness) : 1;

    for (auto first = entries.begin(); first != entries.end();) {
        auto end = first + 1;
        while (end != entries.end() && speed(*end) >= speed(*(end - 1)) * (1 - closeness)) {
            ++end;
        }
        const bool timed_together = std::all_of(first, end, [&](const Measurement& entry) {
            return entry.interleaved && entry.series == first->series;
        });
        for (; first != end; ++first) {
            if (!timed_together) {
                group[first->submission] = first->result;
            }
        }
    }
}

/// A submission that was timed on a slow day may be the student's fastest without looking it.
void add_hidden_contenders(const Standing& row, DriftLimit drift, TimingGroup& group) {
    const std::optional<Score>& entry = row.entry;
    if (!entry || !entry->measurement) {
        return;
    }
    for (const Score& score : row.scores) {
        if (score.measurement && row.may_enter(score) && score.share() > entry->share() &&
            met_different_yardsticks(*score.measurement, *entry->measurement, drift)) {
            join(group, score);
            join(group, *entry);
        }
    }
}

/// A runner-up is a nearly as fast submission of the same student. It could become the entry once
/// the entry is timed again, and would then need a pass of its own.
void add_entry_and_runners_up(const Standing& row, TimingGroup& group) {
    constexpr double least_share = 0.8;
    const std::optional<Score>& entry = row.entry;
    for (const Score& score : row.scores) {
        if (entry && row.may_enter(score) && score.speed() >= least_share * entry->speed()) {
            join(group, score);
        }
    }
}

/// The machine may have either clock, so only a timing of the whole field is sure to leave one.
void add_field_of_mixed_clocks(const Standings& standings, TimingGroup& group) {
    // This is lower than a contender's share, so that noise in the new speeds makes no new
    // contender.
    constexpr double least_share = 0.8;
    const auto can_be_timed_again = [](const Score* score) {
        return score->measurement && !score->measurement->outlasted_a_failure;
    };
    if (std::ranges::none_of(standings.rows, [&](const Standing& row) {
            return row.awaits_clock &&
                   std::ranges::any_of(contenders_by_other_clock(row, standings),
                                       can_be_timed_again);
        })) {
        return;
    }
    for (const Standing& row : standings.rows) {
        for (const Score* score : contenders_of(row, least_share)) {
            join(group, *score);
        }
    }
}

/// The slip days that the student has left are not known here, so all that points may go by count.
void add_speeds_timed_once(const Standing& row, ResultId last_frozen, TimingGroup& group) {
    for (const Score& score : row.scores) {
        const auto may_go_by_it = [&](const PartStanding& part) {
            return part.kind != PartKind::correct &&
                   ((part.taken && part.taken->submission == score.submission) ||
                    part.alternatives.contains(score.submission));
        };
        if (score.measurement && !score.measurement->interleaved &&
            score.measurement->result > last_frozen &&
            std::ranges::any_of(row.parts, may_go_by_it)) {
            join(group, score);
        }
    }
}

bool is_in(const TimingGroup& group, const std::optional<Score>& score) {
    return score && score->measurement && group.contains(score->measurement->submission);
}

/// New timings can bring an entrant close to another, so each pass keeps the last one's members.
TimingGroup grown_group(const TimingGroup& last, const TimingGroup& unsettled, int pass,
                        const Standings& standings) {
    constexpr int passes_before_everyone = 2;
    TimingGroup group = unsettled;
    for (const Standing& row : standings.rows) {
        for (const Score& score : row.scores) {
            if (is_in(last, score)) {
                join(group, score);
            }
        }
        const std::optional<Score>& entry = row.entry;
        if (pass > 0 && is_in(unsettled, entry) && !is_in(last, entry)) {
            add_entry_and_runners_up(row, group);
        }
        if (pass >= passes_before_everyone && entry) {
            join(group, *entry);
        }
    }
    return group;
}

} // namespace

TimingGroup unsettled_timings(const Standings& standings, DriftLimit drift) {
    TimingGroup group;
    for (const Standing& row : standings.rows) {
        add_speeds_timed_once(row, standings.last_frozen_result, group);
        if (!standings.frozen_at) {
            add_hidden_contenders(row, drift, group);
        }
    }
    if (!standings.frozen_at) {
        add_entries_in_mixed_groups(standings, drift, group);
        add_field_of_mixed_clocks(standings, group);
    }
    return group;
}

TimingGroup unsettled_with_whole_field(const Standings& standings, DriftLimit drift) {
    TimingGroup group = unsettled_timings(standings, drift);
    if (!group.empty() && !standings.frozen_at) {
        for (const Standing& row : standings.rows) {
            add_entry_and_runners_up(row, group);
        }
    }
    return group;
}

bool settle_ranks(const std::function<Standings()>& current_standings, DriftLimit drift,
                  const std::function<void(const TimingGroup&)>& time_together) {
    constexpr int most_passes = 8;
    // If the same group has to be timed twice, the machine has failed.
    constexpr int most_repetitions = 2;
    TimingGroup last;
    for (int pass = 0, repetitions = 0;; ++pass) {
        const Standings standings = current_standings();
        TimingGroup group = unsettled_timings(standings, drift);
        if (group.empty()) {
            return true;
        }
        if (!standings.frozen_at) {
            group = grown_group(last, group, pass, standings);
        }
        repetitions += group == last ? 1 : 0;
        if (pass == most_passes || repetitions > most_repetitions) {
            return false;
        }
        time_together(group);
        last = std::move(group);
    }
}

} // namespace espgrade
