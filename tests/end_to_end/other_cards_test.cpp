// Cards, drivers and toolkits that courses own, by way of a stand-in for each.
#include "harness/compile/cuda_dialect.hpp"
#include "harness/compile/opencl_protocol.hpp"
#include "harness/course/course_file.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/stand_in_machine.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A course on the task of `task new`, whose references the stand-in nvcc can compile.
class CardCourse : public LiveCourse {
public:
    CardCourse() : LiveCourse("") {
        must({"task", "new", "scaled"});
        // A task that states its traffic is compared with a copy that only a real card runs.
        write("scaled/task.toml",
              replace_all(read("scaled/task.toml"), "traffic =", "# traffic ="));
        // The host's clock ranks only calls that take far longer than their transfers.
        write("scaled/yardstick.cu",
              "#include <unistd.h>\n" +
                  replace_all(read("scaled/yardstick.cu"), "float sums[4]",
                              "if (first == 0 && n >= 100000) usleep(200000); float sums[4]"));
        write("course.toml", R"(task = 'scaled'
timing = { processes = 1, extra_seconds = 0, drift = 1000 }
cases = { added = false, timed = [{ name = 'timed', n = 100_000 }] }
)");
        hand_in("right");
        write("class/wrong.cu", replace_all(read("class/right.cu"), "+=", "-="));
    }

    /// The right sample, with `in_kernel` ahead of its kernel's code and `after_launch` at its end.
    void hand_in(const std::string& student, const std::string& in_kernel = "",
                 const std::string& after_launch = "") const {
        const std::string source = replace_all(read("scaled/samples/right.cu"), "    if (i < n)",
                                               in_kernel + "if (i < n)");
        write("class/" + student + ".cu",
              "#include <unistd.h>\n" + replace_all(source, "y, n);", "y, n);\n" + after_launch));
    }

    [[nodiscard]] Output on(const StandInMachine& machine, const Words& arguments) const {
        return run(machine.wrapper() + Words{espgrade_program()} + arguments);
    }

    [[nodiscard]] std::string verdicts() const {
        Words all;
        for (const auto& [student, row] : rows()) {
            all.push_back(student + ' ' + row["verdict"].get<std::string>());
        }
        return join(all, ", ");
    }
};

constexpr const char* both_judged = "right accepted, wrong wrong_answer";
constexpr const char* neither_judged = "right machine_error, wrong machine_error";

TEST(TwoCards, ShareAClassAndRankItTogether) {
    const StandInMachine machine(t4);
    machine.set("further_cards 1");
    const CardCourse course;
    for (const std::string student : {"a", "b", "c", "d"}) {
        course.hand_in(student, "",
                       R"(if (getenv("CUDA_VISIBLE_DEVICES")) puts("second card"); int )" +
                           student + " = 0;");
    }
    const Output graded = course.on(machine, {"grade", "class", "--jobs", "4"});
    EXPECT_EQ(course.verdicts(),
              std::string("a accepted, b accepted, c accepted, d accepted, ") + both_judged)
        << graded.err;
    EXPECT_THAT(course.query("SELECT count(*) FROM results WHERE instr(feedback, 'second card')"),
                testing::AnyOf("1", "2", "3"));
    EXPECT_EQ(course.query("SELECT count(DISTINCT setup) FROM results"), "1");
    EXPECT_EQ(course.query("SELECT count(*) FROM series WHERE interleaved"), "1");
}

class OtherCards : public testing::TestWithParam<StandInCard> {};

TEST_P(OtherCards, GradeAClassWithBothSanitizers) {
    const StandInMachine machine(GetParam());
    const CardCourse course;
    const Output graded = course.on(machine, {"grade", "class", "--jobs", "3"});
    EXPECT_EQ(course.verdicts(), both_judged) << graded.err;
    EXPECT_THAT(graded.err, AllOf(HasSubstr(std::string("Grading on: ") + GetParam().name),
                                  Not(HasSubstr("again"))));
    EXPECT_EQ(course.rows()["right"]["rank"], 1);
    EXPECT_THAT(course.must({"report", "right"}).out,
                AllOf(HasSubstr(fmt::format("sm_{}", GetParam().architecture)),
                      Not(HasSubstr("compute-sanitizer"))));
}

