// init, assignment add and assignment list.
#include "harness/cli/course_view.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/course/course_template.hpp"
#include "harness/course/next_course.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/folders.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

/// A relative path lets the course and the task move together. It must not read as a name.
std::string task_setting_for(const std::string& task, const fs::path& course_folder) {
    fs::path folder = fs::canonical(task);
    folder = fs::is_directory(folder) ? folder : folder.parent_path();
    const std::string path =
        fs::path(task).is_absolute()
            ? folder
            : folder.lexically_relative(fs::weakly_canonical(fs::absolute(course_folder)));
    return contains(path, "/") || path.starts_with('.') ? path : "./" + path;
}

/// With a name, it is one with a file of its own.
Assignment new_assignment(const NewAssignment& options, const fs::path& course_folder) {
    const SharedTask task =
        options.task.empty() ? built_in_task(default_task_name) : task_named(options.task);
    Assignment assignment =
        default_assignment(options.track.value_or(task->tracks.begin()->first), task);
    assignment.task_setting =
        task->is_built_in ? task->name : task_setting_for(options.task, course_folder);
    if (!options.name.empty()) {
        if (const std::string problem = problem_with_name(options.name); !problem.empty()) {
            throw InputError("an assignment's name " + problem);
        }
        assignment.name = options.name;
        assignment.file = fs::path(assignments_folder_name) / (options.name + ".toml");
    }
    return assignment;
}

void require_absent(const fs::path& file) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(file, ignored))) {
        throw InputError(fmt::format("{} exists already, and was left as it is", file.string()));
    }
}

/// By their paths from the course's folder.
std::map<fs::path, std::string> first_files(const InitOptions& options) {
    if (!options.earlier_course.empty()) {
        // A database that is there already would bring its people and its seed along.
        require_absent(options.folder / database_file_name);
        return files_for_next_course(options.earlier_course, options.days_later);
    }
    const Assignment assignment = new_assignment(options.first, options.folder);
    if (assignment.is_in_course_file()) {
        return {{course_file_name, course_template(assignment)}};
    }
    return {{course_file_name, course_template()},
            {assignment.file, assignment_template(assignment, "")}};
}

void warn_of_past_deadlines(const Course& course) {
    for (const Assignment& assignment : course.assignments) {
        if (std::ranges::any_of(assignment.rubric.parts, [](const Part& part) {
                return part.deadline && part.deadline < unix_now();
            })) {
            tell(fmt::format("warning: {} has a deadline that has passed. Edit its dates.",
                             assignment.file));
        }
    }
}

/// A course.toml that does not name its assignment would lose it to the new one.
void keep_unnamed_assignment(const CourseView& view) {
    const CourseTexts texts = read_course_texts(view.folder);
    const std::string& text = texts.at(course_file_name);
    const History& history = view.state.any().history;
    if (texts.size() == 1 && !names_own_assignment(text) &&
        (has_assignment_keys(text) || !history.submissions.empty() || !history.exams.empty())) {
        write_file(view.folder / course_file_name,
                   fmt::format("name = {}\n{}", toml_text(default_assignment_name), text));
    }
}

std::string deadlines_text(const Rubric& rubric) {
    std::set<UnixTime> deadlines;
    for (const Part& part : rubric.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline) {
            deadlines.insert(*deadline);
        }
    }
    return deadlines.empty() ? ""
                             : rubric.calendar.text(*deadlines.begin()) +
                                   (deadlines.size() > 1 ? ", and later" : "");
}

} // namespace

