// Judges mutants, and weighs what espgrade says of each against the mistake that was made in it.
#pragma once

#include "harness/grading/grader.hpp"
#include "tests/mutants/mutations.hpp"

namespace espgrade {
namespace test {

enum class Fate : std::uint8_t {
    true_cause,
    faulty_line, ///< It names the line of an invalid access that the mistake brings about.
    no_cause,
    untrue_cause,
    harmless,   ///< Accepted, and right on many further sizes.
    escaped,    ///< Accepted, but wrong on one of those sizes.
    not_judged, ///< It does not compile, or needs a GPU.
};

struct MutantTrial {
    Fate fate = Fate::not_judged;
    Result result; ///< For one that has escaped, that of the further sizes.
};

struct RightSample {
    std::string task;
    fs::path path;
};

/// Those of the built-in tasks and of the sample classes, below espgrade's source folder.
std::vector<RightSample> right_samples(const fs::path& root);

/// It uses the emulator or the processor, and no nvcc. Several threads may call it.
class MutantJudge {
public:
    explicit MutantJudge(const RightSample& sample);

    MutantTrial judge(const Mutant& mutant);

private:
    Result judge_on_further_sizes(const Mutant& mutant);

    Assignment assignment_;
    Platform platform_;
};

} // namespace test

template <>
inline constexpr std::array enum_names<test::Fate>{
    "true_cause", "faulty_line", "no_cause", "untrue_cause", "harmless", "escaped", "not_judged"};

} // namespace espgrade
