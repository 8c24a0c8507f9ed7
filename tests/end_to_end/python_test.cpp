// Hand-ins in Python that need none of its libraries.
#include "harness/task/python_interface.hpp"
#include "leaderboard/views/result_view.hpp"
#include "tests/support/own_task.hpp"
#include "tests/support/python_samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Python : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string lack = why_no_python(); !lack.empty()) {
            GTEST_SKIP() << lack;
        }
    }

    static Result judged(const std::string& text, Assignment assignment = python_assignment()) {
        const std::vector<Case> first{small_cases(assignment).front()};
        return Judge(std::move(assignment), {.emulate = true})
            .grader.run({.sources = {{"mine.py", text}}, .only_cases = first})
            .result;
    }

    Desk desk;
};

TEST_F(Python, NamesTheStudentsLineAndNoneOfOurs) {
    const Result result = judged("def share(a, b):\n    return a // b\n\n"
                                 "def coulomb(atoms, n, gs, size, grid):\n    print('mine')\n"
                                 "    share(n, size - 1)\n");
    EXPECT_EQ(result.verdict, Verdict::runtime_error);
    EXPECT_THAT(result.message, testing::StartsWith("mine.py:2: ZeroDivisionError: "));
    EXPECT_THAT(result.feedback.program_output,
                testing::StartsWith("mine\nline 6, in coulomb: share(n, size - 1)\n"
                                    "line 2, in share: return a // b\nZeroDivisionError"));
    EXPECT_THAT(result.feedback.program_output, Not(HasSubstr("espgrade")));
}

TEST_F(Python, GivesEachWayToFailItsVerdict) {
    const std::string head = "def coulomb(atoms, n, gs, size, grid):\n";
    for (const auto& [text, verdict, words] :
         std::vector<std::tuple<std::string, Verdict, std::string>>{
             {"a = 1\nb = (\n", Verdict::compile_error, "mine.py:2: error: SyntaxError"},
             {head + "    a = 1\n  b = 2\n", Verdict::compile_error,
              "mine.py:3: error: IndentationError"},
             {"a = “b”\n", Verdict::compile_error, "invalid character '“'"},
             {"def Coulomb(): pass\n", Verdict::compile_error,
              "define coulomb(atoms, nAtoms, gs, gSize, grid)"},
             {"def coulomb(atoms, grid): pass\n", Verdict::compile_error,
              "define coulomb(atoms, nAtoms"},
             {"import my_helpers\n", Verdict::compile_error, "A hand-in in Python is one file"},
             {"%%writefile kernel.py\n!pip install x\n" + head + "    1 / 0\n",
              Verdict::runtime_error, "mine.py:4: ZeroDivisionError"},
             {head + "    '''No\n__global__'''\n    1 / 0\n", Verdict::runtime_error,
              "mine.py:4: ZeroDivisionError"},
             {head + "    grid.copy_(atoms)\n", Verdict::runtime_error,
              "copy_ needs 1 numbers, and has got 4"},
             {"class Odd(Exception):\n    __str__ = None\n" + head + "    raise Odd\n",
              Verdict::runtime_error, "exit(1)"},
             {"raise KeyError(7)\n", Verdict::runtime_error, "mine.py:1: KeyError: 7"},
             {head + "    raise SystemExit(0)\n", Verdict::runtime_error, "mine.py:2: SystemExit"},
             {head + "    __import__('os')._exit(0)\n", Verdict::runtime_error, "called exit(0)"},
             {head + "    coulomb(atoms, n, gs, size, grid)\n", Verdict::runtime_error,
              "RecursionError"},
             {head + "    __import__('ctypes').memset(grid.data_ptr(), 0, 8)\n",
              Verdict::memory_error, "past the end of grid"},
             {"import cupy\n", Verdict::needs_gpu, "CuPy runs only on a GPU"},
             {"import numpy, pycuda.autoinit\n", Verdict::needs_gpu,
              "PyCUDA runs only on a GPU"}}) {
        const Result result = judged(text);
        EXPECT_EQ(result.verdict, verdict) << text;
        EXPECT_THAT(
            join(split_words(replace_all(result_text(result, Colour::off), "\n", " ")), " "),
            HasSubstr(words));
    }
}

