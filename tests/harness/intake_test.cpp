#include "harness/course/course_file.hpp"
#include "harness/intake/delivery.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/task/generated_code.hpp"
#include "tests/support/program.hpp"
#include "tests/support/zip.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class Downloads : public testing::Test {
protected:
    using Texts = std::map<std::string, std::string>;

    /// Each student's sources, joined.
    Texts read(const std::string& name) {
        options.paths = {desk / name};
        delivery = read_delivery(options, assignment, encoding, history);
        remarks = join(delivery.remarks, "\n");
        Texts texts;
        for (const Submission& submission : delivery.submissions) {
            std::string& text = texts[submission.student];
            for (const SourceFile& file : submission.sources) {
                text += file.text;
            }
        }
        return texts;
    }

    Texts read_zip(const std::vector<std::pair<std::string, std::string>>& files) {
        desk.write("download.zip", zip_of(files));
        return read("download.zip");
    }

    Desk desk;
    Assignment assignment = default_assignment(Track::cuda);
    std::string encoding;
    History history;
    DeliveryOptions options;
    Delivery delivery;
    std::string remarks;
};

TEST_F(Downloads, OfMoodleHoldWhateverStudentsSend) {
    using namespace std::string_literals;
    desk.write("work/src/kernel.cu", "tar");
    ASSERT_EQ(desk.run({"tar", "czf", "work.tar.gz", "work"}).status, 0);
    EXPECT_EQ(read_zip({{"Žofie O'Neil_1_assignsubmission_file/Kernel.CU", "\xef\xbb\xbf"
                                                                           "a\r\n"},
                        {"B_2_assignsubmission_file_/my.zip",
                         zip_of({{"x/kernel (2).cu", "#include \"U.h\"\n"},
                                 {"x/u.h", "u"},
                                 {"__MACOSX/x/._kernel.cu", "\0"s}})},
                        {"C_3_assignsubmission_file_kernel.cu", "\xff\xfe"
                                                                "c\0"s},
                        {"D_4_assignsubmission_file/work.tar.gz", desk.read("work.tar.gz")},
                        {"E_5_assignsubmission_file/kernel.cu",
                         solution_skeleton(*built_in_task(default_task_name), Track::cuda)},
                        {"E_5_assignsubmission_file/mine.cu", "// caf\xe9"},
                        {"F_6_assignsubmission_file/a.cu", "1"},
                        {"F_6_assignsubmission_file/b.cu", "2"},
                        {"G_7_assignsubmission_file/kernel.cu", "1"},
                        {"G_8_assignsubmission_file/kernel.cu", "2"}}),
              (Texts{{"Žofie O'Neil", "a\n"},
                     {"B", "#include \"U.h\"\nu"},
                     {"C", "c"},
                     {"D", "tar"},
                     {"E", "// café"},
                     {"F", ""}}));
    EXPECT_THAT(remarks, testing::HasSubstr("F: it is unclear which file is meant: a.cu, b.cu"));
    EXPECT_THAT(remarks, testing::HasSubstr("G: several participants have this name"));
}

TEST_F(Downloads, OfNamesakesAreToldApartByTheWorksheet) {
    history.roster = Roster(
        {{"1", "1", "Jan Novák", "a@example.org"}, {"2", "2", "Jan Novák", "b@example.org"}});
    const std::vector<std::pair<std::string, std::string>> files{
        {"Jan Novák_7_assignsubmission_file/kernel.cu", "x"}};
    EXPECT_THAT(read_zip(files), testing::IsEmpty());
    EXPECT_THAT(remarks, testing::HasSubstr("unclear who is meant: 1, 2"));
    desk.write(options.times = desk / "sheet.csv",
               "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)\n"
               "Participant 7,Jan Novák,b@example.org,,50,1970-01-02 00:00\nParticipant 8,Jan "
               "Novák,a@example.org,,50,-\n");
    EXPECT_EQ(read_zip(files), (Texts{{"2", "x"}}));
    EXPECT_EQ(delivery.submissions.at(0).time.at, 86400);
}

