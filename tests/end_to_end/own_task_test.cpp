// A course whose task is a folder of the instructor's.
#include "harness/support/text.hpp"
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OwnTask : public testing::Test {
protected:
    OwnTask() {
        desk.write_course();
        desk.write("class/right.cpp", desk.read("scaled/samples/right.cpp"));
    }

    TaskDesk desk;
};

TEST_F(OwnTask, TakesAClassThroughToItsSite) {
    desk.write("class/wrong.cpp", desk.read("scaled/samples/overwrites.cpp"));
    desk.write("class/changes-x.cpp",
               replace_all(desk.read("class/right.cpp"), "x[i];", "x[i]; ((float*)x)[i] = 0;"));
    desk.write("class/last-year.cpp", cpu_solution("", "struct sAtom { float x, y, z, w; };"));
    EXPECT_THAT(desk.must({"grade", "class"}).out, HasSubstr("Gelements/s"));
    auto rows = desk.rows();
    EXPECT_EQ(rows["right"]["rank"], 1);
    EXPECT_EQ(rows["right"]["unit"], "Gelements/s");
    EXPECT_GT(rows["right"]["speed"], 0);
    EXPECT_FALSE(rows["right"].contains("gevals_per_second"));
    EXPECT_EQ(rows["wrong"]["verdict"], "wrong_answer");
    EXPECT_EQ(rows["changes-x"]["verdict"], "memory_error");
    EXPECT_EQ(rows["last-year"]["verdict"], "compile_error");
    EXPECT_THAT(desk.must({"report", "last-year"}).out, HasSubstr("scaledSum"));

    desk.must({"publish", "site", "--names", "real"});
    EXPECT_EQ(Json::parse(desk.read("site/ranking.json"))["rows"][0]["speed"],
              rows["right"]["speed"]);
    EXPECT_THAT(desk.read("site/index.html"), HasSubstr("Gelements/s"));
    for (const fs::path& path : fs::recursive_directory_iterator(desk / "site")) {
        if (!fs::is_directory(path)) {
            // One student's own code, which their page shows, has last year's function.
            EXPECT_THAT(replace_all(desk.read(path), "void</span> coulomb(", ""),
                        Not(testing::ContainsRegex("[Gg]evals|[Cc]oulomb")));
        }
    }
    EXPECT_THAT(desk.must({"export", "--format", "csv"}).out, HasSubstr("wrong,"));
}

TEST_F(OwnTask, OutdatesResultsWhenItsCodeChangesAndOutlivesItsFolder) {
    desk.must({"grade", "class"});
    desk.edit("scaled/task.cpp", "// Draw", "// Take");
    EXPECT_EQ(desk.rows()["right"]["outdated"], false);
    desk.edit("scaled/task.cpp", "8 * 0x1p-24", "9 * 0x1p-24");
    EXPECT_EQ(desk.rows()["right"]["outdated"], true);
    desk.must({"grade"});
    EXPECT_EQ(desk.query("SELECT count(*) FROM results"), "2");

    desk.write("class/wrong.cpp", desk.read("scaled/samples/overwrites.cpp"));
    fs::remove_all(desk / "scaled");
    EXPECT_THAT(desk.must({"grade", "class"}).err, HasSubstr("the database's copy"));
    auto rows = desk.rows();
    EXPECT_EQ(rows["right"]["outdated"], false);
    EXPECT_EQ(rows["wrong"]["verdict"], "wrong_answer");
}

