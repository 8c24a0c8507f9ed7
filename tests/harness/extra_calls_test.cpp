#include "harness/timing/extra_calls.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::ElementsAre;

/// Four calls, by turns `share` above and below `seconds`: a standard error of share / √3.
Timing wavering(double seconds, double share) {
    Timing timing;
    for (const int process : {0, 1}) {
        for (const double sign : {1, -1}) {
            timing.push_back({"case", 1e9, process, seconds * (1 + sign * share)});
        }
    }
    return timing;
}

std::vector<int> plan(const std::vector<Timing>& entrants, double spent, double allowed = 30) {
    return plan_extra_calls(entrants, {}, {Seconds(allowed), 16}, Seconds(spent));
}

TEST(ExtraCalls, GoOnlyToThoseWhoNeedThem) {
    EXPECT_THAT(plan({wavering(0.1, 0.0005), wavering(0.2, 0.0014), wavering(0.3, 0.01)}, 0),
                ElementsAre(0, 7, 16));
    EXPECT_THAT(plan({}, 0), ElementsAre());
}

TEST(ExtraCalls, GoToThoseWhoseProcessesDifferThoughTheirCallsAgree) {
    Timing timing;
    for (int call = 0; call < 30; ++call) {
        timing.push_back({"case", 1e9, call / 10, 0.1 + 0.0002 * (call < 10 ? 1 : 0)});
    }
    EXPECT_NEAR(scatter_of(timing).standard_error, 0.002 / 3, 1e-5);
    EXPECT_THAT(plan({timing}, 0), ElementsAre(16));
}

/// Processes whose bursts all take the same time.
Timing agreeing_bursts(int processes) {
    Timing timing;
    for (int sample = 0; sample < 2 * processes; ++sample) {
        timing.push_back({"case", 1e9, sample / 2, 1e-4, 128});
    }
    return timing;
}

TEST(ExtraCalls, GoToBurstsUntilSixProcessesAgree) {
    EXPECT_THAT(plan({agreeing_bursts(2), agreeing_bursts(5), agreeing_bursts(6)}, 0),
                ElementsAre(2, 2, 0));
}

TEST(ExtraCalls, GoFirstToThoseKnownToBeUnsteady) {
    EXPECT_THAT(plan({agreeing_bursts(2), wavering(0.1, 0.01)}, 29.05), ElementsAre(0, 3));
}

TEST(ExtraCalls, ShareOutTheTimeThatIsLeft) {
    const std::vector<Timing> entrants{wavering(0.1, 0.01), wavering(0.4, 0.03)};
    EXPECT_THAT(plan(entrants, 24.9), ElementsAre(7, 7));
    EXPECT_THAT(plan(entrants, 28), ElementsAre(0, 0));
}

TEST(ExtraCalls, GoOnForRanksInDoubtUpToTwiceTheTime) {
    const std::vector<Timing> entrants{wavering(0.1, 0.003), wavering(0.1003, 0.003),
                                       wavering(0.1007, 0.003), wavering(0.11, 0.003)};
    EXPECT_THAT(plan(entrants, 30), ElementsAre(16, 0, 16, 0));
    EXPECT_THAT(plan(entrants, 60), ElementsAre(0, 0, 0, 0));
}

TEST(ExtraCalls, CanBeTurnedOff) {
    EXPECT_THAT(plan({wavering(0.1, 0.01), wavering(0.1007, 0.01)}, 0, 0), ElementsAre(0, 0));
}

} // namespace
} // namespace espgrade::test
