// Triton's interpreter and Numba's simulator, which stand in for a GPU.
#include "leaderboard/views/result_view.hpp"
#include "tests/support/own_task.hpp"
#include "tests/support/python_samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Simulators : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string lack = why_no_python({"triton", "numba"}); !lack.empty()) {
            GTEST_SKIP() << lack;
        }
    }

    /// Judges a sample of submissions/python on one case, with `from` replaced.
    static Result edited(const std::string& sample, std::string_view from, std::string_view to) {
        const std::string text = read_file(python_samples().at(sample).path, mebibyte);
        EXPECT_THAT(text, HasSubstr(from));
        return Judge(python_assignment(), {.emulate = true})
            .grader
            .run({.sources = {{"kernel.py", replace_all(text, from, to)}},
                  .only_cases = {coulomb_case("small", 3, 5, 0.7)}})
            .result;
    }

    static void expect(const Result& result, Verdict verdict, std::string_view words) {
        EXPECT_EQ(result.verdict, verdict) << result_text(result, Colour::off);
        EXPECT_THAT(result.message, HasSubstr(words));
    }

    Desk desk;
};

TEST_F(Simulators, GiveEachSampleItsVerdictAndSayWhatIsUnchecked) {
    desk.write("course.toml", "languages = ['cuda', 'python']\n");
    const Output output =
        desk.espgrade({"grade", data_folder() / "submissions/python", "--emulate"});
    EXPECT_EQ(output.status, 3) << "CuPy and PyCUDA are left for a GPU.\n" << output.err;
    ASSERT_EQ(desk.rows().size(), python_samples().size());
    expect_python_samples_as_stated(desk);
    EXPECT_THAT(desk.must({"report", "numba-one-point-a-thread"}).out,
                testing::AllOf(HasSubstr("races between threads"), HasSubstr("had no time for")));
}

TEST_F(Simulators, AcceptTritonInOtherTasks) {
    for (const auto& [task, sample] :
         {std::pair("vector-sum", "triton-blocks.py"), {"matrix-product", "triton-tiles.py"}}) {
        const Output output =
            desk.espgrade({"check", "--emulate", "--task", task,
                           data_folder() / "reference" / task / "samples" / sample});
        EXPECT_EQ(output.status, 0) << output.out;
    }
}

TEST_F(Simulators, GuardEveryAccessOfTriton) {
    const std::string sample = "triton-tiles";
    expect(edited(sample, "4 * a + 3", "4 * a + 4"), Verdict::memory_error,
           "kernel.py:18: invalid read of 4 bytes. The address is 1 element past the end of atoms");
    expect(edited(sample, "grid + point", "grid + point - 2"), Verdict::memory_error,
           "2 elements before the start of grid");
    expect(edited(sample, "tl.store(grid + point", "tl.atomic_add(grid + 1000000 * point"),
           Verdict::memory_error, "kernel.py:19: invalid write of 4 bytes. The address is far");
    expect(edited(sample, "tl.store(grid + point, total, mask=point < gSize * gSize * gSize)",
                  "tl.store(atoms, 0.0)"),
           Verdict::memory_error, "atoms must stay unchanged");
    expect(edited(sample, "gSize, grid, POINTS=", "gSize, grid.new_empty(len(grid) - 1), POINTS="),
           Verdict::memory_error, "1 element past the end of a buffer of your own");
    expect(edited(sample, "tl.store", "tl.atomic_add"), Verdict::accepted, "");
}

TEST_F(Simulators, BlameTheStudentOnlyForWhatAGpuWouldRefuseToo) {
    const std::string numba = "numba-one-point-a-thread";
    expect(edited(numba, "math.sqrt", "sqrt"), Verdict::compile_error, "kernel.py:21: NameError");
    expect(edited(numba, "// 128, 128]", "// 128, 2048]"), Verdict::runtime_error,
           "A launch failed");
    expect(edited(numba, "math.sqrt(", "1 / cuda.libdevice.rsqrtf("), Verdict::needs_gpu,
           "kernel.py:21: the simulator cannot go on");
    expect(edited(numba, "= total", "= total * 1.00003"), Verdict::needs_gpu, "rounds differently");
    expect(edited(numba, "fastmath=True", "max_registers=32, lineinfo=True"), Verdict::accepted,
           "");
    expect(edited(numba, "(atoms, nAtoms, float32(gs)",
                  "(cuda.as_cuda_array(atoms), nAtoms, float32(gs)"),
           Verdict::accepted, "");
    expect(edited("triton-tiles", "tl.rsqrt", "tl.extra.libdevice.rsqrt"), Verdict::needs_gpu,
           "the simulator cannot go on");
}

