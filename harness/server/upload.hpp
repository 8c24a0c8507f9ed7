// From the files of a form to a solution's sources.
#pragma once

#include "harness/course/course.hpp"
#include "harness/server/forms.hpp"
#include "leaderboard/store/receipt_store.hpp"

namespace espgrade {

struct Upload {
    Sources sources;
    std::string sha256; ///< Of the files as they came, one after the other.
    std::vector<SentFile> files;
    Words file_names; ///< See Submission. Those inside archives are among them.
};

/// Finds the solution as `grade` would in a student's folder. Throws an InputError.
Upload upload_in(const std::vector<FormPart>& parts, const Assignment& assignment,
                 const std::string& encoding = "");

/// Whether reading it may take much memory.
bool is_heavy(const std::vector<FormPart>& parts);

} // namespace espgrade
