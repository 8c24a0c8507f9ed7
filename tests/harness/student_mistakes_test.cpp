// Mistakes that students make, and what they are told on a machine without a GPU.
#include "harness/compile/emulated_failure.hpp"
#include "harness/compile/usual_mistakes.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/support/tokens.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// A right kernel, with each first text replaced by the second.
std::string
edited_kernel(std::initializer_list<std::pair<std::string_view, std::string_view>> edits) {
    std::string source =
        read_file(data_folder() / "submissions/cuda/one-point-a-thread.cu", mebibyte);
    for (const auto& [from, to] : edits) {
        EXPECT_THAT(source, HasSubstr(std::string(from)));
        source = replace_all(std::move(source), from, to);
    }
    return source;
}

struct KernelEdit {
    const char* name;
    const char* preamble;
    const char* from;
    const char* to;
    Verdict verdict;
    const char* says; ///< In the message, a note or the compiler's log.
    bool needs_nvcc = false;
};

std::string all_words(const Result& result) {
    std::string words = result.message + '\n' + result.feedback.compiler_log;
    for (const Note& note : result.feedback.notes) {
        words += '\n' + note.text;
    }
    return words;
}

class StudentMistake : public testing::TestWithParam<KernelEdit> {};

TEST_P(StudentMistake, GetsItsVerdictAndItsCause) {
    const KernelEdit& mistake = GetParam();
    if (mistake.needs_nvcc && !has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Result result =
        emulated({{"k.cu", mistake.preamble + edited_kernel({{mistake.from, mistake.to}})}},
                 mistake.needs_nvcc ? Nvcc::if_installed : Nvcc::absent);
    EXPECT_EQ(name_of(result.verdict), name_of(mistake.verdict)) << all_words(result);
    EXPECT_THAT(all_words(result), HasSubstr(mistake.says));
}

constexpr const char* launch = "potential<<<blocks, block>>>";
constexpr const char* first_line = "dim3 block(16, 16);";
constexpr const char* final_store = "= sum;";

using enum Verdict;
const std::array mistakes{
    KernelEdit{"large_block", "", launch,
               "if (gSize > 100) block.z = 5; potential<<<blocks, block>>>", runtime_error,
               "at most 1024 threads"},
    KernelEdit{"large_block_and_exit", "", "gSize, grid);",
               "gSize, grid); potential<<<1, gSize * 8>>>(atoms, 0, gs, 0, grid); if "
               "(cudaGetLastError()) exit(1);",
               runtime_error, "A launch at k.cu:25 fails"},
    KernelEdit{"large_block_and_read_back", "", "gSize, grid);",
               "gSize, grid); potential<<<1, gSize * 8>>>(atoms, 0, gs, 0, grid); float first; "
               "cudaMemcpy(&first, grid, 4, cudaMemcpyDeviceToHost);",
               runtime_error, "at most 1024 threads"},
    KernelEdit{
        "large_block_with_a_second_try", "", "gSize, grid);",
        "gSize, grid); potential<<<1, gSize * 8>>>(atoms, 0, gs, 0, grid); cudaGetLastError();",
        accepted, "at most 1024 threads"},
    KernelEdit{
        "launch_that_depends_on_a_result", "", "gSize, grid);",
        "gSize, grid); sAtom first{}; cudaMemcpy(&first, atoms, 16, cudaMemcpyDeviceToHost); "
        "potential<<<1, first.w != 0 ? 32 : 2048>>>(atoms, 0, gs, 0, grid);",
        accepted, "Right on every small case"},
    KernelEdit{
        "tall_grid", "", "gSize, grid);",
        "gSize, grid); potential<<<dim3(1, gSize > 65 ? 70000 : 1), 1>>>(atoms, 0, gs, 0, grid);",
        runtime_error, "65535 blocks"},
    KernelEdit{"large_dynamic_shared_memory", "", launch,
               "potential<<<blocks, block, gSize * gSize * 4>>>", runtime_error,
               "bytes of shared memory"},
    KernelEdit{"uninitialised_sum", "", "sum = 0.0f", "sum", wrong_answer,
               "k.cu:12: the compiler finds that sum"},
    KernelEdit{"uninitialised_array", "", "float sum = 0.0f;",
               "float sums[4]; sums[(gSize + 1) % 4] = 0; float sum = sums[gSize % 4];",
               wrong_answer, "is right if they all start as zeros"},
    KernelEdit{"kernel_in_another_file", "__global__ void other(float* grid);\n", first_line,
               "dim3 block(16, 16); other<<<1, 1>>>(grid);", compile_error,
               "Only k.cu is compiled"},
    KernelEdit{"device_function_in_another_file", "__device__ float other(float);\n", final_store,
               "= other(sum);", compile_error, "other is declared, but not defined", true},
    KernelEdit{"host_function_in_a_kernel", "float square(float x) { return x * x; }\n", "dx * dx",
               "square(dx)", compile_error, "k.cu:1: device code calls square"},
    KernelEdit{"host_method_in_a_kernel",
               "struct Term { float of(float x) const { return x; } };\n", final_store,
               "= Term().of(sum);", compile_error, "device code calls of"},
    KernelEdit{"device_function_on_the_host", "__device__ int side() { return 16; }\n", first_line,
               "dim3 block(side(), 16);", compile_error, "host code calls side"},
    KernelEdit{
        "function_of_both_sides",
        "__device__ float fast(float x) { return x; }\n__host__ __device__ float same(float x) {\n"
        "#ifdef __CUDA_ARCH__\nreturn fast(x);\n#else\nreturn x;\n#endif\n}\n",
        first_line, "dim3 block(same(16), 16);", accepted, "Right on every small case"},
    KernelEdit{"host_library_in_a_kernel", "#include <algorithm>\n", final_store,
               "= std::max(sum, sum);", accepted, "device code uses std::max"},
    KernelEdit{"constructor_with_braces",
               "struct Same { float v; __device__ Same(float x) : v{0} { if (x < 0) { v = x; } "
               "else if (x > 0) { v = x; } } };\n"
               "template <class T> __device__ T same(T x) requires requires(T y) { +y; } { for "
               "(;;) { return x; } }\n",
               final_store, "= same(Same(sum).v);", accepted, "Right"},
    KernelEdit{"host_operator_in_a_kernel",
               "float operator-(float2 a, float2 b) { return a.x - b.x; }\n", final_store,
               "= make_float2(sum, 0) - float2{};", compile_error, "device code calls operator-"},
    KernelEdit{"host_template_in_a_kernel",
               "template <class T = float> T same(T x) { return x; }\n", final_store,
               "= same(sum);", compile_error, "device code calls same"},
    KernelEdit{"branch_for_the_host",
               "__host__ __device__ int side() {\n#ifdef __CUDA_ARCH__\nreturn 1;\n#else\nreturn "
               "16;\n#endif\n}\n",
               first_line, "dim3 block(side(), 16);", needs_gpu, "__CUDA_ARCH__"},
    KernelEdit{"harmless_branch_for_the_host",
               "__host__ __device__ int side() {\n#ifdef __CUDA_ARCH__\nreturn 16;\n#else\nreturn "
               "8 + 8;\n#endif\n}\n",
               first_line, "dim3 block(side(), 16);", accepted,
               "Whether the launches of the large cases stay within"},
    KernelEdit{"launch_after_a_handled_error", "",
               "potential<<<blocks, block>>>(atoms, nAtoms, gs, gSize, grid);",
               "cudaSetDevice(9); auto kernel = potential; const void* all[] = {&atoms, &nAtoms, "
               "&gs, &gSize, &grid};"
               "if (cudaLaunchKernel((void const*)kernel, blocks, block, (void**)all)) exit(1); "
               "cudaGetLastError();",
               accepted, "Right"},
    KernelEdit{
        "copy_before_the_launch", "", first_line,
        "dim3 block(16, 16); sAtom first; cudaMemcpy(&first, atoms, 16, cudaMemcpyDeviceToHost);",
        accepted, "Whether the launches of case large-odd stay within"},
    KernelEdit{"undeclared_size", "", "y >= gSize", "y >= height", compile_error, "height"},
    KernelEdit{"absent_own_header", "#include \"sub/t.h\"\n", final_store, final_store,
               compile_error, "sub/t.h is neither"},
    KernelEdit{"literal_as_char_pointer", "", first_line,
               R"(dim3 block(16, 16); char* name = gSize > 1 ? "a" : "b";)", accepted, "Right"},
    KernelEdit{"lost_const", "", "potential(const sAtom*", "potential(sAtom*", compile_error,
               "k.cu:25"},
    KernelEdit{"misspelt_variable", "", final_store, "= summ;", compile_error, "summ"},
    KernelEdit{"misspelt_built_in", "", "threadIdx.y", "threadIDx.y", compile_error, "threadIDx"},
    KernelEdit{"misspelt_member", "", "atoms[a].w", "atoms[a].q", compile_error, "no member named"},
    KernelEdit{"missing_argument", "", "gs, gSize, grid);", "gSize, grid);", compile_error,
               "k.cu:25"},
    KernelEdit{"unknown_cuda_function", "", final_store, "= normcdff(sum);", needs_gpu, "normcdff"},
    KernelEdit{"failed_fill", "", launch, "cudaMemset(0, 0, 4); potential<<<blocks, block>>>",
               accepted, "cudaMemset at k.cu:25 failed with cudaErrorInvalidValue"},
    KernelEdit{"large_table", "float table[80000000] = {-1};\n", first_line,
               "dim3 block(16 - table[gSize], 16);", compile_error, "file size limit"},
    KernelEdit{"large_local_array", "", first_line,
               "dim3 block(16, 16); volatile float copy[gSize * gSize * gSize]; copy[0] = 1;",
               runtime_error, "the stack is full"},
    KernelEdit{"cublas", "#include <cublas_v2.h>\n", first_line,
               "dim3 block(16, 16); cublasHandle_t handle; cublasCreate(&handle);", compile_error,
               "do not link"},
    KernelEdit{"cublas_with_nvcc", "#include <cublas_v2.h>\n", first_line,
               "dim3 block(16, 16); cublasHandle_t handle; cublasCreate(&handle);", compile_error,
               "cuBLAS, which the course's flags do not link", true},
    KernelEdit{"invisible_characters", "", "float sum = 0.0f", "\u200bfloat\u00a0sum = 0.0f\u2060",
               accepted, "Right"},
    KernelEdit{"markdown_fence", "```cuda\n", "grid);\n}\n", "grid);\n}\n```\n", accepted, "Right",
               true},
    KernelEdit{"typographic_minus", "", "gs - atoms[a].y", "gs − atoms[a].y", compile_error,
               "k.cu:15: the character −"},
    KernelEdit{"unsigned_sizes", "", "const int nAtoms, const float gs, const int gSize",
               "unsigned nAtoms, double gs, size_t gSize", accepted, "arguments are converted",
               true},
    KernelEdit{"texture_reference", "texture<float4> t;\n", final_store, final_store, compile_error,
               "removed texture references", true},
    KernelEdit{"texture_reference_without_nvcc", "texture<float4> t;\n", final_store, final_store,
               compile_error, "removed texture references"},
};

INSTANTIATE_TEST_SUITE_P(Mistakes, StudentMistake, testing::ValuesIn(mistakes),
                         [](const auto& mistake) { return mistake.param.name; });

TEST(Mistakes, SwappedLaunchArgumentsFailOnTheLargeCaseAlone) {
    const Desk desk;
    desk.write("k.cu", R"(#include "potential.h"
        void coulomb(PARAMETERS) { plain<<<512, parts(cube(size), 512)>>>(ARGUMENTS); })");
    desk.write("potential.h", read_file(data_folder() / "tests/styles/potential.h", mebibyte));
    for (const Words& options : {Words{}, {"--case=large-odd"}}) {
        const Json result =
            desk.espgrade(Words{"check", "k.cu", "--emulate", "--json"} + options).json();
        EXPECT_EQ(result["verdict"], "runtime_error");
        EXPECT_EQ(result["failing_case"], "large-odd");
        EXPECT_THAT(result.dump(), HasSubstr("8151"));
    }
}

TEST(Mistakes, TooManyRegistersFailWhereNvccHasCountedThem) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const SampleFile sample{data_folder() / "tests/styles/too-many-registers.cu"};
    const Result result = emulated(read_sources(sample.path), Nvcc::if_installed);
    expect_as_stated(sample, result);
    EXPECT_THAT(note_text(result, "failed_launch"),
                testing::ContainsRegex("kernel takes [0-9]+ a thread"));
}

