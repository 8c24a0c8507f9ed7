#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/tables/csv.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/store/mark_store.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

/// The student, or else the members of the team of that name.
std::vector<Mark> unfilled_marks(const std::string& typed, const AssignmentState& own) {
    const Roster& roster = own.history.roster;
    if (const std::set<std::string> members = roster.members_of(typed_text(typed));
        !members.empty() && own.row_of(student_named(typed, own.history)) == nullptr) {
        return mapped<Mark>(members, [](const std::string& member) { return Mark{member}; });
    }
    std::ignore = own.row_named(typed); // It refuses someone who is not in the course.
    const std::string id = id_named(typed, own.history);
    return {{.student = id, .known_as = roster.known_as(id, typed_text(typed))}};
}

std::vector<Mark> typed_marks(const MarkOptions& options, const Part& part,
                              const AssignmentState& own) {
    const double points = typed_points(options.points, part);
    std::vector<Mark> marks = unfilled_marks(options.student, own);
    for (Mark& mark : marks) {
        mark.points = points;
        mark.comment = options.comment;
    }
    return marks;
}

/// Makes the first of these titles that the table has its `column`.
bool choose_column(StudentTable& table, Column column, const Words& titles) {
    for (const std::string& title : titles) {
        for (std::size_t i = 0; i < table.header.cells.size(); ++i) {
            const bool is_taken = std::ranges::any_of(table.columns, [&](const auto& use) {
                return use.second == i && use.first != Column::points && use.first != Column::grade;
            });
            if (!is_taken && folded(table.header.text_at(i)) == folded(title)) {
                table.columns[column] = i;
                table.rival_columns.erase(column);
                return true;
            }
        }
    }
    return false;
}

std::vector<Mark> listed_marks(const fs::path& file, const Part& part, const AssignmentState& own) {
    StudentTable table = StudentTable::read(file, own.course.encoding);
    // One table may have a column for each part.
    if (!choose_column(table, Column::points, {part.name}) &&
        !table.columns.contains(Column::points)) {
        choose_column(table, Column::points, {"mark", "marks", "grade"});
    }
    table.require(Column::points, "points or " + part.name);
    // Moodle's feedback is not taken, as it may hold what an export wrote there.
    table.columns.erase(Column::feedback);
    choose_column(table, Column::feedback, {"comment", "comments", "feedback"});
    std::vector<Mark> marks = marks_in(table, known_students(own.history), part.most_points, tell);
    for (Mark& mark : marks) {
        mark.known_as = own.history.roster.known_as(mark.student, mark.known_as);
    }
    return marks;
}

/// Reading the same marks again stores nothing, so that one withdrawal takes them back.
bool are_in_force(const std::vector<Mark>& marks, const History& history) {
    using Marks =
        std::map<std::pair<std::string, std::string>, std::tuple<double, std::string, bool>>;
    const auto add = [&](const std::vector<Mark>& more, Marks& latest) {
        for (const Mark& mark : more) {
            latest[{history.roster.after_merges(mark.student), mark.part}] = {
                mark.points, mark.comment, mark.is_held};
        }
    };
    Marks before;
    add(history.marks, before);
    Marks after = before;
    add(marks, after);
    return after == before;
}

void tell_of_unmarked(const Part& part, const Standings& standings) {
    Words unmarked;
    for (const Standing& row : standings.rows) {
        if (std::ranges::find(row.parts, part.name, &Part::name)
                ->doubts.contains(Doubt::unmarked)) {
            unmarked.push_back(row.student());
        }
    }
    if (!unmarked.empty()) {
        tell(fmt::format("{} still to mark for {}: {:.200}", counted(unmarked.size(), "student"),
                         part.name, join(unmarked, ", ")));
    }
}

} // namespace

Exit run_mark(const ViewOptions& opened, const MarkOptions& options) {
    if (options.part.empty() || (options.file.empty() && options.points.empty())) {
        throw InputError("give STUDENT PART POINTS, or --file FILE --part PART");
    }
    const CourseView view(opened, CourseUse::writing);
    const AssignmentState& own = view.one();
    const Part& part = manual_part(options.part, own.assignment.rubric);
    std::vector<Mark> marks = options.file.empty() ? typed_marks(options, part, own)
                                                   : listed_marks(options.file, part, own);
    for (Mark& mark : marks) {
        mark.part = part.name;
        mark.comment = mark_comment(mark.comment);
    }
    if (!are_in_force(marks, own.history)) {
        const std::string source = options.file.empty()
                                       ? typed_text(fmt::format("`mark {} {} {}`", options.student,
                                                                part.name, options.points))
                                       : decode_name(options.file.filename().string());
        const DecisionId id = MarkStore(own.store).add(marks, source, unix_now());
        print_result(
            fmt::format("Decision {}: {} for {}.\n", id, counted(marks.size(), "mark"), part.name));
    }
    view.warn_of_dropped(mapped(marks, &Mark::student));
    const CourseState after(view.course, view.state.store);
    print_result(or_no_change(point_changes(view.state, after)));
    tell_of_unmarked(part, after.chosen(own.assignment.name).standings);
    return Exit::done;
}

} // namespace espgrade
