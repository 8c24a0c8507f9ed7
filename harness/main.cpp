// The command line's grammar, and the exit status of each kind of failure.
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/store/store_error.hpp"

#include <CLI/CLI.hpp>

namespace espgrade {
namespace {

template <class Enum, class Variable>
void add_choice(CLI::App* command, const std::string& name, Variable& variable,
                const std::string& help) {
    const auto choose = [&variable](const std::string& word) {
        variable = enum_named<Enum>(word).value_or(Enum{});
    };
    const std::vector<std::string> words(enum_names<Enum>.begin(), enum_names<Enum>.end());
    command->add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(words));
}

/// Paths go by way of strings: the parser would read one as a stream does, up to the first space.
CLI::Option* add_path(CLI::App* command, const std::string& name, fs::path& path,
                      const std::string& help) {
    return command
        ->add_option_function<std::string>(
            name, [&path](const std::string& text) { path = text; }, help)
        ->type_name("PATH");
}

/// The parser's own range lets NaN through.
CLI::Validator number_between(double least, double most) {
    return CLI::Range(least, most) & CLI::Validator(
                                         [](const std::string& text) {
                                             return std::isnan(std::strtod(text.c_str(), nullptr))
                                                        ? "that is not a number"
                                                        : "";
                                         },
                                         "");
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "espgrade " ESPGRADE_VERSION);
        app_.require_subcommand(1);
        add_path(&app_, "--course", course_, "The course's folder; by default, the current one");
        add_student_commands();
        add_grading_commands();
        add_viewing_commands();
        add_reference_commands();
    }

    Exit run(int count, char** arguments) {
        try {
            app_.parse(count, arguments);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() == 0) {
                app_.exit(error);
                return Exit::done;
            }
            const bool has_command = !app_.get_subcommands().empty();
            throw InputError(has_command ? error.what() + std::string("; --help lists the options")
                                         : "name a command; `espgrade --help` lists them");
        }
        check_.course = course_;
        grade_.course = view_.course = course_.empty() ? "." : course_;
        check_.platform = grade_.platform = platform_;
        return actions_.at(app_.get_subcommands().front())();
    }

private:
    CLI::App* add_command(const std::string& name, const std::string& help,
                          const std::string& example, std::function<Exit()> action) {
        CLI::App* command = app_.add_subcommand(name, help)->fallthrough();
        command->footer("--course DIR names the course's folder.\nExample: espgrade " + name + " " +
                        example);
        actions_[command] = std::move(action);
        return command;
    }

    void add_platform_options(CLI::App* command) {
        command->add_flag("--emulate", platform_.emulate,
                          "Run CUDA on the emulator, even with a GPU");
        add_choice<Protection>(command, "--sandbox", platform_.protection,
                               "The protection to use; by default, the best that works");
    }

    void add_student_commands() {
        CLI::App* check = add_command("check", "Check and time one solution", "kernel.cu",
                                      [&] { return run_check(check_); });
        add_path(check, "FILE", check_.file, "A .cu or .cpp file")->required();
        check->add_option("--case", check_.only_case, "Run this case alone");
        check->add_flag("--json", check_.json, "Print the result as JSON");
        add_path(check, "--html", check_.html, "Also write the result as a page, with pictures");
        add_platform_options(check);

        add_platform_options(add_command("doctor", "Test this machine, and say how to mend it", "",
                                         [&] { return run_doctor(platform_); }));
    }

    void add_grading_commands() {
        CLI::App* init = add_command("init", "Make a course folder", "gpu-2027",
                                     [&] { return run_init(init_); });
        add_path(init, "DIR", init_.folder, "The new course's folder")->required();
        add_choice<Track>(init, "--track", init_.track, "What students write; by default, cuda");

        CLI::App* grade = add_command("grade", "Judge, time and rank hand-ins", "hand-ins/",
                                      [&] { return run_grade(grade_); });
        grade->add_option_function<std::vector<std::string>>(
            "PATH", [&](const auto& paths) { grade_.paths.assign(paths.begin(), paths.end()); },
            "A class, or a student's folder or file; with none, finish what is stored");
        grade
            ->add_option("--jobs", grade_.jobs,
                         "Submissions to check at once; by default, one a core")
            ->check(CLI::Range(1, 1024));
        add_platform_options(grade);

        CLI::App* starter = add_command("starter", "Write the kit that students start from",
                                        "hand-out/", [&] { return run_starter(view_, folder_); });
        add_path(starter, "DIR", folder_, "A new or empty folder")->required();
    }

    void add_viewing_commands() {
        CLI::App* leaderboard = add_command("leaderboard", "Show ranks and points", "--format csv",
                                            [&] { return run_leaderboard(view_, format_); });
        add_choice<TableFormat>(leaderboard, "--format", format_, "By default, table");

        CLI::App* report = add_command("report", "Show one student's result and points", "s1234",
                                       [&] { return run_report(view_, report_); });
        report->add_option("STUDENT", report_.student, "As the leaderboard names them")->required();
        add_path(report, "--html", report_.html, "Also write it as a page, with pictures");

        for (CLI::App* command : {leaderboard, report}) {
            command->add_option("--device", view_.device,
                                "Show the results of the device with this in its name");
        }
    }

    void add_reference_commands() {
        add_command("bench", "Time the lecture's steps on this machine", "--json", [&] {
            return run_bench(as_json_);
        })->add_flag("--json", as_json_, "Print the speeds as JSON");

        CLI::App* map =
            add_command("map", "Compute a real molecule's map, for VMD or PyMOL",
                        "protein.pqr --output protein.dx", [&] { return run_map(map_); });
        add_path(map, "FILE", map_.molecule, "A PQR file")->required();
        add_path(map, "--output", map_.output, "The OpenDX file to write")->required();
        map->add_option("--spacing", map_.spacing, "In ångström; by default, 0.5")
            ->check(number_between(0.001, 1000));
        map->add_option("--size", map_.size, "Points along an edge; by default, all that it takes")
            ->check(CLI::Range(1, 1'000'000));
        add_choice<Units>(map, "--units", map_.units, "By default, e/A");
        add_path(map, "--png", map_.picture, "Also draw one slice");
        map->add_option("--slice", map_.slice, "That slice's z index; by default, the middle")
            ->check(CLI::Range(0, 1'000'000));
    }

    CLI::App app_{"Grades electrostatic potential maps in CUDA or C++.", "espgrade"};
    std::map<const CLI::App*, std::function<Exit()>> actions_;
    fs::path course_;
    fs::path folder_;
    PlatformChoice platform_;
    CheckOptions check_;
    InitOptions init_;
    GradeOptions grade_;
    ViewOptions view_;
    ReportOptions report_;
    MapOptions map_;
    bool as_json_ = false;
    TableFormat format_ = TableFormat::table;
};

Exit run_program(int count, char** arguments) {
    const auto failing = [](Exit status, const std::exception& error) {
        tell(std::string("espgrade: ") + error.what());
        return status;
    };
    try {
        catch_interrupts();
        return CommandLine().run(count, arguments);
    } catch (const Interrupted&) {
        tell("espgrade: interrupted. Finished results are kept, and the same command resumes.");
        return Exit::interrupted;
    } catch (const InputError& error) {
        return failing(Exit::bad_input, error);
    } catch (const StoreError& error) {
        return failing(error.cause() == StoreError::Cause::file ? Exit::bad_input : Exit::machine,
                       error);
    } catch (const std::exception& error) {
        return failing(Exit::machine, error);
    }
}

} // namespace
} // namespace espgrade

int main(int count, char** arguments) {
    return static_cast<int>(espgrade::run_program(count, arguments));
}
