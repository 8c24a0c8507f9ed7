#pragma once

#include "harness/build/fault.hpp"
#include "reference/comparison.hpp"
#include "reference/question.hpp"

#include <functional>
#include <memory>

namespace espgrade {

struct WrongMap {
    std::shared_ptr<const Question> question;
    std::vector<float> map;
    Mismatch mismatch;
    /// What the same process returned from the call before, if there was one.
    std::vector<float> previous_map{};
};

/// Gives the map that a fresh process returns, or an empty one if it returns none.
using Rerun = std::function<std::vector<float>(const Question&)>;

/// A wrong_answer with the facts, a slice and the likely cause. `failures` is not empty.
Fault diagnose_wrong_maps(std::vector<WrongMap> failures, std::string_view source_name,
                          const Rerun& rerun);

/// Adds the case, and a command that repeats it.
void note_failing_case(Fault& fault, std::string_view source_name, const Case& recipe);

} // namespace espgrade
