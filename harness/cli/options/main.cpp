// The exit status of each kind of failure.
#include "harness/cli/options/command_line.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/store/schema.hpp"

#include <malloc.h>

namespace espgrade {
namespace {

/// Every timed call fills a map of many megabytes, and fresh pages cost more than the checking.
void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 128 * mebibyte);
}

Exit run_program(int count, char** arguments) {
    const auto failing = [](Exit status, const std::exception& error) {
        tell(std::string("espgrade: ") + error.what());
        return status;
    };
    try {
        catch_interrupts();
        keep_freed_memory();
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
