// Reading the settings for an assignment's parts and the course's grades.
#include "harness/course/course_file.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

TEST(PartSettings, NameTheCauseOfAMistake) {
    const auto part = [](const std::string& keys) {
        return "[[parts]]\nname = 'p'\npoints = 1\n" + keys + '\n';
    };
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {part("kind = 'fast'"), "one of: correct, speed, contest, manual"},
             {part(""), "'kind' under parts is missing"},
             {part("kind = 'speed'\ncases = ['one-point']"), "The timed cases are: timed-1"},
             {part("kind = 'correct'\ncases = []"), "cannot be empty"},
             {part("kind = 'manual'\npartial = true"), "not a known key"},
             {part("kind = 'manual'") + part("kind = 'manual'"), "name of two parts"},
             {"cases.timed = []\n" + part("kind = 'contest'"), "needs a timed case"},
             {"working.points = 5\n" + part("kind = 'manual'"),
              "[[parts]] replace the default parts"},
             {"parts = [{ name = 'total', kind = 'manual', points = 1 }]", "cannot be \"total\""},
             {"late = { points_per_day = 1, percent_per_day = 5 }", "remove one of the two"},
             {"late.slip_days = 1", "more than the 0 that course.toml gives"},
             {"checks.trust_emulator = true", "needs `timed = []`"},
             {"checks.trust_emulator = true\ncases = { timed = [], extra = [{ name = 'big', atoms "
              "= 9999, size = 200, spacing = 1 }] }",
              "these are not: big"},
             {"grades.A = 1", "'grades' is not a known key"},
             {"name = 'other'", "that of its file"},
             {"opens = 'soon'", "is not a time"},
             {"opens = 2027-02-10\ndeadline = 2027-01-30", "comes after a deadline"},
             {"# Being saved", "has no settings"}}) {
        const CourseTexts texts{{course_file_name, ""}, {"assignments/lab.toml", text}};
        EXPECT_THAT([&] { parse_course(texts, ""); },
                    testing::ThrowsMessage<InputError>(
                        testing::AllOf(HasSubstr("assignments/lab.toml"), HasSubstr(cause))))
            << text;
    }
}

TEST(PartSettings, GiveGradesAnyNames) {
    const auto grade = [](const std::string& grades, double points) {
        const GradeRules rules =
            parse_course({{course_file_name, "exam.points = 0\ngrades = " + grades}}, "").grades;
        return final_grade(points, 0, {}, Completion::exam, rules).value_or(FinalGrade{}).word;
    };
    EXPECT_EQ(grade("{ A = 95 }", 67), "E");
    EXPECT_EQ(grade("{ A = 90, B = 80, C = 70, D = 60 }", 61), "D");
    EXPECT_EQ(grade("{ A = 90, B = 80, C = 70, D = 60 }", 59), "F");
    EXPECT_EQ(grade("{ 'A-' = 90, 'A+' = 97, A = 93 }", 92), "A-");
    EXPECT_EQ(grade("{ '1,0' = 90, '4,0' = 50, 'nicht bestanden' = 0 }", 49), "nicht bestanden");
    EXPECT_THROW(grade("{ A = 50, B = 60 }", 0), InputError);
    EXPECT_THROW(grade("{ good = 50, fine = 50 }", 0), InputError);
}

} // namespace
} // namespace espgrade::test
