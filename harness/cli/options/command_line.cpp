#include "harness/cli/options/command_line.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/starter_kit.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include <fmt/core.h>

namespace espgrade {
namespace {

/// What stands for an option's value in the help: its choices, or a word such as PATH.
std::string value_name(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    return contains(type, "{")       ? type.substr(type.find('{'))
           : option.get_positional() ? ""
                                     : type.substr(0, type.find(':'));
}

/// Leaves out the ranges of numbers, and which options need or exclude each other. An error names
/// those where they matter.
class PlainHelp : public CLI::Formatter {
public:
    std::string make_option_opts(const CLI::Option* option) const override {
        return ' ' + value_name(*option) +
               (option->get_required() && !option->get_positional() ? " (required)" : "");
    }
};

std::string roff_text(const std::string& text) { return "\\&" + replace_all(text, "-", "\\-"); }

std::string roff_options(const CLI::App& command) {
    std::string text;
    for (const CLI::Option* option : command.get_options()) {
        if (option != command.get_help_ptr()) {
            text +=
                fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff_text(option->get_name()),
                            roff_text(value_name(*option)), roff_text(option->get_description()));
        }
    }
    return text;
}

/// "task verify"
std::string full_name(const CLI::App& command) {
    const CLI::App& parent = *command.get_parent();
    return (parent.get_parent() != nullptr ? parent.get_name() + ' ' : "") + command.get_name();
}

/// What `--help` starts with. In a starter kit, that is what a student has to type.
std::string introduction() {
    const std::optional<std::string> solution = solution_in_kit(".");
    if (!solution) {
        return "espgrade grades GPU programming assignments. Students start with `espgrade "
               "check`,\nand instructors with `espgrade init`.\n";
    }
    const std::array<std::pair<std::string, const char*>, 5> steps{{
        {"check " + *solution, "Test your solution on this machine"},
        {"check " + *solution + " --profile", "See why it is not faster"},
        {"submit " + *solution, "Hand it in, if your course has a server"},
        {"status", "See your points on that server"},
        {"doctor", "Find out what this machine lacks"},
    }};
    std::string text = "This folder is a starter kit. Read ASSIGNMENT.md, and then use these:\n\n";
    for (const auto& [command, purpose] : steps) {
        text += fmt::format("  espgrade {:<28} {}\n", command, purpose);
    }
    return text;
}

} // namespace

CommandLine::CommandLine() {
    app_.description(introduction());
    app_.set_version_flag("--version", "espgrade " ESPGRADE_VERSION);
    app_.require_subcommand(1);
    app_.formatter(std::make_shared<PlainHelp>());
    app_.get_formatter()->label("Positionals", "Arguments");
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.footer("`espgrade COMMAND --help` shows a command's options, and an example.");
    add_path(&app_, "--course", course_, "The course's folder. Default: the current folder");
    group_ = "For students";
    add_student_commands();
    group_ = "Setting up and grading a course";
    add_course_commands();
    add_grading_commands();
    add_mark_command();
    add_server_commands();
    group_ = "Results";
    add_viewing_commands();
    group_ = "Decisions";
    add_decision_commands();
    group_ = "Tasks";
    add_task_commands();
    add_reference_commands();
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
        if (!app_.get_subcommands().empty()) {
            throw InputError(error.what() + std::string("; --help lists the options"));
        }
        const Words unknown = app_.remaining();
        throw InputError(fmt::format(
            "{}; `espgrade --help` lists them",
            unknown.empty() || unknown.front().starts_with('-')
                ? "name a command"
                : fmt::format("'{:.100}' is not one of the commands", unknown.front())));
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
        ->add_option("--machine", grade_.machine,
                     "The cluster's name under [[machines]] in the settings")
        ->needs(slurm);
}

void CommandLine::add_platform_options(CLI::App* command) {
    command->add_flag("--emulate", run_.platform.emulate,
                      "Use no GPU: run CUDA on the emulator, and OpenCL on the processor");
    add_choice<Protection>(command, "--sandbox", run_.platform.protection,
                           "The sandbox for students' code. Default: the best that works here");
}

void CommandLine::add_run_options(CLI::App* command) {
    command
        ->add_option("--jobs", run_.jobs,
                     "How many submissions to check at once. Default: one for each core")
        ->check(CLI::Range(1, 1024));
    add_platform_options(command);
}

void CommandLine::add_assignment_option(std::initializer_list<CLI::App*> commands) {
    for (CLI::App* command : commands) {
        command
            ->add_option("--assignment", view_.assignment,
                         "The assignment, if the course has several")
            ->type_name("NAME");
    }
}

void CommandLine::add_device_option(CLI::App* command) {
    command->add_option("--device", view_.device,
                        "Use the results of the device with this in its name");
}

void CommandLine::add_encoding_option(CLI::App* command) {
    command
        ->add_option(
            "--encoding", view_.encoding,
            "The encoding of tables and file names that are not UTF-8, such as windows-1250")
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
