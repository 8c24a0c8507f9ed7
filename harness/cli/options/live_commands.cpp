#include "harness/cli/options/command_line.hpp"

namespace espgrade {

void CommandLine::add_remote_options(CLI::App* command, CLI::Option* needed) {
    for (CLI::Option* option :
         {command->add_option("--server", remote_.server,
                              "Its address; by default, ESPGRADE_SERVER or the starter kit's"),
          command->add_option("--token", remote_.token,
                              "Yours, or your login link; by default, ESPGRADE_TOKEN")}) {
        if (needed != nullptr) {
            option->needs(needed);
        }
    }
}

void CommandLine::add_remote_commands() {
    CLI::App* submit =
        add_command("submit", "Hand in at the course's server, and wait for the verdict",
                    "kernel.cu", [&] { return run_submit(paths_, remote_, check_); });
    add_paths(submit, "FILE", paths_, "The solution, or a zip; its headers go along")->required();
    submit->add_flag("--no-wait", remote_.no_wait, "Stop at the receipt");

    CLI::App* status = add_command("status", "Show your points and history on the course's server",
                                   "", [&] { return run_status(receipt_, remote_, check_); });
    status->add_option("RECEIPT", receipt_, "Wait for this one, and show its result")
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
    CLI::App* serve = add_command(
        "serve", "Take hand-ins and trials, judge them, and show the ranking", "--port 8080",
        [&] { return run_serve(view_.course, serve_, {run_, grade_.slurm, grade_.machine}); });
    serve->add_option("--port", serve_.port, "By default, 8080; 0 takes a free one")
        ->check(CLI::Range(0, 65535));
    serve->add_option("--listen", serve_.address,
                      "An address, or a Unix socket's full path; by default, 127.0.0.1");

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
        add_command("token", "Make or revoke the tokens that people log in with",
                    "--all --output tokens.csv", [&] { return run_token(view_.course, token_); });
    token->add_option("STUDENT", token_.student, "Print a new token for this student");
    token->add_option("--staff", token_.staff, "The same for a member of staff")
        ->type_name("NAME")
        ->excludes("STUDENT");
    token
        ->add_option("--assistant", token_.assistant,
                     "The same for staff who cannot freeze, or withdraw an imported file")
        ->type_name("NAME")
        ->excludes("STUDENT", "--staff");
    token->add_flag("--all", token_.all, "A new one for every student, as a list for a mail merge")
        ->excludes("STUDENT", "--staff", "--assistant");
    token->add_flag("--revoke", token_.revoke, "End all their tokens and logins, and make none");
    add_path(token, "--output", token_.output, "Write the list to this file")
        ->needs("--all")
        ->excludes("--revoke");
}

} // namespace espgrade
