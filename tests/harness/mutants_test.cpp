// A few mutants. The program espgrade-mutants judges all of them.
#include "harness/intake/sources.hpp"
#include "tests/mutants/mutant_trials.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// The first mutant of one kind in one sample.
struct ChosenMutant {
    const char* task;
    const char* sample;
    Mutation mutation;
    Fate fate = Fate::true_cause;
};

class Mutants : public testing::TestWithParam<ChosenMutant> {};

TEST_P(Mutants, MeetTheirFate) {
    const auto& [task, name, mutation, fate] = GetParam();
    const RightSample sample{task, data_folder() / "reference" / task / "samples" / name};
    const std::vector<Mutant> mutants = mutants_of(read_sources(sample.path));
    const auto mutant = std::ranges::find(mutants, mutation, &Mutant::mutation);
    ASSERT_NE(mutant, mutants.end());
    const MutantTrial trial = MutantJudge(sample).judge(*mutant);
    EXPECT_EQ(name_of(trial.fate), name_of(fate)) << mutant->changed_line << '\n'
                                                  << trial.result.message;
}

constexpr std::array chosen_mutants{
    ChosenMutant{"savings", "strips-of-clients.cu", Mutation::dropped_barrier},
    ChosenMutant{"vector-sum", "plain-loop.cpp", Mutation::bound_too_far, Fate::faulty_line},
    ChosenMutant{"vector-sum", "one-element-a-thread.cu", Mutation::bound_too_near},
    ChosenMutant{"matrix-product", "dot-products.cpp", Mutation::late_start},
    ChosenMutant{"vector-sum", "one-element-a-thread.cu", Mutation::dropped_guard,
                 Fate::faulty_line},
    ChosenMutant{"matrix-product", "register-tiles.cu", Mutation::rounded_down},
    ChosenMutant{"savings", "by-the-macros.cu", Mutation::lost_initialisation},
    ChosenMutant{"averages", "tiles-and-shuffles.cu", Mutation::lost_atomic},
    ChosenMutant{"averages", "one-mean-a-thread.cu", Mutation::overwritten_sum},
    ChosenMutant{"relaxation", "kept-buffer.cu", Mutation::wrong_axis},
};

INSTANTIATE_TEST_SUITE_P(Few, Mutants, testing::ValuesIn(chosen_mutants), [](const auto& chosen) {
    return std::string(name_of(chosen.param.mutation));
});

TEST(MutantSamples, AllBelongToABuiltInTask) {
    const std::vector<RightSample> samples = right_samples(data_folder());
    EXPECT_GT(samples.size(), 40U);
    for (const RightSample& sample : samples) {
        EXPECT_NE(built_in_task(sample.task), nullptr) << sample.path;
        EXPECT_FALSE(contains(sample.path.string(), "reference/examples")) << sample.path;
    }
}

} // namespace
} // namespace espgrade::test
