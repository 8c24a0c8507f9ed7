#include "harness/cli/options/command_line.hpp"

namespace espgrade {

namespace {

std::string task_help() {
    return std::string("A task's name or folder. Default: the course's task, or else ") +
           default_task_name;
}

} // namespace

void CommandLine::add_student_commands() {
    CLI::App* check =
        add_command("check", "Test your solution and measure its speed", "kernel.cu", [&] {
            return is_remote_     ? run_trial(remote_, check_)
                   : check_.watch ? run_watch(check_)
                                  : run_check(check_);
        });
    add_path(check, "FILE", check_.file, "Your solution: a .cu, .py, .cpp or .cl file")->required();
    check->add_option("--task", check_.task, task_help());
    check->add_option("--case", check_.only_case, "Run only the test case with this name");
    check->add_flag("--json", check_.json, "Print the result as JSON");
    add_path(check, "--html", check_.html, "Also write the result as a page, with pictures");
    check->add_flag("--watch", check_.watch, "Check again whenever the file or a header is saved");
    CLI::Option* profile =
        check
            ->add_flag("--profile", check_.profile,
                       "Also show which lines take the time, and what to try next")
            ->excludes("--case");
    add_path(check, "--ncu-report", check_.ncu_report,
             "Also write a report for Nsight Compute. End its name in .ncu-rep")
        ->needs(profile);
    add_platform_options(check);
    add_remote_options(check,
                       check
                           ->add_flag("--remote", is_remote_,
                                      "Run the check on the course's server. It earns no points")
                           ->excludes("--task", "--case", "--watch", "--emulate", "--sandbox"));

    add_remote_commands();

    CLI::App* one_case = add_command("case", "Make one test case into a program, for a debugger",
                                     "kernel.cu --case round --output build/round",
                                     [&] { return run_case(check_, path_); });
    add_path(one_case, "FILE", check_.file, "Your solution: a .cu, .cpp or .cl file")->required();
    one_case->add_option("--task", check_.task, task_help());
    one_case->add_option("--case", check_.only_case, "The test case's name, as `check` lists it")
        ->required();
    add_path(one_case, "--output", path_, "A new or empty folder for the program's files")
        ->required();

    add_assignment_option({check, one_case});
    add_platform_options(add_command("doctor", "Test this machine's compilers, GPU and sandbox", "",
                                     [&] { return run_doctor(run_.platform); }));
}

void CommandLine::add_reference_commands() {
    CLI::App* bench =
        add_command("bench", "Time a task's own solutions on this machine", "--json",
                    [&] { return run_bench(course_, view_.assignment, task_, as_json_); });
    bench->add_option("--task", task_, task_help());
    add_assignment_option({bench});
    bench->add_flag("--json", as_json_, "Print the speeds as JSON");

    CLI::App* map = add_command("map", "Compute a real molecule's map, for VMD or PyMOL",
                                "protein.pqr --output protein.dx", [&] { return run_map(map_); });
    add_path(map, "FILE", map_.molecule, "A PQR file")->required();
    add_path(map, "--output", map_.output, "The OpenDX file to write")->required();
    map->add_option("--spacing", map_.spacing,
                    "The distance between points, in ångström. Default: 0.5, or with --size "
                    "whatever fits the molecule")
        ->check(number_between(0.001, 1000));
    map->add_option("--size", map_.size,
                    "The number of points along an edge. Default: enough for the whole molecule")
        ->check(CLI::Range(1, 1'000'000));
    add_choice<Units>(map, "--units", map_.units, "The unit of the values. Default: e/A");
    add_path(map, "--png", map_.picture, "Also draw one slice of the map into this file");
    map->add_option("--slice", map_.slice,
                    "The z index of the slice for --png. Default: the middle")
        ->check(CLI::Range(0, 1'000'000));
    map->add_flag("--exact", map_.is_exact,
                  "Sum every atom at every point, and never use the faster approximation");
}

} // namespace espgrade
