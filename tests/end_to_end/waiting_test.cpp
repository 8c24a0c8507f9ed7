// Commands that write wait for each other, say so, stop when told to, and can be run again.
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/support/text.hpp"
#include "tests/support/made_up_class.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class Waiting : public testing::Test {
protected:
    Waiting() {
        desk.write("course.toml", tiny_course("cpu"));
        add_judged(desk, "a", timed_result(desk, 900));
    }

    [[nodiscard]] Child start(const Words& arguments) const {
        return {Words{espgrade_program()} + arguments, desk / ""};
    }
    [[nodiscard]] FileLock hold_course() const {
        return lock_course(desk / "", [](std::string_view) {});
    }
    void write_roster(int students) const {
        std::string roster = "id,name\n";
        for (int i = 1; i <= students; ++i) {
            roster += fmt::format("{0},Student Number{0}\n", i);
        }
        desk.write("roster.csv", roster);
    }
    /// From then on, a signal no longer simply kills it.
    static void await_signal_handlers(const Child& child) {
        const auto handled = [&] {
            const std::string status =
                read_file(fmt::format("/proc/{}/status", child.id()), mebibyte);
            return std::stoull(first_group(status, R"(^SigCgt:\s*(\w+))"), nullptr, 16);
        };
        while (child.is_running() && (handled() >> (SIGTERM - 1) & 1U) == 0) {
        }
    }

    Desk desk;
};

TEST_F(Waiting, EveryWriterSaysThatItWaitsAndStopsWhenTold) {
    write_roster(1);
    desk.write("exam.csv", "id,points\na,1\n");
    desk.must({"leaderboard"});
    const std::string stored = desk.read("espgrade.db");
    const FileLock other = hold_course();
    int signal = SIGINT;
    for (const Words& command : {Words{"roster", "roster.csv"},
                                 {"exam", "exam.csv"},
                                 {"override", "a", "working", "1", "--reason", "x"},
                                 {"void", "1", "--reason", "x"},
                                 {"freeze"},
                                 {"publish", "site"},
                                 {"import", "result.json"},
                                 {"regrade", "--apply"},
                                 {"grade"}}) {
        Child writer = start(command);
        ASSERT_TRUE(writer.says("waiting for another espgrade")) << command[0];
        kill(writer.id(), signal = signal == SIGINT ? SIGTERM : SIGINT);
        EXPECT_EQ(writer.wait().status, 130) << command[0];
    }
    EXPECT_EQ(desk.read("espgrade.db"), stored);
    EXPECT_EQ(desk.rows().size(), 1);
}

TEST_F(Waiting, HandInsAreStoredFirst) {
    desk.write("b.cpp", cpu_solution());
    const FileLock other = hold_course();
    Child grader = start({"grade", "b.cpp"});
    ASSERT_TRUE(grader.says("waiting"));
    kill(grader.id(), SIGINT);
    EXPECT_EQ(grader.wait().status, 130);
    EXPECT_EQ(desk.rows()["b"]["doubts"], "unjudged");
}

TEST_F(Waiting, ForAReaderOfTheDatabaseIsSaidToo) {
    desk.must({"leaderboard"});
    SQLite::Database reader((desk / "espgrade.db").string());
    reader.exec("BEGIN; SELECT * FROM course");
    Child writer = start({"override", "a", "working", "1", "--reason", "x"});
    ASSERT_TRUE(writer.says("waiting for another program to finish with espgrade.db"));
    kill(writer.id(), SIGINT);
    EXPECT_EQ(writer.wait().status, 130);
    reader.exec("COMMIT");
    EXPECT_EQ(desk.query("SELECT count(*) FROM decisions"), "0");
}

TEST_F(Waiting, TwoFreezesAtOnceMakeOne) {
    std::optional<FileLock> other = hold_course();
    Child first = start({"freeze"});
    Child second = start({"freeze"});
    ASSERT_TRUE(first.says("waiting") && second.says("waiting"));
    other.reset();
    EXPECT_THAT((std::array{first.wait().status, second.wait().status}),
                testing::UnorderedElementsAre(0, 2));
    EXPECT_EQ(desk.query("SELECT count(*) FROM decisions"), "1");
}

