// A check that breaks off beside other work must not let a faulty submission pass.
#include "harness/intake/sources.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

TEST_F(Gpu, SanitizesAgainAloneWhenTheReportIsLost) {
    if (!judge.platform.toolkit || !judge.platform.toolkit->sanitizer) {
        GTEST_SKIP() << "compute-sanitizer is not installed";
    }
    const fs::path stand_in = desk / "tools/sanitizer";
    desk.write(stand_in,
               fmt::format("#!/bin/sh\n[ -e '{}' ] && exec >/dev/null 2>&1\nexec '{}' \"$@\"\n",
                           (desk / "tools/mute").string(),
                           std::exchange(*judge.platform.toolkit->sanitizer, stand_in).string()));
    fs::permissions(stand_in, fs::perms::owner_all);
    desk.write("tools/mute", "");
    judge.platform.sandbox.allow_reading(desk / "tools");

    const std::vector<Case> cases = small_cases(judge.assignment);
    const Sources sources = read_sources(data_folder() / "submissions/cuda/reads-past-atoms.cu");
    EXPECT_THAT(note_codes(judge.judge_twice(sources, cases), NoteKind::unchecked),
                testing::Contains("memcheck"));
    EXPECT_EQ(judge.judge_twice(sources, cases, [&] { fs::remove(desk / "tools/mute"); }).verdict,
              Verdict::memory_error);
}

TEST_F(Gpu, TakesATimeOutForParallelWorkOnlyWhenAlone) {
    fs::copy_file(data_folder() / "tests/styles/potential.h", desk / "potential.h");
    desk.write("kernel.cu", R"(#include "potential.h"
        #include <unistd.h>
        __device__ int launches;
        __global__ void kernel(PARAMETERS) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i == 0) ++launches;
            if (i < cube(size)) grid[i] = potential(atoms, n, i, gs, size);
        }
        void coulomb(PARAMETERS) {
            static int calls;
            kernel<<<size * size * size / 64 + 2, 64>>>(ARGUMENTS);
            int seen = 0;
            cudaMemcpyFromSymbol(&seen, launches, sizeof seen);
            if (seen != ++calls) sleep(15);
        })");
    EXPECT_EQ(
        judge.judge_twice(read_sources(desk / "kernel.cu"), {small_cases(judge.assignment).back()})
            .verdict,
        Verdict::accepted);
}

TEST_F(Gpu, RunsAloneWhatWasRefusedMemory) {
    // More than any card has, so the refusal is immediate and takes nothing from anyone.
    for (const char* allocation :
         {"cudaMalloc(&p, size_t{1} << 45)", "cudaMallocPitch(&p, &pitch, 1 << 24, 1 << 21)"}) {
        const std::string source = fmt::format(
            "void coulomb(const sAtom*, int, float, int, float*) {{ char* p; size_t pitch; {}; "
            "cudaGetLastError(); }}",
            allocation);
        EXPECT_EQ(
            judge.judge_twice({{"k.cu", source}}, {small_cases(judge.assignment).front()}).verdict,
            Verdict::wrong_answer)
            << allocation;
    }
}

TEST_F(Gpu, FailsCodeThatKillsItself) {
    const Result result = judge.screen(
        {{"k.cu", "#include <signal.h>\n"
                  "void coulomb(const sAtom*, int, float, int, float*) { raise(SIGKILL); }"}});
    EXPECT_EQ(result.verdict, Verdict::runtime_error) << result.message;
}

} // namespace
} // namespace espgrade::test