INSTANTIATE_TEST_SUITE_P(StandIn, OtherCards,
                         testing::Values(gtx_1080, t4, v100, rtx_4090_with_display, laptop,
                                         exclusive_a100, mig_slice),
                         [](const auto& tested) { return tested.param.label; });

TEST(BrokenMachine, BlamesNobodyAndDoesNotBecomeTheOneThatCounts) {
    const StandInMachine broken(t4);
    broken.install_toolkit("13.0.88");
    const CardCourse course;
    course.write("class/typo.cu", "int");
    const Output graded = course.on(broken, {"grade", "class"});
    EXPECT_EQ(graded.status, 3);
    EXPECT_EQ(course.verdicts(), "right machine_error, typo machine_error, wrong machine_error");
    EXPECT_THAT(
        graded.err,
        HasSubstr("The driver runs CUDA up to 12.4, but nvcc is 13.0.88. Update the driver"));
    EXPECT_THAT(course.must({"leaderboard", "--format", "json"}).out, Not(HasSubstr(t4.name)));

    const Output again = course.on(StandInMachine(v100), {"grade"});
    EXPECT_EQ(again.status, 0) << again.err;
    EXPECT_EQ(course.verdicts(), "right accepted, typo compile_error, wrong wrong_answer");
    EXPECT_THAT(course.must({"leaderboard", "--format", "json"}).out, HasSubstr(v100.name));
}

TEST(BrokenMachine, SaysHowEachTroubleIsMendedAndThenJudges) {
    const StandInMachine machine(t4);
    const CardCourse course;
    for (const auto& [trouble, remedy] :
         {std::pair("launch_error 222", "The driver runs CUDA up to 12.4, nvcc is 12.4.131"),
          {"launch_error 803", "Restart the machine"},
          {"launch_error 100", "CUDA_VISIBLE_DEVICES"},
          {"launch_error 209", "not built for this card"},
          {"compute_mode 2", "Another program holds the card"},
          {"runs_no_kernel 1", "known to be right fails on this machine: its answer is wrong"}}) {
        machine.set(trouble);
        EXPECT_THAT(course.on(machine, {"grade", "class"}).err, HasSubstr(remedy));
        EXPECT_EQ(course.verdicts(), neither_judged) << trouble;
        machine.set(first_group(trouble, R"(^(\w+ ))") + '0');
    }
    EXPECT_EQ(course.on(machine, {"grade"}).status, 0);
    EXPECT_EQ(course.verdicts(), both_judged);
}

TEST(BrokenMachine, FailsNoTrialThoughItHasPassedBefore) {
    const StandInMachine machine(t4);
    CardCourse course;
    const std::string token = course.token_of({"s1"});
    course.start({}, machine.wrapper());
    const auto trial = [&] {
        return course.as(token, {"check", "class/wrong.cu", "--remote", "--json"})
            .json()["verdict"];
    };
    EXPECT_EQ(trial(), "wrong_answer");
    machine.set("runs_no_kernel 1");
    course.write("class/wrong.cu", course.read("class/right.cu"));
    EXPECT_EQ(trial(), "machine_error");
}

TEST(BrokenMachine, IsFoundWithTheRealRuntimeAndABuiltInTask) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const StandInMachine machine(t4);
    machine.set("driver 10020");
    const Desk desk;
    const Json result =
        desk.run(machine.driver_wrapper() +
                 Words{espgrade_program(), "check", "--json", "--task", "vector-sum",
                       data_folder() / "reference/vector-sum/samples/grid-stride.cu"})
            .json();
    EXPECT_EQ(result["verdict"], "machine_error");
    EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("up to 10.2, but nvcc is 1"));
}

