#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

Course course_from(std::string_view text) {
    const Desk desk;
    desk.write(course_file_name, text);
    return read_course(desk / "");
}

TEST(CourseFile, TheTemplateStatesTheDefaults) {
    for (const Track track : {Track::cuda, Track::cpu}) {
        EXPECT_EQ(settings_digest(course_from(course_template(track))),
                  settings_digest(default_course(track)));
        EXPECT_EQ(course_from(course_template(track)).timing.extra,
                  default_course(track).timing.extra);
    }
}

TEST(CourseFile, ReadsAsWindowsSavesIt) {
    EXPECT_EQ(course_from("\xef\xbb\xbftitle = \"Žluť\"\r\n").title, "Žluť");
    EXPECT_EQ(course_from("title = \"\x8elu\x9d\"\r\n").title, "Žluť");
}

TEST(CourseFile, NamesTheLineAndTheCause) {
    for (const auto& [text, cause] :
         {std::pair("\n[bonus]\npionts = 3", "line 3: 'pionts' under [bonus] is not a known key"),
          {"track = \"gpu\"", "one of: cuda, cpu"},
          {"[limits]\nmemory_mib = -1", "line 2"},
          {"\n[=]", "line 2"},
          {"\nčas = 1", "line 2"},
          {"\ntitle = Žluť", "line 2"},
          {"title = “x”", "curly quotes"},
          {"[cases]\ntimed = []", "one or more"},
          {"[cases]\nmolecules = [\"absent.pqr\"]", "absent.pqr"}}) {
        EXPECT_THAT([input = text] { course_from(input); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }
}

TEST(CourseFile, OnlyWhatCanChangeAResultOutdatesIt) {
    const std::string usual = settings_digest(course_from(""));
    EXPECT_EQ(settings_digest(course_from("[bonus]\npoints = 5")), usual);
    EXPECT_NE(settings_digest(course_from("[build]\nflags = [\"-O2\"]")), usual);
    EXPECT_NE(settings_digest(course_from("[limits]\nthreads = 9")), usual);
}

} // namespace
} // namespace espgrade::test
