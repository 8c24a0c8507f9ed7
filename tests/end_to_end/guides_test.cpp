// Runs what the manual tells its readers to type.
#include "harness/course/course_file.hpp"
#include "harness/course/course_template.hpp"
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/python_samples.hpp"
#include "tests/support/zip.hpp"

#include <gmock/gmock.h>

#include <regex>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

struct CodeBlock {
    std::string language;
    std::string text;
};

std::string manual_text(const std::string& page) {
    return read_file(data_folder() / "docs" / page, mebibyte);
}

std::vector<CodeBlock> blocks_in(const std::string& page) {
    const std::string text = manual_text(page);
    std::vector<CodeBlock> blocks;
    bool is_inside = false;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("```")) {
            is_inside = !is_inside;
            if (is_inside) {
                blocks.push_back({std::string(line.substr(3)), ""});
            }
        } else if (is_inside) {
            blocks.back().text += std::string(line) + '\n';
        }
    }
    return blocks;
}

std::string code_in(const std::string& page, std::string_view language) {
    std::string code;
    for (const CodeBlock& block : blocks_in(page)) {
        code += block.language == language ? block.text : "";
    }
    return code;
}

class Guides : public testing::Test {
protected:
    /// Gives its output.
    std::string run_script(const std::string& script) {
        const Output output = desk.run(
            {"bash", "-exc", "PATH=$0:$PATH\n" + script, espgrade_program().parent_path()});
        EXPECT_EQ(output.status, 0) << output.out << output.err;
        return output.out;
    }

    Desk desk;
};

TEST_F(Guides, TutorialEndsInAPublishedRanking) {
    // The other tests keep this machine too unsteady for the default limit on drift.
    const std::string output = run_script(
        replace_all(code_in("tutorial.md", "sh"), "cd first-course\n",
                    "cd first-course\nsed -i 's/^drift = 0.3/drift = 1000/' course.toml\n"));
    auto rows = desk.rows({"--course", "first-course"});
    EXPECT_EQ(rows["ann"]["working"], 25);
    EXPECT_EQ(rows["bob"]["working"], 25);
    EXPECT_EQ(rows["cy"]["verdict"], "wrong_answer");
    EXPECT_THAT(output, HasSubstr("Likely the last atom"));
    EXPECT_EQ(Json::parse(desk.read("site/ranking.json"))["rows"].size(), 2U);
    EXPECT_THAT(desk.read("first-course/addresses.csv"), HasSubstr("cy,"));
}

TEST_F(Guides, ForStudents) {
    fs::copy_file(data_folder() / "submissions/cuda/one-point-a-thread.cu", desk / "kernel.cu");
    desk.write("protein.pqr", "ATOM 1 NA NA 1 0.1 0.2 0.3 1.0 1.5\n");
    EXPECT_THAT(run_script(code_in("students.md", "sh")), HasSubstr("accepted"));
    EXPECT_THAT(desk.read("protein.dx"), HasSubstr("gridpositions"));
}

TEST_F(Guides, ForPython) {
    if (const std::string lack = why_no_python({"numba"}); !lack.empty()) {
        GTEST_SKIP() << lack;
    }
    desk.write("course.toml", code_in("python.md", "toml"));
    desk.write("kernel.py", code_in("python.md", "python"));
    EXPECT_THAT(run_script(code_in("python.md", "sh")), HasSubstr("accepted"));
}

TEST_F(Guides, ForInstructors) {
    const std::string right = cpu_solution();
    desk.write("students.csv", code_in("instructors.md", "csv"));
    desk.write("worksheet.csv",
               "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
               "Participant 11,Alena Nováková,,50.00,\"Sunday, 21 March 2027, 6:00 PM\"\n"
               "Participant 13,Cyril Král,,50.00,\"Tuesday, 23 March 2027, 10:00 AM\"\n");
    desk.write("moodle.zip", zip_of({{"Alena Nováková_11_assignsubmission_file/kernel.cpp", right},
                                     {"Cyril Král_13_assignsubmission_file/kernel.cpp", right}}));
    desk.write("canvas.zip", zip_of({{"novakovaalena_91_1_kernel-1.cpp", cpu_solution("--n;")},
                                     {"dvorakbohumil_LATE_92_2_kernel.cpp", right}}));
    desk.write("late.csv", "id,time\n002,2027-03-28 10:00\n");
    desk.write("004.zip", zip_of({{"kernel.cpp", right}}));
    desk.write("exam.csv", "id,points\n001,45\n002,10\n004,50\n");
    // On the CPU track, which can be timed anywhere.
    desk.write("rules.toml", tiny_course("cpu", code_in("instructors.md", "toml")));
    // The guide's deadlines may be still to come.
    const std::string script =
        replace_all(code_in("instructors.md", "sh"), "espgrade freeze", "espgrade freeze --force");
    run_script(replace_all(script, "cd gpu-2027\n", "cd gpu-2027\ncp ../rules.toml course.toml\n"));

    auto rows = desk.rows({"--course", "gpu-2027"});
    EXPECT_EQ(rows["002"]["working"], 11);
    EXPECT_TRUE(rows["002"]["rank"].is_number());
    EXPECT_EQ(rows["003"]["working"], 25);
    EXPECT_THAT(desk.read("grades.csv"), HasSubstr("004,Dana Malá,dana@example.edu,60.0,false,F"));
    for (const CodeBlock& query : blocks_in("database.md")) {
        const Output answer = desk.run({"sqlite3", "gpu-2027/espgrade.db", query.text});
        EXPECT_EQ(answer.err, "");
        EXPECT_NE(answer.out, "") << query.text;
    }
}

