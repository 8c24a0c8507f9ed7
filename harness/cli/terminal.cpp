#include "harness/cli/terminal.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/progress.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <unistd.h>

#include <cstdio>

namespace espgrade {

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw_system_failure("write the output");
    }
}

void tell(std::string_view text) { write_above_progress(printable(text)); }

Colour stdout_colour() {
    return isatty(STDOUT_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
                   environment_variable("TERM") != "dumb"
               ? Colour::on
               : Colour::off;
}

} // namespace espgrade
