#include "harness/course/course_file.hpp"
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

/// Every setting that is not in the digest, but for the bonus rule, which `init` sets on purpose.
std::string other_settings(const Course& course) {
    const auto& [title, encoding, slurm, site, server, assignment] = course;
    const auto& [name, task, task_setting, task_folder, why_task_is_stored, track, opencl_device,
                 flags, architecture, standard, cases, molecules, limits, sanitizer, timing,
                 rubric] = assignment;
    return fmt::format(
        "{}", std::tuple(title, task_setting, opencl_device, encoding, timing.processes,
                         timing.steady_share, timing.extra.count(), timing.drift,
                         timing.allow_other_programs, timing.card_bytes, timing.grading_device,
                         rubric.most_points(PartKind::correct), rubric.speed_points(),
                         rubric.most_points(PartKind::contest), rubric.threshold.full_share,
                         rubric.threshold.zero_share, rubric.threshold.full_speed.has_value(),
                         rubric.machines.size(), rubric.tie_share, rubric.calendar.text(0),
                         rubric.has_deadlines(), rubric.grace_minutes, rubric.late_points_per_day,
                         rubric.exam_points, rubric.bands, rubric.colloquium_points,
                         slurm.partition, slurm.account, slurm.gres, slurm.cores, slurm.minutes,
                         slurm.submissions_per_task, slurm.options, name_of(site.naming), site.top,
                         site.left_out, site.url, server.url, server.hand_ins_per_day,
                         server.trials_per_day, server.idle.count(), server.user_header,
                         server.proxies, server.staff));
}

TEST(CourseFile, TheTemplateStatesTheDefaults) {
    for (const Track track : {Track::cuda, Track::cpu, Track::opencl}) {
        EXPECT_EQ(settings_digest(course_from(course_template(default_course(track))).assignment),
                  settings_digest(default_assignment(track)));
        EXPECT_EQ(other_settings(course_from(course_template(default_course(track)))),
                  other_settings(default_course(track)));
    }
}

TEST(CourseFile, TakesAnArchitectureAndAStandardForCuda) {
    const Course course = course_from("build = { architecture = 'sm_70', standard = 'c++17' }");
    EXPECT_EQ(course.assignment.architecture, 70);
    EXPECT_NE(settings_digest(course.assignment), settings_digest(course_from("").assignment));
    EXPECT_EQ(settings_digest(course_from("timing.card_mib = 4096").assignment),
              settings_digest(course_from("").assignment));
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
          {"[cases]\ntimed = []", "one or more"},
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
    const ServerSettings in_kit = course_from(public_course_text(desk / "", course)).server;
    EXPECT_EQ(in_kit.url, "https://a.example/gpu");
    EXPECT_TRUE(in_kit.staff.empty());
    EXPECT_THAT(assignment_sheet(course), testing::HasSubstr("At <https://a.example/gpu>"));
}

TEST(CourseFile, OnlyWhatCanChangeAResultOutdatesIt) {
    const std::string usual = settings_digest(course_from("").assignment);
    EXPECT_EQ(settings_digest(course_from("[bonus]\npoints = 5").assignment), usual);
    EXPECT_NE(settings_digest(course_from("[build]\nflags = [\"-O2\"]").assignment), usual);
    EXPECT_NE(settings_digest(course_from("[limits]\nthreads = 9").assignment), usual);
}

} // namespace
} // namespace espgrade::test
