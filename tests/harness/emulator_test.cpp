#include "harness/compile/cuda_rewriter.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

Result emulated_kernel(const std::string& body, const std::string& preamble = "") {
    return emulated(
        {{"k.cu", preamble + "\n__global__ void k(const sAtom* atoms, float* grid) {\n" + body +
                      "\n}\nvoid coulomb(const sAtom* atoms, int, float, int, float* grid) {"
                      "k<<<2, 64>>>(atoms, grid); }"}});
}

class Emulated : public testing::TestWithParam<SampleFile> {};

TEST_P(Emulated, GetsItsVerdict) {
    Assignment assignment = GetParam().assignment();
    assignment.limits = impatient_assignment(Track::cuda).limits;
    const Result result = emulated(read_sources(GetParam().path), Nvcc::absent, assignment);
    expect_as_stated(GetParam(), result);
    EXPECT_TRUE(result.timing.empty());
    EXPECT_EQ(result.feedback.has("emulated"), result.verdict != Verdict::compile_error);
}

INSTANTIATE_TEST_SUITE_P(Samples, Emulated, testing::ValuesIn(samples_in("submissions/cuda")),
                         sample_test_name);
INSTANTIATE_TEST_SUITE_P(Styles, Emulated, testing::ValuesIn(samples_in("tests/styles")),
                         sample_test_name);

TEST(Emulator, BlamesTheStudentOnlyForPlainFaults) {
    const Result syntax = emulated_kernel("int x = 1\nint y;");
    EXPECT_EQ(syntax.verdict, Verdict::compile_error);
    EXPECT_THAT(syntax.feedback.compiler_log, HasSubstr("k.cu:4"));
    EXPECT_EQ(emulated_kernel("__shared__ float s[20000]; s[0] = 1;").verdict,
              Verdict::compile_error);

    for (const auto& [body, preamble, named] :
         {std::tuple("grid[0] = erfcinvf(1);", "", "erfcinvf"),
          {"", "#include <cuda_absent.h>", "cuda_absent.h"},
          {"cuda::barrier<cuda::thread_scope_block> b;", "#include <cuda/barrier>", "cuda"},
          {"", "#include <mma.h>\nusing namespace nvcuda::wmma;", "tensor cores"},
          {"", "__global__ void __cluster_dims__(2, 1, 1) other() {}", "__cluster_dims__"},
          {"grid[0] = *new float(1);", "", "k.cu:3: the emulator cannot run malloc or new"},
          {"grid[0] = 1 / threadIdx.x;", "", "division by zero"},
          {"if (blockIdx.x) flag = 1; while (!flag) {}", "__device__ volatile int flag;",
           "waits for another"}}) {
        const Result result = emulated_kernel(body, preamble);
        EXPECT_EQ(result.verdict, Verdict::needs_gpu) << named;
        EXPECT_THAT(result.message, HasSubstr(named));
    }
}

TEST(Emulator, LetsNvccDecideWhatCompiles) {
    Judge judge(default_assignment(Track::cuda), {.emulate = true});
    if (!judge.platform.toolkit) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const std::string rest =
        "void coulomb(const sAtom*, int, float, int, float* g) { k<<<1, 1>>>(g); }";
    EXPECT_EQ(judge
                  .screen({{"k.cu", "float f() { return 1; }\n"
                                    "__global__ void k(float* g) { *g = f(); }" +
                                        rest}})
                  .verdict,
              Verdict::compile_error);
    EXPECT_EQ(judge.screen({{"k.cu", "__global__ void k(float* g) { *g = erfcinvf(*g); }" + rest}})
                  .verdict,
              Verdict::needs_gpu);
}

TEST(Emulator, LocatesReadsOutOfBoundsInEachSpace) {
    const Result constant = emulated_kernel("if (threadIdx.x == 9) *grid = c[threadIdx.x];",
                                            "__constant__ float c[8];");
    ASSERT_TRUE(constant.feedback.has("stray_read"));
    EXPECT_EQ(note_text(constant, "stray_read"),
              "k.cu:3: invalid constant read of 4 bytes by thread (9,0,0) in block (0,0,0). The "
              "address is 4 bytes past the end of c (32 bytes).");
    EXPECT_THAT(emulated_kernel("__shared__ float s[8]; *grid = s[threadIdx.x + 999];").message,
                HasSubstr("k.cu:3: invalid shared read"));
    EXPECT_THAT(emulated_kernel("*grid = atoms[-1].w;").message,
                HasSubstr("4 bytes before the start of atoms"));
}

TEST(Emulator, FindsOverrunsOfLocalArrays) {
    const std::string helper =
        "__device__ void clear(float* p, int n) { for (int i = 0; i < n; ++i) p[i] = i; }";
    for (const auto& [body, named] :
         {std::pair("float own[4] = {};\n*grid = own[threadIdx.x];",
                    "k.cu:4: invalid read by thread (4,0,0) in block (0,0,0). The address is past "
                    "the end of the local array own."),
          {"float own[4]; clear(own, threadIdx.x); *grid = own[blockIdx.x];",
           "k.cu:1: invalid write"},
          {"float own[2][2] = {}; own[threadIdx.x][1] = 1; *grid = own[blockIdx.x][1];",
           "the local array own"},
          {"float own[4] = {}; grid[0] = own[(int)threadIdx.x % 4 - 1];",
           "k.cu:3: thread (0,0,0) in block (0,0,0) uses the index -1"}}) {
        const Result result = emulated_kernel(body, helper);
        EXPECT_EQ(result.verdict, Verdict::memory_error) << body;
        EXPECT_THAT(result.message, HasSubstr(named));
    }
    // Indexing past a row stays inside the array.
    EXPECT_EQ(
        emulated_kernel("float own[2][2] = {}; atomicAdd(grid, own[0][threadIdx.x % 4]);").verdict,
        Verdict::wrong_answer);
}

