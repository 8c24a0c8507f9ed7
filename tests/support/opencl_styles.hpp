// Ways of writing OpenCL, right and wrong, that have to get the same verdict on every device.
#pragma once

#include "tests/support/samples.hpp"

namespace espgrade::test {

struct OpenClStyle {
    std::string name;
    Sources sources;
    Verdict verdict;
    std::string words{}; ///< That the result's text has to have.
};

std::vector<OpenClStyle> opencl_styles();

/// The sample one-point-an-item, with `body` as the host's function. There, `set(kernel)` gives a
/// kernel its arguments, `run(queue, kernel)` launches it, and `context` and `device` are known.
Sources opencl_solution(std::string_view body, std::string_view preamble = "");

void expect_as_stated(const OpenClStyle& style, const Result& result);

/// Empty if this machine has PoCL or the like, and Oclgrind.
std::string why_no_opencl_on_the_processor();

/// The samples of submissions/opencl, by their students.
std::map<std::string, SampleFile> opencl_samples();

} // namespace espgrade::test
