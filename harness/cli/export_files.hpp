// The exports that write students' files into a folder. Both throw an InputError.
#pragma once

#include "harness/cli/course_view.hpp"

namespace espgrade {

/// One folder for each student or team: their best submission, and what came with their live
/// hand-ins beside the code.
void export_sources(const CourseView& view, const fs::path& folder);

/// Every live hand-in as it was sent, void ones too, in STUDENT/receipt-NUMBER.
void export_sent_files(const CourseView& view, const fs::path& folder);

} // namespace espgrade
