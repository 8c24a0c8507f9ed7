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
#include "leaderboard/views/warnings.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string for_gradescope(const AssignmentState& own, const ExportOptions& options,
                           const ExportedPoints& exported) {
    if (options.student.empty() && own.standings.rows.empty()) {
        return gradescope_results(
            blank_row(own.standings.parts), own.standings, own.assignment.rubric, exported.part,
            {Verdict::missing,
             fmt::format("Nothing could be graded: {} is missing, or cannot be read.",
                         own.assignment.form().names_text())});
    }
    if (options.student.empty() && own.standings.rows.size() != 1) {
        throw InputError("--format gradescope is for one student; name them with --student");
    }
    const Standing& row =
        options.student.empty() ? own.standings.rows.front() : own.row_named(options.student);
    return gradescope_results(row, own.standings, own.assignment.rubric, exported.part,
                              own.results_for(Reader::student).of(row));
}

/// By student. Empty where it is not known yet.
std::map<std::string, std::string> page_addresses(const CourseView& view) {
    const Course& course = view.course;
    const std::map<std::string, Alias> aliases =
        stored_aliases(view.state.store, view.state.any().history.roster);
    std::map<std::string, std::string> addresses;
    for (const CourseRow& row : view.state.totals.rows) {
        const auto alias = aliases.find(row.student());
        addresses[row.student()] = !course.site.url.empty() && alias != aliases.end()
                                       ? private_address(alias->second, course.site)
                                       : course.server.url;
    }
    return addresses;
}

/// For Moodle's column of that name: the verdict, or for the whole course the grade, and the page.
std::map<std::string, std::string>
feedback_for(const CourseView& view, const ExportedPoints& exported,
             const std::map<std::string, std::string>& addresses) {
    std::map<std::string, std::string> feedback;
    for (const CourseRow& row : view.state.totals.rows) {
        const bool has_points = exported.points.contains(row.student());
        const Standing* own =
            view.is_whole_course() ? nullptr : row.work[view.state.index_of(view.one())];
        // Someone whose points are still open needs the verdict most.
        if (const std::string& address = addresses.at(row.student());
            has_points || (own != nullptr && own->best)) {
            feedback[row.student()] = fmt::format(
                "{}{}.{}", own != nullptr ? own->verdict_name() : "the whole course",
                has_points ? "" : ", so far", address.empty() ? "" : " Your page: " + address);
        }
    }
    return feedback;
}

/// Fills the column of each assignment that the command covers.
FilledTemplate filled_gradebook(const CourseView& view, const fs::path& file) {
    std::vector<std::pair<GradebookEntry, ExportedPoints>> columns;
    Words warnings;
    for (const AssignmentState& own : view.covered()) {
        const Assignment& assignment = own.assignment;
        if (own.is_visible_to(Reader::student) || !view.is_whole_course()) {
            const double bonus = assignment.rubric.most_points(PartKind::contest);
            columns.emplace_back(
                GradebookEntry{assignment.name, assignment.title, assignment.gradebook_column,
                               assignment.rubric.regular_points(), bonus, assignment.rubric.weight},
                exported_points(own.standings, assignment.rubric, ExportPart::total));
            for (const std::string& warning : columns.back().second.warnings) {
                warnings.push_back(assignment.name + ": " + warning);
            }
        }
    }
    if (columns.empty()) {
        throw InputError("no assignment has opened yet");
    }
    FilledTemplate filled = fill_gradebook(file, view.course.encoding, columns,
                                           known_students(view.state.any().history));
    filled.warnings = std::move(warnings) + filled.warnings;
    return filled;
}

FilledTemplate filled_column(const CourseView& view, const ExportOptions& options,
                             const ExportedPoints& exported) {
    const std::map<std::string, std::string> addresses = page_addresses(view);
    const std::map<std::string, std::string> feedback = feedback_for(view, exported, addresses);
    FilledTemplate filled =
        fill_template(options.template_file, view.course.encoding,
                      enum_named<Dialect>(name_of(options.format)).value_or(Dialect::plain),
                      options.column, exported, known_students(view.state.any().history), feedback);
    if (filled.has_feedback && std::ranges::any_of(feedback, [&](const auto& entry) {
            return addresses.at(entry.first).empty();
        })) {
        filled.warnings.emplace_back(
            "the feedback lacks the address of a student's page. Set `url` "
            "under [publish], and run `espgrade publish` first");
    }
    filled.warnings = exported.warnings + filled.warnings;
    return filled;
}

