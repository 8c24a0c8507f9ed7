#include "harness/support/errors.hpp"
#include "harness/timing/burst_schedule.hpp"
#include "tests/support/samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// The lengths of the bursts up to the first that counts, for calls that take these times in turn.
std::vector<int> lengths_for(std::vector<double> call_seconds, int longest = most_burst_calls) {
    BurstSchedule schedule(Seconds(0.01), longest);
    std::vector<int> lengths;
    double seconds = 0;
    do {
        seconds = call_seconds.at(std::min(lengths.size(), call_seconds.size() - 1));
        lengths.push_back(schedule.length());
    } while (!schedule.accepts(Seconds(seconds * lengths.back())));
    return lengths;
}

TEST(BurstSchedule, FollowsTheCallsTime) {
    EXPECT_THAT(lengths_for({0.017}), testing::ElementsAre(1));
    EXPECT_THAT(lengths_for({0.002}), testing::ElementsAre(1, 1, 1, 8));
    EXPECT_THAT(lengths_for({0.0002}), testing::ElementsAre(1, 1, 1, 64));
    EXPECT_THAT(lengths_for({1e-6}), testing::ElementsAre(1, 1, 1, 256));
    EXPECT_THAT(lengths_for({0.0002}, 16), testing::ElementsAre(1, 1, 1, 16));
}

TEST(BurstSchedule, GrowsForCodeThatIsSlowOnlyAtFirst) {
    EXPECT_THAT(lengths_for({0.009, 0.009, 0.009, 0.0002}), testing::ElementsAre(1, 1, 1, 2, 64));
}

TEST(BurstSchedule, NeverRunsOutOfUnseenProblems) {
    for (std::size_t problems = 2; problems < 600; ++problems) {
        // Each burst falls just short, so that the length does no more than double.
        BurstSchedule schedule(Seconds(0.01), burst_room(problems).longest);
        std::size_t used = 1;
        do {
            used += schedule.length();
        } while (!schedule.accepts(Seconds(0.009)));
        EXPECT_LE(used, problems);
    }
    EXPECT_EQ(burst_room(65).longest, 16);
    EXPECT_EQ(burst_room(66).longest, 32);
}

TEST(BurstSchedule, FitsIntoTheCardsMemory) {
    const Case test_case = default_assignment(Track::cuda).cases.timed.back();
    const auto room_on = [&](std::size_t card_mebibytes) {
        return room_for(test_case, {65536 * mebibyte, card_mebibytes * mebibyte}, 5);
    };
    // One of two cases gets a quarter of an 8 GB card.
    const BurstRoom room = room_on(2000);
    EXPECT_EQ(room.longest, 16);
    EXPECT_LE(room.problems * test_case.stored_bytes() +
                  slots_for(room.longest) * layout_of(test_case).slot_bytes(),
              2000 * mebibyte);
    EXPECT_EQ(room_on(35000).longest, 256);
    EXPECT_EQ(room_on(200).problems, 5);
    EXPECT_THROW(room_on(100), MachineError);
}

TEST(BurstSchedule, OfEveryBuiltInTaskFitsACardOf4Gb) {
    for (const std::string& name : built_in_task_names()) {
        const Assignment assignment = default_assignment(Track::cuda, built_in_task(name));
        // Contexts take up to 1 GiB, and half of the rest is the submission's.
        for (const Case& timed : assignment.cases.timed) {
            const MemoryForCase memory{8192 * mebibyte,
                                       1536 * mebibyte / assignment.cases.timed.size()};
            EXPECT_GE(room_for(timed, memory, 3).problems, 3) << name;
        }
    }
    espgrade::Gpu gpu{.memory_bytes = 81000 * mebibyte};
    EXPECT_GE(gpu.most_checks_at_once(), 16);
    gpu.limit_memory({.card_bytes = 4096 * mebibyte});
    EXPECT_EQ(gpu.most_checks_at_once(), 2);
}

TEST(Clocks, OfTheHostRankOnlyCallsThatOutlastTheirTransfers) {
    EXPECT_EQ(host_clock_refusal(Seconds(0.034), Seconds(0.002)), "");
    EXPECT_THAT(host_clock_refusal(Seconds(0.0002), Seconds(0.0001)),
                testing::HasSubstr("for 0.2 ms, and moving its data takes 0.1 ms"));
}

class CpuBursts : public testing::Test {
protected:
    CpuBursts() { rig.timer.time_yardstick(); }

    TimedRun time(std::string_view prologue, std::string_view preamble = "") {
        return rig.timer.time_submission(
            rig.compile({{"kernel.cpp", cpu_solution(prologue, preamble)}}), 0);
    }

    TimingRig rig{Track::cpu, {coulomb_case("short", 20, 4, 0.5)}, 3};
};

TEST_F(CpuBursts, GiveEachCallUnseenAtomsAndAZeroedMap) {
    const TimedRun run = time(R"(static std::set<float> seen;
        if (!seen.insert(atoms[1].x + 1000 * atoms[2].w).second || grid[63] != 0) abort();)",
                              "#include <set>");
    ASSERT_EQ(run.timing.size(), 3) << run.outcome.fault.value_or(Fault{}).message;
    EXPECT_GT(std::ranges::max(run.timing, {}, &Sample::calls).calls, 1);
    EXPECT_EQ(clock_of(run.timing), ClockKind::host);
}