TEST_F(Waiting, AFreezeKeepsWhatARunningRegradeGives) {
    fs::remove(desk / "espgrade.db");
    desk.write("a.cpp", cpu_solution("usleep(200000);"));
    desk.must({"grade", "a.cpp"});
    Child regrade = start({"regrade", "--apply"});
    ASSERT_TRUE(regrade.says("Grading on"));
    EXPECT_THAT(desk.must({"freeze"}).err, HasSubstr("waiting for another espgrade"));
    const auto frozen = desk.rows();
    EXPECT_EQ(regrade.wait().status, 0);
    EXPECT_EQ(desk.rows(), frozen);
    EXPECT_EQ(desk.query("SELECT last_result FROM freezes"), "2");
}

TEST_F(Waiting, ALongCommandStopsBeforeItsCommit) {
    write_roster(30'000);
    for (int i = 0; i < 3000; ++i) {
        desk.write(fmt::format("class/s{}.cpp", i), cpu_solution());
    }
    const auto interrupted = [&](const Words& command) {
        Child child = start(command);
        await_signal_handlers(child);
        kill(child.id(), SIGTERM);
        return child.wait().status;
    };
    EXPECT_EQ(interrupted({"roster", "roster.csv"}), 130);
    EXPECT_EQ(desk.query("SELECT count(*) FROM roster_entries"), "0");
    EXPECT_EQ(interrupted({"grade", "class", "--dry-run"}), 130);
    write_roster(3000);
    desk.must({"roster", "roster.csv"});
    EXPECT_EQ(interrupted({"publish", "site"}), 130);
    EXPECT_FALSE(fs::exists(desk / "site/index.html"));
}

TEST_F(Waiting, PublishersTakeTurnsAndNoPageEverVanishes) {
    write_roster(300);
    desk.must({"roster", "roster.csv"});
    desk.must({"publish", "site"});
    std::vector<fs::path> pages = list_folder(desk / "site/private");
    pages.push_back(desk / "site/index.html");
    Child first = start({"publish", "site"});
    Child second = start({"publish", "site"});
    int gaps = 0;
    while (first.is_running() || second.is_running()) {
        gaps += std::ranges::all_of(pages, [](const fs::path& page) { return fs::exists(page); })
                    ? 0
                    : 1;
    }
    EXPECT_EQ(gaps, 0);
    EXPECT_EQ(first.wait().status, 0);
    EXPECT_EQ(second.wait().status, 0);
}

TEST_F(Waiting, WhatAKilledCommandLeftIsClearedByTheNext) {
    const std::string dead = ".espgrade-999999999.tmp";
    const std::string alive = fmt::format(".espgrade-{}.tmp", getpid());
    for (const fs::path folder : {"site", "sources", "kit"}) {
        desk.write(folder / dead, "");
        desk.write(folder / ".espgrade-draft/half/written", "");
    }
    desk.write(dead, "");
    fs::copy_file(desk / dead, desk / alive);
    desk.must({"publish", "site"});
    desk.must({"export", "--format", "sources", "--output", "sources"});
    desk.must({"starter", "kit"});
    EXPECT_EQ(desk.run({"find", ".", "-name", ".espgrade-[0-9d]*", "-o", "-name", "half"}).out,
              "./" + alive + '\n');
}

TEST_F(Waiting, SourcesCanBeExportedAgainAfterAFullDisk) {
    add_judged(desk, "b", timed_result(desk, 800));
    ASSERT_EQ(desk.run({"sqlite3", "espgrade.db",
                        "UPDATE source_files SET text = hex(zeroblob(9000)) WHERE submission = 2"})
                  .status,
              0);
    desk.must({"leaderboard"});
    const Words command{"export", "--format", "sources", "--output", "sources"};
    EXPECT_EQ(desk.run(Words{"prlimit", "--fsize=4000", espgrade_program()} + command).status, 3);
    desk.must(command);
    EXPECT_EQ(desk.read("sources/b/kernel.cpp").size(), 18000);
}

TEST_F(Waiting, AnInterruptedWaiverCanBeRunAgain) {
    fs::remove(desk / "espgrade.db");
    desk.write("a.cpp", cpu_solution("grid[-1] = 0;"));
    desk.must({"grade", "a.cpp"});
    const Words waive{"waive", "1", "memcheck", "--reason", "harmless"};
    Child first = start(waive);
    ASSERT_TRUE(first.says("to judge"));
    kill(first.id(), SIGINT);
    EXPECT_EQ(first.wait().status, 130);
    desk.must(waive);
    EXPECT_EQ(desk.rows()["a"]["verdict"], "accepted");
    EXPECT_EQ(desk.query("SELECT count(*) FROM decisions"), "1");
    EXPECT_THAT(desk.espgrade(waive).err, HasSubstr("says so already"));
}

} // namespace
} // namespace espgrade::test
