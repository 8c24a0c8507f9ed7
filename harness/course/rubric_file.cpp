#include "harness/course/rubric_file.hpp"

#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "harness/task/speed_shares.hpp"

#include <fmt/core.h>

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

void read_part(TomlSection section, Part& part, Rubric& rubric) {
    section.read("points", part.most_points, points_range);
    if (const toml::node* node = section.find("deadline")) {
        std::ostringstream text;
        node->visit([&](const auto& value) { text << value; });
        try {
            part.deadline = parse_time(node->value_or(text.str()), rubric.calendar);
        } catch (const InputError& error) {
            section.refuse("deadline", fmt::format("cannot be read: {}", error.what()));
        }
    }
    if (part.kind == PartKind::speed) {
        read_threshold(section, rubric.threshold);
    } else if (part.kind == PartKind::contest) {
        section.read("rule", rubric.bonus_rule);
        section.read("tie_share", rubric.tie_share, {0, 0.5});
    }
    section.finish();
}

void read_calendar(TomlSection& root, Rubric& rubric) {
    std::string zone = "UTC";
    root.read("time_zone", zone);
    const std::optional<Calendar> calendar = Calendar::of_zone(zone);
    if (!calendar) {
        root.refuse("time_zone",
                    "has to be a zone that this machine's tzdata has, such as \"Europe/Prague\"");
    }
    rubric.calendar = *calendar;
    TomlSection late = root.section("late");
    late.read("points_per_day", rubric.late_points_per_day, points_range);
    late.read("grace_minutes", rubric.grace_minutes, {0, 100'000});
    late.finish();
}

void read_grades(TomlSection& root, Rubric& rubric) {
    TomlSection exam = root.section("exam");
    exam.read("points", rubric.exam_points, points_range);
    exam.finish();
    TomlSection grades = root.section("grades");
    for (std::size_t i = 0; i < band_names.size(); ++i) {
        grades.read(band_names[i], rubric.bands[i], {0, 4000});
        if (i > 0 && rubric.bands[i] > rubric.bands[i - 1]) {
            grades.refuse(band_names[i],
                          fmt::format("cannot need more than {}", band_names[i - 1]));
        }
    }
    grades.read("colloquium", rubric.colloquium_points, {0, 4000});
    grades.finish();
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
            section.refuse("device", "has to be a part of the name of this machine's device alone");
        }
        rubric.machines.push_back(machine);
    }
}

} // namespace

void read_rubric(TomlSection& root, Rubric& rubric) {
    read_calendar(root, rubric);
    for (Part& part : rubric.parts) {
        read_part(root.section(part.name), part, rubric);
    }
    read_grades(root, rubric);
    read_machines(root, rubric);
}

} // namespace espgrade
