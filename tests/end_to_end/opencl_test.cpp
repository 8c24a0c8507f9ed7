// The OpenCL track with the real PoCL and Oclgrind.
#include "harness/intake/sources.hpp"
#include "leaderboard/store/store.hpp"
#include "tests/support/live_course.hpp"
#include "tests/support/opencl_styles.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class OpenCl : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string lack = why_no_opencl_on_the_processor(); !lack.empty()) {
            GTEST_SKIP() << lack;
        }
    }

    [[nodiscard]] Output with_variable(const std::string& setting, const Words& arguments) const {
        return desk.run(Words{"env", "-u", "OCL_ICD_FILENAMES", setting, espgrade_program()} +
                        arguments);
    }

    Desk desk;
    const fs::path right_kernel = opencl_samples().at("local-tiles").path;
};

TEST_F(OpenCl, GradesTheSampleClassProvisionally) {
    desk.must({"init", ".", "--track", "opencl"});
    desk.must({"grade", data_folder() / "submissions/opencl", "--emulate"});
    auto rows = desk.rows();
    Store store(desk / "espgrade.db");
    ASSERT_EQ(rows.size(), opencl_samples().size());
    for (const SubmissionHistory& submission : store.history().submissions) {
        const Result result = store.result(submission.results.back().id);
        expect_as_stated(opencl_samples().at(submission.student), result);
        EXPECT_FALSE(result.feedback.has("memcheck") && result.verdict == Verdict::accepted);
    }
    EXPECT_EQ(rows["local-tiles"]["working"], 25);
    EXPECT_EQ(rows["local-tiles"]["provisional"], true);
    EXPECT_EQ(rows["local-tiles"]["rank"], nullptr);
    EXPECT_THAT(desk.must({"report", "local-tiles"}).out, HasSubstr("equals espgrade's"));
    desk.must({"publish", "site"});
    desk.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_EQ(desk.read("sources/local-tiles/host.cpp"), read_sources(right_kernel).back().text);
}

TEST_F(OpenCl, TakesBothFilesOfALiveHandIn) {
    LiveCourse course(tiny_course("opencl"));
    course.start({"--emulate"});
    const std::string token = course.token_of({"s1"});
    const Output output = course.as(token, {"submit", right_kernel});
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_EQ(course.rows()["s1"]["working"], 25);
    course.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_EQ(course.read("sources/s1/host.cpp"), read_sources(right_kernel).back().text);
}

TEST_F(OpenCl, ProfilesTheTimeOfEachKernel) {
    const Desk own;
    own.write("course.toml", tiny_course("opencl"));
    const Json profile =
        own.must({"check", data_folder() / "submissions/opencl/one-point-an-item/kernel.cl",
                  "--emulate", "--profile", "--json"})
            .json()
            .at("profile");
    ASSERT_EQ(profile.at("kernels").size(), 1U) << profile.at("remarks");
    const Json& kernel = profile.at("kernels").at(0);
    EXPECT_EQ(kernel.at("launches"), 1);
    EXPECT_GT(kernel.at("seconds"), 0);
    EXPECT_NEAR(kernel.at("seconds").get<double>() + profile.at("host_seconds").get<double>(),
                profile.at("call_seconds").get<double>(), 1e-9);
}

class OpenClStyles : public OpenCl, public testing::WithParamInterface<OpenClStyle> {};

TEST_P(OpenClStyles, GetTheirVerdicts) {
    Judge judge(default_assignment(Track::opencl), {.emulate = true});
    expect_as_stated(GetParam(), judge.screen(GetParam().sources));
}

INSTANTIATE_TEST_SUITE_P(All, OpenClStyles, testing::ValuesIn(opencl_styles()),
                         [](const auto& style) { return style.param.name; });

TEST_F(OpenCl, TakesTheCppBindings) {
    if (!fs::exists("/usr/include/CL/opencl.hpp")) {
        GTEST_SKIP() << "opencl-clhpp-headers is not installed";
    }
    const Sources sources =
        opencl_solution(R"(
        cl::CommandQueue commands(queue, true);
        cl::KernelFunctor<cl::Buffer, int, float, int, cl::Buffer> potential(cl::Program(program, true), "potential");
        potential(cl::EnqueueArgs(commands, cl::NDRange(gSize, gSize, gSize)), cl::Buffer(atoms, true), nAtoms, gs, gSize, cl::Buffer(grid, true));)",
                        "#define CL_HPP_TARGET_OPENCL_VERSION 120\n#define "
                        "CL_HPP_MINIMUM_OPENCL_VERSION 120\n#include <CL/opencl.hpp>");
    expect_as_stated({"bindings", sources, Verdict::accepted},
                     Judge(default_assignment(Track::opencl), {.emulate = true}).screen(sources));
}

