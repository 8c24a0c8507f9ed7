#pragma once

#include "harness/judge/seeds.hpp"
#include "harness/run/session.hpp"
#include "reference/question.hpp"

#include <map>
#include <mutex>

namespace espgrade {

/// Makes each question once for a batch, so that everyone gets the same. Any thread may call.
class Oracle {
public:
    Oracle(const Platform& platform, const Course& course, Seeds seeds = {});

    /// Variants of a case differ in their atoms. Throws a MachineError if the references disagree.
    std::shared_ptr<const Question> question(const Case& recipe, int variant = 0);

    /// Makes all large questions ahead of a timing, in one process of the GPU reference.
    void prepare_large(int timed_variants);

private:
    struct Shelf {
        std::mutex mutex;
        std::map<std::pair<std::string, int>, std::shared_ptr<const Question>> questions;
    };

    std::shared_ptr<const Question> find_or_make(const Case& recipe, int variant,
                                                 std::optional<Session>& gpu_reference);

    const Platform& platform_;
    const Course& course_;
    Seeds seeds_;
    /// Apart, so that checks go on while a large map is being made.
    Shelf small_;
    Shelf large_;
};

} // namespace espgrade