TEST_F(Guides, ForACourseOfLabs) {
    const auto sample = [](const char* name) {
        return read_file(data_folder() / "reference/vector-sum/samples" / name, mebibyte);
    };
    desk.write("students.csv", "id,name\n001,Ann A\n002,Bob B\n003,Cy C\n");
    desk.write("teams.csv", code_in("labs.md", "csv"));
    desk.write("lab1.zip", zip_of({{"001.cu", sample("one-element-a-thread.cu")},
                                   {"003.cu", sample("blocks-rounded-down.cu")}}));
    desk.write("lab2.zip", zip_of({{"001.cpp", sample("all-cores.cpp")}, {"003.cpp", "broken"}}));
    desk.write("project.zip",
               zip_of({{"002/kernel.cpp", cpu_solution()}, {"003/kernel.cpp", "broken"}}));
    desk.write("lab1-times.csv", "id,time\n001,2021-02-08\n003,2021-02-01\n");
    desk.write("lab2-times.csv", "id,time\n001,2021-02-01\n003,2021-02-01\n");
    desk.write("project-times.csv", "id,time\n002,2021-04-01\n003,2021-04-01\n");
    desk.write("marks.csv", "id,points\n003,4\n");
    desk.write("gradebook.csv",
               "Student,ID,Section,Lab 1 (1),Lab 2 (2),Project (3)\n\"B, Bob\",2,X,,,\n");
    // Each block starts with its file's name. Its dates have to be past, and its timings quick.
    for (const CodeBlock& block : blocks_in("labs.md")) {
        if (block.language == "toml") {
            const std::string file = first_group(block.text, "^# (.*)");
            const std::string text = replace_all(block.text, "= 2027-", "= 2021-");
            desk.write("settings/" + file,
                       contains(file, "project")
                           ? tiny_course("cpu", replace_all(text, "track = \"cpu\"", ""))
                       : contains(file, "lab2") ? text + "[timing]\ndrift = 1000"
                                                : text);
        }
    }
    run_script(replace_all(code_in("labs.md", "sh"), "espgrade assignment list",
                           "cp -r ../settings/. .\nespgrade assignment list"));
    auto rows = desk.rows({"--course", "parallel-2027"});
    EXPECT_EQ(rows["001"]["assignments"]["lab1"], 10);
    EXPECT_EQ(rows["001"]["slip_days_left"], 1);
    EXPECT_EQ(rows["002"]["grade"], "B");
    EXPECT_THAT(desk.read("filled.csv"), HasSubstr("X,0,0,38\n"));
    EXPECT_THAT(desk.read("parallel-2028/assignments/lab1.toml"), HasSubstr("opens = 2022-01-24"));
}

TEST_F(Guides, ForAuthorsOfTasks) {
    const std::string page = "writing-a-task.md";
    run_script(replace_all(code_in(page, "sh"), "espgrade task verify", ": "));
    EXPECT_THAT(desk.read("hand-out/kernel.cpp"), HasSubstr("scaledSum"));

    const auto block_with = [&](std::string_view words) {
        const std::vector<CodeBlock> blocks = blocks_in(page);
        const auto found = std::ranges::find_if(
            blocks, [&](const CodeBlock& block) { return contains(block.text, words); });
        return found != blocks.end() ? found->text : "";
    };
    desk.write("maxima/task.toml", block_with("row-maxima"));
    desk.write("maxima/task.cpp",
               block_with("void make_inputs") + block_with("Cause likely_cause"));
    desk.write("from-zero.cu", R"(
        __global__ void kernel(const float* table, float* maxima, int columns) {
            float most = 0;
            for (int c = 0; c < columns; ++c) most = fmaxf(most, table[blockIdx.x * columns + c]);
            maxima[blockIdx.x] = most;
        }
        void rowMaxima(const float* table, float* maxima, int rows, int columns) {
            kernel<<<rows, 1>>>(table, maxima, columns);
        })");
    const Json result =
        desk.espgrade({"check", "--task", "maxima", "--emulate", "--json", "from-zero.cu"}).json();
    EXPECT_THAT(note_codes(result, "cause"), testing::ElementsAre("starts_at_zero")) << result;

    desk.write("places/task.toml",
               replace_all(replace_all(block_with("row-maxima"), "float* maxima", "int* places"),
                           R"("maxima", type = "float")", R"("places", type = "int")"));
    const std::string code = block_with("void make_inputs");
    desk.write("places/task.cpp",
               code.substr(0, code.find("void solve")) + block_with("std::string check"));
    desk.write("nothing.cu", "void rowMaxima(const float*, int*, int, int) {}");
    EXPECT_THAT(
        desk.espgrade({"check", "--task", "places", "--emulate", "--case", "wide", "nothing.cu"})
            .out,
        HasSubstr("Row 0 has no maximum"));
}

