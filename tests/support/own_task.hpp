#pragma once

#include "tests/support/program.hpp"

#include <gtest/gtest.h>

namespace espgrade::test {

/// A desk with what `task new scaled` writes, cut down to the CPU track and a short timed case.
class TaskDesk : public Desk {
public:
    TaskDesk();

    /// Throws unless the file has `from`.
    void edit(const fs::path& name, std::string_view from, std::string_view to) const;
    /// Writes course.toml, with no demands on the machine's steadiness.
    void write_course(std::string_view more = "") const;
};

/// The folders of the built-in tasks that have samples, and those of tests/tasks.
std::vector<fs::path> task_folders();
/// The folders in reference/examples.
std::vector<fs::path> example_folders();
std::string task_test_name(const testing::TestParamInfo<fs::path>& info);

} // namespace espgrade::test
