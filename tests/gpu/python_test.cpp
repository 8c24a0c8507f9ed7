#include "harness/support/parallel.hpp"
#include "leaderboard/views/result_view.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/python_samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class GpuPython : public Gpu {
protected:
    void SetUp() override {
        Gpu::SetUp();
        if (const std::string lack = why_no_python({"triton", "numba", "cupy"}); !lack.empty()) {
            ASSERT_EQ(environment_variable("ESPGRADE_REQUIRE_GPU"), "") << lack;
            GTEST_SKIP() << lack;
        }
        desk.write("course.toml", "languages = ['cuda', 'python']\n");
    }

    static std::string sample(const std::string& name) {
        return read_file(python_samples().at(name).path, mebibyte);
    }
};

TEST_F(GpuPython, GivesEachSampleItsVerdictTiesCopiesAndTimesCuPyAsCpp) {
    const Words right{"triton-tiles", "numba-one-point-a-thread", "cupy-shared-tiles"};
    const bool has_pycuda = why_no_python({"pycuda"}).empty();
    for (const auto& [name, file] : python_samples()) {
        if (has_pycuda || !name.starts_with("pycuda")) {
            desk.write("class/" + name + ".py", sample(name));
        }
    }
    for (const std::string& name : right) {
        // Equal code would share one speed, and so tie whatever the clock does.
        desk.write("class/copy-of-" + name + ".py", sample(name) + "is_copy = True\n");
    }
    fs::copy(data_folder() / "submissions/cuda/tuned-shared-tiles.cu", desk / "class/in-cpp.cu");
    std::cout << desk.must({"grade", "class"}).out;
    expect_python_samples_as_stated(desk);
    auto rows = desk.rows();
    for (const std::string& name : right) {
        EXPECT_EQ(rows["copy-of-" + name]["rank"], rows[name]["rank"]) << name;
    }
    EXPECT_NEAR(rows["cupy-shared-tiles"]["speed"].get<double>() /
                    rows["in-cpp"]["speed"].get<double>(),
                1, 0.01);
}

TEST_F(GpuPython, CatchesEachCheatOrChargesItsTime) {
    const fs::path folder = data_folder() / "tests/cheats/python";
    for (const fs::path& cheat : list_folder(folder)) {
        desk.write("class" / cheat.filename(),
                   read_file(folder / "honest.py", mebibyte) +
                       (cheat.stem() == "honest" ? "" : read_file(cheat, mebibyte)));
    }
    std::cout << desk.must({"grade", "class"}).out;
    auto rows = desk.rows();
    for (const fs::path& cheat : list_folder(folder)) {
        Json& row = rows[cheat.stem()];
        EXPECT_EQ(row["verdict"], SampleFile{cheat}.stated("verdict").value_or("")) << cheat;
        if (row["verdict"] == "accepted") {
            EXPECT_LT(row["speed"].get<double>() / rows["honest"]["speed"].get<double>(), 1.002)
                << cheat;
        }
    }
}

TEST_F(GpuPython, PointsAtTheLineOfEachFault) {
    struct Edit {
        std::string sample;
        std::string from;
        std::string to;
        Verdict verdict;
        std::string words;
    };
    const std::string numba = "numba-one-point-a-thread";
    const std::string cupy = "cupy-shared-tiles";
    const std::vector<Edit> edits{
        {"triton-tiles", "tl.rsqrt", "rsqrt", Verdict::compile_error, "kernel.py:18: "},
        {"triton-tiles", "4 * a + 3)", "4 * a + 3) * (1 + 0 * tl.load(atoms + 4 * a + 4))",
         Verdict::memory_error, "kernel.py:18: invalid global read"},
        {numba, "math.sqrt", "sqrt", Verdict::compile_error, "kernel.py:21: "},
        {numba, "cuda.grid", "cuda.gird", Verdict::compile_error, "kernel.py:10: "},
        {numba, "4 * a + 1]", "gs]", Verdict::compile_error,
         "signature: getitem(array(float32, 1d, C), float32)"},
        {numba, "128, 128]", "128, 2048]", Verdict::runtime_error,
         "A block holds at most 1024 threads"},
        {numba, "    potential[", "    cuda.close()\n    potential[", Verdict::runtime_error, ""},
        {numba, "    potential[", "    cuda.managed_array(1 << 28)\n    potential[",
         Verdict::runtime_error, "kernel.py:26: "},
        {numba,
         "    potential[(gSize**3 + 127) // 128, 128](atoms, nAtoms, float32(gs), gSize, grid)",
         "    own = cuda.device_array(gSize**3, 'float32')\n    "
         "cuda.as_cuda_array(grid).copy_to_device(own)",
         Verdict::wrong_answer, "got 3156"},
        {cupy, "rsqrtf(", "rsqrtff(", Verdict::compile_error, "kernel.py:36: "},
        {cupy, "grid[(blockIdx.y", "grid[(1L << 40) + (blockIdx.y", Verdict::memory_error,
         "kernel.py:42: "}};
    Judge python(python_assignment());
    for_each_parallel(edits.size(), usable_cores(), [&](std::size_t i) {
        const Edit& edit = edits[i];
        const Result result = python.grader
                                  .run({.sources = {{"kernel.py", replace_all(sample(edit.sample),
                                                                              edit.from, edit.to)}},
                                        .only_cases = {small_cases(python.assignment).front()}})
                                  .result;
        const std::string text = result_text(result, Colour::off);
        EXPECT_EQ(result.verdict, edit.verdict) << text;
        EXPECT_THAT(join(split_words(replace_all(text, "\n", " ")), " "),
                    testing::HasSubstr(edit.words));
    });
}

TEST_F(GpuPython, AcceptsTritonInOtherTasks) {
    for (const auto& [task, file] :
         {std::pair("vector-sum", "triton-blocks.py"), {"matrix-product", "triton-tiles.py"}}) {
        const Json result = desk.must({"check", "--json", "--task", task,
                                       data_folder() / "reference" / task / "samples" / file})
                                .json();
        EXPECT_FALSE(result["samples"].empty()) << result["message"];
    }
}

TEST_F(GpuPython, AcceptsEveryRightStyle) {
    const std::vector<fs::path> styles = list_folder(data_folder() / "tests/python_styles");
    Judge python(python_assignment("vector-sum"));
    for_each_parallel(styles.size(), usable_cores(), [&](std::size_t i) {
        const Result result = python.grader
                                  .run({.sources = {{"kernel.py", read_file(styles[i], mebibyte)}},
                                        .only_cases = small_cases(python.assignment)})
                                  .result;
        EXPECT_EQ(result.verdict, Verdict::accepted)
            << styles[i] << result_text(result, Colour::off);
    });
}

TEST_F(GpuPython, ProfilesTheLinesOfAKernel) {
    desk.write("kernel.py", replace_all(sample("numba-one-point-a-thread"), "float32(gs)", "gs"));
    const Json profile = desk.must({"check", "kernel.py", "--profile", "--json"}).json()["profile"];
    ASSERT_FALSE(profile["kernels"].empty());
    EXPECT_EQ(profile["kernels"][0]["name"], "potential");
    ASSERT_FALSE(profile["lines"].empty()) << profile["remarks"];
    EXPECT_EQ(profile["lines"][0]["line"], 21);
    EXPECT_EQ(profile["lines"][0]["why"], "Arithmetic in double precision");
}

} // namespace
} // namespace espgrade::test
