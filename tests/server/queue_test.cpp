// The queue's order and quotas, and what a student is shown of a graded run.
#include "harness/grading/secret_inputs.hpp"
#include "harness/intake/sources.hpp"
#include "harness/server/reception.hpp"
#include "leaderboard/records/record_json.hpp"
#include "leaderboard/store/job_store.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class Queue : public testing::Test {
protected:
    /// 0 if it is over the quota.
    ReceiptId add(const std::string& student, ReceiptKind kind = ReceiptKind::hand_in,
                  int quota = 100) {
        ++now;
        const Arrival arrival{kind, make_submission(student, {{"k.cpp", std::to_string(now)}}, now),
                              "", "", quota};
        return receipts.add(std::array{&arrival}).front().value_or(Receipt{}).id;
    }

    std::string order() {
        std::string students;
        for (const Receipt& receipt : receipts.open()) {
            students += receipt.student;
            EXPECT_EQ(receipts.find(receipt.id).value_or(Receipt{}).position, receipt.position);
        }
        return students;
    }

    void finish_next(Verdict verdict) {
        jobs.finish(jobs.start(JobKinds::all, 1, now).at(0), verdict, std::nullopt, now);
    }

    Desk desk;
    Store store{desk / "espgrade.db"};
    ReceiptStore receipts{store};
    JobStore jobs{store};
    UnixTime now = 1'000'000;
};

TEST_F(Queue, PutsEveryonesFirstBeforeAnyonesSecond) {
    for (const char* student : {"a", "a", "a", "b", "b", "c"}) {
        add(student);
    }
    EXPECT_EQ(order(), "abcaba");
    EXPECT_EQ(jobs.start(JobKinds::all, 9, now).size(), 3);
}

TEST_F(Queue, RemembersTheLastHour) {
    add("a");
    finish_next(Verdict::accepted);
    add("a");
    add("b");
    EXPECT_EQ(order(), "ba");
    finish_next(Verdict::accepted);
    finish_next(Verdict::accepted);
    now += 3600;
    add("a");
    add("c");
    EXPECT_EQ(order(), "ac");
}

TEST_F(Queue, ReplacesOnlyAWaitingTrial) {
    add("a", ReceiptKind::trial);
    jobs.start(JobKinds::all, 1, now);
    add("a");
    add("b", ReceiptKind::trial);
    const ReceiptId waiting = add("a", ReceiptKind::trial);
    add("a", ReceiptKind::trial);
    EXPECT_EQ(order(), "abaa");
    EXPECT_EQ(receipts.find(waiting).value_or(Receipt{}).state, ReceiptState::replaced);
    EXPECT_TRUE(receipts.trial_sources(waiting).empty());
    EXPECT_EQ(store.history().submissions.size(), 1);
}

TEST_F(Queue, TriesAFaultOfTheMachineAgainAndChargesNothing) {
    add("a", ReceiptKind::hand_in, 1);
    for (int tries = 0; tries < 3; ++tries) {
        EXPECT_EQ(add("a", ReceiptKind::hand_in, 1), 0);
        finish_next(Verdict::machine_error);
        EXPECT_FALSE(jobs.has_due(JobKinds::all, now));
        now += 10;
    }
    EXPECT_EQ(order(), "");
    EXPECT_NE(add("a", ReceiptKind::hand_in, 1), 0);
    finish_next(Verdict::wrong_answer);
    EXPECT_EQ(add("a", ReceiptKind::hand_in, 1), 0);
    EXPECT_NE(add("a", ReceiptKind::trial, 1), 0);
    EXPECT_EQ(store.history().submissions.size(), 2);
}

TEST_F(Queue, TakesStoredWorkOnceAndAfterAllUploads) {
    add("a");
    store.add_submissions({make_submission("b", {{"k.cpp", "stored"}}, now)});
    jobs.add(store.history().submissions);
    jobs.add(store.history().submissions);
    add("c");
    std::string students;
    for (const QueuedJob& job : jobs.start(JobKinds::all, 9, now)) {
        students += job.student;
    }
    // The second job for a's submission waits while the first one runs.
    EXPECT_EQ(students, "acb");
    EXPECT_TRUE(jobs.has_due(JobKinds::without_receipt, now));
    EXPECT_FALSE(jobs.has_due(JobKinds::trials, now));
}

TEST_F(Queue, CountsQuotasByTheCoursesDays) {
    Assignment assignment;
    Calendar& calendar = assignment.rubric.calendar =
        Calendar::of_zone("Europe/Prague").value_or(Calendar());
    const Quota quota(ReceiptKind::trial, assignment,
                      calendar.time_of(absl::CivilSecond(2027, 3, 28, 0, 30, 0)));
    EXPECT_EQ(calendar.text(quota.start), "2027-03-28 00:00:00 CET");
    EXPECT_EQ(quota.end - quota.start, 23 * 3600);
}

TEST(SecretInputs, ReachNoPartOfAnyVerdict) {
    for (std::size_t number = 0; number < enum_names<Verdict>.size(); ++number) {
        const auto verdict = static_cast<Verdict>(number);
        Result graded{verdict,
                      verdict == Verdict::accepted ? "Right." : "SECRET",
                      {Target::emulated},
                      {.failing_case = "small",
                       .compiler_log = "SECRET",
                       .program_output = "SECRET",
                       .slice = Slice{"SECRET"}}};
        for (const NoteKind kind :
             {NoteKind::fault, NoteKind::cause, NoteKind::advice, NoteKind::hint}) {
            for (const char* code : {"case", "nvcc", "SECRET"}) {
                graded.feedback.notes.push_back({kind, code, "SECRET"});
            }
        }
        for (const auto& in_public :
             {std::optional<Result>(), {{Verdict::accepted}}, {{Verdict::wrong_answer}}}) {
            const Result shown = without_secret_inputs(graded, in_public, {});
            EXPECT_EQ(shown.verdict, verdict);
            EXPECT_EQ(contains(result_to_json(shown).dump(), "SECRET"), verdict == Verdict::missing)
                << number;
        }
    }
}

} // namespace
} // namespace espgrade::test
