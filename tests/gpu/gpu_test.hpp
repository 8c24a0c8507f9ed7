#pragma once

#include "tests/support/samples.hpp"

namespace espgrade::test {

/// Skips without a GPU, unless ESPGRADE_REQUIRE_GPU is set.
class Gpu : public testing::Test {
protected:
    void SetUp() override {
        if (judge.platform.target() != Target::gpu) {
            ASSERT_EQ(environment_variable("ESPGRADE_REQUIRE_GPU"), "")
                << judge.platform.why_emulated;
            GTEST_SKIP() << "needs a GPU, and " << judge.platform.why_emulated;
        }
    }

    Judge judge{impatient_assignment(Track::cuda)};
    Desk desk;
};

} // namespace espgrade::test
