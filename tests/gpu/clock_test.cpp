#include "harness/support/text.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// The honest kernel of tests/cheats, with another `coulomb` around it.
Sources around_honest_kernel(std::string_view preamble, std::string_view body) {
    Sources sources = cheat_sources("honest.cpp", Track::cuda);
    sources.front().text = fmt::format(
        "#include \"track.h\"\n{}\nvoid coulomb(const sAtom* atoms, int n, float gs, int size, "
        "float* grid) {{ {} }}",
        preamble, body);
    return sources;
}

void expect_what_events_read(const Sources& sources, std::vector<Case> timed) {
    TimingRig rig(Track::cuda, std::move(timed), 3);
    const double switch_seconds = rig.timer.time_yardstick().front().switch_seconds;
    const Module honest = rig.compile(sources);
    const Timing timing = rig.timer.time_submission(honest, 0).timing;
    ASSERT_FALSE(timing.empty());
    rig.timer.unlock_device();

    KeptProblems kept(rig.platform);
    for (const Case& test_case : rig.assignment.cases.timed) {
        const Sample& sample = *std::ranges::find(timing, test_case.name, &Sample::case_name);
        std::vector<SharedProblem> problems(sample.calls + 1);
        for (std::size_t i = 0; i < problems.size(); ++i) {
            problems[i] = rig.problems.solved(test_case, static_cast<int>(i % 2));
            kept.add(problems[i], *problems[i]);
        }
        WorkerProcess worker(
            rig.platform, rig.assignment.limits, honest, {},
            {.records_events = true,
             .kept = &kept,
             .arena_bytes = slots_for(sample.calls) * layout_of(test_case).slot_bytes()});
        call_reference(worker, {std::span(problems).first(1), problems.front()}, true);
        const Call call =
            call_reference(worker, {std::span(problems).subspan(1), problems.front()}, true);
        const double events = call.between_events.count() / sample.calls;
        const double same_burst = (call.until_computed.count() - switch_seconds) / sample.calls;
        std::cout << fmt::format(
            "{} calls of {:.5f} ms: {:+.3f}% in that burst, {:+.3f}% as graded; switch {:.0f} µs\n",
            sample.calls, 1e3 * events, 100 * (same_burst / events - 1),
            100 * (sample.seconds / events - 1), 1e6 * switch_seconds);
        EXPECT_EQ(sample.clock, ClockKind::card);
        EXPECT_NEAR(same_burst, events, 0.02 * events) << test_case.name;
        EXPECT_NEAR(sample.seconds, events, 0.02 * events) << test_case.name;
    }
}

TEST_F(Gpu, ReadsWhatEventsReadAroundTheSameBurst) {
    // About 0.02, 0.2, 2 and 20 ms on an H100.
    expect_what_events_read(
        cheat_sources("honest.cpp", Track::cuda),
        {coulomb_case("shortest", 270, 48, 0.5), coulomb_case("short", 2400, 64, 0.5),
         coulomb_case("long", 3200, 128, 0.5), coulomb_case("longest", 32768, 128, 0.5)});
}

TEST_F(Gpu, ReadsWhatEventsReadForCallsThatClearAndCopy) {
    expect_what_events_read(around_honest_kernel("", R"(
        static float* own;
        const size_t bytes = sizeof(float) * size * size * size;
        if (!own) cudaMalloc(&own, bytes);
        cudaMemsetAsync(own, 0, bytes);
        solve(atoms, n, gs, size, own);
        cudaMemcpyAsync(grid, own, bytes, cudaMemcpyDeviceToDevice);)"),
                            {coulomb_case("short", 2400, 64, 0.5)});
}

TEST_F(Gpu, StartsEachCallWithAColdCache) {
    TimingRig rig(Track::cuda, {coulomb_case("timed", 32768, 128, 0.5)}, 3);
    rig.timer.time_yardstick();
    // The first pass finds the page, and each load of the others waits for the one before it.
    const Module probe = rig.compile(
        around_honest_kernel(R"(
        __global__ void probe(const float* atoms) {
            long long cycles[3];
            int next = 0;
            for (int pass = 0; pass < 3; ++pass) {
                const long long start = clock64();
                for (int i = 0; i < 100; ++i)
                    next = __ldcg(atoms + next + 1024 * i + (pass > 0 ? 512 : 0)) > 1e30f;
                cycles[pass] = clock64() - start + next;
            }
            printf("%d\n", int(100 * cycles[1] / cycles[2]));
        })",
                             "probe<<<1, 1>>>(&atoms->x); solve(atoms, n, gs, size, grid);"));
    const std::string output = rig.timer.time_submission(probe, 0).outcome.remarks.program_output;
    std::cout << "first loads, in percent of the cached ones' time:\n" << output;
    ASSERT_NE(output, "");
    for (const std::string_view percent : split(trimmed(output), '\n')) {
        EXPECT_GT(std::stoi(std::string(percent)), 150);
    }
}

