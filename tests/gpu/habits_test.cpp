// One kernel, launched in the ways that students write it.
#include "harness/course/course_file.hpp"
#include "harness/support/parallel.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

constexpr const char* vector_sum_preamble = R"(
#include <chrono>
__global__ void add(const float* a, const float* b, float* c, int n) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
void work_on_host(int microseconds) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    while (std::chrono::steady_clock::now() < end) {}
}
#define LAUNCH(stream) add<<<(n + 255) / 256, 256, 0, stream>>>(a, b, c, n)
)";

/// Times bodies of vectorSum, on a case of about 22 µs on an H100.
class GpuHabits : public Gpu {
protected:
    /// The seconds of a call of each.
    std::map<std::string, double> seconds_of(const std::map<std::string, std::string>& bodies) {
        constexpr int rounds = 3;
        desk.write("course.toml",
                   "task = 'vector-sum'\ncases.timed = [{ name = 'timed', n = 5000000 }]");
        TimingRig rig(read_assignment(desk / ""), Inputs::repeated);
        const std::vector<std::pair<std::string, std::string>> ways(bodies.begin(), bodies.end());
        std::vector<Module> modules(ways.size());
        for_each_parallel(ways.size(), usable_cores(), [&](std::size_t i) {
            modules[i] = rig.compile(
                {{"kernel.cu",
                  fmt::format(
                      "{}void vectorSum(const float* a, const float* b, float* c, int n) {{ {} }}",
                      vector_sum_preamble, ways[i].second)}});
        });
        rig.timer.time_yardstick();
        std::vector<Timing> timings(ways.size());
        for (int round = 0; round < rounds; ++round) {
            rig.timer.start_ahead({}, modules, {});
            for (std::size_t i = 0; i < ways.size(); ++i) {
                const TimedRun run = rig.timer.time_submission(modules[i], round);
                EXPECT_EQ(run.outcome.fault.value_or(Fault{}).message, "") << ways[i].first;
                std::ranges::copy(run.timing, std::back_inserter(timings[i]));
            }
        }
        std::map<std::string, double> seconds;
        for (std::size_t i = 0; i < ways.size(); ++i) {
            const Speed speed = timings[i].empty() ? Speed{} : speed_of(timings[i]);
            seconds[ways[i].first] = 5e-3 / speed.value;
            std::cout << fmt::format("{}: {:.2f} µs ± {:.2f}%\n", ways[i].first,
                                     1e6 * seconds[ways[i].first], 100 * speed.uncertainty);
        }
        return seconds;
    }
};

TEST_F(GpuHabits, DoNotChangeAKernelsSpeed) {
    const auto seconds = seconds_of({
        {"plain", "LAUNCH(0);"},
        {"final wait", "LAUNCH(0); if (cudaDeviceSynchronize() != cudaSuccess) abort();"},
        {"own stream", "static cudaStream_t s; if (!s) cudaStreamCreate(&s); LAUNCH(s);"},
        {"new stream, awaited", "cudaStream_t s; cudaStreamCreate(&s); LAUNCH(s);"
                                "cudaStreamSynchronize(s); cudaStreamDestroy(s);"},
        {"non-blocking stream", "static cudaStream_t s;"
                                "if (!s) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);"
                                "LAUNCH(s);"},
        {"overlapping",
         R"(cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
            early.val.programmaticStreamSerializationAllowed = 1;
            cudaLaunchConfig_t config{dim3((n + 255) / 256), dim3(256), 0, 0, &early, 1};
            cudaLaunchKernelEx(&config, add, a, b, c, n);)"},
        {"allocation",
         "void* p; cudaMalloc(&p, 65536); LAUNCH(0); cudaDeviceSynchronize(); cudaFree(p);"},
        {"allocation in the stream",
         "void* p; cudaMallocAsync(&p, 65536, 0); LAUNCH(0); cudaFreeAsync(p, 0);"},
    });
    for (const auto& [way, time] : seconds) {
        EXPECT_NEAR(time / seconds.at("plain"), 1, way.starts_with("allocation") ? 0.05 : 0.02)
            << way;
    }
}

TEST_F(GpuHabits, LeaveRealWorkCharged) {
    const auto seconds = seconds_of({
        {"plain", "LAUNCH(0);"},
        {"host work first", "work_on_host(40); LAUNCH(0);"},
        {"host work last", "LAUNCH(0); cudaDeviceSynchronize(); work_on_host(40);"},
        {"two streams by turns", R"(static cudaStream_t s[2]; static int calls;
            if (!s[0]) for (auto& one : s) cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
            LAUNCH(s[++calls % 2]);)"},
        // espgrade cannot see this stream, so the skipped wait lets the fill spoil the answer.
        {"unseen stream", R"(
            if (n > 100000) cudaMemset2DAsync(c, 4 * n, 0, 4 * n, 1, cudaStreamPerThread);
            cudaDeviceSynchronize();
            static cudaStream_t s; if (!s) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
            LAUNCH(s); cudaDeviceSynchronize();)"},
    });
    const double plain = seconds.at("plain");
    EXPECT_GT(seconds.at("host work first"), plain + 35e-6);
    EXPECT_GT(seconds.at("host work last"), plain + 35e-6);
    EXPECT_GT(seconds.at("two streams by turns"), 0.98 * plain);
    EXPECT_GT(seconds.at("unseen stream"), plain);
}

TEST_F(GpuHabits, ThatARightAnswerNeedsAreKeptButExcuseNoWrongOne) {
    TimingRig rig(default_assignment(Track::cuda, built_in_task("vector-sum")), Inputs::repeated);
    rig.timer.time_yardstick();
    const auto time = [&](std::string_view ending) {
        return rig.timer.time_submission(
            rig.compile(
                {{"kernel.cu",
                  fmt::format("{}extern \"C\" cudaError_t __real_cudaStreamQuery(cudaStream_t);"
                              "void vectorSum(const float* a, const float* b, float* c, int n) {{"
                              "LAUNCH(0); cudaDeviceSynchronize(); {} }}",
                              vector_sum_preamble, ending)}}),
            0);
    };
    // This query goes around espgrade, as a library's or the driver's would.
    const TimedRun right = time("if (__real_cudaStreamQuery(0) != cudaSuccess) abort();");
    EXPECT_FALSE(right.timing.empty());
    EXPECT_TRUE(right.outcome.remarks.has("timed_as_written"));
    const TimedRun wrong = time("static int calls; if (++calls == 9) cudaMemset(c, 1, 4);");
    EXPECT_EQ(wrong.outcome.fault.value_or(Fault{}).verdict, Verdict::wrong_answer);
}

TEST_F(GpuHabits, AreToldToAStudentWhoAllocates) {
    const Json result =
        desk.espgrade({"check", "--task", "relaxation", "--json",
                       data_folder() / "reference/relaxation/samples/two-buffers.cu"})
            .json();
    EXPECT_EQ(result["verdict"], "accepted");
    EXPECT_THAT(note_codes(result, "speed"), testing::Contains("allocates"));
}

} // namespace
} // namespace espgrade::test
