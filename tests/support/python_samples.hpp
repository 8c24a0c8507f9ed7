// The samples in Python, and what a machine needs in order to run them.
#pragma once

#include "tests/support/samples.hpp"

namespace espgrade::test {

/// The task's default assignment, which takes both languages.
Assignment python_assignment(const std::string& task = default_task_name);

/// Empty if this machine has Python, with these modules.
std::string why_no_python(const Words& modules = {});

/// The files of submissions/python, by their students.
std::map<std::string, SampleFile> python_samples();

/// Expects the latest result of each of those students to be as their file states.
void expect_python_samples_as_stated(const Desk& desk);

} // namespace espgrade::test