TEST(Emulator, NamesAMaskThatLeavesOutItsCaller) {
    for (const char* call : {"__shfl_down_sync(0, 1.0f, 1)", "__ballot_sync(0xffff, 1)"}) {
        const Result result = emulated_kernel(std::string("atomicAdd(grid, ") + call + ");");
        EXPECT_EQ(result.verdict, Verdict::needs_gpu);
        EXPECT_THAT(result.message,
                    testing::ContainsRegex("k.cu:3: the mask 0x0000.... leaves out lane"));
    }
}

TEST(Emulator, SeesARaceBehindAWriteOfTheSameValue) {
    const Result result =
        emulated_kernel("__shared__ int s; if (threadIdx.x % 32 == 0) *(volatile int*)&s = 1;"
                        "if (threadIdx.x == 32) *(volatile int*)&s = 2;");
    EXPECT_EQ(result.verdict, Verdict::data_race) << result.message;
}

TEST(Emulator, FindsTheHostsUseOfFreedMemory) {
    const Result result =
        emulated({{"k.cu", "void coulomb(const sAtom*, int, float, int, float*) {"
                           "float* p; cudaMallocManaged(&p, 4); cudaFree(p);\n*p = 1; }"}});
    EXPECT_EQ(result.message, "k.cu:2: host code writes memory that has been freed.");
}

/// They take and give a whole structure. Each FOUR makes them four times as long.
std::string long_helpers(const std::string& repetition) {
    return "#define FOUR(x) x x x x\n#define REPEAT(x) " + repetition + R"(
__host__ __device__ sAtom moved(sAtom atom) {
    REPEAT(atom.x += sinf(atom.x * atom.y) + cosf(atom.z * atom.w);)
    return atom;
}
__host__ __device__ float both(const sAtom* atoms, int i) {
    REPEAT(i += sinf(i) > 2;)
    return moved(atoms[0]).x + moved(atoms[i]).x;
})";
}

TEST(Emulator, SeesStructuresThatArePassedAndReturnedWhole) {
    const std::string within_inlining_limit = long_helpers("FOUR(FOUR(x))");
    const std::string beyond_inlining_limit = long_helpers("FOUR(FOUR(FOUR(FOUR(x))))");
    for (const auto& [body, verdict, named] :
         {std::tuple("*grid = both(atoms, 0) + both(atoms, -1);", Verdict::memory_error,
                     "before the start of atoms"),
          {"((sAtom*)grid)[-1] = moved(moved(*atoms));", Verdict::memory_error,
           "invalid global write"},
          {"__shared__ sAtom s[64]; s[threadIdx.x] = moved(*atoms);"
           "*grid = both(s, 0) + both(s, 63 - threadIdx.x);",
           Verdict::data_race, "race in shared memory"}}) {
        const Result result = emulated_kernel(body, beyond_inlining_limit);
        EXPECT_EQ(result.verdict, verdict) << body;
        EXPECT_THAT(result.message, HasSubstr(named));
    }
    const Result on_host =
        emulated({{"k.cu", within_inlining_limit +
                               "volatile float sum;"
                               "void coulomb(const sAtom* atoms, int n, float, int, float*) {"
                               "sum = both(atoms, 0) + both(atoms, n - 1); }"}});
    EXPECT_EQ(on_host.verdict, Verdict::runtime_error);
    EXPECT_TRUE(on_host.feedback.has("device_pointer_on_host"));
}

TEST(Emulator, MakesHarmlessFindingsAdviceIfTheCourseSaysSo) {
    Assignment assignment = default_assignment(Track::cuda);
    assignment.sanitizer = SanitizerPolicy::advise;
    const Result result =
        emulated(read_sources(data_folder() / "submissions/cuda/reads-past-atoms.cu"), Nvcc::absent,
                 assignment);
    EXPECT_EQ(result.verdict, Verdict::accepted);
    EXPECT_THAT(note_codes(result, NoteKind::advice), testing::ElementsAre("invalid_read"));
}

TEST(Rewriter, LeavesAloneWhatOnlyLooksLikeCuda) {
    const std::string source =
        R"cpp(A<B<C<int>>>(1); auto s = "k<<<1, 1>>>()", r = R"(__shared__ ")";
        friend X operator<<<int>(X, int); __attribute__((__noinline__)) void f();)cpp";
    EXPECT_EQ(rewrite_cuda(source), source);
}

TEST(Rewriter, KeepsLineNumbers) {
    const std::string rewritten = rewrite_cuda("a::k<\n1>\n<<<b,\nt>>>\n(x);\nnext");
    EXPECT_EQ(replace_all(rewritten, " ", ""),
              "\n\n(::__espgrade::configure(b,\nt),a::k<1>\n(x));\nnext");
}

TEST(Rewriter, SurvivesSourceThatStopsAnywhere) {
    const std::string source =
        read_file(data_folder() / "tests/styles/launch-forms.cu", mebibyte) +
        read_file(data_folder() / "tests/styles/shared-declarations.cu", mebibyte);
    for (std::size_t cut = 0; cut < source.size(); cut += 3) {
        for (const std::string& part : {source.substr(0, cut), source.substr(cut)}) {
            ASSERT_EQ(std::ranges::count(rewrite_cuda(part), '\n'), std::ranges::count(part, '\n'));
        }
    }
}

} // namespace
} // namespace espgrade::test
