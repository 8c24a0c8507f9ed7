#include "harness/course/task_source.hpp"
#include "harness/intake/sources.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A right matrix product. `loop` sums into `sum` for the element in row `y` and column `x`.
Result product_with(const std::string& axes, const std::string& loop) {
    const SharedTask task = find_task("matrix-product");
    const std::string source =
        "__global__ void k(const float* a, const float* b, float* c, int n) {\n"
        "const int " +
        axes + "; float sum = 0;\n" + loop + "\nif (x < n && y < n) c[y * n + x] = sum; }\n" +
        task->function.signature +
        "{ k<<<dim3((Width + 31) / 32, (Width + 31) / 32), dim3(32, 32)>>>(" +
        join(task->function.parameter_names, ", ") + "); }";
    const Result result =
        emulated({{"k.cu", source}}, Nvcc::absent, default_assignment(Track::cuda, task));
    EXPECT_EQ(result.verdict, Verdict::accepted) << result.message << result.feedback.compiler_log;
    return result;
}

constexpr const char* x_across =
    "x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y";
constexpr const char* y_across =
    "y = blockIdx.x * 32 + threadIdx.x, x = blockIdx.y * 32 + threadIdx.y";

TEST(EmulatedHints, NameAccessesThatAreNotCoalesced) {
    const char* loop =
        "for (int i = 0; i < n && x < n && y < n; ++i) sum += a[y * n + i] * b[i * n + x];";
    EXPECT_THAT(note_codes(product_with(x_across, loop), NoteKind::hint), IsEmpty());
    const Result across_rows = product_with(y_across, loop);
    EXPECT_THAT(note_codes(across_rows, NoteKind::hint), ElementsAre("uncoalesced"));
    EXPECT_THAT(
        note_text(across_rows, "uncoalesced"),
        testing::ContainsRegex(
            "k.cu:3: a warp's read of \\w+ touches up to 32 sectors of 32 bytes, where 4 "));
}

TEST(EmulatedHints, NameBankConflictsUnlessTheTileIsPadded) {
    const std::string loop =
        R"(__shared__ float s[32][32], t[32][PITCH]; const int u = threadIdx.x, v = threadIdx.y;
        for (int first = 0; first < n; first += 32) {
            s[v][u] = y < n && first + u < n ? a[y * n + first + u] : 0;
            t[u][v] = x < n && first + v < n ? b[(first + v) * n + x] : 0;
            __syncthreads();
            for (int i = 0; i < 32; ++i) sum += s[v][i] * t[u][i];
            __syncthreads();
        })";
    EXPECT_THAT(
        note_codes(product_with(x_across, replace_all(loop, "PITCH", "33")), NoteKind::hint),
        IsEmpty());
    EXPECT_THAT(
        note_text(product_with(x_across, replace_all(loop, "PITCH", "32")), "bank_conflicts"),
        testing::AllOf(HasSubstr("k.cu:8: a warp's read of t takes up to 32 passes"),
                       HasSubstr("k.cu:6: a warp's write to t takes up to 32 passes through the "
                                 "banks of shared memory, where 1 would do")));
}

TEST(EmulatedHints, NameAtomicsOnOneAddress) {
    const Result result =
        emulated(read_sources(data_folder() / "tests/styles/parallel-over-atoms.cu"));
    EXPECT_THAT(note_text(result, "contended_atomics"),
                HasSubstr("parallel-over-atoms.cu:7: up to 32 lanes of a warp aim an atomic at one "
                          "address in grid"));
    EXPECT_FALSE(emulated(read_sources(data_folder() / "submissions/cuda/atomic-adds.cu"))
                     .feedback.has("contended_atomics"));
}

TEST(EmulatedHints, GiveRegistersAndOccupancyOnTheCoursesCard) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    Assignment assignment = default_assignment(Track::cuda);
    assignment.timing.grading_device = "NVIDIA GeForce RTX 3060";
    const SampleFile sample{data_folder() / "submissions/cuda/one-point-a-thread.cu"};
    const Result result = emulated(read_sources(sample.path), Nvcc::if_installed, assignment);
    EXPECT_THAT(
        note_text(result, "resources"),
        testing::ContainsRegex(
            "On sm_86, potential takes [0-9]+ registers.*256 threads.* 48 of its 48 warps"));
    EXPECT_EQ(note_codes(result, NoteKind::hint), sample.stated_words("hints"));
    EXPECT_THAT(result.timing, IsEmpty());
}

TEST(Occupancy, IsBoundByRegistersThreadsBlocksOrSharedMemory) {
    EXPECT_EQ(resident_blocks({90, 32, 0}, 256, 0), 8);
    EXPECT_EQ(resident_blocks({90, 33, 0}, 256, 0), 6);
    EXPECT_EQ(resident_blocks({90, 32, 0}, 32, 0), 32);
    EXPECT_EQ(resident_blocks({86, 32, 16384}, 128, 16384), 3);
    EXPECT_EQ(resident_blocks({90, 65, 0}, 1024, 0), 0);
}

class Yardstick : public testing::TestWithParam<const char*> {};

TEST_P(Yardstick, DrawsNoHint) {
    const Result result = emulated(yardstick_as_hand_in(GetParam()), Nvcc::if_installed,
                                   default_assignment(Track::cuda, find_task(GetParam())));
    EXPECT_EQ(result.verdict, Verdict::accepted) << result.message;
    EXPECT_THAT(note_codes(result, NoteKind::hint), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Tasks, Yardstick,
                         testing::Values("averages", "b-spline", "coulomb", "galaxies",
                                         "matrix-product", "relaxation", "savings", "vector-sum"),
                         [](const auto& task) { return replace_all(task.param, "-", "_"); });

} // namespace
} // namespace espgrade::test
