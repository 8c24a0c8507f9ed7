// Binary files and photographs in a task's data folder.
#include "harness/task/task_folder.hpp"
#include "tests/support/own_task.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

TEST(DataFiles, KeepTheirBytesUnlessTheyAreText) {
    const TaskDesk desk;
    const TaskFiles binary{
        {"data/a.bin", "a\r\nb"}, {"data/b.weights", "\xff\xfe\r\n"}, {"data/c.dat", "\r\n\0\0"s}};
    for (const auto& [name, bytes] : binary) {
        desk.write("scaled/" + name, bytes);
    }
    desk.write("scaled/data/d.txt", "\xef\xbb\xbfone\r\ntwo\r\n");
    desk.write("scaled/data/e.graph", "one\r\ntwo\r\n");
    desk.write("scaled/data/f.pgm", "P2\r\n1 1 9 7");
    const TaskFiles files = read_task_files(desk / "scaled");
    EXPECT_THAT(files, testing::IsSupersetOf(binary));
    EXPECT_EQ(files.at("data/f.pgm"), "P2\n1 1 9 7");
    EXPECT_EQ(files.at("data/d.txt"), "one\ntwo\n");
    EXPECT_EQ(files.at("data/e.graph"), "one\ntwo\n");
    EXPECT_EQ(with_binaries_decoded(
                  Json::parse(json_text(with_binaries_encoded(files))).get<TaskFiles>()),
              files);
}

TEST(DataFiles, ReachTheGeneratorFromTheDatabaseAndFromABundle) {
    const TaskDesk desk;
    desk.write("scaled/data/w.bin", "\0\0\x80\xbf"s); // The float -1.
    desk.write("scaled/data/p.ppm", "P6 2 1 255\n\x0d\x0a\xff\x01\x02\x03");
    desk.edit("scaled/task.toml", "n = 1 }", "n = 1, file = 'data/w.bin' }");
    desk.edit("scaled/task.toml", "n = 1024 }", "n = 1024, file = 'data/p.ppm' }");
    desk.edit("scaled/task.cpp", "Random& random) {", R"(Random& random) {
        if (problem.file.width > 0 ? problem.file.pixel(2, 5).blue != 255 || problem.file.pixel(-1, 0).red != 1
                                   : !problem.file.empty() && problem.file.as<float>()[0] != -1) throw 0;)");
    desk.write_course("cases.added = false\nchecks.sanitizer = 'off'\n");
    desk.write("class/s1.cpp", desk.read("scaled/samples/right.cpp"));
    desk.must({"grade", "class"});
    EXPECT_EQ(desk.rows().at("s1")["verdict"], "accepted");

    fs::remove_all(desk / "scaled");
    EXPECT_EQ(desk.rows().at("s1")["verdict"], "accepted");
    desk.write_course(
        "cases.added = false\nchecks.sanitizer = 'off'\n[limits]\nsmall_case_seconds = 7\n");
    desk.must({"pack", "--output", "job.json"});
    desk.must({"work", "job.json", "--output", "result.json"});
    EXPECT_THAT(desk.read("result.json"), HasSubstr("\"accepted\""));
}

TEST(DataFiles, ThatAreNoImageAreRefusedByName) {
    const TaskDesk desk;
    desk.write("scaled/data/p.jpg", "<html>Not found</html>");
    desk.edit("scaled/task.toml", "n = 1 }", "n = 1, file = 'data/p.jpg' }");
    const Output output = desk.espgrade({"task", "verify", "scaled"});
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err, HasSubstr("data/p.jpg, which is not a PNG"));
}

} // namespace
} // namespace espgrade::test
