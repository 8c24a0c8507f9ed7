// Holds this version to the files in tests/released/1, which espgrade 0.1.0 wrote.
#include "harness/course/course_file.hpp"
#include "harness/run/task_program.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/text.hpp"
#include "tests/support/released_files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

fs::path released_folder() { return data_folder() / "tests/released/1"; }

std::string released_text(const fs::path& name) {
    return read_file(released_folder() / name, mebibyte);
}

/// The paths of all fields, with "*" for every place in an array.
std::set<std::string> fields_of(const Json& json, const std::string& path = "") {
    std::set<std::string> fields{path};
    if (json.is_structured()) {
        for (const auto& [key, value] : json.items()) {
            fields.merge(fields_of(value, path + '/' + (json.is_array() ? "*" : key)));
        }
    }
    return fields;
}

void copy_course(const std::string& track, const Desk& desk) {
    for (const char* name : {"course.toml", "salt.pqr", "espgrade.db"}) {
        desk.write(name, released_text(fs::path(track) / name));
    }
}

class ReleasedCourse : public testing::TestWithParam<std::string> {
protected:
    ReleasedCourse() { copy_course(GetParam(), desk); }

    static Json released(const char* name) {
        return Json::parse(released_text(fs::path(GetParam()) / name));
    }

    Desk desk;
};

TEST_P(ReleasedCourse, KeepsItsPointsAndRanks) {
    const Output board = desk.must({"leaderboard", "--format", "json"});
    expect_all_of(released("leaderboard.json"), board.json());
    EXPECT_EQ(board.err, "");
    expect_all_of(released("export.json"), desk.must({"export", "--format", "json"}).json());
    expect_all_of(released("gradescope.json"),
                  desk.must({"export", "--format", "gradescope", "--student", "001"}).json(),
                  {"output"});
}

TEST_P(ReleasedCourse, KeepsItsPseudonymsAndPrivateAddresses) {
    desk.must({"publish", "site"});
    EXPECT_EQ(desk.read("addresses.csv"), released_text(fs::path(GetParam()) / "addresses.csv"));
    const Json ranking = Json::parse(desk.read("site/ranking.json"));
    // Only a frozen ranking keeps one yardstick for all; otherwise each speed has its own.
    expect_all_of(released("ranking.json"), ranking,
                  {"published", "places_gained", ranking["final"] ? "" : "share_of_yardstick"});
    EXPECT_THAT(desk.read("site/private/" +
                          desk.query("SELECT page FROM aliases WHERE student = '003'") + ".html"),
                HasSubstr("illness"));
}

TEST_P(ReleasedCourse, KeepsEveryStoredFact) {
    EXPECT_EQ(desk.query("SELECT count(DISTINCT kind) FROM decisions"), "7");
    EXPECT_THAT(expect_migration_to_keep_rows(desk), testing::IsEmpty());
}

TEST_P(ReleasedCourse, HasATemplateThatStillMeansTheSame) {
    desk.write("course.toml", released_text(fs::path(GetParam()) / "template.toml"));
    const Assignment assignment = read_assignment(desk / "");
    EXPECT_THAT(released_text("digests.txt"), HasSubstr(fmt::format("{} settings {}\n", GetParam(),
                                                                    settings_digest(assignment))));
    EXPECT_EQ(settings_digest(assignment), settings_digest(default_assignment(assignment.track)));
    EXPECT_EQ(assignment.rubric.bonus_rule, BonusRule::proportional);
}

// Each line of digests.txt is the digest of the atoms of a case's first two variants.
TEST_P(ReleasedCourse, GetsTheSameAtomsFromTheSameSeeds) {
    std::string lines;
    const Assignment assignment = default_assignment(Track::cpu);
    const Platform platform(assignment, {});
    TaskProgram program(platform, assignment.limits);
    Assignment as_released = default_assignment(read_assignment(desk / "").track);
    as_released.cases.added.clear();
    for (const Case& test_case : all_cases(as_released)) {
        Words variants;
        for (const char* variant : {"0", "1"}) {
            const Problem problem =
                program.make_inputs(test_case, seed_from({"public", test_case.name, variant}));
            const ByteView atoms = problem.inputs.front();
            variants.emplace_back(reinterpret_cast<const char*>(atoms.data()), atoms.size());
        }
        lines += fmt::format("{} {} {}\n", GetParam(), test_case.name, digest_of(variants));
    }
    EXPECT_THAT(released_text("digests.txt"), HasSubstr(lines));
}

