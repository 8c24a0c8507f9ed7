#include "harness/cli/options/command_line.hpp"

namespace espgrade {

namespace {

std::string task_help() {
    return std::string("A name or a folder; by default, the course's or ") + default_task_name;
}

} // namespace

void CommandLine::add_student_commands() {
    CLI::App* check = add_command("check", "Check and time one solution", "kernel.cu", [&] {
        return is_remote_     ? run_trial(remote_, check_)
               : check_.watch ? run_watch(check_)
                              : run_check(check_);
    });
    add_path(check, "FILE", check_.file, "A .cu, .py, .cpp or .cl file")->required();
    check->add_option("--task", check_.task, task_help());
    check->add_option("--case", check_.only_case, "Run this case alone");
    check->add_flag("--json", check_.json, "Print the result as JSON");
    add_path(check, "--html", check_.html, "Also write the result as a page, with pictures");
    check->add_flag("--watch", check_.watch, "Check again whenever the file or a header is saved");
    CLI::Option* profile = check
                               ->add_flag("--profile", check_.profile,
                                          "Also show why the code is not faster, at its lines")
                               ->excludes("--case");
    add_path(check, "--ncu-report", check_.ncu_report,
             "Also write the profile for Nsight Compute's viewer, which expects .ncu-rep")
        ->needs(profile);
    add_platform_options(check);
    add_remote_options(check,
                       check
                           ->add_flag("--remote", is_remote_,
                                      "Run a trial on the course's server, which earns nothing")
                           ->excludes("--task", "--case", "--watch", "--emulate", "--sandbox"));

    CLI::App* one_case = add_command(
        "case", "Write one case with a main, for a debugger or a profiler",
        "kernel.cu --case round --output build/round", [&] { return run_case(check_, path_); });
    add_path(one_case, "FILE", check_.file, "The .cu, .cpp or .cl file that it is for")->required();
    one_case->add_option("--task", check_.task, task_help());
    one_case->add_option("--case", check_.only_case, "The case's name")->required();
    add_path(one_case, "--output", path_, "A new or empty folder")->required();

    add_assignment_option({check, one_case});
    add_platform_options(add_command("doctor", "Test this machine, and say how to mend it", "",
                                     [&] { return run_doctor(run_.platform); }));
}

void CommandLine::add_reference_commands() {
    CLI::App* bench =
        add_command("bench", "Time a task's references on this machine", "--json",
                    [&] { return run_bench(course_, view_.assignment, task_, as_json_); });
    bench->add_option("--task", task_, task_help());
    add_assignment_option({bench});
    bench->add_flag("--json", as_json_, "Print the speeds as JSON");

    CLI::App* map = add_command("map", "Compute a real molecule's map, for VMD or PyMOL",
                                "protein.pqr --output protein.dx", [&] { return run_map(map_); });
    add_path(map, "FILE", map_.molecule, "A PQR file")->required();
    add_path(map, "--output", map_.output, "The OpenDX file to write")->required();
    map->add_option("--spacing", map_.spacing,
                    "In ångström; by default 0.5, or with --size what fits the molecule")
        ->check(number_between(0.001, 1000));
    map->add_option("--size", map_.size, "Points along an edge; by default, all that it takes")
        ->check(CLI::Range(1, 1'000'000));
    add_choice<Units>(map, "--units", map_.units, "By default, e/A");
    add_path(map, "--png", map_.picture, "Also draw one slice");
    map->add_option("--slice", map_.slice, "That slice's z index; by default, the middle")
        ->check(CLI::Range(0, 1'000'000));
    map->add_flag("--exact", map_.is_exact,
                  "Evaluate every pair, even where multilevel summation is faster");
}

} // namespace espgrade
