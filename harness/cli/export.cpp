#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/tables/grade_template.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/exports/exported_points.hpp"
#include "leaderboard/site/site.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A name that could steer a terminal when it is listed keeps only its plain ASCII.
std::string harmless_name(std::string name) {
    if (printable(name) != name) {
        std::ranges::replace_if(
            name, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '_');
    }
    return name;
}

void export_sources(CourseView& view, const fs::path& folder) {
    if (folder.empty()) {
        throw InputError("--format sources needs --output DIR");
    }
    make_empty_folder(folder);
    const DraftFolder draft(folder);
    std::set<std::string> names;
    std::set<std::string> entrants;
    for (const Standing& row : view.standings.rows) {
        const Score best = row.best.value_or(Score{});
        const Sources sources = view.store.sources(best.submission);
        // A team's members would all look like copies of each other.
        if (sources.empty() || !entrants.insert(best.entrant).second) {
            continue;
        }
        std::string name = harmless_name(
            replace_all(best.team.empty() ? row.student() : best.team, "/", "_").substr(0, 200));
        while (name.starts_with('.') || name.starts_with('-') || !names.insert(name).second) {
            name.insert(0, "_");
        }
        for (const SourceFile& file : sources) {
            draft.write(fs::path(name) / (&file == sources.data() ? solution_name(view.course.track)
                                                                  : harmless_name(file.name)),
                        file.text);
        }
    }
    draft.replace_target();
    tell(fmt::format("Wrote the sources of {}. JPlag and Dolos have to be told that they are C++.",
                     counted(names.size(), "student")));
}

std::string for_gradescope(CourseView& view, const ExportOptions& options,
                           const ExportedPoints& exported) {
    if (options.student.empty() && view.standings.rows.empty()) {
        return gradescope_results(
            {}, view.standings, view.course.rubric, exported.part,
            {Verdict::missing,
             fmt::format("Nothing could be graded: {} is missing, or cannot be read.",
                         solution_name(view.course.track))});
    }
    if (options.student.empty() && view.standings.rows.size() != 1) {
        throw InputError("--format gradescope is for one student; name them with --student");
    }
    const Standing& row =
        options.student.empty() ? view.standings.rows.front() : view.row_of(options.student);
    return gradescope_results(row, view.standings, view.course.rubric, exported.part,
                              view.results_for(Reader::student).of(row));
}

/// By student. Empty where it is not known yet.
std::map<std::string, std::string> page_addresses(CourseView& view) {
    const Course& course = view.course;
    const std::map<std::string, Alias> aliases = stored_aliases(view.store, view.history.roster);
    std::map<std::string, std::string> addresses;
    for (const Standing& row : view.standings.rows) {
        const auto alias = aliases.find(row.student());
        addresses[row.student()] = !course.site.url.empty() && alias != aliases.end()
                                       ? private_address(alias->second, course.site)
                                       : course.server.url;
    }
    return addresses;
}

std::string from_template(CourseView& view, const ExportOptions& options,
                          ExportedPoints& exported) {
    if (options.template_file.empty()) {
        throw InputError(
            fmt::format("--format {} needs --template FILE, the file that it gives out for grades",
                        name_of(options.format)));
    }
    require_distinct(options.output, options.template_file);
    const std::map<std::string, std::string> addresses = page_addresses(view);
    std::map<std::string, std::string> feedback;
    for (const Standing& row : view.standings.rows) {
        // Someone whose points are still open needs the verdict most.
        const bool has_points = exported.points.contains(row.student());
        if (const std::string& address = addresses.at(row.student()); has_points || row.best) {
            feedback[row.student()] =
                fmt::format("{}{}.{}", row.verdict_name(), has_points ? "" : ", so far",
                            address.empty() ? "" : " Your page: " + address);
        }
    }
    FilledTemplate filled =
        fill_template(options.template_file,
                      enum_named<Dialect>(name_of(options.format)).value_or(Dialect::plain),
                      options.column, exported, known_students(view.history), feedback);
    if (filled.has_feedback && std::ranges::any_of(feedback, [&](const auto& entry) {
            return addresses.at(entry.first).empty();
        })) {
        filled.warnings.emplace_back(
            "the feedback lacks the address of a student's page. Set `url` "
            "under [publish], and run `espgrade publish` first");
    }
    std::ranges::move(filled.warnings, std::back_inserter(exported.warnings));
    return std::move(filled.bytes);
}

} // namespace

Exit run_export(const ViewOptions& shown, const ExportOptions& options) {
    CourseView view(shown);
    const ExportFormat format = options.format;
    if (format == ExportFormat::sources) {
        export_sources(view, options.output);
        return Exit::done;
    }
    view.require_unrelated(options.output);
    ExportedPoints exported = exported_points(
        view.standings, view.course.rubric,
        options.part.value_or(format == ExportFormat::gradescope ? ExportPart::project
                                                                 : ExportPart::final));
    const std::string text = format == ExportFormat::csv    ? points_csv(view.standings, exported)
                             : format == ExportFormat::json ? points_json(view.standings, exported)
                             : format == ExportFormat::gradescope
                                 ? for_gradescope(view, options, exported)
                                 : from_template(view, options, exported);
    if (options.output.empty()) {
        print_result(text);
    } else {
        write_output(options.output, text);
    }
    tell_of_other_devices(view.history, view.standings);
    for (const std::string& warning : exported.warnings) {
        tell("warning: " + warning);
    }
    return Exit::done;
}

} // namespace espgrade
