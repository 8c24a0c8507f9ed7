// Run by the build. It lets espgrade recognise a copy of a sample or a reference without holding
// their source, which students must not get with the program.
//
// usage: list_fingerprints OUTPUT FILE...
#include "harness/intake/code_digests.hpp"
#include "harness/task/track.hpp"

#include <fstream>
#include <span>
#include <sstream>

int main(int count, char** arguments) {
    std::ofstream output(arguments[1]);
    for (const char* path : std::span(arguments, static_cast<std::size_t>(count)).subspan(2)) {
        std::ostringstream source;
        source << std::ifstream(path).rdbuf();
        if (const auto host = espgrade::host_file_beside(path)) {
            source << '\n' << std::ifstream(*host).rdbuf();
        }
        output << espgrade::fingerprint_of(source.str(), espgrade::language_of(path)) << ' ' << path
               << '\n';
    }
    return output.flush() ? 0 : 1;
}
