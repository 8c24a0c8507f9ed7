// Judges every mutant of every right sample, and counts how many get a true cause.
//
// usage: espgrade-mutants SOURCE_FOLDER [PART_OF_A_SAMPLES_PATH]
#include "harness/intake/sources.hpp"
#include "harness/support/parallel.hpp"
#include "tests/mutants/mutant_trials.hpp"

#include <fmt/core.h>

namespace espgrade::test {
namespace {

using FateCounts = std::array<int, enum_names<Fate>.size()>;

void print_trial(const RightSample& sample, const Mutant& mutant, const MutantTrial& trial) {
    Words codes;
    for (const Note& note : trial.result.feedback.notes) {
        if (note.kind == NoteKind::cause || note.kind == NoteKind::advice) {
            codes.push_back(note.kind == NoteKind::cause ? note.code : '(' + note.code + ')');
        }
    }
    fmt::print("{}\t{}\t{}\t{}:{}\t{}\t{} {}\t{}\n", name_of(trial.fate), name_of(mutant.mutation),
               sample.path.string(), mutant.file, mutant.line, mutant.changed_line,
               name_of(trial.result.verdict), join(codes, " "), trial.result.message);
    std::fflush(stdout);
}

void print_row(std::string_view name, const auto& cells) {
    fmt::print("{:<20}", name);
    for (const auto& cell : cells) {
        fmt::print("{:>13}", cell);
    }
    fmt::print("\n");
}

/// False if a mutant has escaped.
bool measure(const fs::path& root, std::string_view wanted) {
    std::map<Mutation, FateCounts> by_mutation;
    FateCounts all{};
    std::mutex counting;
    for (const RightSample& sample : right_samples(root)) {
        if (!contains(sample.path.string(), wanted)) {
            continue;
        }
        MutantJudge judge(sample);
        const std::vector<Mutant> mutants = mutants_of(read_sources(sample.path));
        for_each_parallel(mutants.size(), usable_cores(), [&](std::size_t i) {
            const MutantTrial trial = judge.judge(mutants[i]);
            const std::scoped_lock lock(counting);
            ++by_mutation[mutants[i].mutation].at(static_cast<std::size_t>(trial.fate));
            ++all.at(static_cast<std::size_t>(trial.fate));
            print_trial(sample, mutants[i], trial);
        });
    }
    print_row("", enum_names<Fate>);
    for (const auto& [mutation, counts] : by_mutation) {
        print_row(name_of(mutation), counts);
    }
    print_row("all", all);
    const auto count = [&](Fate fate) { return all.at(static_cast<std::size_t>(fate)); };
    const int explained = count(Fate::true_cause) + count(Fate::faulty_line);
    const int rejected = explained + count(Fate::no_cause) + count(Fate::untrue_cause);
    fmt::print("{} of {} rejected mutants get a true cause or the faulty line: {:.0f}%.\n",
               explained, rejected, 100.0 * explained / std::max(rejected, 1));
    return count(Fate::escaped) == 0;
}

} // namespace
} // namespace espgrade::test

int main(int count, char** arguments) {
    try {
        return espgrade::test::measure(count > 1 ? arguments[1] : ".",
                                       count > 2 ? arguments[2] : "")
                   ? 0
                   : 1;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 2;
    }
}
