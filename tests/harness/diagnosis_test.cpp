#include "harness/compile/platform.hpp"
#include "harness/intake/sources.hpp"
#include "harness/profile/advice.hpp"
#include "harness/profile/gathering.hpp"
#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// A right solution with one thing changed.
struct Slip {
    const char* code;
    const char* from;
    const char* to;
};

class Diagnosis : public testing::TestWithParam<Slip> {
protected:
    static Result judged(const Slip& slip) {
        Assignment assignment = default_assignment(Track::cpu);
        assignment.flags = {"-O1"};
        const std::string source = replace_all(cpu_solution(), slip.from, slip.to);
        EXPECT_NE(source, cpu_solution());
        return Judge(assignment).screen({{"slip.cpp", source}});
    }
};

TEST_P(Diagnosis, NamesTheCause) {
    const Result result = judged(GetParam());
    EXPECT_THAT(note_codes(result, NoteKind::cause), testing::ElementsAre(GetParam().code))
        << result.message << result.feedback.compiler_log;
}

constexpr std::array slips{
    Slip{"last_atoms_missing", "a < n;", "a < n && a < 4096;"},
    Slip{"first_atom_missing", "a = 0;", "a = 1;"},
    Slip{"only_last_chunk", "a = 0;", "a = (n - 1) / 256 * 256;"},
    Slip{"edge_unwritten", "a < n;", "a < n && i % size < size / 4 * 4;"},
    Slip{"axes_swapped", "grid[i]",
         "grid[i / size / size + i / size % size * size + i % size * size * size]"},
    Slip{"shifted", "i % size * gs", "(i % size + 1) * gs"},
    Slip{"spacing_ignored", "* gs", "* 1.0f"},
    Slip{"wrong_sign", "+= atoms", "-= atoms"},
    Slip{"constant_factor", "+= atoms", "+= 8.9875e9f * atoms"},
    Slip{"inverse_square", "sqrtf", ""},
    Slip{"charges_ignored", "atoms[a].w", "1"},
    Slip{"cutoff", "grid[i] +=", "if (x * x + y * y + z * z < 144) grid[i] +="},
    Slip{"not_finite", "atoms[a].w", "(i == 77 ? NAN : atoms[a].w)"},
    Slip{"nothing_written", "grid[i] +=", "x +="},
    Slip{"varies", "atoms[a].w",
         "(atoms[a].w + (size_t)&x / 16 % 1009 + (size_t)atoms / 4096 % 1013)"},
    Slip{"wrong_signature", "const sAtom* atoms", "sAtom* atoms"},
    Slip{"no_coulomb", "coulomb", "Coulomb"},
    Slip{"redefined_atom", "void coulomb", "struct sAtom { float x, y, z, w; }; void coulomb"},
    Slip{"missing_header", "<unistd.h>", "\"framework.h\""},
};

INSTANTIATE_TEST_SUITE_P(Slips, Diagnosis, testing::ValuesIn(slips),
                         [](const auto& slip) { return slip.param.code; });

TEST_F(Diagnosis, GivesTheFactsAloneWhenNoHypothesisFits) {
    const Result result = judged({"", "+ z * z)", "+ z * z + y * y * x * x)"});
    EXPECT_THAT(note_codes(result, NoteKind::cause), testing::IsEmpty());
    EXPECT_THAT(note_codes(result, NoteKind::fault),
                testing::ElementsAre("wrong_points", "worst_point", "repeat"));
    EXPECT_TRUE(result.feedback.slice);
}

/// Both are right in a process's first call, as a race often is. Only the first differs from one
/// process to the next, by where its stack lies.
TEST_F(Diagnosis, TellsARaceFromWhatIsKeptBetweenCalls) {
    const auto with_later_error = [](const std::string& error) {
        const std::string code = "static int calls; if (calls++ > 0) *grid = " + error + "; for (";
        return judged({"", "for (int i = 0;", (code + "int i = 0;").c_str()});
    };
    EXPECT_THAT(note_codes(with_later_error("(size_t)&n / 16 % 1000003 * 10"), NoteKind::cause),
                testing::ElementsAre("varies"));
    const Result kept = with_later_error("calls * 1000");
    EXPECT_THAT(note_codes(kept, NoteKind::cause), testing::IsEmpty());
    EXPECT_THAT(note_codes(kept, NoteKind::fault), testing::Contains("right_alone"));
}

/// Those that rest on the compiled code alone need nvcc, but no GPU.
TEST(Hints, ComeFromTheCompiledKernel) {
    Judge judge(default_assignment(Track::cuda), {.emulate = true});
    if (!judge.platform.toolkit) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    for (const SampleFile& sample : samples_in("submissions/cuda")) {
        if (!sample.stated("hints")) {
            continue;
        }
        const Sources sources = read_sources(sample.path);
        const auto module =
            std::get<Module>(compile_with_nvcc({judge.platform, judge.assignment, sources}));
        const TimedRun measured{{.timed_launches = {{.symbol = "_Z"}}}};

        const Words drawn =
            mapped(advice_from(evidence_from_check(judge.grader.context(), sources, module,
                                                   measured, judge.assignment.cases.timed.front())),
                   &Advice::code);
        std::vector<std::string> stated = sample.stated_words("hints");
        std::erase_if(stated, [](const std::string& code) {
            return contains("few_blocks one_point_a_thread allocation_or_copy", code);
        });
        EXPECT_EQ(drawn, stated) << sample.name();
    }
}

} // namespace
} // namespace espgrade::test