TEST(BrokenMachine, IsFoundOnTheCpuTrackToo) {
    const Desk desk;
    desk.write("class/s.cpp", cpu_solution());
    // What this flag compiles cannot be loaded, as the worker lacks the sanitizer's library.
    desk.write("course.toml", tiny_course("cpu", "build.flags = ['-fsanitize=address']"));
    EXPECT_THAT(desk.espgrade({"grade", "class"}).err, HasSubstr("known to be right fails"));
    EXPECT_EQ(desk.rows()["s"]["verdict"], "machine_error");
}

TEST(Watchdog, CountsAsTheTimeLimit) {
    const StandInMachine machine(rtx_4090_with_display);
    const CardCourse course;
    fs::remove_all(course / "class");
    const std::string checked_wait = "if (cudaDeviceSynchronize() != 0) exit(1);";
    course.hand_in("always", "if (i == 0) usleep(1100000);");
    course.hand_in("checks", "if (i == 0) usleep(1100000);", checked_wait);
    course.write("course.toml", replace_all(course.read("course.toml"), "100_000", "12_000_000"));
    course.hand_in("large", "if (i == 0) usleep(n / 10);", checked_wait);
    const Output graded = course.on(machine, {"grade", "class"});
    EXPECT_EQ(course.verdicts(), "always time_limit, checks time_limit, large accepted")
        << graded.err;
    EXPECT_THAT(course.must({"report", "checks"}).out, HasSubstr("drives a display"));
    EXPECT_EQ(course.rows()["large"]["working"], 25);
}

TEST(Throttling, ByTheHardwareStillStopsATiming) {
    const StandInMachine machine(laptop);
    machine.set("throttle_reasons 64");
    const CardCourse course;
    EXPECT_THAT(course.on(machine, {"grade", "class"}).err,
                HasSubstr("Look at the card's cooling"));
    EXPECT_EQ(course.verdicts(), "right machine_error, wrong wrong_answer");
}

TEST(Restart, LetsTheDriverLoadItsModules) {
    const StandInMachine machine(t4);
    machine.set("just_started 1");
    const CardCourse course;
    EXPECT_THAT(course.on(machine, {"check", "class/wrong.cu"}).err, HasSubstr("on: Tesla T4"));
}

TEST(Restart, DoesNotLeaveAServerEmulatingForGood) {
    const StandInMachine machine(t4);
    machine.set("init_error 803");
    CardCourse course;
    course.start({}, machine.wrapper());
    ASSERT_TRUE(course.server().says("Emulating"));
    EXPECT_THAT(course.server().said(), HasSubstr("Restart the machine"));
    machine.set("init_error 0");
    EXPECT_TRUE(
        eventually([&] { return contains(course.server().said(), "Grading on: Tesla T4"); }));
}

TEST(UnsupportedCard, IsEmulatedAndNamesItsToolkit) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cuda"));
    desk.write("k.cu", "void coulomb(const sAtom*, int, float, int, float*) {}");
    for (const auto& [card, toolkit, needed] :
         {std::tuple(v100, "13.0.88", "(sm_70), which needs CUDA 12"),
          {rtx_4090_with_display, "11.5.119", "(sm_89), which needs CUDA 11.8 or later"}}) {
        const StandInMachine machine(card);
        machine.install_toolkit(toolkit);
        const Output output =
            desk.run(machine.wrapper() + Words{espgrade_program(), "check", "k.cu", "--json"});
        EXPECT_EQ(output.json()["verdict"], "wrong_answer");
        EXPECT_THAT(output.out, HasSubstr(needed));
    }
}

