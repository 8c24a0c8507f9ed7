#include "harness/cli/options/command_line.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include <fmt/core.h>

namespace espgrade {
namespace {

std::string roff_text(const std::string& text) { return "\\&" + replace_all(text, "-", "\\-"); }

std::string roff_options(const CLI::App& command) {
    std::string text;
    for (const CLI::Option* option : command.get_options()) {
        if (option != command.get_help_ptr()) {
            const std::string type = option->get_type_name();
            const std::string value = contains(type, "{")        ? type.substr(type.find('{'))
                                      : option->get_positional() ? ""
                                                                 : type.substr(0, type.find(':'));
            text += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff_text(option->get_name()),
                                roff_text(value), roff_text(option->get_description()));
        }
    }
    return text;
}

/// "task verify"
std::string full_name(const CLI::App& command) {
    const CLI::App& parent = *command.get_parent();
    return (parent.get_parent() != nullptr ? parent.get_name() + ' ' : "") + command.get_name();
}

} // namespace

CommandLine::CommandLine() {
    app_.set_version_flag("--version", "espgrade " ESPGRADE_VERSION);
    app_.require_subcommand(1);
    app_.footer("`espgrade COMMAND --help` has a command's options, and an example.");
    add_path(&app_, "--course", course_, "The course's folder; by default, the current one");
    group_ = "For everyone";
    add_student_commands();
    add_reference_commands();
    group_ = "Live hand-in";
    add_remote_commands();
    add_server_commands();
    group_ = "Grading";
    add_course_commands();
    add_grading_commands();
    add_mark_command();
    group_ = "Tasks";
    add_task_commands();
    group_ = "Results";
    add_viewing_commands();
    group_ = "Decisions";
    add_decision_commands();
    group_ = "Grading on another machine";
    add_bundle_commands();
    group_ = ""; // Hidden.
    add_command("manual", "Print the man page", "", [&] {
        print_result(manual_page());
        return Exit::done;
    });
}

Exit CommandLine::run(int count, char** arguments) {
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
    check_.assignment = view_.assignment;
    check_.platform = run_.platform;
    view_.course = course_.empty() ? "." : course_;
    const CLI::App* command = &app_;
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
    }
    return actions_.at(command)();
}

CLI::App* CommandLine::add_command(const std::string& name, const std::string& help,
                                   const std::string& example, std::function<Exit()> action,
                                   CLI::App* parent) {
    CLI::App* command = (parent != nullptr ? parent : &app_)
                            ->add_subcommand(name, help)
                            ->fallthrough()
                            ->group(group_);
    examples_[command] = "espgrade " + full_name(*command) + " " + example;
    command->footer("--course DIR names the course's folder.\nExample: " + examples_[command]);
    actions_[command] = std::move(action);
    return command;
}

void CommandLine::add_slurm_options(CLI::App* command) {
    CLI::Option* slurm =
        command->add_flag("--slurm", grade_.slurm, "Send the work to a Slurm cluster");
    command
        ->add_option("--machine", grade_.machine, "Which of the course's machines the cluster is")
        ->needs(slurm);
}

void CommandLine::add_platform_options(CLI::App* command) {
    command->add_flag("--emulate", run_.platform.emulate,
                      "Run CUDA on the emulator and OpenCL on the processor, even with a GPU");
    add_choice<Protection>(command, "--sandbox", run_.platform.protection,
                           "The protection to use; by default, the best that works");
}

void CommandLine::add_run_options(CLI::App* command) {
    command->add_option("--jobs", run_.jobs, "Submissions to check at once; by default, one a core")
        ->check(CLI::Range(1, 1024));
    add_platform_options(command);
}

void CommandLine::add_assignment_option(std::initializer_list<CLI::App*> commands) {
    for (CLI::App* command : commands) {
        command
            ->add_option("--assignment", view_.assignment, "Which one, if the course has several")
            ->type_name("NAME");
    }
}

void CommandLine::add_device_option(CLI::App* command) {
    command->add_option("--device", view_.device,
                        "Use the results of the device with this in its name");
}

void CommandLine::add_encoding_option(CLI::App* command) {
    command
        ->add_option("--encoding", view_.encoding,
                     "Of tables and names that are not UTF-8, such as windows-1250")
        ->check([](const std::string& name) {
            return is_known_encoding(name) ? "" : "`iconv -l` does not list " + name;
        });
}

std::string CommandLine::manual_sections(CLI::App& parent) {
    std::string text;
    for (CLI::App* command :
         parent.get_subcommands([](CLI::App* one) { return !one->get_group().empty(); })) {
        text +=
            fmt::format(".SS {}\n{}. For example:\n.PP\n.RS\n{}\n.RE\n{}{}", full_name(*command),
                        roff_text(command->get_description()), roff_text(examples_.at(command)),
                        roff_options(*command), manual_sections(*command));
    }
    return text;
}

std::string CommandLine::manual_page() {
    std::string page = ".TH ESPGRADE 1 \"\" \"espgrade " ESPGRADE_VERSION "\"\n.SH NAME\n"
                       "espgrade \\- grade students' CUDA, OpenCL or C++ programs\n.SH SYNOPSIS\n"
                       ".B espgrade\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH OPTIONS\n" +
                       roff_options(app_) + ".SH COMMANDS\n";
    page += manual_sections(app_);
    return page + ".SH EXIT STATUS\n0 done; 1 check or task verify found a fault; 2 bad usage or "
                  "input; 3 this machine "
                  "could not do the job; 130 interrupted.\n.SH SEE ALSO\nThe guides in "
                  "share/doc/espgrade.\n";
}

} // namespace espgrade
