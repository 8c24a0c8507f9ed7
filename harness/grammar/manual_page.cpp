#include "harness/grammar/grammar.hpp"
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

} // namespace

std::string Grammar::manual_page() {
    std::string page =
        ".TH ESPGRADE 1 \"\" \"espgrade " ESPGRADE_VERSION "\"\n.SH NAME\n"
        "espgrade \\- grade electrostatic potential maps in CUDA or C++\n.SH SYNOPSIS\n"
        ".B espgrade\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH OPTIONS\n" +
        roff_options(app_) + ".SH COMMANDS\n";
    for (const CLI::App* command :
         app_.get_subcommands([](CLI::App* one) { return !one->get_group().empty(); })) {
        page += fmt::format(".SS {}\n{}. For example:\n.PP\n.RS\n{}\n.RE\n{}", command->get_name(),
                            roff_text(command->get_description()), roff_text(examples_.at(command)),
                            roff_options(*command));
    }
    return page +
           ".SH EXIT STATUS\n0 done; 1 check found a fault; 2 bad usage or input; 3 this machine "
           "could not do the job; 130 interrupted.\n.SH SEE ALSO\nThe guides in "
           "share/doc/espgrade.\n";
}

} // namespace espgrade
