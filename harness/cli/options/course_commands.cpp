// The commands that make a course and its assignments, and the one for marks.
#include "harness/cli/options/command_line.hpp"
#include "harness/course/task_source.hpp"

namespace espgrade {

void CommandLine::add_new_assignment_options(CLI::App* command) {
    add_choice<Track>(command, "--track", init_.first.track,
                      "What students write: CUDA, plain C++ or OpenCL. Default: cuda");
    command->add_option(
        "--task", init_.first.task,
        std::string("A name from `task list`, or your own task's folder. Default: ") +
            default_task_name);
}

void CommandLine::add_course_commands() {
    CLI::App* init = add_command("init", "Start a new course in a folder", "gpu-2027",
                                 [&] { return run_init(init_); });
    add_path(init, "DIR", init_.folder, "The new course's folder")->required();
    add_new_assignment_options(init);
    init->add_option("--assignment", init_.first.name,
                     "Name the first assignment, if the course is to have several")
        ->type_name("NAME");
    CLI::Option* from =
        add_path(init, "--from", init_.earlier_course,
                 "Copy an earlier course's settings, but not its students or results")
            ->excludes("--task", "--track", "--assignment");
    init->add_option("--days-later", init_.days_later,
                     "Move the copied dates by this many days. 364 keeps the weekdays")
        ->check(CLI::Range(0, 10'000))
        ->needs(from);

    CLI::App* assignment = add_command("assignment", "Add or list the course's assignments",
                                       "add lab2 --task savings", {});
    assignment->require_subcommand(1);
    CLI::App* add = add_command(
        "add", "Add an assignment, and write its settings file",
        "lab2 --task savings --opens 2027-03-07",
        [&] { return run_assignment_add(view_.course, init_.first); }, assignment);
    add->add_option("NAME", init_.first.name, "The assignment's name, such as lab2")->required();
    add_new_assignment_options(add);
    add->add_option("--opens", init_.first.opens,
                    "Hide the assignment from students until this time")
        ->type_name("TIME");
    add_command(
        "list", "List the assignments", "", [&] { return run_assignment_list(view_.course); },
        assignment);

    CLI::App* starter =
        add_command("starter", "Write the starter kit that you hand out to students", "hand-out/",
                    [&] { return run_starter(view_, path_); });
    add_path(starter, "DIR", path_, "A new or empty folder")->required();
    add_assignment_option({starter});
}

void CommandLine::add_mark_command() {
    CLI::App* mark = add_command("mark", "Give points for work that staff mark, such as a report",
                                 "s1234 report 8.5", [&] { return run_mark(view_, mark_); });
    mark->add_option("STUDENT", mark_.student, "An id, a name, an e-mail address or a team");
    mark->add_option("PART", mark_.part, "The name of the manual part, such as report");
    mark->add_option("POINTS", mark_.points, "The points. No late penalty is taken from them");
    mark->add_option("--comment,--reason", mark_.comment, "A comment, which the student can read");
    CLI::Option* file =
        add_path(mark, "--file", mark_.file,
                 "Read many marks from a table with the columns id, points and optionally comment")
            ->excludes("STUDENT", "--comment");
    mark->add_option("--part", mark_.part, "The manual part that --file has the marks for")
        ->needs(file);
    add_assignment_option({mark});
    add_encoding_option(mark);
}

} // namespace espgrade
