// Each reader gets damaged copies of a good input, and has to read them or refuse them properly.
#include "harness/course/course_file.hpp"
#include "harness/grading/dispatch/bundle.hpp"
#include "harness/intake/delivery.hpp"
#include "harness/intake/tables/grade_template.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/errors.hpp"
#include "tests/support/damage.hpp"
#include "tests/support/program.hpp"
#include "tests/support/zip.hpp"

#include <gtest/gtest.h>

namespace espgrade::test {
namespace {

void fuzz(const std::string& name, const std::string& good,
          const std::function<void(const fs::path&)>& read) {
    const Desk desk;
    desk.write(name, good);
    ASSERT_NO_THROW(read(desk / name));
    Random random(1);
    for (int round = fuzz_rounds(400); round > 0; --round) {
        const std::string bytes = damaged(good, random);
        desk.write(name, bytes);
        try {
            read(desk / name);
        } catch (const InputError& error) {
            ASSERT_STRNE(error.what(), "");
        } catch (const std::exception& error) {
            FAIL() << error.what() << " on " << testing::PrintToString(bytes);
        }
    }
}

TEST(Fuzz, Tables) {
    const Roster roster({{"1", "1", "Jan Novák", "a@example.org"}});
    for (const auto& [dialect, good] :
         {std::pair(Dialect::moodle,
                    "Identifier,\"Full name\",Grade,\"Maximum Grade\",time,points\r\n\"Participant "
                    "5\",\"Jan Novák\",,\"50,0\",\"Sunday, 21 March 2027, 6:00 PM\",3\r\n"),
          {Dialect::canvas, "Student,ID,Section,P (1)\nPoints Possible,,,5\n\"Novák, Jan\",7,A,\n"},
          {Dialect::is, "1:2:Novák:Jan:FI:zk:abc:*3\n"}}) {
        fuzz("list.csv", good, [&, kind = dialect](const fs::path& path) {
            fill_template(path, "", kind, "", {ExportPart::final, {{"1", 2.5}}}, roster);
            const Notify ignore = [](std::string_view) {};
            const StudentTable table = StudentTable::read(path);
            people_in(table, roster, ignore);
            if (kind == Dialect::moodle) {
                times_in(table, roster, {}, ignore);
                exam_attempts_in(table, roster, 50, ignore);
            }
        });
    }
}

TEST(Fuzz, Archives) {
    fuzz("class.zip",
         zip_of({{"A_1_assignsubmission_file/a.zip", zip_of({{"kernel.cu", "#include \"u.h\""}})},
                 {"b_LATE_2_3_kernel.cu", "x"},
                 {"c/kernel.cu", "y"}}),
         [](const fs::path& path) {
             read_delivery({{path}}, default_assignment(Track::cuda), "", {});
         });
}

TEST(Fuzz, Molecules) {
    fuzz("m.pqr", "ATOM 1 N ALA A 1 -51.730-160.850 3.0e1 0.5 1.5\nEND\n", read_molecule);
}

TEST(Fuzz, CourseFiles) {
    fuzz(course_file_name,
         tiny_course("cpu", "time_zone = 'UTC'\n[bonus]\ndeadline = 2027-03-21 "
                            "18:00:00\n[[machines]]\ndevice = 'a'"),
         [](const fs::path& path) { read_course(path.parent_path()); });
}

TEST(Fuzz, Bundles) {
    const Desk desk;
    write_bundle(desk / "job", {"name",
                                {"secret", "timed"},
                                {{course_file_name, ""}},
                                {},
                                {{1, {{{"k.cu", "x"}}, {"memcheck"}, "a"}}}});
    fuzz("job", desk.read("job"), read_bundle);
}

} // namespace
} // namespace espgrade::test