TEST_F(OpenCl, FindsAFaultThatOnlyALargeCaseShows) {
    desk.write("kernel.cl", replace_all(read_sources(right_kernel).front().text, "grid[i] = sum",
                                        "grid[i % (1 << 20)] = sum"));
    fs::copy(right_kernel.parent_path() / "host.cpp", desk / "host.cpp");
    desk.write("course.toml", "track = 'opencl'\nlimits.large_case_seconds = 60\n"
                              "cases.checked = [{ name = 'tiny', atoms = 1, size = 2, spacing = 1 "
                              "}, { name = 'big', atoms = 3, size = 129, spacing = 1 }]");
    const Output output = desk.espgrade({"check", "kernel.cl", "--emulate"});
    EXPECT_THAT(output.out, HasSubstr("wrong_answer: The map of case big is wrong"));
}

TEST_F(OpenCl, WarnsOfMoreMemoryThanAGpuHas) {
    Judge judge(default_assignment(Track::opencl), {.emulate = true});
    for (const auto& [usual, changed, words] :
         {std::tuple("global const", "constant", "65584 bytes of constant memory"),
          {"tile[64]", "tile[3073]", "of local memory"}}) {
        Sources sources = read_sources(right_kernel);
        sources.front().text = replace_all(sources.front().text, usual, changed);
        const Result result = judge.screen(sources);
        EXPECT_EQ(result.verdict, Verdict::accepted) << result.message;
        EXPECT_THAT(note_text(result, "beyond_gpus"), HasSubstr(words));
    }
}

TEST_F(OpenCl, FindsRacesInANewerLanguage) {
    const Assignment assignment = default_assignment(Track::opencl);
    Sources sources = read_sources(opencl_samples().at("no-second-barrier").path);
    sources.front().text = replace_all(sources.front().text, " barrier(", " work_group_barrier(");
    expect_as_stated({"newer", sources, Verdict::data_race},
                     Judge(assignment, {.emulate = true}).screen(sources));
}

TEST_F(OpenCl, StopsAnEndlessKernel) {
    Sources sources = read_sources(right_kernel);
    sources.front().text =
        replace_all(sources.front().text, "float sum = 0;",
                    "float sum = 0; while (*(volatile global float*)grid == 0) {}");
    EXPECT_EQ(Judge(impatient_assignment(Track::opencl), {.emulate = true}).screen(sources).verdict,
              Verdict::time_limit);
}

TEST_F(OpenCl, KeepsBothCompilersAndTheHostCodeInTheSandbox) {
    desk.write("secret.h", "the_secret_word");
    const std::string secret = desk / "secret.h";
    Assignment assignment = default_assignment(Track::opencl);
    assignment.cases.checked.resize(1);
    const RuntimeFiles runtime(*assignment.task, assignment.track);
    for (const Protection protection : {Protection::bubblewrap, Protection::landlock}) {
        if (!Sandbox(runtime.file("launcher"), protection).failure().empty()) {
            continue;
        }
        Judge judge(assignment, {true, protection});
        for (const std::size_t file : {0, 1}) {
            Sources sources = read_sources(right_kernel);
            sources[file].text += fmt::format("#include \"{}\"\n", secret);
            const Result result = judge.screen(sources);
            EXPECT_EQ(result.verdict, Verdict::compile_error) << result.message;
            EXPECT_THAT(result.feedback.compiler_log, testing::Not(HasSubstr("the_secret_word")));
        }
        const Result result = judge.screen(opencl_solution(
            fmt::format(
                R"(if (fork() == 0) {{ setsid(); printf("read %d, socket %d, kill %d\n", open("{}", O_RDONLY), socket(AF_INET, SOCK_STREAM, 0), kill({}, 0)); _exit(0); }} wait(NULL);)",
                secret, getpid()),
            "#include <fcntl.h>\n#include <signal.h>\n#include <sys/socket.h>\n#include "
            "<sys/wait.h>\n#include <unistd.h>"));
        EXPECT_THAT(result.feedback.program_output, HasSubstr("read -1, socket -1, kill -1"));
    }
}

TEST_F(OpenCl, HasAStarterKitThatChecksAndBuilds) {
    desk.must({"init", "course", "--track", "opencl"});
    desk.must({"starter", "--course", "course", "kit"});
    EXPECT_THAT(
        desk.read("kit/ASSIGNMENT.md"),
        HasSubstr("void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms,"));
    EXPECT_THAT(desk.espgrade({"check", "kit/kernel.cl", "--emulate"}).out,
                HasSubstr("wrong_answer"));
    EXPECT_THAT(desk.espgrade({"check", "kit/host.cpp"}).err, HasSubstr("name kit/kernel.cl"));
    for (const SourceFile& file : read_sources(right_kernel)) {
        desk.write("kit/" + file.name, file.text);
    }
    const Output output = desk.make("kit", {"run"});
    EXPECT_THAT(output.out, HasSubstr("grid is right.")) << output.err;
    // OpenCL has no static library, so this hides it from the linker.
    EXPECT_THAT(desk.make("kit", {"COMPILER=g++ -static"}).err,
                HasSubstr("sudo apt install ocl-icd-opencl-dev"));
    EXPECT_THAT(desk.make("kit", {"COMPILER=absent-g++"}).err,
                HasSubstr("Install the package g++"));
}