TEST(Mistakes, AnUninitialisedSumIsFoundForAGpusResultToo) {
    const Judge judge(default_assignment(Track::cuda));
    const auto finding_in = [&](const std::string& source) {
        return uninitialised_variable(
            warnings_under_emulation({judge.platform, judge.assignment, {{"k.cu", source}}}));
    };
    EXPECT_THAT(finding_in(edited_kernel({{"sum = 0.0f", "sum"}})),
                testing::Optional(HasSubstr("k.cu:12")));
    EXPECT_EQ(finding_in(edited_kernel({})), std::nullopt);
}

TEST(Mistakes, OwnHeadersAreFoundHoweverTheyAreWritten) {
    const Desk desk;
    desk.write("helper_cuda.h", "#define SIDE 16\n");
    desk.write("inc/util.h", "#include \"more.h\"\n");
    desk.write("inc/more.h", "#include <helper_cuda.h>\n");
    // The system's own header has to win.
    desk.write("vector", "#error this is not the library's\n");
    const std::string includes = "#include \"inc\\util.h\"\n#include <vector>\n";
    desk.write("k.cu", includes + edited_kernel({{"block(16, 16)", "block(SIDE, SIDE)"}}));
    desk.write("k.cpp", cpu_solution("static_assert(SIDE == 16);", includes));
    const Result on_cuda = emulated(read_sources(desk / "k.cu"), Nvcc::if_installed);
    EXPECT_EQ(on_cuda.verdict, accepted) << all_words(on_cuda);
    EXPECT_EQ(Judge(default_assignment(Track::cpu)).screen(read_sources(desk / "k.cpp")).verdict,
              accepted);
}

