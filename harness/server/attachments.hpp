// The files that came beside the code, such as reports.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

struct Attachment {
    std::string address; ///< Of its download.
    UnixTime sent_at = 0;
    SentFile file; ///< Inside an archive, its name is a path below the archive's.
};

/// One file of a hand-in, or of an archive in it. Empty if there is none of that name.
std::optional<SentFile> sent_file_named(const std::string& name, ReceiptId receipt,
                                        const Exchange& exchange);

/// Among these submissions, the latest of each file that the assignment asks for beside the code.
/// If it asks for none, they are the latest hand-in's documents.
std::vector<Attachment> latest_reports(const std::vector<SubmissionId>& submissions,
                                       const AssignmentState& own, const Exchange& exchange);

} // namespace espgrade
