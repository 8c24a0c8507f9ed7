#include "harness/judge/case_comparison.hpp"
#include "harness/judge/oclgrind.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// The small cases of a task, as they come out if `is_right` says which of its first size pass.
std::vector<CaseFacts> facts_where(const std::string& task,
                                   const std::function<bool(int)>& is_right) {
    std::vector<CaseFacts> facts;
    for (const Case& test_case :
         small_cases(default_assignment(Track::cuda, built_in_task(task)))) {
        facts.push_back({test_case, is_right(static_cast<int>(test_case.numbers[0]))});
    }
    return facts;
}

std::string rule_where(const std::function<bool(int)>& is_right) {
    return size_rule_of(*built_in_task("vector-sum"), facts_where("vector-sum", is_right))
        .value_or(SizeRule{})
        .fact;
}

TEST(SizeRules, SayWhichSizesAreRight) {
    EXPECT_THAT(rule_where([](int n) { return n % 256 == 0; }),
                HasSubstr("right whenever n is a multiple of 256"));
    EXPECT_THAT(rule_where([](int n) { return n % 2 == 0; }),
                HasSubstr("right whenever n is even"));
    EXPECT_EQ(rule_where([](int n) { return n <= 1024; }),
              "The answer is right whenever n is at most 1024, and wrong from 1025 on.");
    EXPECT_EQ(rule_where([](int n) { return n >= 32; }),
              "The answer is right whenever n is at least 32, and wrong for 1, 3 and 31.");
    EXPECT_THAT(rule_where([](int n) { return n % 256 != 1; }),
                HasSubstr("1 more than a multiple of 256"));
    EXPECT_THAT(rule_where([](int n) { return n % 512 != 0; }),
                HasSubstr("only where n is a multiple of 512"));
}

TEST(SizeRules, SayNothingOfChance) {
    EXPECT_EQ(rule_where([](int) { return false; }), "");
    EXPECT_EQ(rule_where([](int n) { return n != 257; }), "");
    EXPECT_EQ(rule_where([](int n) { return n % 7 < 4; }), "");
    // Both of these counts of atoms happen to be 1 less than a multiple of 20.
    const auto facts = facts_where("coulomb", [](int n) { return n != 4099 && n != 65539; });
    EXPECT_THAT(size_rule_of(*built_in_task("coulomb"), facts).value_or(SizeRule{}).fact,
                testing::Not(HasSubstr("multiple")));
}

TEST(SizeRules, TellRoundingFromLostTerms) {
    std::vector<CaseFacts> facts = facts_where("galaxies", [](int n) { return n <= 1024; });
    for (CaseFacts& one : facts) {
        one.relative_error = 1e-10 * one.test_case.work;
    }
    EXPECT_TRUE(rounding_in_long_sum(facts));
    // An error that jumps from nothing to a thousandth is no rounding.
    for (CaseFacts& one : facts) {
        one.relative_error = one.is_right ? 1e-6 : 1e-3;
    }
    EXPECT_FALSE(rounding_in_long_sum(facts));
}

TEST(Sanitizer, ShowsAReportOfOclgrindThatItDoesNotKnow) {
    const Module module{.source_name = "k.cl"};
    const std::string log =
        "what the program printed\n\nSomething new went wrong\n\tKernel: k\n"
        "\tEntity: Global(3,0,0) Local(3,0,0) Group(0,0,0)\n\tAt line 7 (column 2) of input.cl:\n";
    EXPECT_EQ(read_oclgrind_log(module, SanitizerTool::memcheck, log, true).warning,
              "k.cl:7: Oclgrind reports for work-item (3,0,0) in work-group (0,0,0): Something new "
              "went wrong.");
    const SanitizerReport flooded = read_oclgrind_log(
        module, SanitizerTool::memcheck,
        log + "Oclgrind: 200 errors generated - suppressing further errors\n", true);
    EXPECT_TRUE(flooded.broke_off());
}

} // namespace
} // namespace espgrade::test
