// Which column of a gradebook receives each assignment's points.
#include "tests/support/made_up_class.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(Gradebook, GetsOnlyTheColumnsThatSurelyFit) {
    const Desk desk;
    desk.write("course.toml", "");
    desk.write("assignments/lab1.toml", ten_point_lab);
    desk.write("assignments/lab2.toml", std::string(ten_point_lab) + "gradebook_column = 'Scan'");
    desk.write("assignments/lab3.toml", ten_point_lab);
    add_right(desk, "lab1", "ann");
    const std::string titles = "Student,ID,Section,Lab 1 quiz (1),Lab01: 2D blur (2),Lab 12 (3),A "
                               "scan (4),Lab 3a (5),Lab 3b (6)\n";
    desk.write("canvas.csv", titles + "ann,1,X,q,,t,,a,b\n");
    const Output output = desk.must({"export", "--format", "canvas", "--template", "canvas.csv"});
    EXPECT_EQ(output.out, titles + "ann,1,X,q,10,t,0,a,b\n");
    EXPECT_THAT(output.err, HasSubstr("no column that surely is lab3's"));
}

TEST(Gradebook, GoesByThePointsPossible) {
    const Desk desk;
    desk.write("course.toml", "");
    for (const char* lab : {"lab1", "lab2", "lab3"}) {
        desk.write(fmt::format("assignments/{}.toml", lab),
                   std::string(ten_point_lab) + "weight = 1.5");
    }
    for (const char* lab : {"lab1", "lab2", "lab3"}) {
        add_right(desk, lab, "ann");
    }
    const std::string titles =
        "Student,ID,Section,Lab 1 write-up (1),Lab 2: Scan (2),Lab 2 essay (3),Lab 3 (4)\n"
        "    Points Possible,,,20,15.00,5,100\n";
    desk.write("canvas.csv", titles + "ann,1,X,17,3,,\n");
    const Output output = desk.must({"export", "--format", "canvas", "--template", "canvas.csv"});
    EXPECT_EQ(output.out, titles + "ann,1,X,17,15,,10\n");
    EXPECT_THAT(output.err, HasSubstr("surely is lab1's among: Lab 1 write-up (1);"));
    EXPECT_THAT(output.err, HasSubstr("lab2 goes into 'Lab 2: Scan (2)', with its weight."));
    EXPECT_THAT(output.err, HasSubstr("'Lab 3 (4)' is out of 100 points, but lab3 is out of 10"));
}

} // namespace
} // namespace espgrade::test
