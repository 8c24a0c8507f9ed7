#include "harness/cli/options/command_line.hpp"

namespace espgrade {
void CommandLine::add_grading_commands() {
    CLI::App* roster = add_command("roster", "Read the list of students", "students.csv",
                                   [&] { return run_roster(view_, path_); });
    add_path(roster, "FILE", path_, "With id, name, email, team and more; or a course system's")
        ->required();

    CLI::App* grade =
        add_command("grade", "Judge, time and rank hand-ins", "download.zip --times worksheet.csv",
                    [&] { return run_grade(view_, grade_, run_); });
    DeliveryOptions& delivery = grade_.delivery;
    add_paths(grade, "PATH", delivery.paths,
              "A class, or one student's work; with none, finish what is stored");
    grade->add_flag("--dry-run", grade_.dry_run, "Only show which file is taken for whom");
    grade->add_option("--pattern", delivery.pattern,
                      "A regular expression whose group finds the student in a path");
    add_path(grade, "--times", delivery.times, "Moodle's worksheet, or a table with id and time");
    grade->add_option("--submitted-at", delivery.submitted_at,
                      "The time of all others; or mtime, for their files' own");
    grade
        ->add_option("--round", delivery.round,
                     "The part whose deadline Canvas's files without LATE met")
        ->type_name("{working,efficient,bonus,PART}");
    grade->add_flag("--correct-times", delivery.correct_times,
                    "Replace the times of files that are stored already");
    CLI::Option* student = grade
                               ->add_option("--student", delivery.student,
                                            "Whose work PATH is, as when it came by mail")
                               ->needs("PATH")
                               ->excludes("--pattern")
                               ->excludes("--times")
                               ->excludes("--round");
    grade
        ->add_option("--submission", grade_.submission,
                     "A stored one, whose time --submitted-at gives")
        ->check(CLI::PositiveNumber)
        ->needs("--submitted-at")
        ->excludes(student)
        ->excludes("PATH");
    grade->add_option("--reason", grade_.reason, "For those two; the student can read it");
    add_slurm_options(grade);
    add_run_options(grade);

    CLI::App* regrade =
        add_command("regrade", "Judge stored work again, and show what would change",
                    "s1234 --apply", [&] { return run_regrade(view_, regrade_, run_); });
    regrade->add_option("STUDENT", regrade_.students, "By default, everyone");
    regrade->add_flag("--apply", regrade_.apply, "Store the new results");
    add_run_options(regrade);

    CLI::App* exam =
        add_command("exam", "Read exam points", "exam.csv", [&] { return run_exam(view_, path_); });
    add_path(exam, "FILE", path_, "With the columns id and points")->required();
    add_assignment_option({roster, grade, regrade});
    for (CLI::App* command : {roster, grade, exam}) {
        add_encoding_option(command);
    }
}

void CommandLine::add_task_commands() {
    CLI::App* task = add_command("task", "List, start or verify tasks", "verify my-task", {});
    task->require_subcommand(1);
    const auto add = [&](const char* name, const char* help, const char* example,
                         std::function<Exit()> action) {
        return add_command(name, help, example, std::move(action), task);
    };
    add("list", "List the built-in tasks", "", run_task_list);
    CLI::App* create = add("new", "Write a small working task to edit", "my-task --from histogram",
                           [&] { return run_task_new(path_, task_); });
    add_path(create, "DIR", path_, "A new or empty folder")->required();
    create->add_option("--from", task_, "Copy this example lab; `task list` names them")
        ->type_name("NAME");
    CLI::App* verify = add("verify", "Find what would go wrong with a task in the semester",
                           "my-task --emulate", [&] { return run_task_verify(task_, run_); });
    verify->add_option("TASK", task_, "A name or a folder")->required();
    add_run_options(verify);
}

void CommandLine::add_bundle_commands() {
    CLI::App* pack = add_command("pack", "Bundle the work that another machine has to do",
                                 "--output job.json", [&] { return run_pack(view_, pack_); });
    add_path(pack, "--output", pack_.output, "The bundle to write")->required();
    pack->add_option("--machine", pack_.machine, "One of the course's machines");

    CLI::App* work =
        add_command("work", "Grade a bundle; it needs no course", "job.json --output result.json",
                    [&] { return run_work(work_, run_); });
    add_path(work, "BUNDLE", work_.bundle, "From pack")->required();
    add_path(work, "--output", work_.output, "The result file to write")->required();
    add_run_options(work);

    CLI::App* importer = add_command("import", "Store the results of bundles", "result.json",
                                     [&] { return run_import(view_, paths_); });
    add_paths(importer, "FILE", paths_, "From work")->required();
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
                     !needs_reason(kind) ? "It is kept, for staff alone"
                                         : "It is kept, and the student can read it")
        ->required(needs_reason(kind));
    if (kind != DecisionKind::merge && kind != DecisionKind::drop) {
        add_assignment_option({command});
    }
    return command;
}

void CommandLine::add_student_records() {
    CLI::App* merge = add_decision(DecisionKind::merge, "Make two ids one student",
                                   "jan.novak s1234 --reason 'same person'");
    CLI::App* drop = add_decision(DecisionKind::drop, "Take a student out of the course",
                                  "s1234 --reason 'left in March'");
    CLI::App* note = add_decision(DecisionKind::note, "Write down something for staff alone",
                                  "s1234 'Talked on 3 March.'");
    CLI::App* comment = add_decision(DecisionKind::comment, "Write something on a student's page",
                                     "s1234 'Try shared memory.'");
    for (CLI::App* command : {merge, drop, note, comment}) {
        command->add_option("STUDENT", decide_.student, "An id, a name or an e-mail address")
            ->required();
    }
    merge->add_option("INTO", decide_.value, "The id that stays")->required();
    for (CLI::App* command : {note, comment}) {
        command->add_option("TEXT", decide_.value, "What it says")->required();
    }
}

