#include "harness/support/errors.hpp"
#include "harness/support/subprocess.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

TEST(Commands, GiveTheirOutputAndWhetherTheySucceeded) {
    const CommandOutput output =
        run_command({"sh", "-c", "echo out; echo err >&2; exit 1"}, Seconds(600));
    EXPECT_FALSE(output.succeeded);
    EXPECT_EQ(output.out, "out\n");
    EXPECT_EQ(output.text(), "out\nerr\n");
    EXPECT_TRUE(run_command({"true"}, Seconds(600)).succeeded);
}

TEST(Commands, ThatHangAreKilledAndNamed) {
    EXPECT_THAT([] { run_command({"sh", "-c", "trap '' TERM; exec sleep 9999"}, Seconds(0.2)); },
                testing::ThrowsMessage<MachineError>(
                    testing::StartsWith("no answer in 0.2 s from sh -c trap")));
}

} // namespace
} // namespace espgrade::test