TEST_F(Python, RunsNoTestBlockAndImportsNoLibraryUnasked) {
    const Result result = judged(
        "# -*- coding: ascii -*-\n# Žofie\nimport sys\n"
        "def coulomb(atoms, n, gs, size, grid):\n"
        "    print(sorted({'numpy', 'torch', 'triton', 'numba', 'cupy'} & set(sys.modules)))\n"
        "    print(n, gs, size, len(atoms), atoms.dtype, grid.__cuda_array_interface__['shape'])\n"
        "if __name__ == '__main__':\n    import cupy\n");
    EXPECT_EQ(result.verdict, Verdict::wrong_answer);
    EXPECT_EQ(result.feedback.program_output, "[]\n1 0.5 1 4 float32 (1,)\n");
}

TEST_F(Python, RefusesAForbiddenModuleHoweverItIsImported) {
    Assignment assignment = python_assignment();
    auto task = std::make_shared<Task>(*assignment.task);
    task->forbidden = {"torch", "statistics", "thrust/", "os.path"};
    assignment.task = task;
    for (const auto& [text, name] :
         {std::pair("import os, torch.nn as nn\n", "torch"),
          {"from torch import cuda\n", "torch"},
          {"def coulomb(*_):\n    import statistics\n", "statistics"},
          {"def coulomb(*_):\n    from os import path\n", "os.path"},
          {"import importlib\nimportlib.import_module('stat' + 'istics')\n", "statistics"},
          {"K = '''#include <thrust/sort.h>\n__global__ void k() {}'''\n", "thrust/"}}) {
        EXPECT_EQ(judged(text, assignment).message,
                  fmt::format("mine.py uses {}, which this task forbids.", name));
    }
    EXPECT_EQ(judged("import stat  # not torch\ndef coulomb(*_): pass\n"
                     "if __name__ == '__main__':\n    import torch\n",
                     assignment)
                  .verdict,
              Verdict::wrong_answer);
}

TEST_F(Python, HoldsCompilingToTheCompileLimitAndAllElseToTheCases) {
    Assignment assignment = python_assignment();
    assignment.limits.small_case = Seconds(1);
    assignment.limits.compile = Seconds(4);
    const auto waiting_in = [&](const char* file, int seconds) {
        return judged(
            fmt::format("def coulomb(*_):\n    exec(compile('import time; time.sleep({})', "
                        "'{}', 'exec'))\n    raise KeyError\n",
                        seconds, file),
            assignment);
    };
    EXPECT_THAT(waiting_in("/library/compiler.py", 2).message, HasSubstr("KeyError"));
    EXPECT_THAT(waiting_in("/library/compiler.py", 9).message, HasSubstr("the time limit of 4 s"));
    EXPECT_THAT(waiting_in("/library/other.py", 3).message, HasSubstr("not finished this case"));
}

TEST_F(Python, KeepsTheCodeInTheSandbox) {
    const Platform platform(python_assignment(), {.emulate = true});
    if (platform.sandbox.protection() == Protection::none) {
        GTEST_SKIP() << "needs bubblewrap or Landlock";
    }
    desk.write("secret", "canary");
    const Result result = judged(fmt::format(R"(import os, socket, subprocess
for attempt in (lambda: open("{0}").read(), lambda: open("{0}", "w"), lambda: socket.socket(),
                lambda: subprocess.run(["cat", "{0}"], check=True, capture_output=True),
                lambda: open(os.environ["ESPGRADE_CACHE"] + "/answer", "w"),
                lambda: open(__file__, "a"), lambda: open(os.__file__ + ".new", "w")):
    try:
        print(attempt())
    except (OSError, subprocess.CalledProcessError):
        print("refused")
)",
                                             (desk / "secret").string()));
    EXPECT_THAT(result.feedback.program_output,
                testing::StartsWith(join(Words(7, "refused\n"), "")));
    EXPECT_EQ(desk.read("secret"), "canary");
}

