// What espgrade makes of Python without running it.
#include "harness/course/course_file.hpp"
#include "harness/intake/code_digests.hpp"
#include "harness/intake/hand_ins.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/support/python_tokens.hpp"
#include "harness/task/python_interface.hpp"
#include "harness/task/structure_fields.hpp"
#include "tests/support/python_samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string python_digest_of(const std::string& text) { return code_digest({{"kernel.py", text}}); }

TEST(PythonSource, IsTheSameCodeWhateverItsCommentsAndItsWidthOfIndentation) {
    const std::string plain = "def f(a, b):\n    for i in a:\n        b += i\n    return b\n";
    for (const char* same :
         {"def f(a,b):  # it's \"f\"\n\tfor i in a:\n\t\tb+=i\n\n\n\treturn b",
          "# f\n\ndef f(a,\n      b):\n  for i in \\\n a:\n# b\n   b += i\n  return b  # \\\n"}) {
        EXPECT_EQ(python_digest_of(same), python_digest_of(plain)) << same;
    }
    for (const char* other : {"def f(a, b):\n    for i in a:\n        b += i\n        return b\n",
                              "def f(a, b):\n    for i in a:\n        b += i\n  return b\n",
                              "def f(a, b):\n    for i in a:\n        b += i\n      return b\n",
                              "def f(a, b):\n    for i in a:\n        b += i\n\treturn b\n",
                              "def f(a, b):\n    for i in a:\n        b + = i\n    return b\n",
                              "def f(a, b):\n    for i in a:\n        b += i\n    return\n    b\n",
                              " def f(a, b):\n    for i in a:\n        b += i\n    return b\n"}) {
        EXPECT_NE(python_digest_of(other), python_digest_of(plain)) << other;
    }
    EXPECT_NE(python_digest_of("a = b // 2"), python_digest_of("a = b // 3"));
    EXPECT_NE(python_digest_of("a = '''#\n 1'''"), python_digest_of("a = '''#\n  1'''"));
    EXPECT_NE(python_digest_of("a"), code_digest({{"kernel.cu", "a"}}));
}

TEST(PythonSource, HasOneFingerprintWhateverItsNamesButNotItsBlocks) {
    const auto fingerprint = [](const std::string& text) {
        return fingerprint_of(text, Language::python);
    };
    const std::string plain = "K = '''__global__ void k(int n) { n++; }'''\n"
                              "def f(a):\n    for i in a:\n        tl.load(i)\n    return a\n";
    EXPECT_EQ(
        fingerprint("import os\nC = r\"\"\"\n__global__ void g(int m) {\n m++; // mine\n}\"\"\"\n"
                    "def h(b):\n  'Mine.'\n  for j in b:\n    t.load(j)\n  return b\n"),
        fingerprint(plain));
    for (const auto& [from, to] :
         {std::pair("    return", "        return"), {".load", ".store"}, {"n++", "n--"}}) {
        EXPECT_NE(fingerprint(replace_all(plain, from, to)), fingerprint(plain)) << to;
    }
}

TEST(PythonSource, NamesItsImportsAndWhetherTheySurelyRun) {
    const auto found = python_imports("import a.b as c, d; x = 'import e'\n"
                                      "from numba import (cuda,\n  float32 as f,)\n"
                                      "try: import cupy\n"
                                      "def f():\n    from torch import *\n# import g\n");
    EXPECT_THAT(mapped(found,
                       [](const PythonImport& import) {
                           return fmt::format("{}:{}{}", import.module, import.line,
                                              import.is_nested ? "?" : "");
                       }),
                ElementsAre("a.b:1", "d:1", "numba.cuda:2", "numba.float32:2", "numba:2", "cupy:4?",
                            "torch:6?"));
}

TEST(PythonSource, LosesWhatPastingLeavesButKeepsItsStrings) {
    EXPECT_EQ(
        without_paste_marks("```python\nif a:  # it's\n\u2002\u200bb = '\u200b' // c\u200b\n```\n",
                            Language::python),
        "\nif a:  # it's\n b = '\u200b' // c\n\n");
}

TEST(PythonSource, NeverUpsetsTheReader) {
    for (const char* odd : {"", "'", "'''", "r", "rb'", "\\", "'a\\", ")", "import", "from import",
                            "import ,", "from . import a", "'__global__", "'''__global__", "def"}) {
        EXPECT_FALSE(python_digest_of(odd).empty());
        EXPECT_FALSE(fingerprint_of(odd, Language::python).empty());
        EXPECT_FALSE(defines_python_name(odd, "f"));
        EXPECT_LE(python_imports(odd).size(), 2);
    }
}

TEST(PythonInterface, HasTheTasksOwnParameters) {
    const auto signature = [](const std::string& task) {
        const SharedTask found = python_assignment(task).task;
        return python_signature(*found, found->function);
    };
    EXPECT_EQ(signature("coulomb"), "def coulomb(atoms, nAtoms, gs, gSize, grid):");
    EXPECT_EQ(signature("b-spline"), "def solveGPU(in_, out, x, y):");
    EXPECT_EQ(signature("galaxies"), "def solveGPU(A, B, n):");
    EXPECT_THAT(python_argument_rules(*python_assignment().task),
                ElementsAre("atoms is a flat array of float32 in the GPU's memory, with 4 numbers "
                            "for each sAtom: x, y, z, w.",
                            "grid is a flat array of float32 in the GPU's memory."));
}

