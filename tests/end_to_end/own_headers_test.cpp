// Code that the student's own compiler builds is built here too, wherever its headers lie.
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(OwnHeaders, AreFoundOutsideTheSolutionsFolder) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    // Two ways lead to one.h, and it must still be read only once.
    desk.write("class/beside/src/kernel.cpp",
               "#include \"one.h\"\n#include \"..\\include\\a.h\"\n");
    desk.write("class/beside/src/one.h", "#pragma once\nint once;\n");
    desk.write("class/beside/include/a.h", "#include \"../src/one.h\"\n#include \"deep/b.h\"\n");
    desk.write("class/beside/include/deep/b.h", cpu_solution());
    desk.write("class/by-flag/src/kernel.cpp", "#include <a.h>\n");
    desk.write("class/by-flag/include/a.h", "#include \"b.h\"\n");
    desk.write("class/by-flag/include/b.h", cpu_solution());
    desk.write("class/flat/kernel.cpp", "#include \"../include/a.h\"\n");
    desk.write("class/flat/a.h", cpu_solution());
    desk.write("class/thief/kernel.cpp", "#include \"../flat/a.h\"\n");
    desk.must({"grade", "class"});
    desk.must({"grade", "class/thief/kernel.cpp"});
    for (const auto& [student, row] : desk.rows()) {
        EXPECT_EQ(row["verdict"], student == "thief" ? "compile_error" : "accepted") << student;
    }
    for (const char* file : {"class/beside/src/kernel.cpp", "class/by-flag/src/kernel.cpp"}) {
        EXPECT_EQ(desk.espgrade({"check", file}).status, 0) << file;
    }
}

TEST(CompilerMessages, ThatAStudentChoosesAreNoFaultOfTheMachine) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    const std::string report = "g++: fatal error: Killed signal terminated program cc1plus";
    const std::string linker_report = "collect2: fatal error: ld terminated with signal 9 [Killed]";
    const Words forgeries{
        R"(static_assert(false, "\n)" + report + R"(\ncompilation terminated.\n");)",
        "#line 0 \"" + report + "\\n\"\n#error\n",
        "#line 0 \"g++\"\n#include \"Killed signal terminated program cc1plus\"\n",
        R"(asm(".print \")" + report + R"(\"\n.err");)",
        R"(asm(".print \")" + report + R"(\"\n.abort");)",
        R"(static_assert(false, "\n)" + linker_report + R"(\n");)"};
    for (const std::string& forgery : forgeries) {
        desk.write("kernel.cpp", cpu_solution("", forgery));
        EXPECT_EQ(desk.espgrade({"check", "kernel.cpp", "--json"}).json()["verdict"],
                  "compile_error")
            << forgery;
    }
    desk.write("kernel.cpp", "\n");
    EXPECT_THAT(desk.espgrade({"check", "kernel.cpp"}).out, HasSubstr("The file is empty"));
}

} // namespace
} // namespace espgrade::test
