#include "harness/support/text.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>
#include <seccomp.h>

#include <csignal>
#include <future>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

std::string sample_text(const fs::path& path) { return read_file(data_folder() / path, mebibyte); }

void make_kit(const Desk& desk, const Words& options) {
    desk.must(Words{"init", "course"} + options);
    desk.must({"starter", "--course", "course", "my kit"});
}

TEST(KitMakefile, RunsOneCaseAndTellsRightFromWrong) {
    const Desk desk;
    make_kit(desk, {"--track", "cpu"});
    const Output skeleton = desk.make("my kit", {"run"});
    EXPECT_THAT(skeleton.out, HasSubstr("grid[0] is 0, and has to lie between"));
    EXPECT_NE(skeleton.status, 0);
    desk.write("my kit/kernel.cpp", cpu_solution() + "\nint main() { return absent(); }");
    EXPECT_NE(desk.make("my kit", {}).status, 0);
    desk.write("my kit/kernel.cpp", cpu_solution() + "\nint main() { return 7; }");
    for (const auto& [setting, said] : {std::pair("DEBUG=1", "grid is right."),
                                        {"CASE=few-atoms", "grid is right."},
                                        {"CASE=large-odd", "not compared"}}) {
        const Output output = desk.make("my kit", {"run", setting});
        EXPECT_THAT(output.out, HasSubstr(said)) << output.err;
        EXPECT_EQ(output.status, 0);
    }
    EXPECT_THAT(desk.make("my kit", {"CASE=absent"}).err, HasSubstr("there is no case 'absent'"));

    // A kit that comes back whole, with all that was built in it, is one solution.
    const Output listed = desk.must({"grade", "--course", "course", "--dry-run", "my kit"});
    EXPECT_THAT(listed.out, HasSubstr("kernel.cpp"));
    EXPECT_EQ(listed.err, "");
}

TEST(KitMakefile, BuildsForAGpuWithTheTasksMacros) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Desk desk;
    make_kit(desk, {"--task", "b-spline"});
    desk.write("my kit/kernel.cu", sample_text("reference/b-spline/samples/one-line-a-thread.cu"));
    for (const fs::path& file : list_folder(data_folder() / "reference/b-spline/samples")) {
        if (file.extension() == ".h") {
            desk.write("my kit" / file.filename(), read_file(file, mebibyte));
        }
    }
    const Output built = desk.make("my kit", {});
    EXPECT_EQ(built.status, 0) << built.err;
}

TEST(KitEditor, UnderstandsKernelsWithoutAToolkit) {
    if (!find_program("clangd")) {
        GTEST_SKIP() << "clangd is not installed";
    }
    const Desk desk;
    make_kit(desk, {});
    const std::string kernel =
        "#include <iostream>\n" + sample_text("submissions/cuda/tuned-shared-tiles.cu");
    const auto errors_in = [&](const std::string& source) {
        desk.write("my kit/kernel.cu", source);
        return desk.run({"clangd", "--check=my kit/kernel.cu", "--check-lines=1"}).err;
    };
    EXPECT_THAT(errors_in(kernel), HasSubstr("completed, 0 errors"));
    EXPECT_THAT(errors_in(kernel + "__global__ void k() { summ = 1; }"),
                HasSubstr("undeclared identifier 'summ'"));
}

TEST(Watch, ChecksAgainAfterEachSave) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("own.h", "#error not yet");
    desk.write("k.cpp", cpu_solution("", "#include \"own.h\"\n"));
    Child watcher({espgrade_program(), "check", "k.cpp", "--watch"}, desk / "");
    ASSERT_TRUE(watcher.says("Waiting for k.cpp"));
    desk.write("own.h", std::string("\0\1\2", 3));
    ASSERT_TRUE(watcher.says("not a text file"));
    desk.write("own.h", "");
    ASSERT_TRUE(watcher.says("Check 3 is done"));
    kill(watcher.id(), SIGINT);
    const Output output = watcher.wait();
    EXPECT_EQ(output.status, 130);
    EXPECT_THAT(output.out,
                testing::AllOf(testing::StartsWith("compile_error"), HasSubstr("accepted")));
    EXPECT_EQ(desk.espgrade({"check", "absent.cpp", "--watch"}).status, 2);
}

TEST(Check, ShowsDozensOfPrintedLinesAndWhereTheRestIs) {
    const Desk desk;
    desk.write("k.cpp", cpu_solution(R"(for (int i = 1; i <= 5000; ++i) printf("line %d\n", i);)"));
    const Output output = desk.must({"check", "k.cpp", "--case=one-point", "--html", "k.html"});
    EXPECT_THAT(output.out, HasSubstr("| line 60\n  4940 more; --html FILE shows them."));
    EXPECT_THAT(desk.read("k.html"), HasSubstr("line 5000"));
}

/// As in a container with Docker's defaults, on an older kernel.
TEST(Check, WorksWithNeitherUserNamespacesNorLandlock) {
    const Desk desk;
    const auto confined_check = [&] {
        // The filter holds for this thread alone, and for what it starts.
        scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
        for (const char* name : {"landlock_create_ruleset", "clone3", "unshare"}) {
            seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), seccomp_syscall_resolve_name(name), 0);
        }
        for (const scmp_datum_t flag : {CLONE_NEWUSER, CLONE_NEWNS}) {
            const scmp_arg_cmp has_flag{0, SCMP_CMP_MASKED_EQ, flag, flag};
            seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1, &has_flag);
        }
        EXPECT_EQ(seccomp_load(filter), 0);
        seccomp_release(filter);
        return desk.espgrade(
            {"check", data_folder() / "submissions/cuda/one-point-a-thread.cu", "--emulate"});
    };
    const Output output = std::async(std::launch::async, confined_check).get();
    EXPECT_EQ(output.status, 0) << output.out;
    EXPECT_THAT(output.err, HasSubstr("Running without a sandbox"));
}

TEST(Grade, NamesASolutionThatItPassesOver) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("class/a/kernel.cpp", cpu_solution("return;"));
    desk.write("class/a/kernel_final.cpp", cpu_solution());
    desk.write("class/a/copy.cpp", cpu_solution("return;"));
    desk.write("class/a/test.cpp", "int main() {}");
    EXPECT_THAT(desk.must({"grade", "class"}).err,
                HasSubstr("skipped a: kernel_final.cpp, which may hold another solution; only "
                          "kernel.cpp is judged"));
}

TEST(Report, ExplainsAFailureThatCameAfterTheHandInThatCounts) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const auto report_after = [&](const std::string& prologue) {
        desk.write("class/a.cpp", cpu_solution(prologue));
        desk.must({"grade", "class"});
        return desk.must({"report", "a"}).out;
    };
    report_after("");
    EXPECT_THAT(report_after("return;"),
                testing::AllOf(HasSubstr("accepted: "),
                               HasSubstr("The latest hand-in, submission 2:\nwrong_answer"),
                               HasSubstr("Repeat it")));
    desk.must({"publish", "site"});
    int pages = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(desk / "site")) {
        pages += fs::is_regular_file(file) &&
                         contains(desk.read(file),
                                  "wrong answer</span> <small>The latest hand-in, submission 2") &&
                         contains(desk.read(file),
                                  "The hand-in that counts</h2><section class=\"outcome good\">")
                     ? 1
                     : 0;
    }
    EXPECT_EQ(pages, 1);
    EXPECT_THAT(report_after("(void)n;"), testing::Not(HasSubstr("The latest hand-in")));
}

} // namespace
} // namespace espgrade::test