TEST(Mistakes, AreNamedOnTheCpuTrackToo) {
    Judge judge(default_assignment(Track::cpu));
    const std::string sample = read_file(data_folder() / "submissions/cpu/openmp.cpp", mebibyte);
    const Result unset = judge.screen({{"k.cpp", replace_all(sample, "sum = 0", "sum; (void)0")}});
    EXPECT_THAT(note_text(unset, "uninitialised"), HasSubstr("finds that sum can"))
        << all_words(unset);
    const char* array =
        "{ volatile float tmp[size * size * size * 64]; for (auto& x : tmp) x = 1; }";
    for (const std::string& prologue :
         {std::string(array), "\n#pragma omp parallel num_threads(2)\n"
                              "if (omp_get_thread_num() == 1)" +
                                  std::string(array)}) {
        const Result result =
            judge.screen({{"k.cpp", cpu_solution(prologue, "#include <omp.h>\n")}});
        EXPECT_EQ(result.verdict, runtime_error);
        EXPECT_TRUE(result.feedback.has("stack_overflow")) << all_words(result);
    }
    EXPECT_FALSE(judge.screen({{"k.cpp", cpu_solution("*(volatile int*)8 = 1;")}})
                     .feedback.has("stack_overflow"));
}

TEST(PastedCode, KeepsCommentsLiteralsAndLines) {
    const std::string kept = "// ``` \u200b\nauto s = \"a\u00a0b\\n\"; /*\n```\n*/ int název;\n";
    EXPECT_EQ(without_paste_marks(kept), kept);
    EXPECT_EQ(without_paste_marks("```c++ x\n#include <a\\b.h>\n```"), "\n#include <a/b.h>\n");
    EXPECT_FALSE(first_look_alike("// a − b\nputs(\"“x”\");"));
}