TEST_F(Downloads, OfCanvasAreOnTimeUnlessLate) {
    history.roster = Roster({{"1", "1", "Jan Novák"}, {.student = "2", .canvas_id = "92"}});
    assignment.rubric.parts[0].deadline = 100;
    assignment.rubric.parts[1].deadline = 200;
    const std::vector<std::pair<std::string, std::string>> files{
        {"novakjan_91_5_kernel-1.cu", "#include \"u.h\"\n"},
        {"novakjan_91_6_u-1.h", "u"},
        {"other_LATE_92_7_kernel.cu", "b"}};
    EXPECT_EQ(read_zip(files), (Texts{{"1", "#include \"u.h\"\nu"}, {"2", "b"}}));
    EXPECT_THAT(delivery.lacking_times, testing::ElementsAre("1"));
    options.round = "efficient";
    read_zip(files);
    EXPECT_THAT(delivery.lacking_times, testing::IsEmpty());
    EXPECT_FALSE(delivery.submissions.at(0).time.is_marked_late);
    EXPECT_TRUE(delivery.submissions.at(1).time.is_marked_late);
}

TEST_F(Downloads, AreMatchedByAnIdInTheNameOrByAPattern) {
    history.roster = Roster(std::vector<Person>{{"123456", "123456"}, {"654321", "654321"}});
    EXPECT_EQ(read_zip({{"hw/123456-Novak_Jan-kernel.cu", "a"},
                        {"hw/Mala_654321_kernel.cu", "b"},
                        {"hw/guest.cu", "void coulomb() {}"},
                        {"hw/notes.txt", ""}}),
              (Texts{{"123456", "a"}, {"654321", "b"}, {"guest", "void coulomb() {}"}}));
    EXPECT_THAT(remarks, testing::AllOf(testing::HasSubstr("unmatched guest.cu"),
                                        testing::HasSubstr("skipped notes.txt")));
    options.pattern = R"(u(\d+)x)";
    EXPECT_EQ(read_zip({{"u123456x1.cu", "a"}}), (Texts{{"123456", "a"}}));
}

TEST_F(Downloads, NeverBringTheirOwnInterface) {
    EXPECT_EQ(read_zip({{"a/kernel.cu", "#include \"coulomb.h\"\n"}, {"a/coulomb.h", "changed"}}),
              (Texts{{"a", "#include \"coulomb.h\"\n"}}));
}

TEST_F(Downloads, NeverTakeATimeFromAStudentsOwnArchive) {
    desk.write("class/a.zip", zip_of({{"kernel.cu", "a"}}));
    options.submitted_at = "mtime";
    for (const char* path : {"class", "class/a.zip"}) {
        EXPECT_EQ(read(path), (Texts{{"a", "a"}}));
        EXPECT_GT(delivery.submissions.at(0).time.at, unix_now() - 3600);
    }
}

TEST_F(Downloads, RefuseEscapesLinksAndExcessButKeepTheRest) {
    desk.write("victim.cu", "private");
    fs::create_symlink(desk / "victim.cu", desk / "kernel.cu");
    ASSERT_EQ(desk.run({"tar", "cf", "link.tar", "kernel.cu"}).status, 0);
    std::string nested = zip_of({{"kernel.cu", "deep"}});
    for (int depth = 0; depth < 3; ++depth) {
        nested = zip_of({{"inner.zip", nested}});
    }
    // A header that promises 3 GiB.
    ASSERT_EQ(desk.run({"sh", "-c", "truncate -s 3G big && tar cf - big | head -c 2048 > bomb.tar"})
                  .status,
              0);
    EXPECT_EQ(
        read_zip({{"../out.cu", "x"},
                  {"a.zip", zip_of({{"../../kernel.cu", "x"}})},
                  {"b.tar", desk.read("link.tar")},
                  {"c.zip", nested},
                  {"d.cu", std::string(5 * mebibyte, ' ')},
                  {"e.zip", "not a zip"},
                  {"f.tar", desk.read("bomb.tar")},
                  {"good.cu", "fine"}}),
        (Texts{
            {"a", ""}, {"b", ""}, {"c", ""}, {"d", ""}, {"e", ""}, {"f", ""}, {"good", "fine"}}));
    for (const char* cause :
         {"../out.cu: it lies outside", "a.zip has an entry that lies outside", "is a link",
          "over 3 deep", "over the limit of 4 MiB", "cannot unpack e.zip", "holds over 2048 MiB"}) {
        EXPECT_THAT(remarks, testing::HasSubstr(cause));
    }
}

} // namespace
} // namespace espgrade::test