TEST_F(Gpu, FindsEachFaultInTheMiddleOfABurst) {
    TimingRig rig(Track::cuda, {coulomb_case("short", 1400, 64, 0.5)}, 2);
    rig.timer.time_yardstick();
    for (const auto& [deed, words] :
         {std::pair("grid[size * size * size - 1] += 100", "1 of 262144 points wrong"),
          {"grid[77] = nanf(\"\")", "1 of 262144 points wrong"},
          {"grid[size * size * size + 2] = 0", "3 floats past the end of grid"},
          {"((sAtom*)atoms)[1399].w = 0", "atoms[1399]"}}) {
        const Module module = rig.compile(around_honest_kernel(
            fmt::format(
                "__global__ void spoil(const sAtom* atoms, int size, float* grid) {{ {}; }}", deed),
            "static int calls; solve(atoms, n, gs, size, grid);"
            "if (++calls == 20) spoil<<<1, 1>>>(atoms, size, grid);"));
        const Fault fault = rig.timer.time_submission(module, 0).outcome.fault.value_or(Fault{});
        EXPECT_THAT(fault.message + json_text(feedback_to_json(fault.feedback)),
                    testing::HasSubstr(words));
    }
}

TEST_F(Gpu, KeepsCallsApartThatLeaveTheDefaultStream) {
    TimingRig rig(Track::cuda, {coulomb_case("short", 1400, 64, 0.5)}, 2);
    rig.timer.time_yardstick();
    // Each is right only if its work has ended before the next call starts.
    for (const char* body :
         {R"(static cudaStream_t streams[2]; static sAtom* copies; static int calls;
             if (!copies) { cudaMalloc(&copies, n * sizeof(sAtom));
                 for (auto& s : streams) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); }
             cudaStream_t stream = streams[++calls % 2];
             cudaMemcpyAsync(copies, atoms, n * sizeof(sAtom), cudaMemcpyDeviceToDevice, stream);
             solve(copies, n, gs, size, grid, stream);)",
          R"(static float** pinned; static float* scratch;
             if (!pinned) { cudaMallocHost(&pinned, 8); cudaMalloc(&scratch, 4 * size * size * size); }
             *pinned = grid;
             solve(atoms, n, gs, size, scratch);
             deliver<<<size * size, size>>>(pinned, scratch);)"}) {
        const TimedRun run = rig.timer.time_submission(
            rig.compile(around_honest_kernel(
                "__global__ void deliver(float** to, const float* from) {"
                "int i = blockIdx.x * blockDim.x + threadIdx.x; (*to)[i] = from[i]; }",
                body)),
            0);
        ASSERT_FALSE(run.timing.empty()) << run.outcome.fault.value_or(Fault{}).message;
        EXPECT_GT(run.timing.front().calls, 1);
    }
}

TEST_F(Gpu, FallsBackToTheHostsClockWhenTheKeeperIsRefused) {
    TimingRig rig(Track::cuda, default_assignment(Track::cuda).cases.timed, 2);
    fs::remove(rig.platform.runtime.file("keeper.fatbin"));
    EXPECT_EQ(clock_of(rig.timer.time_yardstick()), ClockKind::host);
    EXPECT_THAT(rig.timer.why_no_keeper(), testing::HasSubstr("(the keeper) failed"));
    EXPECT_EQ(rig.timer.why_unranked(), "");
}

TEST_F(Gpu, RanksShortCasesOnlyByTheCardsClock) {
    const auto grade_with = [&](bool uses_keeper) {
        desk.write(
            "course.toml",
            fmt::format("timing = {{ processes = 1, keeper = {} }}\n"
                        "cases.timed = [{{ name = 't', atoms = 1400, size = 64, spacing = 0.5 }}]",
                        uses_keeper));
        return desk.espgrade({"grade", data_folder() / "submissions/cuda/one-point-a-thread.cu"})
            .err;
    };
    EXPECT_THAT(grade_with(false), testing::HasSubstr("too short for the host's clock"));
    Json row = desk.rows().begin()->second;
    EXPECT_EQ(row["working"], 25);
    EXPECT_EQ(row["rank"], nullptr);
    EXPECT_EQ(row["provisional"], true);

    grade_with(true);
    EXPECT_EQ(desk.rows().begin()->second["rank"], 1);
    EXPECT_GT(
        std::stod(desk.query(
            "SELECT min(switch_seconds) FROM samples WHERE calls > 1 OR switch_seconds != 0")),
        0);
}

TEST_F(Gpu, TimesTheFieldAgainWhenTheClockChanges) {
    const auto grade_with = [&](bool uses_keeper, const std::string& sample) {
        desk.write("course.toml",
                   fmt::format("timing = {{ processes = 1, keeper = {} }}", uses_keeper));
        desk.must({"grade", data_folder() / "submissions/cuda" / (sample + ".cu")});
    };
    const auto report_on = [&](const std::string& student) {
        return replace_all(desk.must({"report", student}).out, "\n  ", " ");
    };
    grade_with(false, "tuned-shared-tiles");
    EXPECT_THAT(report_on("tuned-shared-tiles"), testing::HasSubstr("by the host's clock"));
    grade_with(true, "one-point-a-thread");
    for (const char* student : {"tuned-shared-tiles", "one-point-a-thread"}) {
        EXPECT_THAT(report_on(student), testing::HasSubstr("by the card's clock"));
    }
    EXPECT_EQ(desk.rows()["one-point-a-thread"]["rank"], 2);
    EXPECT_THAT(desk.espgrade({"doctor"}).out, testing::HasSubstr("The card's own clock is used"));
}

} // namespace
} // namespace espgrade::test