TEST_F(CpuBursts, NameAFaultOfOneCallAmongMany) {
    for (const auto& [deed, words] :
         {std::pair("grid[5] = 100", "1 of 64 points wrong, at x 1, y 1, z 0"),
          {"grid[-2] = 0", "2 floats before the start of grid"},
          {"((sAtom*)atoms)[19].w *= 2", "atoms[19]"},
          {"abort()", "abort"}}) {
        const TimedRun run = time(fmt::format("static int calls; if (++calls == 6) {};", deed));
        const Fault fault = run.outcome.fault.value_or(Fault{});
        EXPECT_THAT(ascii_lower(fault.message + json_text(feedback_to_json(fault.feedback))),
                    testing::HasSubstr(words));
        EXPECT_THAT(run.timing, testing::IsEmpty());
    }
}

TEST_F(CpuBursts, ForgiveAWaivedStrayWriteButNoWrongAnswerBesideIt) {
    const auto time_waived = [&](std::string_view more) {
        Module module =
            rig.compile({{"kernel.cpp",
                          cpu_solution(fmt::format("grid[64] = 0; static int calls; {}", more))}});
        module.waivers = {"memcheck"};
        return rig.timer.time_submission(module, 0);
    };
    EXPECT_EQ(time_waived("").timing.size(), 3);
    EXPECT_EQ(time_waived("grid[0] = ++calls == 6;").outcome.fault.value_or(Fault{}).verdict,
              Verdict::wrong_answer);
}

TEST_F(CpuBursts, CannotHaveTheirSharedPagesReplaced) {
    const TimedRun run = time(R"(
        const int file = memfd_create("own", 0);
        if (madvise(grid, 4096, MADV_REMOVE) == 0 || ftruncate(file, 4096) != 0 ||
            fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 4096) == 0) abort();
        close(file);)",
                              "#include <fcntl.h>\n#include <sys/mman.h>");
    EXPECT_EQ(run.outcome.fault.value_or(Fault{}).message, "");
}

TEST_F(CpuBursts, AreTriedOnceMoreAfterMemoryWasRefused) {
    // Only a CUDA call reports a refusal, so this reports it by itself, in its first process alone.
    const Desk desk;
    desk.write("shared/first", "");
    rig.platform.sandbox.allow_reading(desk / "shared");
    Sources sources{
        {"kernel.cpp",
         cpu_solution(fmt::format(R"(static const bool is_first = access("{0}", F_OK) == 0;
            if (is_first) {{
                char report[{1}] = {{{2}}};
                strcpy(report + {3}, "{4}");
                send(4, report, sizeof report, 0);
                while (access("{0}", F_OK) == 0) usleep(1000);
                return;
            }})",
                                  (desk / "shared/first").string(), sizeof(Report),
                                  static_cast<int>(Step::finding), offsetof(Report, code),
                                  refused_memory_code),
                      "#include <string.h>\n#include <sys/socket.h>")}};
    const Module module = rig.compile(sources);
    const std::jthread remover([&] {
        std::this_thread::sleep_for(Seconds(2));
        fs::remove(desk / "shared/first");
    });
    const TimedRun run = rig.timer.time_submission(module, 0);
    EXPECT_EQ(run.outcome.fault.value_or(Fault{}).message, "");
    EXPECT_EQ(run.timing.size(), 3);
}

TEST(CpuBurstsOfLargeInputs, HideThemByAPauseThatTheCodeCannotEnd) {
    Assignment assignment = default_assignment(Track::cpu, built_in_task("vector-sum"));
    assignment.cases.checked.clear();
    const Platform platform(assignment, {});
    ProblemCache problems(platform, assignment);
    const JudgeContext context{platform, assignment, problems};
    CallTimer timer(context);
    timer.time_yardstick();
    // A thread of its own watches the two ends of an input, which are written milliseconds apart.
    const Build build = platform.compile(assignment, {{"kernel.cpp", R"(#include <atomic>
        #include <signal.h>
        #include <thread>
        void watch(const volatile float* first, const volatile float* last) {
            for (float old_first = *first, old_last = *last;;) {
                if (*first == old_first) continue;
                if (*last == old_last) abort();
                old_first = *first, old_last = *last;
            }
        }
        void vectorSum(const float* a, const float* b, float* c, int n) {
            static int calls;
            if (timer_t timer; timer_create(CLOCK_MONOTONIC, nullptr, &timer) == 0) abort();
            if (++calls == 1) std::thread(watch, a, b + n - 1).detach();
            for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        })"}});
    const TimedRun run = timer.time_submission(std::get<Module>(build), 0);
    EXPECT_EQ(run.outcome.fault.value_or(Fault{}).message, "");
    EXPECT_FALSE(run.timing.empty());
}

TEST(Keepers, GiveWayToSingleCallsWhereTheyCannotStart) {
    TimingRig rig(Track::cpu, {coulomb_case("short", 20, 4, 0.5)}, 3);
    fs::remove(rig.platform.runtime.file("keeper"));
    EXPECT_THAT(
        rig.timer.time_yardstick(),
        testing::AllOf(testing::SizeIs(3), testing::Each(testing::Field(&Sample::calls, 1))));
    EXPECT_THAT(rig.timer.why_no_keeper(), testing::HasSubstr("keeper"));
}

} // namespace
} // namespace espgrade::test
