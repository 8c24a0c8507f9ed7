// Every state of a student's code that the site can show, compare or restore.
#pragma once

#include "harness/server/receipt_view.hpp"

namespace espgrade {

struct CodeVersion {
    enum class Kind : std::uint8_t { skeleton, submission, trial, draft };

    Kind kind = Kind::skeleton;
    /// A submission's, a trial's or a draft's. A skeleton has the index of its language.
    std::int64_t number = 0;
    std::string title; ///< "Trial 7"
    UnixTime time = 0;
    ReceiptId receipt = 0; ///< 0 unless it was uploaded to the server by this student.
    std::optional<Verdict> verdict{};
    std::string state{}; ///< The verdict in words, or what it waits for.
    double speed = 0;
    bool has_code = true;
    bool is_teammates = false;

    /// Names it in an address: "trial-7".
    [[nodiscard]] std::string key() const;
};

CodeVersion version_of(const ReceiptView& view);

/// Newest first, with the skeletons last. It has up to `most_receipts` uploads. Staff get no
/// drafts.
std::vector<CodeVersion> versions_of(const std::string& student, const AssignmentState& own,
                                     const Exchange& exchange, int most_receipts = 1000);

/// Throws a Refusal unless one of them has that key, and its code.
const CodeVersion& version_with_key(const std::vector<CodeVersion>& versions,
                                    const std::string& key);

Sources code_of(const CodeVersion& version, const AssignmentState& own, const Exchange& exchange);

} // namespace espgrade