TEST(PythonInterface, PassesEverythingIfAnArgumentIsOtherCpp) {
    Task task = *python_assignment("vector-sum").task;
    task.function.arguments.back() = "2 * n";
    task.function.parameter_names.back() = "twice";
    EXPECT_EQ(python_signature(task, task.function), "def vectorSum(a, b, c, n):");
}

TEST(PythonInterface, ReadsOnlyPlainStructures) {
    const auto fields = [](const char* code) {
        return mapped(fields_of(code, "S"), [](const DeclaredField& field) {
            return fmt::format("{}{} {}[{}]", field.type.name, field.is_pointer ? "*" : "",
                               field.name, field.count);
        });
    };
    EXPECT_THAT(fields("struct T { int t; };\nstruct alignas(16) S { unsigned int a, b[3]; // c\n"
                       "const float* c; };"),
                ElementsAre("unsigned int a[1]", "unsigned int b[3]", "float* c[1]"));
    EXPECT_THAT(fields("typedef struct { double d; } S;"), ElementsAre("double d[1]"));
    EXPECT_THAT(fields("struct S { int a : 3; };"), ElementsAre());
    EXPECT_THAT(fields("struct S { int a; int f() { return a; } };"), ElementsAre());
}

TEST(PythonInterface, IsOfferedByOneSettingThatOutdatesNoResult) {
    const Desk desk;
    const auto read = [&](const std::string& settings) {
        desk.write("course.toml", settings);
        return read_assignment(desk / "");
    };
    const Assignment both = read("languages = ['python', 'cuda']");
    EXPECT_THAT(both.form().names(), ElementsAre("kernel.py", "kernel.cu"));
    EXPECT_EQ(settings_digest(both), settings_digest(read("")));
    for (const auto& [settings, words] :
         {std::pair("languages = ['triton']", R"(can have "cuda" and "python")"),
          {"languages = []", "at least one"},
          {"languages = ['python', 'python']", "each once"},
          {"track = 'cpu'\nlanguages = ['cpu', 'python']", "only on the CUDA track"}}) {
        const std::string text = settings;
        EXPECT_THAT([&] { read(text); }, testing::ThrowsMessage<InputError>(HasSubstr(words)));
    }
}

TEST(PythonIntake, FindsTheFileThatTheStudentHasWorkedOn) {
    const Desk desk;
    const Assignment assignment = python_assignment();
    const std::string python = "def coulomb(*_):\n    pass\n";
    for (const char* student :
         {"in-cuda", "in-python", "both", "renamed", "untouched", "toyed", "nested"}) {
        for (const auto& [name, text] : all_skeletons(*assignment.task, assignment.form())) {
            desk.write(fs::path("class") / student / name, text);
        }
        desk.write(fs::path("class") / student / "plot.py", "print(1)");
    }
    desk.write("class/in-cuda/kernel.cu", cpu_solution());
    desk.write("class/in-python/kernel.py", python);
    desk.write("class/both/kernel.cu", cpu_solution());
    desk.write("class/both/kernel.py", python);
    desk.write("class/renamed/Mine.PY", python);
    desk.write("class/loose.py", python);
    desk.write("class/toyed/kernel.py", "import triton\n" + desk.read("class/toyed/kernel.py"));
    desk.write("class/toyed/kernel.cu", "#include <cmath>\n" + desk.read("class/toyed/kernel.cu"));
    desk.write("class/toyed/mine.cu", cpu_solution());
    desk.write("class/nested/mine.py", "if True:\n    def coulomb(*_): pass\n");
    desk.write("class/nested/venv/lib/site-packages/numba/kernel.py", "x = 1");

    const auto chosen = [&](const Languages& languages) {
        std::map<std::string, std::string> files;
        for (const HandIn& own :
             collect_hand_ins({desk / "class"}, {.languages = languages}).hand_ins) {
            files[own.student] = own.sources.empty() ? own.problem : own.sources.front().name;
        }
        return files;
    };
    using Files = std::map<std::string, std::string>;
    EXPECT_EQ(chosen(assignment.languages),
              (Files{{"in-cuda", "kernel.cu"},
                     {"in-python", "kernel.py"},
                     {"both", "it is unclear which file is meant: kernel.cu, kernel.py"},
                     {"renamed", "Mine.PY"},
                     {"untouched", "kernel.cu"},
                     {"toyed", "mine.cu"},
                     {"nested", "mine.py"},
                     {"loose", "loose.py"}}));
    EXPECT_EQ(chosen({Language::cpp}).at("both"), "kernel.cu");
    EXPECT_FALSE(chosen({Language::cpp}).contains("loose"));
    EXPECT_EQ(chosen({Language::python}).at("both"), "kernel.py");
}

TEST(PythonIntake, SaysWhichSettingWouldTakeAFile) {
    const Desk desk;
    desk.write("course.toml", "");
    desk.write("class/ann/kernel.py", "def coulomb(*_):\n    pass\n");
    for (const Words& command : {Words{"grade", "class"}, {"check", "class/ann/kernel.py"}}) {
        const Output output = desk.espgrade(command);
        EXPECT_EQ(output.status, 2);
        EXPECT_THAT(output.err, HasSubstr(R"(languages = ["cuda", "python"])"));
    }
}

} // namespace
} // namespace espgrade::test
