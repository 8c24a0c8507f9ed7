#include "harness/cli/options/command_line.hpp"

namespace espgrade {

void CommandLine::add_remote_options(CLI::App* command, CLI::Option* needed) {
    for (CLI::Option* option :
         {command->add_option("--server", remote_.server,
                              "The server's address. Default: ESPGRADE_SERVER, or the one in your "
                              "login link or starter kit"),
          command->add_option("--token", remote_.token,
                              "Your login link or token. Default: ESPGRADE_TOKEN")}) {
        if (needed != nullptr) {
            option->needs(needed);
        }
    }
}

void CommandLine::add_remote_commands() {
    CLI::App* submit =
        add_command("submit", "Hand in your solution at the course's server", "kernel.cu",
                    [&] { return run_submit(paths_, remote_, check_); });
    add_paths(submit, "FILE", paths_,
              "Your solution or a zip, and any report. Headers that it includes are sent too")
        ->required();
    submit->add_flag("--no-wait", remote_.no_wait,
                     "Print the receipt, and do not wait for the result");

    CLI::App* status = add_command("status", "Show your points and history on the course's server",
                                   "", [&] { return run_status(receipt_, remote_, check_); });
    status
        ->add_option("RECEIPT", receipt_,
                     "Wait for the hand-in with this receipt number, and show its result")
        ->check(CLI::PositiveNumber);

    for (CLI::App* command : {submit, status}) {
        command->add_flag("--json", check_.json, "Print the result as JSON");
        add_path(command, "--html", check_.html, "Also write the result as a page, with pictures");
        add_remote_options(command);
    }
    add_assignment_option({submit, status});
    status->get_option("--html")->needs("RECEIPT");
}

void CommandLine::add_server_commands() {
    CLI::App* serve =
        add_command("serve", "Run the site where students work and staff mark", "--port 8080", [&] {
            return run_serve(view_.course, serve_, {run_, grade_.slurm, grade_.machine});
        });
    serve
        ->add_option("--port", serve_.port,
                     "The port to listen on; 0 takes a free one. Default: 8080")
        ->check(CLI::Range(0, 65535));
    serve->add_option(
        "--listen", serve_.address,
        "The IP address to listen on, or a Unix socket's full path. Default: 127.0.0.1");

    CLI::App* queue =
        add_command(queue_command_name, "What `serve` starts to judge", "", [&] {
            return run_queue(view_.course, serve_, {run_, grade_.slurm, grade_.machine});
        })->group("");
    add_path(queue, "--status", serve_.status_file, "Where it says what it is doing");
    queue->add_option("--server", serve_.server_process, "The process that it ends with");
    queue->add_flag("--after-crash", serve_.follows_crash, "The last such process has crashed");
    for (CLI::App* command : {serve, queue}) {
        add_slurm_options(command);
        add_run_options(command);
    }

    CLI::App* token =
        add_command("token", "Make or revoke login links for the site", "--all --output tokens.csv",
                    [&] { return run_token(view_.course, token_); });
    token->add_option("STUDENT", token_.student,
                      "Print a new token and login link for this student");
    token->add_option("--staff", token_.staff, "Make a login for an instructor")
        ->type_name("NAME")
        ->excludes("STUDENT");
    token
        ->add_option(
            "--assistant", token_.assistant,
            "Make a login for an assistant, who cannot freeze a ranking or withdraw an import")
        ->type_name("NAME")
        ->excludes("STUDENT", "--staff");
    token
        ->add_flag("--all", token_.all,
                   "Make a login for every student, as a table for a mail merge")
        ->excludes("STUDENT", "--staff", "--assistant");
    token->add_flag("--revoke", token_.revoke,
                    "End the named people's logins instead of making new ones");
    add_path(token, "--output", token_.output, "Write the table from --all to this file")
        ->needs("--all")
        ->excludes("--revoke");
}

} // namespace espgrade