TEST_F(Python, ShowsNoSecretInputInAnException) {
    desk.write("course.toml", "languages = ['python']\n" + tiny_course("cuda"));
    desk.write("class/ann.py",
               "import ctypes\ndef coulomb(atoms, *_):\n"
               "    class CompileError(Exception): pass\n"
               "    raise CompileError(ctypes.string_at(atoms.data_ptr(), 16).hex())\n");
    desk.must({"grade", "class", "--emulate"});
    const std::string shown =
        first_group(desk.espgrade({"check", "class/ann.py", "--emulate"}).out, "([0-9a-f]{32})");
    ASSERT_FALSE(shown.empty());
    desk.must({"report", "ann", "--html", "ann.html"});
    const std::string report = desk.read("ann.html");
    EXPECT_THAT(report, HasSubstr(shown));
    EXPECT_FALSE(search_lines(replace_all(report, shown, ""), "[0-9a-f]{32}"));
}

TEST_F(Python, HasASkeletonThatRunsAndFailsForEveryTask) {
    for (const char* task : {"coulomb", "b-spline", "galaxies", "reference/examples/compaction"}) {
        const Assignment assignment = python_assignment(task);
        const Result result = judged(python_skeleton(*assignment.task), assignment);
        EXPECT_EQ(result.verdict, Verdict::wrong_answer) << task << ": " << result.message;
    }
}

TEST_F(Python, IsInTheKitAndTheSheetOfACourseThatTakesIt) {
    desk.write("course.toml", "languages = ['cuda', 'python']\n");
    desk.must({"starter", "both"});
    EXPECT_THAT(desk.read("both/kernel.py"),
                HasSubstr("def coulomb(atoms, nAtoms, gs, gSize, grid):"));
    EXPECT_THAT(desk.read("both/ASSIGNMENT.md"),
                testing::AllOf(HasSubstr("`kernel.cu`, which"), HasSubstr("`kernel.py`, which")));
    EXPECT_EQ(desk.espgrade({"check", "--course", "both", "both/kernel.py", "--emulate"}).status,
              1);

    desk.write("course.toml", "languages = ['python']\n");
    desk.must({"starter", "only"});
    EXPECT_FALSE(fs::exists(desk / "only/kernel.cu"));
    EXPECT_THAT(desk.read("only/ASSIGNMENT.md"), Not(HasSubstr("nvcc")));
}

TEST(WithoutPython, JudgesCppAndBlamesNoStudent) {
    const Desk desk;
    desk.write("course.toml", "languages = ['cuda', 'python']\n" + tiny_course("cuda"));
    fs::create_directory(desk / "class");
    fs::copy(data_folder() / "submissions/cuda/one-point-a-thread.cu", desk / "class/ann.cu");
    fs::copy(data_folder() / "submissions/python/triton-tiles.py", desk / "class/bob.py");
    const Output output = desk.run(
        {"env", "ESPGRADE_PYTHON=/no/python", espgrade_program(), "grade", "class", "--emulate"});
    EXPECT_THAT(output.out + output.err, HasSubstr("ESPGRADE_PYTHON names /no/python"));
    auto rows = desk.rows();
    EXPECT_EQ(rows["ann"]["verdict"], "accepted");
    EXPECT_EQ(rows["bob"]["verdict"], "machine_error");
}

TEST_F(Python, SaysWhatToInstallIfALibraryIsMissingOrBroken) {
    const std::string interpreter =
        Platform(python_assignment(), {.emulate = true}).python().interpreter;
    ASSERT_EQ(desk.run({interpreter, "-m", "venv", "--without-pip", "bare"}).status, 0);
    const auto check = [&](const std::string& setting) {
        return desk
            .run({"env", "ESPGRADE_PYTHON=" + (desk / "bare/bin/python").string(), setting,
                  espgrade_program(), "check", "--emulate",
                  data_folder() / "submissions/python/triton-tiles.py", "--json"})
            .json();
    };
    const Json missing = check("PYTHONPATH=");
    EXPECT_EQ(missing["verdict"], "machine_error");
    EXPECT_THAT(missing["message"], HasSubstr("bare/bin/python -m pip install triton"));

    desk.write("broken/triton.py", "raise ImportError('another version of NumPy')");
    const Json broken = check("PYTHONPATH=broken");
    EXPECT_EQ(broken["verdict"], "machine_error");
    EXPECT_THAT(broken["message"], HasSubstr("another version of NumPy"));
}

} // namespace
} // namespace espgrade::test
