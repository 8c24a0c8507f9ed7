#include "harness/course/course_file.hpp"
#include "harness/course/course_template.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

Course course_from(std::string_view text) {
    const Desk desk;
    desk.write(course_file_name, text);
    return read_course(desk / "");
}

Assignment assignment_from(std::string_view text) { return course_from(text).chosen(""); }

/// Every setting that is not in the digest, but for the bonus rule, which `init` sets on purpose.
std::string other_settings(const Course& course) {
    const auto& [title, encoding, calendar, grades, slurm, site, server, assignments] = course;
    const Assignment& own = assignments.at(0);
    const TimingPlan& timing = own.timing;
    const Rubric& rubric = own.rubric;
    return fmt::format(
        "{}",
        std::tuple(
            title, own.name, own.task_setting, own.opencl_device, own.trusts_emulator,
            own.further_files, encoding, timing.processes, timing.steady_share,
            timing.extra.count(), timing.drift, timing.allow_other_programs, timing.card_bytes,
            timing.grading_device, mapped<double>(rubric.parts, &Part::most_points),
            rubric.threshold.full_share, rubric.threshold.zero_share,
            rubric.threshold.full_speed.has_value(), rubric.machines.size(), rubric.tie_share,
            calendar.text(0), rubric.has_deadlines(), rubric.late.grace_minutes,
            rubric.late.points_per_day, rubric.late.slip_days, grades.exam_points,
            mapped<double>(grades.bands, &GradeBand::least_points), grades.colloquium_points,
            slurm.partition, slurm.account, slurm.gres.value_or("-"), slurm.cores, slurm.minutes,
            slurm.submissions_per_task, slurm.options, name_of(site.naming), site.top,
            site.left_out, site.url, server.url, own.quotas.hand_ins, own.quotas.trials,
            server.idle.count(), server.user_header, server.proxies, server.staff));
}

TEST(CourseFile, TheTemplateStatesTheDefaults) {
    for (const Track track : {Track::cuda, Track::cpu, Track::opencl}) {
        EXPECT_EQ(settings_digest(assignment_from(course_template(default_assignment(track)))),
                  settings_digest(default_assignment(track)));
        EXPECT_EQ(other_settings(course_from(course_template(default_assignment(track)))),
                  other_settings(course_from(fmt::format("track = '{}'", name_of(track)))));
    }
}

TEST(CourseFile, TakesAnArchitectureAndAStandardForCuda) {
    const Assignment assignment =
        assignment_from("build = { architecture = 'sm_70', standard = 'c++17' }");
    EXPECT_EQ(assignment.architecture, 70);
    EXPECT_NE(settings_digest(assignment), settings_digest(assignment_from("")));
    EXPECT_EQ(settings_digest(assignment_from("timing.card_mib = 4096")),
              settings_digest(assignment_from("")));
    for (const char* wrong :
         {"build.architecture = '7.0'", "build.architecture = 'sm_'", "build.standard = 'c++23'",
          "track = 'cpu'\nbuild.standard = 'c++17'", "timing.card_mib = -1"}) {
        EXPECT_THROW(course_from(wrong), InputError) << wrong;
    }
}

TEST(CourseFile, ReadsAsWindowsSavesIt) {
    EXPECT_EQ(course_from("\xef\xbb\xbftitle = \"Žluť\"\r\n").title, "Žluť");
    const std::string title = "title = \"\x8elu\x9dou\xe8k\xfd k\xf9\xf2\"\r\n";
    EXPECT_EQ(course_from(title + "encoding = 'windows-1250'").title, "Žluťoučký kůň");
    EXPECT_THAT([&] { course_from(title); }, testing::ThrowsMessage<InputError>(
                                                 testing::HasSubstr("line 1: this is not UTF-8")));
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
          {"[serve]\nurl = 'gpu.example.edu'", "an address such as"},
          {"[serve]\nuser_header = 'X-User'", "needs `proxies`"},
          {"[serve]\nproxies = ['localhost']", "IP addresses"},
          {"[cases]\nchecked = []", "one or more"},
          {"[cases]\nmolecules = [\"absent.pqr\"]", "absent.pqr"}}) {
        EXPECT_THAT([input = text] { course_from(input); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }
}

TEST(CourseFile, GivesStudentsOnlyTheServersAddress) {
    const Desk desk;
    desk.write(
        course_file_name,
        "serve = { url = 'https://a.example/gpu/', staff = ['teacher'], proxies = ['0::1'] }");
    const Course course = read_course(desk / "");
    EXPECT_EQ(course.server.proxies, Words{"::1"});
    const ServerSettings in_kit =
        course_from(public_course_text(desk / "", course, course.chosen(""))).server;
    EXPECT_EQ(in_kit.url, "https://a.example/gpu");
    EXPECT_TRUE(in_kit.staff.empty());
    EXPECT_THAT(assignment_sheet(course, course.chosen("")),
                testing::HasSubstr("At <https://a.example/gpu>"));
}

TEST(CourseFile, OnlyWhatCanChangeAResultOutdatesIt) {
    const std::string usual = settings_digest(assignment_from(""));
    EXPECT_EQ(settings_digest(assignment_from("[bonus]\npoints = 5")), usual);
    EXPECT_NE(settings_digest(assignment_from("[build]\nflags = [\"-O2\"]")), usual);
    EXPECT_NE(settings_digest(assignment_from("[limits]\nthreads = 9")), usual);
}

} // namespace
} // namespace espgrade::test