/// It replaces the warnings of `exported` by those of the whole export.
std::string from_template(const CourseView& view, const ExportOptions& options,
                          ExportedPoints& exported) {
    if (options.template_file.empty()) {
        throw InputError(
            fmt::format("--format {} needs --template FILE, the file that it gives out for grades",
                        name_of(options.format)));
    }
    require_distinct(options.output, options.template_file);
    const bool goes_by_names =
        options.format == ExportFormat::canvas && options.column.empty() && options.part.empty() &&
        (view.course.has_several() || !view.one().assignment.gradebook_column.empty());
    FilledTemplate filled = goes_by_names ? filled_gradebook(view, options.template_file)
                                          : filled_column(view, options, exported);
    std::ranges::for_each(filled.choices, tell);
    view.warn_of_dropped(filled.students);
    exported.warnings = std::move(filled.warnings);
    return std::move(filled.bytes);
}

/// It refers to `options` or to the rubric.
ExportPart chosen_part(const ExportOptions& options, const Rubric& rubric) {
    if (options.part.empty()) {
        return options.format == ExportFormat::gradescope ? ExportPart::project
               : rubric.grades                            ? ExportPart::final
                                                          : ExportPart::total;
    }
    const ExportPart part{options.part};
    if (part == ExportPart::final && !rubric.grades) {
        throw InputError(
            "--part final is for the whole course; leave out --assignment, or use --part total");
    }
    return part == ExportPart::final || part == ExportPart::total || part == ExportPart::project
               ? part
               : ExportPart{part_named(options.part, rubric).name};
}

std::string exported_text(const CourseView& view, const ExportOptions& options,
                          ExportedPoints& exported) {
    const ExportFormat format = options.format;
    const bool is_plain = format == ExportFormat::csv || format == ExportFormat::json;
    if (view.is_whole_course() && format != ExportFormat::gradescope &&
        (options.part.empty() || options.part == name_of(ExportPart::final))) {
        const CourseTotals& totals = view.state.totals;
        exported = exported_points(totals);
        return !is_plain                     ? from_template(view, options, exported)
               : format == ExportFormat::csv ? points_csv(totals)
                                             : points_json(totals);
    }
    const AssignmentState& own = view.one();
    exported = exported_points(own.standings, own.assignment.rubric,
                               chosen_part(options, own.assignment.rubric));
    if (is_plain) {
        return format == ExportFormat::csv ? points_csv(own.standings, exported)
                                           : points_json(own.standings, exported);
    }
    return format == ExportFormat::gradescope ? for_gradescope(own, options, exported)
                                              : from_template(view, options, exported);
}

} // namespace

Exit run_export(const ViewOptions& shown, const ExportOptions& options) {
    const CourseView view(shown);
    if (options.format == ExportFormat::sources || options.format == ExportFormat::files) {
        (options.format == ExportFormat::sources ? export_sources
                                                 : export_sent_files)(view, options.output);
        return Exit::done;
    }
    view.require_unrelated(options.output);
    ExportedPoints exported;
    const std::string text = exported_text(view, options, exported);
    if (options.output.empty()) {
        print_result(text);
    } else {
        write_private_output(options.output, text);
    }
    for (const AssignmentState& own : view.covered()) {
        tell_of_other_devices(own.history, own.standings, tell);
        for (const std::string& warning : held_mark_warnings(own.standings)) {
            exported.warnings.push_back(
                view.course.has_several() ? own.assignment.name + ": " + warning : warning);
        }
    }
    for (const std::string& warning : exported.warnings + view.state.lost_assignments()) {
        tell("warning: " + warning);
    }
    return Exit::done;
}

} // namespace espgrade