void CommandLine::add_decision_commands() {
    CLI::App* extend = add_decision(DecisionKind::extend, "Give one student a later deadline",
                                    "s1234 working 2027-03-28 --reason illness");
    CLI::App* overrule =
        add_decision(DecisionKind::override_points, "Set the final points of one part",
                     "s1234 efficient 12.5 --reason appeal");
    CLI::App* exclude = add_decision(DecisionKind::exclude, "Take a student out of the ranking",
                                     "s1234 --reason 'copied kernel'");
    for (CLI::App* command : {extend, overrule, exclude}) {
        command->add_option("STUDENT", decide_.student, "An id, a name or an e-mail address")
            ->required();
    }
    for (CLI::App* command : {extend, overrule}) {
        command->add_option("PART", decide_.part, "The part that it is for")
            ->type_name("{working,efficient,bonus,PART}")
            ->required();
    }
    extend->add_option("TIME", decide_.value, "A date alone is the end of that day")->required();
    overrule->add_option("POINTS", decide_.value, "No penalty is taken from them")->required();

    CLI::App* set_aside = add_decision(DecisionKind::void_submission, "Set one submission aside",
                                       "17 --reason 'wrong file'");
    CLI::App* waive = add_decision(DecisionKind::waive, "Forgive a submission one check",
                                   "17 racecheck --reason harmless");
    for (CLI::App* command : {set_aside, waive}) {
        command->add_option("SUBMISSION", decide_.number, "Its number, which report shows")
            ->required();
    }
    waive
        ->add_option("CHECK", decide_.value,
                     "memcheck, racecheck, parallelism, added (all added cases), or a case that is "
                     "not timed")
        ->required();

    add_student_records();
    add_decision(DecisionKind::release, "Show students the marks that were given on the site",
                 "report")
        ->add_option("PART", decide_.part, "The manual part that they are for")
        ->required();
    add_decision(DecisionKind::freeze, "Make the ranking final", "")
        ->add_flag("--force", decide_.force, "Even though the contest's deadline is still to come");
    add_decision(DecisionKind::withdraw, "Take a decision or an import back", "3 --reason mistake")
        ->add_option("DECISION", decide_.number, "Its number")
        ->required();
    add_assignment_option({add_command("decisions", "List all decisions and imports", "",
                                       [&] { return run_decisions(view_); })});
}

void CommandLine::add_viewing_commands() {
    CLI::App* leaderboard = add_command("leaderboard", "Show ranks and points", "--format csv",
                                        [&] { return run_leaderboard(view_, format_); });
    add_choice<TableFormat>(leaderboard, "--format", format_, "By default, table");

    CLI::App* report = add_command("report", "Show one student's points, result and history",
                                   "s1234", [&] { return run_report(view_, report_); });
    report->add_option("STUDENT", report_.student, "An id, a name or an e-mail address")
        ->required();
    add_path(report, "--html", report_.html, "Also write the page that the student may see");
    report->add_flag("--source", report_.source,
                     "Show their latest code instead, with the findings at their lines");
    report->add_flag("--diff", report_.diff,
                     "Show what changed since the hand-in before it instead");
    report->add_option("--submission", report_.submission, "For those two, in place of the latest")
        ->check(CLI::PositiveNumber);

    CLI::App* copies =
        add_command("copies", "Look for copied code, with compare50", "--earlier ../gpu-2026",
                    [&] { return run_copies(view_, copies_); });
    add_paths(copies, "--earlier", copies_.earlier,
              "An earlier year's course folder, or its hand-ins");
    copies->add_option("--pairs", copies_.pairs, "How many to list; by default, 20")
        ->check(CLI::Range(1, 500));

    CLI::App* publish =
        add_command("publish", "Write the ranking and private pages as a static site",
                    "site/ --top 20", [&] { return run_publish(view_, publish_); });
    add_path(publish, "DIR", publish_.folder, "A new or empty folder, or an earlier site")
        ->required();
    add_choice<Naming>(publish, "--names", publish_.naming, "By default, pseudonym");
    publish->add_option("--top", publish_.top, "Show only this many ranks")
        ->check(CLI::Range(0, 1'000'000));
    publish->add_option("--leave-out", publish_.left_out, "A student who is not to appear")
        ->allow_extra_args(false);

    CLI::App* exporter =
        add_command("export", "Write points for a course system, or students' files",
                    "--format moodle --part project --template worksheet.csv --output filled.csv",
                    [&] { return run_export(view_, export_); });
    add_choice<ExportFormat>(exporter, "--format", export_.format, "By default, csv");
    exporter
        ->add_option(
            "--part", export_.part,
            "A part's name, or project (all but a contest), total or final (the grade's points). "
            "By default, final; for one of several assignments, total; for gradescope, project")
        ->type_name("{working,efficient,bonus,PART,project,total,final}");
    add_path(exporter, "--template", export_.template_file,
             "The file from Canvas, Moodle or IS to fill in");
    add_path(exporter, "--output", export_.output, "By default, stdout");
    exporter->add_option("--column", export_.column,
                         "For canvas, a part of the assignment's title");
    exporter->add_option("--student", export_.student, "For gradescope, if the course has several");

    add_assignment_option({leaderboard, report, copies, publish, exporter});
    add_encoding_option(copies);
    add_encoding_option(exporter);
    for (CLI::App* command : {leaderboard, report, publish, exporter}) {
        add_device_option(command);
    }
}

} // namespace espgrade
