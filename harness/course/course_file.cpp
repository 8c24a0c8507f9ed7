#include "harness/course/course_file.hpp"

#include "harness/course/rubric_file.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "reference/molecule.hpp"
#include "reference/pqr.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

namespace espgrade {

template <> inline constexpr std::array enum_names<Charges>{"mixed", "positive", "negative"};

namespace {

constexpr Range grid_range{1, 512};

void read_seconds(TomlSection& section, std::string_view key, Seconds& value, Range range) {
    double seconds = value.count();
    section.read(key, seconds, range);
    value = Seconds(seconds);
}

void read_limits(TomlSection section, Limits& limits) {
    constexpr Range time_range{0.01, 3600};
    const auto read_amount = [&](std::string_view key, std::size_t& value, std::size_t unit) {
        auto amount = static_cast<int>(value / unit);
        section.read(key, amount, {1, 1'000'000});
        value = static_cast<std::size_t>(amount) * unit;
    };
    read_seconds(section, "compile_seconds", limits.compile, time_range);
    read_seconds(section, "small_case_seconds", limits.small_case, time_range);
    read_seconds(section, "large_case_seconds", limits.large_case, time_range);
    read_amount("memory_mib", limits.resources.memory_bytes, mebibyte);
    read_amount("files_mib", limits.resources.file_bytes, mebibyte);
    read_amount("output_mib", limits.resources.output_bytes, mebibyte);
    read_amount("threads", limits.resources.threads, 1);
    read_amount("managed_mib", limits.managed_bytes, mebibyte);
    section.finish();
}

void read_timing(TomlSection section, TimingPlan& timing) {
    section.read("processes", timing.processes, {1, 25});
    section.read("calls", timing.calls, {1, 25});
    read_seconds(section, "extra_seconds", timing.extra, {0, 3600});
    section.read("drift", timing.drift, {0.001, 1000});
    section.read("allow_other_programs", timing.allow_other_programs);
    section.read("keeper", timing.uses_keeper);
    section.read("device", timing.grading_device);
    section.finish();
}

void read_slurm(TomlSection section, SlurmPlan& plan) {
    section.read("partition", plan.partition);
    section.read("account", plan.account);
    section.read("gres", plan.gres);
    section.read("cores", plan.cores, {1, 1024});
    section.read("minutes", plan.minutes, {1, 100'000});
    section.read("submissions_per_task", plan.submissions_per_task, {1, 100'000});
    section.read("options", plan.options);
    section.finish();
}

void read_site(TomlSection section, SiteOptions& site) {
    section.read("names", site.naming);
    section.read("top", site.top, {0, 1'000'000});
    section.read("leave_out", site.left_out);
    section.read("url", site.url);
    section.finish();
}

Case read_case(TomlSection& section) {
    for (const char* key : {"name", "atoms", "size", "spacing"}) {
        if (section.find(key) == nullptr) {
            section.refuse(key, "is missing");
        }
    }
    Case recipe;
    double spacing = 0;
    section.read("name", recipe.name);
    if (recipe.name.empty()) {
        section.refuse("name", "cannot be empty");
    }
    section.read("atoms", recipe.atom_count, {1, 4'000'000});
    section.read("size", recipe.grid.size, grid_range);
    section.read("spacing", spacing, {0.001, 1000});
    section.read("charges", recipe.charges);
    section.finish();
    recipe.grid.spacing = static_cast<float>(spacing);
    return recipe;
}

void read_cases(TomlSection section, const fs::path& folder, Course& course) {
    CaseSet& cases = course.cases;
    const auto read_list = [&](std::string_view key, std::vector<Case>& list) {
        for (TomlSection& entry : section.sections(key)) {
            list.push_back(read_case(entry));
        }
    };
    for (const auto& [key, list] :
         {std::pair("checked", &cases.checked), {"timed", &cases.timed}}) {
        if (section.find(key) != nullptr) {
            list->clear();
        }
        read_list(key, *list);
    }
    read_list("extra", cases.checked);

    int grid_size = 49;
    std::vector<std::string> molecules;
    section.read("molecule_size", grid_size, grid_range);
    section.read("molecules", molecules);
    section.finish();
    for (const std::string& molecule : molecules) {
        const fs::path& path = course.molecule_files.emplace_back(folder / molecule);
        try {
            cases.checked.push_back(molecule_case(path.stem(), read_molecule(path), grid_size));
        } catch (const InputError& error) {
            section.refuse("molecules", fmt::format("cannot be used: {}", error.what()));
        }
    }

    std::set<std::string> names{parallelism_case().name};
    for (const std::vector<Case>* list : {&cases.checked, &cases.timed}) {
        for (const Case& recipe : *list) {
            if (!names.insert(recipe.name).second) {
                section.refuse(recipe.name, "is the name of two cases");
            }
        }
    }
    if (std::ranges::none_of(cases.checked, &Case::is_small)) {
        section.refuse("checked", "needs a small case (at most 20 million evaluations and 400,000 "
                                  "points), or slow code would pass unchecked");
    }
}

toml::table parse_course_file(const fs::path& folder) {
    const fs::path path = folder / course_file_name;
    if (std::error_code error; !fs::exists(path, error) && !error) {
        throw InputError(fmt::format("there is no {}. Name the course's folder with --course, or "
                                     "make one with `espgrade init DIR`",
                                     path.string()));
    }
    return parse_toml(read_text_file(path, mebibyte), path);
}

} // namespace

std::vector<sAtom> read_molecule(const fs::path& path) {
    try {
        std::vector<sAtom> atoms = parse_pqr(read_text_file(path, 256 * mebibyte));
        if (std::ranges::all_of(atoms, [](const sAtom& atom) { return atom.w == 0; })) {
            throw PqrError("every charge is zero");
        }
        return atoms;
    } catch (const PqrError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Course read_course(const fs::path& folder) {
    const toml::table table = parse_course_file(folder);
    TomlSection root(&table, "", folder / course_file_name);
    Track track = Track::cuda;
    root.read("track", track);
    Course course = default_course(track);
    root.read("title", course.title);
    read_rubric(root, course.rubric);

    TomlSection build = root.section("build");
    build.read("flags", course.flags);
    build.finish();
    TomlSection checks = root.section("checks");
    checks.read("sanitizer", course.sanitizer);
    checks.finish();

    read_limits(root.section("limits"), course.limits);
    read_timing(root.section("timing"), course.timing);
    read_cases(root.section("cases"), folder, course);
    read_slurm(root.section("slurm"), course.slurm);
    read_site(root.section("publish"), course.site);
    root.finish();
    return course;
}

std::string public_course_text(const fs::path& folder, const Course& course) {
    toml::table table = parse_course_file(folder);
    const auto section = [&](std::string_view key) -> toml::table& {
        return *table.emplace<toml::table>(key).first->second.as_table();
    };
    // They name students and accounts.
    table.erase("publish");
    table.erase("slurm");
    toml::array molecules;
    for (const fs::path& path : course.molecule_files) {
        molecules.push_back(path.filename().string());
    }
    section("cases").insert_or_assign("molecules", molecules);
    section("timing").insert_or_assign("device", course.timing.grading_device);
    std::ostringstream text;
    text << "# The course's rules, which `espgrade check` applies in this folder.\n"
         << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings |
                                            toml::format_flags::relaxed_float_precision)
         << '\n';
    return text.str();
}

} // namespace espgrade