TEST_F(Guides, ForGradescope) {
    desk.write(
        "source/course.toml",
        tiny_course("cpu",
                    "working = { deadline = 2027-03-21 }\nefficient = { full_speed = 1000 }"));
    desk.write("submission/My Project/Kernel.cpp", cpu_solution());
    desk.write("submission_metadata.json", R"({"created_at": "2027-03-21T17:22:32.365935-07:00"})");
    fs::create_directory(desk / "results");
    run_script(replace_all(code_in("course-systems.md", "sh"), "/autograder", "."));
    EXPECT_EQ(Json::parse(desk.read("results/results.json"))["score"], 23);
}

TEST_F(Guides, ForSeveralMachines) {
    desk.write("course.toml", tiny_course("cuda") + code_in("several-machines.md", "toml"));
    desk.must({"grade", "--emulate", data_folder() / "submissions/cuda/one-point-a-thread.cu"});
    run_script(code_in("several-machines.md", "sh"));
    EXPECT_EQ(desk.query("SELECT count(*) FROM imported_bundles"), "1");
}

TEST_F(Guides, NameEveryKeyAndCommand) {
    desk.write("course.toml", code_in("course-toml.md", "toml"));
    EXPECT_EQ(read_assignment(desk / "").cases.checked.back().name, "mine");
    const auto expect_named = [](const std::string& text, const char* pattern, const char* page) {
        int count = 0;
        for (const std::string_view line : split(text, '\n')) {
            if (const auto name = search_lines(line, pattern)) {
                EXPECT_THAT(manual_text(page), HasSubstr('`' + name->at(1)));
                ++count;
            }
        }
        EXPECT_GT(count, 20) << page;
    };
    expect_named(course_template(default_assignment(Track::cuda)), R"(^(?:# )?(\w+) = )",
                 "course-toml.md");
    expect_named(desk.must({"manual"}).out, R"(^\.SS (\w+))", "commands.md");
}

/// The anchors that GitHub gives a page's headings.
std::set<std::string> anchors_in(const std::string& page) {
    std::set<std::string> anchors;
    for (const std::string_view line : split(page, '\n')) {
        const std::string heading = first_group(line, "^#+ (.*)");
        anchors.insert(replace_all(
            std::regex_replace(ascii_lower(heading), std::regex(R"([^-\w ])"), ""), " ", "-"));
    }
    return anchors;
}

TEST(Manual, HasNoBrokenLinkAndListsEveryPage) {
    if (!fs::exists(data_folder() / "README.md")) {
        GTEST_SKIP() << "the source is not here";
    }
    const std::string readme = read_file(data_folder() / "README.md", mebibyte);
    std::vector<fs::path> pages{data_folder() / "README.md", data_folder() / "CHANGELOG.md"};
    for (const fs::path& file : list_folder(data_folder() / "docs")) {
        if (file.extension() == ".md") {
            pages.push_back(file);
            EXPECT_THAT(readme, HasSubstr("(docs/" + file.filename().string() + ')'));
        }
    }
    const std::regex link(R"re((?:\]\(|src=")(?!https:)([^)"# ]*)#?([^)" ]*)[)"])re");
    for (const fs::path& page : pages) {
        const std::string text = read_file(page, mebibyte);
        for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end;
             ++match) {
            const fs::path target =
                match->length(1) == 0 ? page : page.parent_path() / match->str(1);
            EXPECT_TRUE(fs::exists(target) &&
                        (match->length(2) == 0 ||
                         anchors_in(read_file(target, mebibyte)).contains(match->str(2))))
                << page << ": " << match->str();
        }
    }
}

} // namespace
} // namespace espgrade::test
