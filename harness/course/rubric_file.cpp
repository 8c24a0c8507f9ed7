#include "harness/course/rubric_file.hpp"

#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/toml_library.hpp"
#include "harness/task/speed_shares.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <sstream>

namespace espgrade {
namespace {

constexpr Range points_range{0, 1000};

void read_threshold(TomlSection& section, Threshold& threshold) {
    // A machine's own share replaces the course's speed.
    if (section.find("full_share") != nullptr) {
        threshold.full_speed.reset();
    }
    read_speed_shares(section, threshold);
    if (section.find("full_speed") != nullptr) {
        section.read("full_speed", threshold.full_speed.emplace(), {0.001, 1e12});
    }
}

std::optional<UnixTime> read_time_key(TomlSection& section, std::string_view key,
                                      const Calendar& calendar,
                                      DateMeans date_alone = DateMeans::end_of_day) {
    const toml::node* node = section.find(key);
    if (node == nullptr) {
        return std::nullopt;
    }
    try {
        return parse_time(time_text_of(*node), calendar, date_alone);
    } catch (const InputError& error) {
        section.refuse(key, fmt::format("cannot be read: {}", error.what()));
    }
}

/// The keys that every part has. Its deadline so far is the assignment's.
void read_points_and_deadline(TomlSection& section, Part& part, const Rubric& rubric) {
    section.read("points", part.most_points, points_range);
    if (const std::optional<UnixTime> own = read_time_key(section, "deadline", rubric.calendar)) {
        part.deadline = own;
    }
}

void read_contest_rules(TomlSection& section, Rubric& rubric) {
    section.read("rule", rubric.bonus_rule);
    section.read("tie_share", rubric.tie_share, {0, 0.5});
}

/// Beside [[parts]], the section of a default part only gives the defaults for parts of its kind.
void read_default_part(TomlSection section, bool is_replaced, Part& part, Rubric& rubric) {
    for (const char* key : {"points", "deadline"}) {
        if (is_replaced && section.has(key)) {
            section.refuse(key,
                           "has no effect, as [[parts]] replace the default parts. Remove it, and "
                           "list every part that the assignment has under [[parts]]");
        }
    }
    read_points_and_deadline(section, part, rubric);
    if (part.kind == PartKind::speed) {
        read_threshold(section, rubric.threshold);
    } else if (part.kind == PartKind::contest) {
        read_contest_rules(section, rubric);
    }
    section.finish();
}

void read_part_name(TomlSection& section, const Rubric& rubric, Part& part) {
    constexpr std::size_t most_bytes = 60;
    section.read("name", part.name);
    if (part.name.empty() || trimmed(part.name) != part.name || printable(part.name) != part.name ||
        part.name.size() > most_bytes) {
        section.refuse("name",
                       fmt::format("has to be 1 to {} printable bytes, without spaces around them",
                                   most_bytes));
    }
    if (contains("|exam|total|grade|final|project|slip days|", '|' + part.name + '|')) {
        section.refuse(
            "name",
            fmt::format("cannot be \"{}\", which tables and exports use themselves", part.name));
    }
    if (rubric.part_named(part.name) != nullptr) {
        section.refuse("name", fmt::format("is {}, which is the name of two parts", part.name));
    }
}

/// `choices` are the cases that a part of its kind can go by.
void read_part_cases(TomlSection& section, const std::vector<Case>& choices, Part& part) {
    const Words names = mapped(choices, &Case::name);
    section.read("partial", part.is_partial);
    section.read("cases", part.cases);
    if (!section.has("cases")) {
        part.is_for_all_cases = true;
        part.cases = part.is_partial ? names : Words();
        return;
    }
    const std::string listing = fmt::format(
        "{} cases are: {}", part.kind == PartKind::speed ? "The timed" : "The assignment's",
        join(names, ", "));
    if (part.cases.empty()) {
        section.refuse("cases", "cannot be empty. " + listing);
    }
    for (const std::string& name : part.cases) {
        if (std::ranges::count(names, name) == 0) {
            section.refuse("cases",
                           fmt::format("names '{}', which is not run here. {}", name, listing));
        }
        if (std::ranges::count(part.cases, name) > 1) {
            section.refuse("cases", fmt::format("names '{}' twice", name));
        }
    }
}

Part read_listed_part(TomlSection& section, std::optional<UnixTime> deadline,
                      Assignment& assignment) {
    Rubric& rubric = assignment.rubric;
    section.require({"name", "kind", "points"});
    Part part{.deadline = deadline};
    read_part_name(section, rubric, part);
    section.read("kind", part.kind);
    read_points_and_deadline(section, part, rubric);
    if (!assignment.is_timed() &&
        (part.kind == PartKind::speed || part.kind == PartKind::contest)) {
        section.refuse("kind", "needs a timed case, but [cases] has `timed = []`");
    }
    if (part.kind == PartKind::correct) {
        read_part_cases(section, listed_cases(assignment), part);
    } else if (part.kind == PartKind::speed) {
        read_part_cases(section, assignment.cases.timed, part);
        if (section.has("full_share") || section.has("zero_share") || section.has("full_speed")) {
            read_threshold(section, part.threshold.emplace(rubric.threshold));
        }
    } else if (part.kind == PartKind::contest) {
        if (std::ranges::count(rubric.parts, PartKind::contest, &Part::kind) > 0) {
            section.refuse("kind",
                           "can be \"contest\" only once, as an assignment has one ranking");
        }
        read_contest_rules(section, rubric);
    }
    section.finish();
    return part;
}

void read_machines(TomlSection& root, Rubric& rubric) {
    for (TomlSection& section : root.sections("machines")) {
        NamedMachine machine{.threshold = rubric.threshold};
        section.read("device", machine.device);
        machine.name = machine.device;
        section.read("name", machine.name);
        read_threshold(section, machine.threshold);
        section.finish();
        const auto overlaps = [&](const NamedMachine& other) {
            return names_device(other.device, machine.device) ||
                   names_device(machine.device, other.device);
        };
        if (machine.device.empty() || std::ranges::any_of(rubric.machines, overlaps)) {
            section.refuse("device", "has to be a part of the name of this machine's device, and "
                                     "must not match another machine's");
        }
        rubric.machines.push_back(machine);
    }
}

} // namespace

void read_late_policy(TomlSection section, LatePolicy& late) {
    if (section.has("points_per_day")) {
        if (section.has("percent_per_day")) {
            section.refuse("percent_per_day",
                           "goes in place of `points_per_day`; remove one of the two");
        }
        late.percent_per_day.reset();
    }
    section.read("points_per_day", late.points_per_day, points_range);
    if (section.has("percent_per_day")) {
        section.read("percent_per_day", late.percent_per_day.emplace(), {0, 100});
    }
    if (section.has("last_day")) {
        section.read("last_day", late.last_day.emplace(), {0, 365});
    }
    section.read("grace_minutes", late.grace_minutes, {0, 100'000});
    section.read("slip_days", late.slip_days, {0, 365});
    late.most_slip_days = late.slip_days;
    section.finish();
}

void read_rubric(TomlSection& root, Assignment& assignment) {
    Rubric& rubric = assignment.rubric;
    root.read("weight", rubric.weight, points_range);
    rubric.opens =
        read_time_key(root, "opens", rubric.calendar, DateMeans::start_of_day).value_or(0);
    const std::optional<UnixTime> deadline = read_time_key(root, "deadline", rubric.calendar);

    std::vector<TomlSection> listed = root.sections("parts");
    for (Part& part : rubric.parts) {
        part.deadline = deadline;
        read_default_part(root.section(part.name), !listed.empty(), part, rubric);
    }
    std::erase_if(rubric.parts, [&](const Part& part) {
        return !listed.empty() || (!assignment.is_timed() && part.kind != PartKind::correct);
    });
    for (TomlSection& section : listed) {
        Part part = read_listed_part(section, deadline, assignment);
        rubric.parts.push_back(std::move(part));
    }
    if (std::ranges::any_of(rubric.parts, [&](const Part& part) {
            return root.has("opens") && part.deadline && part.deadline < rubric.opens;
        })) {
        root.refuse("opens", "comes after a deadline of the assignment");
    }
    if (rubric.weight == 0) {
        rubric.late.most_slip_days = 0; // They would gain the student nothing.
    }
    read_machines(root, rubric);
}

std::string time_text_of(const toml::node& value) {
    std::ostringstream text;
    value.visit([&](const auto& own) { text << own; });
    return value.value_or(text.str());
}

} // namespace espgrade