TEST_F(OwnTask, IsNeverAStudentsFault) {
    desk.write_course(
        "limits.small_case_seconds = 1\ncases.extra = [{ name = 'large', n = 1_000_001 }]");
    struct Breakage {
        const char* file;
        const char* from;
        const char* to;
        const char* cause;
    };
    for (const auto& [file, from, to, cause] :
         {Breakage{"scaled/task.cpp", "answer.y.set", "abort(); answer.y.set", "solve crashed"},
          {"scaled/task.cpp", "answer.y.set", "for (volatile int on = 1; on;) {} answer.y.set",
           "solve took longer"},
          {"scaled/task.cpp", "product + ", "product - ", "disagrees with task.cpp on case one"},
          {"scaled/task.cpp", "product + ", "(i == 1'000'000) + product + ",
           "disagrees with task.cpp on case large"},
          {"scaled/interface.h", "// This", "nothing x; // This", "interface.h:1"},
          {"scaled/yardstick.cpp", "+=", "-=", "reference"},
          {"scaled/yardstick.cpp", "+=", "=+=", "yardstick.cpp:5"}}) {
        const std::string before = desk.read(file);
        desk.edit(file, from, to);
        const Output output = desk.espgrade({"grade", "class"});
        EXPECT_EQ(output.status, 3) << cause;
        EXPECT_THAT(output.err, HasSubstr(cause));
        EXPECT_EQ(desk.query("SELECT count(*) FROM results WHERE verdict != 'machine_error'"), "0");
        desk.write(file, before);
    }
    desk.must({"grade"});
    EXPECT_EQ(desk.rows()["right"]["verdict"], "accepted");
}

TEST_F(OwnTask, HasAKitThatChecksButHoldsNoYardstickOrSample) {
    desk.must({"starter", "kit"});
    Words files;
    for (const fs::path& path : fs::recursive_directory_iterator(desk / "kit")) {
        files.push_back(path.lexically_relative(desk / "kit"));
    }
    EXPECT_THAT(files, testing::UnorderedElementsAre(
                           ".devcontainer", ".devcontainer/Dockerfile",
                           ".devcontainer/devcontainer.json", "Makefile", "compile_flags.txt",
                           "ASSIGNMENT.md", "course.toml", "interface.h", "kernel.cpp", "task",
                           "task/interface.h", "task/task.compiled", "task/task.toml"));
    EXPECT_THAT(desk.read("kit/ASSIGNMENT.md"), HasSubstr("Add a multiple of one vector"));
    fs::remove_all(desk / "scaled");
    const auto check = [&](const char* file) {
        return desk.espgrade({"check", "--course", "kit", file, "--json"}).json();
    };
    EXPECT_THAT(note_codes(check("kit/kernel.cpp"), "cause"), testing::Contains("nothing_written"));
    EXPECT_GT(check("class/right.cpp")["speed"], 0);
}

TEST_F(OwnTask, TravelsInABundle) {
    desk.must({"grade", "class"});
    desk.edit("scaled/task.cpp", "8 * 0x1p-24", "9 * 0x1p-24");
    const Desk elsewhere;
    desk.must({"pack", "--output", elsewhere / "job.json"});
    elsewhere.must({"work", "job.json", "--output", desk / "done.json"});
    desk.must({"import", "done.json"});
    auto rows = desk.rows();
    EXPECT_EQ(rows["right"]["outdated"], false);
    EXPECT_EQ(rows["right"]["rank"], 1);
}

TEST(BuiltInTasks, AreChosenByNameAndOnlyOnTheirTracks) {
    const Desk desk;
    EXPECT_THAT(desk.espgrade({"init", "a", "--task", "savings", "--track", "cpu"}).err,
                HasSubstr("has no cpu track"));
    EXPECT_THAT(desk.espgrade({"init", "a", "--task", "saving"}).err, HasSubstr("savings"));
    desk.must({"init", "a", "--task", "matrix-product", "--track", "cpu"});
    const fs::path samples = data_folder() / "reference/matrix-product/samples";
    const Json wrong =
        desk.espgrade({"check", "--course", "a", samples / "whole-tiles-only.cpp", "--json"})
            .json();
    EXPECT_THAT(wrong["slice"]["title"].get<std::string>(), HasSubstr("C: columns"));
    const Json right =
        desk.must({"check", "--task", "matrix-product", samples / "dot-products.cpp", "--json"})
            .json();
    EXPECT_EQ(right["unit"], "GFLOP/s");
    EXPECT_GT(right["outlook"]["share"], 0);
    EXPECT_GT(desk.must({"bench", "--task", "relaxation", "--json"})
                  .json()["rows"]
                  .back()["gigabytes_per_second"],
              0);
}

} // namespace
} // namespace espgrade::test
