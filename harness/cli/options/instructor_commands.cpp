#include "harness/cli/options/command_line.hpp"

namespace espgrade {
void CommandLine::add_grading_commands() {
    CLI::App* roster = add_command("roster", "Read the list of students", "students.csv",
                                   [&] { return run_roster(view_, path_); });
    add_path(roster, "FILE", path_,
             "A CSV file with id and optionally name, email and team, or a list from Moodle, "
             "Canvas or IS")
        ->required();

    CLI::App* grade = add_command("grade", "Test, time and rank the students' work",
                                  "download.zip --times worksheet.csv",
                                  [&] { return run_grade(view_, grade_, run_); });
    DeliveryOptions& delivery = grade_.delivery;
    add_paths(
        grade, "PATH", delivery.paths,
        "Folders, archives or files of hand-ins. Without any, finish the work that is stored");
    grade->add_flag("--dry-run", grade_.dry_run,
                    "Show which file belongs to which student, and store nothing");
    grade->add_option("--pattern", delivery.pattern,
                      "A regular expression for file paths. Its group in brackets is the student");
    add_path(grade, "--times", delivery.times,
             "When each student handed in: Moodle's worksheet, or a table with id and time");
    grade->add_option(
        "--submitted-at", delivery.submitted_at,
        "The time of each hand-in that --times does not list. mtime takes the file's own time");
    grade
        ->add_option("--round", delivery.round,
                     "For Canvas: files without LATE in their name met this part's deadline")
        ->type_name("{working,efficient,bonus,PART}");
    grade->add_flag("--correct-times", delivery.correct_times,
                    "Replace the times of files that are stored already");
    CLI::Option* student =
        grade
            ->add_option("--student", delivery.student,
                         "The student whose work PATH is, for a hand-in that came by e-mail")
            ->needs("PATH")
            ->excludes("--pattern")
            ->excludes("--times")
            ->excludes("--round");
    grade
        ->add_option("--submission", grade_.submission,
                     "Set the time of the stored submission with this number to --submitted-at")
        ->check(CLI::PositiveNumber)
        ->needs("--submitted-at")
        ->excludes(student)
        ->excludes("PATH");
    grade->add_option("--reason", grade_.reason,
                      "Why you use --student or --submission. The student can read it");
    add_slurm_options(grade);
    add_run_options(grade);

    CLI::App* regrade =
        add_command("regrade", "Grade stored work again, and show whose points would change",
                    "s1234 --apply", [&] { return run_regrade(view_, regrade_, run_); });
    regrade->add_option("STUDENT", regrade_.students, "The students to regrade. Default: everyone");
    regrade->add_flag("--apply", regrade_.apply, "Store the new results");
    add_run_options(regrade);

    CLI::App* exam =
        add_command("exam", "Read exam points", "exam.csv", [&] { return run_exam(view_, path_); });
    add_path(exam, "FILE", path_, "A CSV file with the columns id and points")->required();
    add_assignment_option({roster, grade, regrade});
    for (CLI::App* command : {roster, grade, exam}) {
        add_encoding_option(command);
    }
}

void CommandLine::add_task_commands() {
    CLI::App* task =
        add_command("task", "List the tasks, start your own, or test one", "verify my-task", {});
    task->require_subcommand(1);
    const auto add = [&](const char* name, const char* help, const char* example,
                         std::function<Exit()> action) {
        return add_command(name, help, example, std::move(action), task);
    };
    add("list", "List the built-in tasks and the example labs", "", run_task_list);
    CLI::App* create = add("new", "Write a small working task to edit", "my-task --from histogram",
                           [&] { return run_task_new(path_, task_); });
    add_path(create, "DIR", path_, "A new or empty folder")->required();
    create->add_option("--from", task_, "Start from this example lab. `task list` names them")
        ->type_name("NAME");
    CLI::App* verify = add("verify", "Test a task and its sample solutions before students meet it",
                           "my-task --emulate", [&] { return run_task_verify(task_, run_); });
    verify->add_option("TASK", task_, "The task's folder, or a built-in task's name")->required();
    add_run_options(verify);
}

void CommandLine::add_bundle_commands() {
    CLI::App* pack =
        add_command("pack", "Write the work that another machine has to do into a file",
                    "--output job.json", [&] { return run_pack(view_, pack_); });
    add_path(pack, "--output", pack_.output, "The file to write. Keep it from students")
        ->required();
    pack->add_option("--machine", pack_.machine,
                     "The machine's name under [[machines]] in the settings");

    CLI::App* work =
        add_command("work", "Grade a file from `pack`, on the other machine",
                    "job.json --output result.json", [&] { return run_work(work_, run_); });
    add_path(work, "BUNDLE", work_.bundle, "The file that `pack` wrote")->required();
    add_path(work, "--output", work_.output, "The result file to write")->required();
    add_run_options(work);

    CLI::App* importer = add_command("import", "Store the results from `work` in the course",
                                     "result.json", [&] { return run_import(view_, paths_); });
    add_paths(importer, "FILE", paths_, "The files that `work` wrote")->required();
    add_assignment_option({pack, importer});
}

CLI::App* CommandLine::add_decision(DecisionKind kind, const std::string& help,
                                    const std::string& example) {
    CLI::App* command = add_command(std::string(name_of(kind)), help, example, [this, kind] {
        decide_.kind = kind;
        return run_decide(view_, decide_);
    });
    command
        ->add_option("--reason", decide_.reason,
                     !needs_reason(kind) ? "Why you do this. Only staff can read it"
                                         : "Why you do this. The student can read it")
        ->required(needs_reason(kind));
    if (kind != DecisionKind::merge && kind != DecisionKind::drop) {
        add_assignment_option({command});
    }
    return command;
}

void CommandLine::add_student_records() {
    CLI::App* merge = add_decision(DecisionKind::merge, "Join two ids that belong to one student",
                                   "jan.novak s1234 --reason 'same person'");
    CLI::App* drop = add_decision(DecisionKind::drop, "Take a student out of the course",
                                  "s1234 --reason 'left in March'");
    CLI::App* note =
        add_decision(DecisionKind::note, "Write a note on a student that only staff see",
                     "s1234 'Talked on 3 March.'");
    CLI::App* comment =
        add_decision(DecisionKind::comment, "Write a comment that the student sees on their page",
                     "s1234 'Try shared memory.'");
    for (CLI::App* command : {merge, drop, note, comment}) {
        command->add_option("STUDENT", decide_.student, "An id, a name or an e-mail address")
            ->required();
    }
    merge->add_option("INTO", decide_.value, "The id that stays")->required();
    for (CLI::App* command : {note, comment}) {
        command->add_option("TEXT", decide_.value, "The text, in quotes")->required();
    }
}

void CommandLine::add_decision_commands() {
    CLI::App* extend = add_decision(DecisionKind::extend, "Give one student a later deadline",
                                    "s1234 working 2027-03-28 --reason illness");
    CLI::App* overrule =
        add_decision(DecisionKind::override_points, "Set a student's points for one part by hand",
                     "s1234 efficient 12.5 --reason appeal");
    CLI::App* exclude = add_decision(DecisionKind::exclude, "Take a student out of the ranking",
                                     "s1234 --reason 'copied kernel'");
    for (CLI::App* command : {extend, overrule, exclude}) {
        command->add_option("STUDENT", decide_.student, "An id, a name or an e-mail address")
            ->required();
    }
    for (CLI::App* command : {extend, overrule}) {
        command->add_option("PART", decide_.part, "The part of the assignment's points")
            ->type_name("{working,efficient,bonus,PART}")
            ->required();
    }
    extend
        ->add_option("TIME", decide_.value,
                     "The new deadline. A date alone means the end of that day")
        ->required();
    overrule->add_option("POINTS", decide_.value, "The points. No late penalty is taken from them")
        ->required();

    CLI::App* set_aside =
        add_decision(DecisionKind::void_submission, "Make one submission count for nothing",
                     "17 --reason 'wrong file'");
    CLI::App* waive =
        add_decision(DecisionKind::waive, "Let a submission pass a check that it has failed",
                     "17 racecheck --reason harmless");
    for (CLI::App* command : {set_aside, waive}) {
        command
            ->add_option("SUBMISSION", decide_.number,
                         "The submission's number, which `report` shows")
            ->required();
    }
    waive
        ->add_option("CHECK", decide_.value,
                     "The check to forgive: memcheck, racecheck, parallelism, added (all added "
                     "cases), or the name of a case that is not timed")
        ->required();

    add_student_records();
    add_decision(DecisionKind::release, "Show students the marks that were given on the site",
                 "report")
        ->add_option("PART", decide_.part, "The manual part whose marks to release")
        ->required();
    add_decision(DecisionKind::freeze, "Make the ranking final", "")
        ->add_flag("--force", decide_.force, "Freeze even before the deadline for the bonus");
    add_decision(DecisionKind::withdraw, "Take a decision or an import back", "3 --reason mistake")
        ->add_option("DECISION", decide_.number, "Its number, which `decisions` shows")
        ->required();
    add_assignment_option({add_command("decisions", "List all decisions and imports", "",
                                       [&] { return run_decisions(view_); })});
}

void CommandLine::add_viewing_commands() {
    CLI::App* leaderboard = add_command("leaderboard", "Show ranks and points", "--format csv",
                                        [&] { return run_leaderboard(view_, format_); });
    add_choice<TableFormat>(leaderboard, "--format", format_,
                            "How to print the rows. Default: table");

    CLI::App* report = add_command("report", "Show one student's points, result and history",
                                   "s1234", [&] { return run_report(view_, report_); });
    report->add_option("STUDENT", report_.student, "An id, a name or an e-mail address")
        ->required();
    add_path(report, "--html", report_.html, "Also write the page that the student may see");
    report->add_flag("--source", report_.source,
                     "Show their latest code instead, with the findings at their lines");
    report->add_flag("--diff", report_.diff,
                     "Show instead how that code differs from the hand-in before");
    report
        ->add_option("--submission", report_.submission,
                     "With --source or --diff: show this submission in place of the latest")
        ->check(CLI::PositiveNumber);

    CLI::App* copies =
        add_command("copies", "Look for copied code, with compare50", "--earlier ../gpu-2026",
                    [&] { return run_copies(view_, copies_); });
    add_paths(copies, "--earlier", copies_.earlier,
              "An earlier year's course folder, or its hand-ins");
    copies
        ->add_option("--pairs", copies_.pairs,
                     "How many of the most similar pairs to list. Default: 20")
        ->check(CLI::Range(1, 500));

    CLI::App* publish =
        add_command("publish", "Write the ranking and private pages as a static site",
                    "site/ --top 20", [&] { return run_publish(view_, publish_); });
    add_path(publish, "DIR", publish_.folder, "A new or empty folder, or an earlier site")
        ->required();
    add_choice<Naming>(publish, "--names", publish_.naming,
                       "How the ranking names students. Default: pseudonym");
    publish->add_option("--top", publish_.top, "Show only this many ranks")
        ->check(CLI::Range(0, 1'000'000));
    publish
        ->add_option("--leave-out", publish_.left_out,
                     "Keep this student out of the public ranking. It can be repeated")
        ->allow_extra_args(false);

    CLI::App* exporter =
        add_command("export", "Write points for a course system, or students' files",
                    "--format moodle --part project --template worksheet.csv --output filled.csv",
                    [&] { return run_export(view_, export_); });
    add_choice<ExportFormat>(exporter, "--format", export_.format, "What to write. Default: csv");
    exporter
        ->add_option("--part", export_.part,
                     "Which points: one part's, project (all but the bonus), total (all parts) or "
                     "final (those that decide the grade). Default: final, but total for one of "
                     "several assignments, and project for gradescope")
        ->type_name("{working,efficient,bonus,PART,project,total,final}");
    add_path(exporter, "--template", export_.template_file,
             "The file from Canvas, Moodle or IS to fill in");
    add_path(exporter, "--output", export_.output,
             "The file to write, or a folder for sources and files. Default: standard output");
    exporter->add_option("--column", export_.column,
                         "For canvas: the column to fill, by a part of its title");
    exporter->add_option("--student", export_.student,
                         "For gradescope: the student, if the course has several");

    add_assignment_option({leaderboard, report, copies, publish, exporter});
    add_encoding_option(copies);
    add_encoding_option(exporter);
    for (CLI::App* command : {leaderboard, report, publish, exporter}) {
        add_device_option(command);
    }
}

} // namespace espgrade
