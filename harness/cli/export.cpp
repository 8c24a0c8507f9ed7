#include "harness/cli/course_view.hpp"
#include "harness/cli/export_files.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/tables/grade_template.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/exports/exported_points.hpp"
#include "leaderboard/site/site.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string for_gradescope(CourseView& view, const ExportOptions& options,
                           const ExportedPoints& exported) {
    if (options.student.empty() && view.standings.rows.empty()) {
        return gradescope_results(
            blank_row(view.standings.parts), view.standings, view.course.assignment.rubric,
            exported.part,
            {Verdict::missing,
             fmt::format("Nothing could be graded: {} is missing, or cannot be read.",
                         solution_name(view.course.assignment.track))});
    }
    if (options.student.empty() && view.standings.rows.size() != 1) {
        throw InputError("--format gradescope is for one student; name them with --student");
    }
    const Standing& row =
        options.student.empty() ? view.standings.rows.front() : view.row_of(options.student);
    return gradescope_results(row, view.standings, view.course.assignment.rubric, exported.part,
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
        fill_template(options.template_file, view.course.encoding,
                      enum_named<Dialect>(name_of(options.format)).value_or(Dialect::plain),
                      options.column, exported, known_students(view.history), feedback);
    if (filled.has_feedback && std::ranges::any_of(feedback, [&](const auto& entry) {
            return addresses.at(entry.first).empty();
        })) {
        filled.warnings.emplace_back(
            "the feedback lacks the address of a student's page. Set `url` "
            "under [publish], and run `espgrade publish` first");
    }
    view.warn_of_dropped(filled.students);
    std::ranges::move(filled.warnings, std::back_inserter(exported.warnings));
    return std::move(filled.bytes);
}

} // namespace

Exit run_export(const ViewOptions& shown, const ExportOptions& options) {
    CourseView view(shown);
    const ExportFormat format = options.format;
    if (format == ExportFormat::sources || format == ExportFormat::files) {
        (format == ExportFormat::sources ? export_sources : export_sent_files)(view,
                                                                               options.output);
        return Exit::done;
    }
    view.require_unrelated(options.output);
    ExportedPoints exported =
        exported_points(view.standings, view.course.assignment.rubric,
                        !options.part.empty()                ? ExportPart{options.part}
                        : format == ExportFormat::gradescope ? ExportPart::project
                                                             : ExportPart::final);
    const std::string text = format == ExportFormat::csv    ? points_csv(view.standings, exported)
                             : format == ExportFormat::json ? points_json(view.standings, exported)
                             : format == ExportFormat::gradescope
                                 ? for_gradescope(view, options, exported)
                                 : from_template(view, options, exported);
    if (options.output.empty()) {
        print_result(text);
    } else {
        write_private_output(options.output, text);
    }
    tell_of_other_devices(view.history, view.standings);
    for (const std::string& warning : exported.warnings) {
        tell("warning: " + warning);
    }
    return Exit::done;
}

} // namespace espgrade
