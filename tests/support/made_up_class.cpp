#include "tests/support/made_up_class.hpp"

#include "harness/course/course_file.hpp"
#include "harness/intake/code_digests.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"

namespace espgrade::test {

Result timed_result(const Desk& desk, double value, const std::string& device) {
    return {Verdict::accepted,
            "Right on every case.",
            {Target::gpu,
             {device, settings_digest(read_course(desk / "").assignment)},
             "580",
             "nvcc 13",
             "-O3"},
            {},
            {{"timed", value * 1e9, 0, 1}}};
}

void add_judged(const Desk& desk, const std::string& student, const Result& result,
                std::optional<UnixTime> time, const std::string& source) {
    Store store(desk / database_file_name, {code_digest});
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

} // namespace espgrade::test