Exit run_init(const InitOptions& options) {
    const fs::path settings = options.folder / course_file_name;
    require_absent(settings);
    std::map<fs::path, std::string> files = first_files(options);
    for (const auto& [name, text] : files) {
        require_absent(options.folder / name);
    }
    make_folder(options.folder);
    open_store(options.folder, tell);
    // It comes last, as it is what makes the folder a course.
    const std::string course_text = std::move(files.extract(course_file_name).mapped());
    for (const auto& [name, text] : files) {
        // A task holds its solutions.
        if (*name.begin() == "tasks") {
            make_private_folder(options.folder / "tasks");
        }
        make_folder((options.folder / name).parent_path());
        write_file(options.folder / name, text);
    }
    write_file(settings, course_text);

    const CourseState state(read_course(options.folder), open_store(options.folder, tell));
    for (const AssignmentState& own : state.assignments) {
        keep_task(own.assignment, own.store, tell);
    }
    warn_of_past_deadlines(state.course);
    Words written{settings.string()};
    for (const Assignment& assignment : state.course.assignments) {
        if (!assignment.is_in_course_file()) {
            written.push_back(options.folder / assignment.file);
        }
    }
    tell(fmt::format("Wrote {}. Next, in that folder: espgrade {}", join(written, ", "),
                     !options.earlier_course.empty() ? "assignment list"
                     : options.first.name.empty()    ? "grade HAND_INS"
                                                     : "assignment add NAME"));

    return Exit::done;
}

Exit run_assignment_add(const fs::path& folder, const NewAssignment& options) {
    if (options.name.empty()) {
        throw InputError("an assignment's name " + problem_with_name(""));
    }
    const CourseView view({folder});
    const Assignment assignment = new_assignment(options, folder);
    if (!options.opens.empty()) {
        parse_time(options.opens, view.course.calendar); // It refuses what is no time.
    }
    keep_unnamed_assignment(view);
    const fs::path file = (folder / assignment.file).lexically_normal();
    require_absent(file);
    for (const Assignment& other : view.course.assignments) {
        if (ascii_lower(other.name) == ascii_lower(assignment.name) &&
            (!other.is_in_course_file() ||
             names_own_assignment(read_course_texts(folder).at(other.file)))) {
            throw InputError(fmt::format("the course has an assignment called {} already, in {}",
                                         other.name, other.file));
        }
    }

    make_folder(file.parent_path());
    write_file(file, assignment_template(assignment, options.opens));

    const Course course = read_course(folder);
    Store store = store_of(course.chosen(assignment.name), course, view.state.store);
    keep_task(course.chosen(assignment.name), store, tell);
    print_result(file.string() + '\n');
    if (std::ranges::any_of(store.history().roster.people(),
                            [](const auto& entry) { return !entry.second.team_name().empty(); })) {
        tell(fmt::format("warning: the roster's teams apply to {0} too. For other teams, or for "
                         "none, read a list with `espgrade roster FILE --assignment {0}`.",
                         assignment.name));
    }
    tell(fmt::format("The assignments are now: {}. Set this one's dates and parts in that file{}.",
                     join(mapped(course.assignments, &Assignment::name), ", "),
                     options.opens.empty() ? "; without `opens`, a running server shows it at once"
                                           : ""));
    return Exit::done;
}

Exit run_assignment_list(const fs::path& folder) {
    const Course course = read_course(folder);
    std::vector<Cells> lines{
        {"name", "task", "track", "opens", "deadline", "points", "weight", "title"}};
    double points = course.grades.exam_points;
    double bonus = 0;
    for (const Assignment& assignment : course.assignments) {
        const Rubric& rubric = assignment.rubric;
        points += rubric.weight * rubric.regular_points();
        bonus += rubric.weight * rubric.most_points(PartKind::contest);
        lines.push_back({assignment.name, printable(assignment.task_setting),
                         std::string(name_of(assignment.track)),
                         rubric.opens > 0 ? course.calendar.text(rubric.opens) : "",
                         deadlines_text(rubric), fmt::format("{:g}", rubric.most_points()),
                         fmt::format("{:g}", rubric.weight), printable(assignment.title)});
    }
    print_result(text_table(lines, "lllllrrl"));
    tell(fmt::format("The course has {:g} points{}{}.", points,
                     course.grades.exam_points > 0 ? " with the exam" : "",
                     bonus > 0 ? fmt::format(", and a bonus of {:g}", bonus) : ""));
    for (const GradeBand& band : course.grades.bands) {
        if (band.least_points > points + bonus) {
            tell(fmt::format(
                "warning: the grade {} needs {:g} points, which nobody can earn so far.", band.name,
                band.least_points));
        }
    }
    return Exit::done;
}

} // namespace espgrade
