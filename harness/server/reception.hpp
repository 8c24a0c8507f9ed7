// Takes hand-ins and trials, and gives receipts.
#pragma once

#include "harness/server/access.hpp"
#include "harness/server/forms.hpp"
#include "harness/server/group_writer.hpp"
#include "leaderboard/store/receipt_store.hpp"

namespace espgrade {

/// "hand-in", "trial" or "profile"
std::string_view noun_of(ReceiptKind kind);

struct Quota {
    Quota(ReceiptKind kind, const Assignment& assignment, UnixTime now);

    int most = 0;
    UnixTime start = 0; ///< Midnight in the course's time zone, as is `end`.
    UnixTime end = 0;
};

/// Gives the submission the number of an earlier one with the same sources, if that counts for the
/// same people. `sender` is the student's id today. Throws an InputError if the earlier one is
/// void.
void compare_with_earlier(const std::string& sender, const AssignmentState& own,
                          Submission& submission);

class Reception {
public:
    Reception(Store& reading, Store& writing)
        : reading_(reading),
          writer_([&writing](auto arrivals) { return ReceiptStore(writing).add(arrivals); }) {}

    /// Returns once it is on the disk. Any thread may call. Throws a Refusal, an InputError or a
    /// StoreError.
    Receipt receive(ReceiptKind kind, const Visitor& sender, const std::vector<FormPart>& parts,
                    UnixTime received_at, const Snapshot& snapshot, const AssignmentState& own);

    /// Archives are opened one at a time, which bounds the memory that this takes.
    [[nodiscard]] std::unique_lock<std::mutex> turn_to_unpack() {
        return std::unique_lock(heavy_upload_);
    }

private:
    Store& reading_; ///< For the quotas. It does not wait behind the writes of a rush.
    GroupWriter<Arrival, std::optional<Receipt>> writer_;
    std::mutex heavy_upload_;
};

} // namespace espgrade