TEST_P(ReleasedCourse, CanWithdrawWhatItImported) {
    EXPECT_THAT(desk.must({"decisions"}).out,
                testing::ContainsRegex("100003, .*: exam import of 1 row\n"));
    desk.must({"withdraw", "100003", "--reason", "the wrong resit"});
    EXPECT_EQ(desk.rows()["002"]["exam"], 10);
}

TEST_P(ReleasedCourse, OpensOnAReadOnlyDisk) {
    const Words read_only{"unshare",
                          "--user",
                          "--map-root-user",
                          "--mount",
                          "sh",
                          "-c",
                          R"(mount -o bind,ro . . && cd "$PWD" && exec "$0" "$@")"};
    if (desk.run(read_only + Words{"true"}).status != 0) {
        GTEST_SKIP() << "this user cannot mount";
    }
    const Output board =
        desk.run(read_only + Words{espgrade_program(), "leaderboard", "--format", "json"});
    ASSERT_EQ(board.status, 0) << board.err;
    expect_all_of(released("leaderboard.json"), board.json());
    EXPECT_EQ(desk.query("PRAGMA user_version"), "1");
}

INSTANTIATE_TEST_SUITE_P(Version1, ReleasedCourse, testing::Values("cpu", "cuda"),
                         [](const auto& track) { return track.param; });