TEST(StarterKit, CarriesTheGradersArchitectureAndStandard) {
    const StandInMachine grader(v100);
    grader.install_toolkit("11.5.119");
    const CardCourse course;
    // Before any result, the kit is written on the grading machine; afterwards, anywhere.
    ASSERT_EQ(course.on(grader, {"starter", "early"}).status, 0);
    ASSERT_EQ(course.on(grader, {"grade", "class"}).status, 0);
    course.must({"starter", "kit"});
    for (const char* kit : {"early", "kit"}) {
        const Assignment carried = read_assignment(course / kit);
        EXPECT_EQ(carried.architecture, 70) << kit;
        EXPECT_EQ(carried.standard, "c++17") << kit;
    }
    EXPECT_THAT(course.read("kit/ASSIGNMENT.md"), HasSubstr("as C++17, for sm_70"));
    EXPECT_THAT(course.read("kit/Makefile"), HasSubstr("-std=c++17"));

    const StandInMachine newer(laptop);
    newer.install_toolkit("13.0.88");
    newer.set("driver 13000");
    EXPECT_THAT(course.on(newer, {"check", "class/wrong.cu", "--course", "kit", "--json"}).out,
                HasSubstr("can only compile it as C++17 for sm_75"));

    course.hand_in("modern", "", "static_assert(requires { n + 1; });");
    const Words check{"check", "class/modern.cu", "--course", "kit", "--json"};
    EXPECT_EQ(course.on(StandInMachine(laptop), check).json()["verdict"], "compile_error");
    EXPECT_EQ(course.espgrade(check + Words{"--emulate"}).json()["verdict"], "compile_error");
}

TEST(CudaDialect, FollowsTheGraderAsFarAsToolkitAndCardAllow) {
    const auto flags = [](std::optional<int> wanted, std::set<int> supported, int card) {
        Assignment assignment;
        assignment.architecture = wanted;
        const CudaToolkit toolkit{.version = "12.4", .architectures = std::move(supported)};
        const auto gpu =
            card == 0 ? std::nullopt : std::optional(espgrade::Gpu{.architecture = card});
        return join(cuda_dialect(assignment, toolkit, gpu).architecture_flags(), " ");
    };
    EXPECT_EQ(flags(70, {61, 70, 89, 90}, 0), "-arch=sm_70");
    EXPECT_EQ(flags(70, {75, 89, 90}, 0), "-arch=sm_75");
    EXPECT_EQ(flags(70, {61, 70, 89, 90}, 89), "-arch=compute_70 -code=sm_89");
    EXPECT_EQ(flags(90, {61, 70, 89, 90}, 61), "-arch=sm_61");
    EXPECT_EQ(flags({}, {61, 70, 86}, 0), "-arch=sm_86");
    EXPECT_EQ(flags({}, {75, 90, 120}, 120), "-arch=sm_120");
    for (const auto& [name, architecture] :
         {std::pair("V100", 70), {"GTX 1080 Ti", 61}, {"T4", 75}, {"RTX 5090", 120}}) {
        EXPECT_EQ(with_graders_dialect({}, {.setup = {name}}).architecture, architecture) << name;
    }
}

TEST(CudaDialect, OfAnOldCardRefusesNewerInstructionsAtHome) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    Assignment assignment = impatient_assignment(Track::cuda);
    assignment.timing.grading_device = "V100";
    const Result result = emulated(
        {{"k.cu", "__global__ void k(float* g) { *g = __reduce_add_sync(~0U, 1); }\n"
                  "void coulomb(const sAtom*, int, float, int, float* g) { k<<<2, 32>>>(g); }"}},
        Nvcc::if_installed, assignment);
    EXPECT_EQ(result.verdict, Verdict::compile_error) << result.message;
}

