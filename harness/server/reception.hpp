// Takes hand-ins and trials, and gives receipts.
#pragma once

#include "harness/server/access.hpp"
#include "harness/server/forms.hpp"
#include "leaderboard/store/receipt_store.hpp"

#include <future>

namespace espgrade {

/// "hand-in", "trial" or "profile"
std::string_view noun_of(ReceiptKind kind);

struct Quota {
    Quota(ReceiptKind kind, const Assignment& assignment, UnixTime now);

    int most = 0;
    UnixTime start = 0; ///< Midnight in the course's time zone, as is `end`.
    UnixTime end = 0;
};

class Reception {
public:
    Reception(Store& reading, Store& writing) : reading_(reading), receipts_(writing) {}

    /// Returns once it is on the disk. Any thread may call. Throws a Refusal, an InputError or a
    /// StoreError.
    Receipt receive(ReceiptKind kind, const Visitor& sender, const std::vector<FormPart>& parts,
                    UnixTime received_at, const Snapshot& snapshot, const AssignmentState& own);

private:
    struct Waiting {
        const Arrival* arrival;
        std::promise<std::optional<Receipt>> receipt{};
    };

    std::optional<Receipt> store(const Arrival& arrival);

    Store& reading_; ///< For the quotas. It does not wait behind the writes of a rush.
    ReceiptStore receipts_;
    std::mutex heavy_upload_;
    std::mutex writing_;
    std::mutex waiting_mutex_;
    std::vector<Waiting> waiting_;
};

} // namespace espgrade