TEST(ReleasedFreeze, KeepsARegradeThatCameAfterIt) {
    const Desk desk;
    copy_course("cuda", desk);
    // What format 1 stored for a regrade of 002 that found half the speed.
    ASSERT_EQ(desk.run({"sqlite3", "espgrade.db", R"sql(
        CREATE TEMP TABLE old AS SELECT * FROM results WHERE submission = 2 ORDER BY id DESC LIMIT 1;
        INSERT INTO timings SELECT NULL, max(series), 999, gevals_per_second / 2, 0 FROM timings
            WHERE result = (SELECT id FROM old);
        UPDATE old SET id = 999, judged_at = judged_at + 86400;
        INSERT INTO results SELECT * FROM old)sql"})
                  .status,
              0);
    const Json before =
        Json::parse(with_todays_names(released_text("cuda/leaderboard.json")))["rows"];
    const Json row =
        *std::ranges::find(before, Json("002"), [](const Json& one) { return one["student"]; });
    EXPECT_NEAR(desk.rows()["002"]["measured_speed"].get<double>(),
                row["measured_speed"].get<double>() / 2, 1e-6);
}

TEST(ReleasedFreeze, IsConvertedOnceByTheRulesOfThatDay) {
    const Desk desk;
    copy_course("cuda", desk);
    desk.must({"grade", "--dry-run", "--submission", "1", "--submitted-at", "2020-01-01"});
    EXPECT_EQ(desk.query("SELECT count(submission) FROM frozen_ranks"), "6");
    EXPECT_EQ(desk.query("SELECT on_single_calls FROM frozen_machines"), "1");
    EXPECT_EQ(desk.query("SELECT count(*) FROM submissions WHERE code IS NULL"), "0");

    desk.write("course.toml", replace_all(desk.read("course.toml"), "points = 20", "points = 5"));
    const Output board = desk.must({"leaderboard", "--format", "json"});
    EXPECT_THAT(board.err, HasSubstr("[bonus] has changed since"));
    expect_all_of(Json::parse(released_text("cuda/leaderboard.json")), board.json());
}

TEST(ReleasedBundle, HasResultsThatCanStillBeImported) {
    const Desk desk;
    copy_course("cpu", desk);
    desk.must({"import", released_folder() / "cpu/result.json"});
    expect_all_of(Json::parse(released_text("cpu/leaderboard-after-import.json")),
                  desk.must({"leaderboard", "--format", "json"}).json());
    EXPECT_THAT(desk.must({"import", released_folder() / "cpu/result.json"}).err,
                HasSubstr("imported before"));

    desk.must({"withdraw", "100004", "--reason", "the wrong machine"});
    expect_all_of(Json::parse(released_text("cpu/leaderboard.json")),
                  desk.must({"leaderboard", "--format", "json"}).json());
    desk.must({"import", released_folder() / "cpu/result.json"});
    EXPECT_EQ(desk.rows()["006"]["verdict"], "accepted");
}

TEST(ReleasedBundle, IsStillWorkedOnTheSameAtoms) {
    const Desk desk;
    copy_course("cpu", desk);
    desk.must({"pack", "--output", "job.json"});
    expect_all_of(Json::parse(released_text("cpu/job.json")), Json::parse(desk.read("job.json")),
                  {"name"});

    desk.must({"work", released_folder() / "cpu/job.json", "--output", "result.json"});
    const Json released = Json::parse(released_text("cpu/result.json"));
    const Json now = Json::parse(desk.read("result.json"));
    EXPECT_THAT(fields_of(now), testing::IsSupersetOf(fields_of(released)));
    const Json& result = now["results"][0]["result"];
    const Json& released_result = released["results"][0]["result"];
    for (const char* field : {"verdict", "settings"}) {
        EXPECT_EQ(result[field], released_result[field]);
    }
    // The submission prints an atom of each call. The added cases follow the listed ones.
    EXPECT_THAT(result["program_output"].get<std::string>(),
                testing::StartsWith(released_result["program_output"].get<std::string>()));
    desk.must({"import", "result.json"});
}

TEST(ReleasedInterface, KeepsEveryCommandOptionAndChoice) {
    // "grade --round bonus" stands for one choice of one option of one command.
    const auto entries = [](const std::string& manual) {
        std::set<std::string> all;
        std::string command;
        for (const std::string_view line : split(manual, '\n')) {
            command = line.starts_with(".SS ") ? line.substr(4) : command;
            all.insert(command);
            if (const auto option = search_lines(line, R"(^\\fB(.*)\\fR (?:\\&\{(.*)\})?)")) {
                all.insert(command + ' ' + option->at(1));
                for (const std::string_view choice : split(option->at(2), ',')) {
                    all.insert(fmt::format("{} {} {}", command, option->at(1), choice));
                }
            }
        }
        return all;
    };
    std::set<std::string> released = entries(released_text("cpu/manual.1"));
    released.merge(entries(released_text("../6/cpu/manual.1")));
    EXPECT_GT(released.size(), 120);
    const std::set<std::string> now = entries(Desk().must({"manual"}).out);
    for (const std::string& entry : released) {
        EXPECT_TRUE(now.contains(entry)) << entry;
    }
}

TEST(ReleasedInterface, KeepsTheFieldsOfCheckAndBench) {
    const Desk desk;
    copy_course("cpu", desk);
    desk.write("kernel.cpp", cpu_solution());
    for (const auto& [name, command] :
         {std::pair("cpu/check.json", Words{"check", "kernel.cpp", "--json"}),
          {"cpu/bench.json", {"bench", "--json"}}}) {
        EXPECT_THAT(
            fields_of(desk.must(command).json()),
            testing::IsSupersetOf(fields_of(Json::parse(with_todays_names(released_text(name))))));
    }
}

TEST(ReleasedInterface, KeepsItsExitCodes) {
    const Desk desk;
    copy_course("cpu", desk);
    desk.write("right.cpp", cpu_solution());
    desk.write("wrong.cpp", cpu_solution("--n;"));
    desk.write("nobody.csv", "id,points\n999,1\n");
    for (const auto& [status, command] :
         {std::pair(0, Words{"check", "right.cpp"}),
          {1, {"check", "wrong.cpp"}},
          {2, {"check", "absent.cpp"}},
          {3,
           {"check", data_folder() / "tests/styles/inline-ptx-load.cu", "--emulate", "--course",
            "gpu"}},
          {2, {"no-such-command"}},
          {2, {"init", "."}},
          {2, {"grade", "right.cpp"}}, // The course has deadlines, and this gives no time.
          {2, {"exam", "nobody.csv"}},
          {2, {"report", "nobody"}},
          {2, {"freeze"}}, // A hand-in is not yet judged.
          {2, {"withdraw", "3", "--reason", "again"}},
          {0, {"withdraw", "2", "--reason", "a mistake"}},
          {0, {"extend", "002", "bonus", "2026-06-01", "--reason", "illness"}},
          {0, {"withdraw", "11", "--reason", "a mistake"}},
          {0, {"starter", "kit"}},
          {2, {"publish", "kit"}},
          {0, {"export", "--format", "sources", "--output", "sources"}}}) {
        desk.write("gpu/course.toml", "");
        EXPECT_EQ(desk.espgrade(command).status, status) << join(command, " ");
    }
}

} // namespace
} // namespace espgrade::test
