#include "harness/grading/dispatch/run_options.hpp"

namespace espgrade {

Words own_command(const std::string& name, const PlatformChoice& choice) {
    Words command{fs::read_symlink("/proc/self/exe"), name};
    if (choice.emulate) {
        command.emplace_back("--emulate");
    }
    return choice.protection
               ? command + Words{"--sandbox", std::string(name_of(*choice.protection))}
               : command;
}

} // namespace espgrade
