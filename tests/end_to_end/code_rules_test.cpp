// What a task may demand of a solution's code, and allow: `forbid` and `several_sources`.
#include "harness/compile/forbidden_code.hpp"
#include "harness/task/source_files.hpp"
#include "tests/support/own_task.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

constexpr const char* plain_scaled_sum =
    "void scaledSum(float scale, const float* x, float* y, int n) {\n"
    "for (int i = 0; i < n; ++i) y[i] += scale * x[i]; }\n";

TEST(ForbiddenNames, CoverFoldersAndFamiliesButNotLongerWords) {
    EXPECT_TRUE(falls_under("cccl/thrust/sort.h", "thrust/"));
    EXPECT_TRUE(falls_under("cublas_v2.h", "cublas"));
    EXPECT_TRUE(falls_under("cublasLt.so.13", "cublas"));
    EXPECT_TRUE(falls_under("cub/cub.cuh", "cub"));
    EXPECT_FALSE(falls_under("cublas.h", "cub"));
    EXPECT_FALSE(falls_under("my_thrust/sort.h", "thrust/"));
}

TEST(Forbid, GoesByWhatTheCompilerAndTheLinkerRead) {
    const TaskDesk desk;
    desk.edit("scaled/task.toml",
              "unit =", "forbid = ['gomp', 'setjmp', 'stdio', 'atomic']\nunit =");
    const Assignment assignment = default_assignment(Track::cpu, find_task(desk / "scaled"));
    const Platform platform(assignment, {});
    const auto objection_to = [&](const std::string& text) {
        const Build build = platform.compile(assignment, {{"k.cpp", text}, {"setjmp_notes.h", ""}});
        const auto* fault = std::get_if<Fault>(&build);
        return fault != nullptr ? fault->message : "";
    };
    const std::string plain = plain_scaled_sum;
    // Every solution gets stdio.h, so that cannot be held against it.
    EXPECT_EQ(objection_to("// #include <setjmp.h>\n#if 0\n#include <setjmp.h>\n#endif\n#include "
                           "<stdio.h>\n#include \"setjmp_notes.h\"\n" +
                           plain),
              "");
    EXPECT_THAT(objection_to("#define NAME(a, b) <a##b.h>\n#include NAME(set, jmp)\n" + plain),
                HasSubstr("uses setjmp, which this task forbids"));
    EXPECT_EQ(objection_to("#include <memory>\n" + plain), "");
    EXPECT_TRUE(std::get<Module>(platform.compile(assignment, {{"k.cpp", plain}}))
                    .remarks.has(unenforced_forbid_code));
    EXPECT_THAT(objection_to("#include <csetjmp>\n" + plain), HasSubstr("uses setjmp"));
    EXPECT_THAT(objection_to(replace_all(plain, "for", "#pragma omp parallel for\nfor")),
                HasSubstr("uses gomp"));
    EXPECT_THAT(
        objection_to("#include <dlfcn.h>\nvoid* library = dlopen(\"libgomp.so.1\", 1);\n" + plain),
        HasSubstr("uses dlopen"));
    EXPECT_EQ(objection_to(desk.read("scaled/yardstick.cpp")), "");
}

TEST(SeveralSources, LeaveOutWhatIsIncludedUnderAnotherNameAndHaveALimit) {
    const TaskDesk desk;
    desk.edit("scaled/task.toml", "unit =", "several_sources = true\nunit =");
    const SharedTask task = find_task(desk / "scaled");
    const Sources renamed{{"kernel.cpp", "#include \"a.cpp\""},
                          {"s1_a.cpp", "int a;"},
                          {"b.cpp", "int b;"},
                          {"a.cpp", "int a;"}};
    EXPECT_THAT(further_sources(renamed, *task, Track::cpu), testing::ElementsAre("b.cpp"));
    for (int i = 0; i < 70; ++i) {
        desk.write("many/" + std::to_string(i) + ".cpp", "int a" + std::to_string(i) + ';');
    }
    EXPECT_THAT([&] { read_sources(desk / "many/0.cpp", task.get()); },
                testing::ThrowsMessage<InputError>(HasSubstr("over 64 source files")));
}

TEST(SeveralSources, AreLinkedByCheckByGradeAndByTheKitsMakefile) {
    const TaskDesk desk;
    desk.write_course("cases.added = false\nchecks.sanitizer = 'off'\n");
    const auto write_files = [&](const fs::path& folder) {
        desk.write(
            folder / "kernel.cpp",
            "#include \"inlined.cpp\"\nvoid add(float& to, float value) { to += same(value); }\n");
        desk.write(folder / "inlined.cpp",
                   "float one();\nfloat same(float value) { return value * one(); }\n");
        desk.write(folder / "one.cpp",
                   "float one() { return 1; }\nint main() { return one(); }\n#ifdef TEST\nvoid "
                   "test() { if (scaledSum()) {} }\n#endif\n");
        desk.write(
            folder / "the-call.cpp",
            "void add(float&, float);\n#ifdef TEST\nint main() { scaledSum(); }\n#endif\n" +
                replace_all(plain_scaled_sum, "y[i] += scale * x[i]", "add(y[i], scale * x[i])"));
        desk.write(folder / "test.cpp", "int main() { scaledSum(missing()); }\n");
    };
    write_files("class/s1");
    EXPECT_EQ(desk.espgrade({"check", "class/s1/kernel.cpp"}).status, 1);

    desk.edit("scaled/task.toml", "unit =", "several_sources = true\nunit =");
    for (const char* file : {"class/s1/kernel.cpp", "class/s1/the-call.cpp"}) {
        desk.must({"check", file, "--case", "odd"});
    }
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows().at("s1")["verdict"], "accepted");

    desk.must({"starter", "kit"});
    write_files("kit");
    fs::remove(desk / "kit/test.cpp");
    const Output made = desk.make("kit", {"run"});
    EXPECT_THAT(made.out, HasSubstr("y is right.")) << made.err;
}

} // namespace
} // namespace espgrade::test
