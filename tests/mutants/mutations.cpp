#include "tests/mutants/mutations.hpp"

#include "harness/support/text.hpp"

#include <regex>

namespace espgrade::test {
namespace {

struct Rewrite {
    Mutation mutation;
    const char* pattern;
    const char* replacement;
};

constexpr std::array rewrites{
    Rewrite{Mutation::dropped_barrier, R"(__syncthreads\(\);|\bbarrier\(\w+\);)", ";"},
    Rewrite{Mutation::bound_too_far, " < ", " <= "},
    Rewrite{Mutation::bound_too_far, " >= (?!0)", " > "},
    Rewrite{Mutation::bound_too_near, " (<|>=) (?!0)", " + 1 $1 "},
    Rewrite{Mutation::late_start, R"((for \(\w+ \w+ = )0;)", "$011;"},
    Rewrite{Mutation::dropped_guard, R"(if \([^()]* < [^()]*\)( \{)?$)", "if (true)$1"},
    Rewrite{Mutation::dropped_guard, R"(if \([^()]* >= [^()]*\)( \{)?$)", "if (false)$1"},
    Rewrite{Mutation::rounded_down, R"( \+ (\d*[13579]|\w+ - 1)\) / )", ") / "},
    Rewrite{Mutation::lost_initialisation, R"(\bcudaMemset\w*\(.*\);|cudaMemcpyToSymbol\(total.*;)",
            ";"},
    Rewrite{Mutation::lost_initialisation,
            R"(^( *(?:float|double|int) .*?) = (?:0|0\.0f|\{0?\})([,;]))", "$1$2"},
    Rewrite{Mutation::lost_initialisation, R"(^ *\w+\[\w+\] = 0(\.0f)?;)", ";"},
    Rewrite{Mutation::lost_atomic, R"(atomicAdd\(&([^,]+), )", "($1 += "},
    Rewrite{Mutation::overwritten_sum, R"(^(?! *for )(.*?) \+= )", "$1 = "},
    Rewrite{Mutation::wrong_axis, R"((blockIdx|threadIdx)\.[yz])", "$1.x"},
};

void add_mutants_of_line(const Sources& sources, std::size_t file, std::string_view line,
                         std::vector<Mutant>& mutants) {
    const std::string& text = sources[file].text;
    const std::ptrdiff_t start = line.data() - text.data();
    const int number = 1 + static_cast<int>(std::count(text.begin(), text.begin() + start, '\n'));
    for (const auto& [mutation, pattern, replacement] : rewrites) {
        const std::regex expression(pattern);
        for (std::cregex_iterator found(line.begin(), line.end(), expression), end; found != end;
             ++found) {
            std::string changed(line);
            changed.replace(found->position(), found->length(), found->format(replacement));
            Mutant& mutant =
                mutants.emplace_back(Mutant{mutation, sources, sources[file].name, number});
            mutant.sources[file].text.replace(start, line.size(), changed);
            mutant.changed_line = trimmed(changed);
        }
    }
}

} // namespace

std::vector<Mutant> mutants_of(const Sources& sources) {
    std::vector<Mutant> mutants;
    for (std::size_t file = 0; file < sources.size(); ++file) {
        for (const std::string_view line : split(sources[file].text, '\n')) {
            if (!trimmed(line).starts_with("//")) {
                add_mutants_of_line(sources, file, line, mutants);
            }
        }
    }
    return mutants;
}

} // namespace espgrade::test
