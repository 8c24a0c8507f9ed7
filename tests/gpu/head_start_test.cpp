#include "harness/support/parallel.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

void expect_check_as_stated(const Desk& desk, const std::string& name) {
    const SampleFile sample{data_folder() / "submissions/cuda" / (name + ".cu")};
    const Output output = desk.espgrade({"check", sample.path, "--json"});
    const Json result = output.json();
    EXPECT_EQ(result["verdict"], sample.stated("verdict").value_or("")) << name << output.out;
    EXPECT_THAT(note_codes(result, "unchecked"), testing::IsEmpty()) << name;
    EXPECT_THAT(output.err, testing::Not(testing::HasSubstr("another program"))) << name;
}

TEST_F(Gpu, ChecksWithSanitizersThatStartedAheadOfTheModule) {
    for (const char* name : {"missing-barrier", "reads-past-atoms", "removed-call"}) {
        expect_check_as_stated(desk, name);
    }
}

TEST_F(Gpu, ChecksSeveralStudentsAtOnce) {
    const Words names{"tuned-shared-tiles", "missing-barrier", "one-point-a-thread", "removed-call",
                      "tuned-shared-distances"};
    for_each_parallel(names.size(), static_cast<int>(names.size()),
                      [&](std::size_t i) { expect_check_as_stated(desk, names[i]); });
}

} // namespace
} // namespace espgrade::test