/// Otherwise right code that uses one of them would be told that it does not compile.
TEST(UnknownNames, IncludeNoFunctionThatNvccKnowsUnasked) {
    const Judge judge(default_assignment(Track::cuda), {.emulate = true});
    if (!judge.platform.toolkit) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Desk desk;
    desk.write("empty.cu", "");
    const RuntimeFiles& runtime = judge.platform.runtime;
    const std::string ours =
        desk.run({"g++", "-std=gnu++20", "-E", "-x", "c++", "-I", runtime.file("emulated"),
                  "-include", "cuda_runtime.h", "empty.cu"})
            .out;
    const std::string theirs =
        desk.run({judge.platform.toolkit->nvcc, "-std=c++20", "-E", "empty.cu"}).out;
    std::set<std::string_view> known;
    for (const Token& token : tokenize(ours, Directives::whole)) {
        known.insert(token.text);
    }
    const std::vector<Token> tokens = tokenize(theirs, Directives::whole);
    ASSERT_GT(tokens.size(), 10'000);
    std::set<std::string_view> blamed;
    int depth = 0;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        depth += word == "(" ? 1 : word == ")" ? -1 : 0;
        const bool follows_type =
            tokens[i - 1].kind == TokenKind::name || tokens[i - 1].text == "*";
        if (depth == 0 && follows_type && tokens[i].kind == TokenKind::name &&
            tokens[i + 1].text == "(" && !known.contains(word) && !may_be_cudas(word)) {
            blamed.insert(word);
        }
    }
    EXPECT_THAT(blamed, testing::IsEmpty());
}

} // namespace
} // namespace espgrade::test