TEST(CudaDialect, HoldsOnTheEmulatorWithoutNvcc) {
    const Course course = parse_course(
        {{course_file_name,
          tiny_course("cuda", "build = { standard = 'c++17', architecture = 'sm_70' }")}},
        ".");
    const std::string right = read_file(data_folder() / "tests/styles/inline-ptx.cu", mebibyte);
    const auto verdict = [&](const std::string& first_lines) {
        return emulated({{"k.cu", first_lines + right},
                         {"potential.h",
                          read_file(data_folder() / "tests/styles/potential.h", mebibyte)}},
                        Nvcc::absent, course.chosen(""))
            .verdict;
    };
    EXPECT_EQ(verdict("#include <cooperative_groups.h>\n#include "
                      "<cuda_fp16.h>\nstatic_assert(__CUDA_ARCH__ == 700);\n"),
              Verdict::accepted);
    EXPECT_NE(verdict("template <class T> concept Any = true;\n"), Verdict::accepted);
}

TEST(MigSlices, GetTheirDeviceFilesButNotThoseThatConfigureTheCard) {
    const Desk devices;
    for (const char* name :
         {"nvidia0", "nvidiactl", "null", "nvidia-caps/nvidia-cap1", "nvidia-caps/nvidia-cap2",
          "nvidia-caps/nvidia-cap12", "nvidia-caps/nvidia-cap13", "nvidia-caps/nvidia-cap4323"}) {
        devices.write(name, "");
    }
    EXPECT_THAT(nvidia_nodes(devices / ""),
                testing::UnorderedElementsAre(devices / "nvidia0", devices / "nvidiactl",
                                              devices / "nvidia-caps/nvidia-cap12",
                                              devices / "nvidia-caps/nvidia-cap13"));
}

TEST(MigSlices, OfOneCardAreToldApart) {
    const StandInMachine machine(mig_slice);
    const RuntimeFiles runtime(*built_in_task(default_task_name), Track::cuda);
    const auto uuid = [&] {
        return described_gpu(Desk()
                                 .run(machine.wrapper() +
                                      Words{runtime.file("worker"), "describe", cuda_driver})
                                 .out)
            .uuid;
    };
    const std::string first = uuid();
    machine.set("slice 2");
    EXPECT_THAT(first, testing::StartsWith("MIG-"));
    EXPECT_NE(uuid(), first);
}

TEST(Accelerators, AreNoGpusAndComeAfterTheProcessor) {
    const StandInMachine machine(t4);
    fs::create_symlink("libcuda.so.1", machine.libraries() / opencl_loader);
    const RuntimeFiles runtime(*built_in_task(default_task_name), Track::opencl);
    const Output listing =
        Desk().run(machine.wrapper() + Words{runtime.file("worker"), "devices", opencl_loader});
    const OpenClSetup setup = read_opencl_setup({.output = listing.out}, "", false);
    EXPECT_EQ(setup.device_list(),
              "1: Intel(R) FPGA Emulation Device (accelerator); 2: Some processor (processor)");
    EXPECT_EQ(setup.device.name, "Some processor");
    EXPECT_FALSE(read_opencl_setup({.output = listing.out}, "FPGA", false).device.is_gpu);
}

TEST(Doctor, NamesEachTroubleOfACardAndItsRemedy) {
    const StandInMachine machine(rtx_4090_with_display);
    for (const char* line :
         {"compute_mode 3", "memory_mib 2048", "driver 10020", "architecture 86"}) {
        machine.set(line);
    }
    machine.install_toolkit("11.5.119");
    const Output output = Desk().run(
        machine.wrapper() + Words{"ESPGRADE_OPENCL_DEVICE=none", espgrade_program(), "doctor"});
    EXPECT_EQ(output.status, 3);
    Words words;
    const std::string one_line = replace_all(output.out, "\n", " ");
    std::ranges::transform(split(one_line, ' '), std::back_inserter(words),
                           [](std::string_view word) { return std::string(word); });
    EXPECT_THAT(join(words, " "), AllOf(HasSubstr("exclusive mode"), HasSubstr("drives a display"),
                                        HasSubstr("has 2048 MiB"), HasSubstr("no C++20"),
                                        HasSubstr("failed cuda program"),
                                        HasSubstr("up to 10.2, but nvcc is 11.5.119")));
}

} // namespace
} // namespace espgrade::test