TEST_F(Simulators, FailNoRightStyle) {
    const Assignment assignment = python_assignment("vector-sum");
    Judge judge(assignment, {.emulate = true});
    for (const fs::path& style : list_folder(data_folder() / "tests/python_styles")) {
        const Result result =
            judge.grader.run({.sources = {{"kernel.py", read_file(style, mebibyte)}}}).result;
        EXPECT_EQ(name_of(result.verdict),
                  SampleFile{style}.stated("emulated").value_or("accepted"))
            << style << result_text(result, Colour::off);
    }
}

TEST_F(Simulators, SeeThatNoKernelDoesTheWork) {
    desk.write("kernel.py", R"(import numpy
from numba import cuda
def coulomb(atoms, n, gs, size, grid):
    z, y, x = numpy.indices((size,) * 3).reshape(3, -1, 1) * gs
    ax, ay, az, w = cuda.as_cuda_array(atoms).copy_to_host().astype(float).reshape(-1, 4).T
    total = (w / numpy.sqrt((x - ax) ** 2 + (y - ay) ** 2 + (z - az) ** 2)).sum(axis=1)
    cuda.as_cuda_array(grid).copy_to_device(total.astype(numpy.float32))
)");
    EXPECT_EQ(desk.espgrade({"check", "kernel.py", "--emulate", "--case", "parallelism", "--json"})
                  .json()["verdict"],
              "not_parallel");
}

TEST_F(Simulators, PassStructuresOfBuffersAndTakeAReturnedValue) {
    desk.write("kernel.py", R"(import math
import numpy
from numba import cuda
@cuda.jit(device=True)
def distance(G, i, j):
    return math.sqrt((G.x[i] - G.x[j]) ** 2 + (G.y[i] - G.y[j]) ** 2 + (G.z[i] - G.z[j]) ** 2)
@cuda.jit
def rows(A, B, n, sums):
    i = cuda.grid(1)
    if i < n:
        for j in range(i):
            sums[i] += (distance(A, i, j) - distance(B, i, j)) ** 2
def solveGPU(A, B, n):
    sums = cuda.to_device(numpy.zeros(n))
    rows[(n + 31) // 32, 32](A, B, n, sums)
    return numpy.sqrt(sums.copy_to_host().sum() / (n * (n - 1)))
)");
    const Output output = desk.espgrade({"check", "kernel.py", "--emulate", "--task", "galaxies"});
    EXPECT_EQ(output.status, 0) << output.out;
}

TEST_F(Simulators, VerifyAnInstructorsTaskThatHasTheSetting) {
    desk.must({"task", "new", "scaled"});
    desk.write("scaled/task.toml",
               "languages = ['cuda', 'python']\n" + desk.read("scaled/task.toml"));
    fs::remove_all(desk / "scaled/samples");
    desk.write("scaled/samples/right.py", R"(# verdict: accepted
import triton
import triton.language as tl
@triton.jit
def kernel(x, y, factor, n):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(y + i, factor * tl.load(x + i, i < n) + tl.load(y + i, i < n), i < n)
def scaledSum(factor, x, y, n):
    kernel[(triton.cdiv(n, 1024),)](x, y, factor, n)
)");
    const Output output = desk.espgrade({"task", "verify", "scaled", "--emulate"});
    EXPECT_EQ(output.status, 0) << output.out;
    EXPECT_THAT(output.out, testing::AllOf(HasSubstr("samples/right.py: accepted"),
                                           HasSubstr("skeleton.py: wrong_answer")));
}

} // namespace
} // namespace espgrade::test