TEST_F(OpenCl, ChoosesTheDeviceThatIsAskedFor) {
    const Output unknown =
        with_variable("ESPGRADE_OPENCL_DEVICE=no such card", {"check", right_kernel, "--json"});
    EXPECT_EQ(unknown.status, 3);
    EXPECT_THAT(unknown.json()["message"].get<std::string>(), HasSubstr("There are: 1: "));

    const ExitStatus listing{
        .output =
            "device\t0 P\tSome CPU\tcpu\t1\t2\t\t \ndevice\t0 O\tOclgrind Simulator\tgpu\t1\t1\t\t "
            "\n"
            "device\t0 A\tRadeon 7900\tgpu\t1\t2\t\t \ndevice\t1 A\tRadeon 6600\tgpu\t1\t2\t\t \n"};
    for (const auto& [wanted, key] :
         {std::pair("", "0 A"), {"6600", "1 A"}, {"cpu", "0 P"}, {"3", "1 A"}}) {
        EXPECT_EQ(read_opencl_setup(listing, wanted, false).device.key, key) << wanted;
    }
    EXPECT_EQ(read_opencl_setup(listing, "6600", true).device.key, "0 P");
}

TEST_F(OpenCl, SaysWhatToInstallWhereThereIsNone) {
    fs::create_directory(desk / "no-vendors");
    const std::string none = "OCL_ICD_VENDORS=" + (desk / "no-vendors").string();
    const Output output = with_variable(none, {"check", right_kernel, "--json"});
    EXPECT_EQ(output.status, 3);
    EXPECT_THAT(output.json()["message"].get<std::string>(), HasSubstr("pocl-opencl-icd"));
    const Output verified = with_variable(none, {"task", "verify", "vector-sum", "--emulate"});
    EXPECT_EQ(verified.status, 0);
    EXPECT_THAT(verified.out, HasSubstr("opencl track: All of it"));
}

TEST_F(OpenCl, ComputesTheSameExpectedValuesAsTheHost) {
    for (const char* name : {"coulomb", "matrix-product"}) {
        const Assignment assignment = default_assignment(Track::opencl, built_in_task(name));
        const Platform platform(assignment, {.emulate = true});
        ProblemCache problems(platform, assignment);
        const SharedProblem on_host = problems.solved(assignment.cases.checked.at(5));
        const std::size_t output = on_host->test_case.buffers.size() - 1;
        Problem on_device{on_host->test_case, on_host->inputs};
        on_device.test_case.buffers[output].shape.push_back(2);
        WorkerProcess worker(platform, assignment.limits, platform.reference("opencl-exact"),
                             {&on_device.test_case, 1});
        const Outputs got = call_reference(worker, on_device, false).outputs;
        const ElementType& type = on_host->test_case.buffers[output].type;
        for (std::size_t i = 0; i < on_device.test_case.buffers[output].elements(); ++i) {
            ASSERT_FLOAT_EQ(value_at(got[output], type, i),
                            value_at(on_host->expected[output], type, i))
                << name << i;
        }
    }
}

TEST_F(OpenCl, GivesAnOwnTaskTheTrackForAYardstick) {
    fs::copy(data_folder() / "reference/vector-sum", desk / "task", fs::copy_options::recursive);
    desk.write("task/task.toml", replace_all(desk.read("task/task.toml"), R"({ name = "n" })",
                                             R"({ name = "n", macro = "COUNT" })"));
    desk.must({"init", "course", "--task", desk / "task", "--track", "opencl"});
    desk.must({"starter", "--course", "course", "kit"});
    EXPECT_FALSE(fs::exists(desk / "kit/task/yardstick.cl"));
    desk.write("kit/kernel.cl", replace_all(desk.read("kit/kernel.cl"), "// Your kernel.",
                                            "for (int i = 0; i < COUNT; ++i) c[i] = a[i] + b[i];"));
    EXPECT_THAT(desk.espgrade({"check", "kit/kernel.cl", "--emulate", "--case", "even"}).out,
                HasSubstr("accepted"));

    fs::remove(desk / "task/yardstick_host.cpp");
    EXPECT_THAT(desk.espgrade({"task", "verify", "task"}).err,
                HasSubstr("yardstick.cl needs its host code in yardstick_host.cpp"));
}

} // namespace
} // namespace espgrade::test
