#include "tests/support/made_up_class.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/intake/code_digests.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"

namespace espgrade::test {

namespace {

void store_judged(Store store, const std::string& student, const Result& result,
                  std::optional<UnixTime> time, const std::string& source) {
    const std::string unique = std::to_string(fresh_seed());
    Submission submission = make_submission(
        student, {{"kernel.cu", source.empty() ? "int secret_source[" + unique + "];" : source}},
        unix_now());
    submission.time.at = time;
    store.add_run_results({unique,
                           unix_now(),
                           SeriesOrder::interleaved,
                           {{{"timed", 1e12, 0, 1}}},
                           {{store.add_submissions({submission}).front(), result}}},
                          unix_now());
}

} // namespace

Result timed_result(const Desk& desk, double value, const std::string& device,
                    const std::string& assignment) {
    return {Verdict::accepted,
            "Right on every case.",
            {Target::gpu,
             {device, settings_digest(read_assignment(desk / "", assignment))},
             "580",
             "nvcc 13",
             "-O3"},
            {},
            {{"timed", value * 1e9, 0, 1}}};
}

void add_judged(const Desk& desk, const std::string& student, const Result& result,
                std::optional<UnixTime> time, const std::string& source) {
    store_judged(Store(desk / database_file_name, {code_digest}), student, result, time, source);
}

void add_judged_in(const Desk& desk, const std::string& assignment, const std::string& student,
                   const Result& result, std::optional<UnixTime> time) {
    const Course course = read_course(desk / "");
    store_judged(store_of(course.chosen(assignment), course,
                          Store(desk / database_file_name, {code_digest})),
                 student, result, time, "");
}

void add_right(const Desk& desk, const std::string& assignment, const std::string& student,
               const std::string& time, double speed) {
    add_judged_in(desk, assignment, student, timed_result(desk, speed, "Test GPU", assignment),
                  parse_time(time, {}));
}

} // namespace espgrade::test
