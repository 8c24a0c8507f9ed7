#include "harness/course/grades_file.hpp"

#include "harness/support/text.hpp"
#include "harness/support/toml_library.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

constexpr Range total_range{0, 100'000};

bool is_falling(const std::vector<GradeBand>& bands) {
    return std::ranges::is_sorted(bands, std::greater{}, &GradeBand::least_points);
}

/// For a table with nothing but the letters A to E. Those that it leaves out keep their defaults,
/// if the course has defaults and they stay in order.
std::vector<GradeBand> letter_bands(const std::vector<GradeBand>& given, bool has_defaults,
                                    const TomlSection& section) {
    std::vector<GradeBand> bands = GradeRules().bands;
    for (const GradeBand& band : given) {
        *std::ranges::find(bands, band.name, &GradeBand::name) = band;
    }
    if (has_defaults && is_falling(bands)) {
        return bands;
    }
    // A table lists its keys in the alphabet's order.
    if (const auto wrong =
            std::ranges::is_sorted_until(given, std::greater{}, &GradeBand::least_points);
        wrong != given.end()) {
        section.refuse(wrong->name,
                       fmt::format("cannot need more than {}", std::prev(wrong)->name));
    }
    return given;
}

void use_own_names(std::vector<GradeBand> given, const TomlSection& section, GradeRules& rules) {
    std::ranges::sort(given, std::greater{}, &GradeBand::least_points);
    if (const auto twin = std::ranges::adjacent_find(given, {}, &GradeBand::least_points);
        twin != given.end()) {
        section.refuse(twin->name,
                       fmt::format("needs the same points as {}", std::next(twin)->name));
    }
    if (given.size() > 1 && given.back().least_points == 0) {
        rules.failing = given.back().name;
        given.pop_back();
    } else if (std::ranges::count(given, rules.failing, &GradeBand::name) > 0) {
        section.refuse(rules.failing, "is the failing grade, unless another has 0 points");
    }
    rules.bands = std::move(given);
}

std::vector<GradeBand> bands_in(const toml::table& table, TomlSection& section) {
    std::vector<GradeBand> bands;
    for (const auto& [key, value] : table) {
        if (const std::string name(key.str()); name != "colloquium") {
            if (trimmed(name).empty() || printable(name) != name) {
                section.refuse(name, "cannot be a grade's name");
            }
            section.read(name, bands.emplace_back(GradeBand{name}).least_points, total_range);
        }
    }
    return bands;
}

} // namespace

GradeRules read_grade_rules(TomlSection& root, bool has_default_parts) {
    GradeRules rules = has_default_parts ? GradeRules() : GradeRules{0, {}};
    TomlSection exam = root.section("exam");
    exam.read("points", rules.exam_points, {0, 1000});
    exam.finish();

    TomlSection grades = root.section("grades");
    grades.read("colloquium", rules.colloquium_points, total_range);
    const std::vector<GradeBand> given = root.has("grades")
                                             ? bands_in(*root.find("grades")->as_table(), grades)
                                             : std::vector<GradeBand>();
    const bool has_only_letters = std::ranges::all_of(given, [](const GradeBand& band) {
        return std::ranges::count(GradeRules().bands, band.name, &GradeBand::name) > 0;
    });
    if (!given.empty() && has_only_letters) {
        rules.bands = letter_bands(given, has_default_parts, grades);
    } else if (!given.empty()) {
        use_own_names(given, grades, rules);
    }
    return rules;
}

} // namespace espgrade
