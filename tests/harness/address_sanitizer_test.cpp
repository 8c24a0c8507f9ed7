// Invalid accesses and unwritten memory on the CPU track.
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// A right sum, with `extra` as its line 5.
Result sum_with(const std::string& extra, SanitizerPolicy policy = SanitizerPolicy::fail) {
    Assignment assignment = default_assignment(Track::cpu, built_in_task("vector-sum"));
    assignment.sanitizer = policy;
    return Judge(assignment).screen({{"k.cpp", R"(#include <algorithm>
#include <vector>
void vectorSum(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
)" + extra + "\n}"}});
}

TEST(AddressSanitizer, NamesTheLineOfAnInvalidAccess) {
    for (const auto& [code, words] :
         {std::pair("volatile float past = a[n];",
                    "read of 4 bytes. The address is just past the end of a (4 bytes)"),
          {"volatile float before = b[-2];", "8 bytes before the start of b"},
          {"std::vector<float> half(n / 2 + 1); std::copy(c, c + n, half.data()); "
           "std::copy_n(half.data(), n, c);",
           "past the end of an allocation"},
          {"volatile float own[4] = {}; c[0] += own[n + 3];", "past the end of own (16 bytes)"},
          {"volatile float own[4] = {}; c[0] += own[n];", "outside the local array"},
          {"volatile float* gone = new float[n](); delete[] gone; c[0] += 0 * (int)gone[0];",
           "has been freed"},
          {"_Pragma(\"omp parallel for\") for (int i = 0; i < 64; ++i) volatile float x = a[i];",
           "past the end of a"}}) {
        const Result result = sum_with(code);
        EXPECT_EQ(result.verdict, Verdict::memory_error) << code;
        EXPECT_THAT(result.message,
                    testing::AllOf(HasSubstr("k.cpp:5: invalid"), HasSubstr(words)));
    }
}

TEST(AddressSanitizer, PassesRightCodeThatLeaksAndThrows) {
    const Result result =
        sum_with("float* volatile kept = new float[n]; try { throw n; } catch (int) {}");
    EXPECT_EQ(result.verdict, Verdict::accepted);
    EXPECT_THAT(note_codes(result, NoteKind::unchecked), testing::IsEmpty());
}

TEST(AddressSanitizer, FollowsTheCoursesPolicy) {
    const Result result = sum_with("volatile float past = a[n];", SanitizerPolicy::advise);
    EXPECT_EQ(result.verdict, Verdict::accepted);
    EXPECT_THAT(note_text(result, "memcheck"), HasSubstr("k.cpp:5"));
}

TEST(NewMemory, IsNeverZeroByLuck) {
    for (const char* allocation :
         {"new float[n]", "(float*)malloc(4 * n)", "(float*)aligned_alloc(64, 64 * n)"}) {
        const Result result = sum_with(std::string("float* volatile sums = ") + allocation +
                                       "; for (int i = 0; i < n; ++i) c[i] = sums[i] += c[i];");
        EXPECT_THAT(note_codes(result, NoteKind::cause), testing::ElementsAre("unwritten_memory"))
            << allocation;
    }
}

} // namespace
} // namespace espgrade::test
