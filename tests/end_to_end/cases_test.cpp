// A result has a row for each case, and a fault in one case does not hide the others.
#include "tests/support/live_course.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// The cases differ in their grids' sizes: 5, 6, 7 and 8, and 16 and 17 for the timed ones.
constexpr const char* six_cases = R"(track = 'cpu'
timing = { processes = 1, extra_seconds = 0, drift = 1000 }
limits = { small_case_seconds = 2 }
[cases]
added = false
checked = [{ name = 'a', atoms = 5, size = 5, spacing = 1 }, { name = 'b', atoms = 5, size = 6, spacing = 1 },
           { name = 'c', atoms = 5, size = 7, spacing = 1 }, { name = 'd', atoms = 5, size = 8, spacing = 1 }]
timed = [{ name = 's', atoms = 50, size = 16, spacing = 1 }, { name = 't', atoms = 50, size = 17, spacing = 1 }]
)";

std::string verdicts_in(const Json& result) {
    Words verdicts;
    for (const Json& row : result.at("cases")) {
        verdicts.push_back(row["name"].get<std::string>() + ' ' +
                           (row.at("verdict").is_null() ? "-" : row["verdict"].get<std::string>()));
    }
    return join(verdicts, ", ");
}

class CaseRows : public testing::Test {
protected:
    [[nodiscard]] Json check(const std::string& prologue, const Words& options = {}) const {
        course.write("k.cpp", cpu_solution(prologue));
        return course.espgrade(Words{"check", "k.cpp", "--json"} + options).json();
    }

    LiveCourse course{six_cases};
};

TEST_F(CaseRows, OfARightSolutionHaveTheTimedCasesTimes) {
    const Json result = check("if (size == 17) usleep(50000);");
    EXPECT_EQ(verdicts_in(result),
              "a accepted, b accepted, c accepted, d accepted, s accepted, t accepted");
    EXPECT_EQ(result["cases"][0].at("seconds"), nullptr);
    EXPECT_GT(result["cases"][4]["seconds"], 0);
    EXPECT_GE(result["cases"][5]["seconds"], 0.05);
}

TEST_F(CaseRows, GoOnAfterEachCrash) {
    const Json result = check("if (size == 5 || size == 7) abort(); if (size == 8) --n;");
    EXPECT_EQ(result["verdict"], "runtime_error");
    EXPECT_EQ(result["failing_case"], "a");
    EXPECT_EQ(verdicts_in(result),
              "a runtime_error, b accepted, c runtime_error, d wrong_answer, s -, t -");
}

TEST_F(CaseRows, GoOnAfterAHangWithoutWaitingForEveryOther) {
    EXPECT_EQ(verdicts_in(check("if (size < 7) sleep(15);")),
              "a time_limit, b -, c accepted, d accepted, s -, t -");
}

TEST_F(CaseRows, GoOnAfterAFaultInATimedCase) {
    EXPECT_EQ(verdicts_in(check("if (size == 16) abort();")),
              "a accepted, b accepted, c accepted, d accepted, s runtime_error, t accepted");
}

TEST_F(CaseRows, HaveNoVerdictForWhatWasNotRun) {
    EXPECT_EQ(verdicts_in(check("broken")), "a -, b -, c -, d -, s -, t -");
    EXPECT_EQ(verdicts_in(check("", {"--case", "c"})), "a -, b -, c accepted, d -, s -, t -");
}

TEST_F(CaseRows, AreStoredButTellAStudentNothingOfTheSecretInputs) {
    course.write("public.cpp", cpu_solution(R"(if (size == 5) printf("<%a>", atoms[0].x);)"));
    const std::string known = first_group(
        course.must({"check", "public.cpp", "--json"}).json()["program_output"].get<std::string>(),
        "<([^>]*)>");
    course.start();
    const std::string token = course.token_of({"s1"});
    const HttpResponse receipt = course.upload(
        token, cpu_solution("static bool is_secret; if (size == 5) is_secret = atoms[0].x != " +
                            known + "; if (is_secret && size % 2 == 0) --n;"));
    EXPECT_EQ(verdicts_in(course.result_of(receipt, course.token_of({"--staff", "teacher"}))),
              "a accepted, b wrong_answer, c accepted, d wrong_answer, s -, t -");
    EXPECT_EQ(verdicts_in(course.result_of(receipt, token)),
              "a -, b wrong_answer, c -, d -, s -, t -");
}

} // namespace
} // namespace espgrade::test
